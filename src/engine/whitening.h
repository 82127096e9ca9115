/* Whitening the gradient. Most of an object's light lies along a few axes that all images share.
 * The loss is steepest along those, so they set the rate, and what tells images apart is learnt
 * slowly. A mask's gradient is linear in the field that meets it, so their part can be scaled down
 * afterwards: each axis goes through the stack once, and the samples' adjoints, weighted by how
 * much of it they hold, come back. The samples must all meet the same optics, with no bias. */
#ifndef ENGINE_WHITENING_H
#define ENGINE_WHITENING_H

#include "engine/axes.h"
#include "engine/rig.h"

struct whitening {
    int count;
    float complex *axes;     /* [axis][cell] */
    float excess[MOST_AXES]; /* the share of its part that is taken away */
    struct lanes *adjoints;  /* [shard][axis][channel], each an output field */
};

/* Its memory is the rig's; false when that runs out. */
bool whitening_new(struct whitening *whitening, struct rig *rig, int count);
/* This and whitening_apply are for all ranks together. Only rank 0 needs the images. */
bool whitening_learn(struct whitening *whitening, const struct rig *rig, struct diag *diag,
                     const struct images *images);
/* Notes a flight whose adjoint has just come back. */
void whitening_note(const struct whitening *whitening, const struct rig *rig, int shard,
                    const struct flight *flight);
/* Corrects the rig's sums for the flights noted. It spoils the rig's flights. */
void whitening_apply(const struct whitening *whitening, const struct rig *rig);

#endif
