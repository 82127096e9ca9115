/* One channel's way through a stack: hop, plate, hop, ..., plate, hop; forward and adjoint.
 * The adjoint field a of a field u is such that a small change in the loss is Re(conj(a) du). */
#ifndef OPTICS_CHAIN_H
#define OPTICS_CHAIN_H

#include "optics/relief.h"
#include "optics/tilt.h"

/* Thin: u <- screen u + bias. Thick: the screen, if there is one, and then the relief. */
struct plate {
    struct lanes *screen, *bias;
    struct relief relief; /* with no slices when thin */
    struct tilt tilt;
};

struct chain {
    const struct kernels *kernels;
    int layers;
    struct shape object, layer;
    const struct hop *hop[MAX_LAYERS + 1];
    struct plate plate[MAX_LAYERS];
};

/* What the adjoint needs from the way forward. It holds so many layers at a time; the others are
 * computed again when the adjoint reaches them. */
struct tape {
    struct lanes *object, *output;
    struct vec2 shift[MAX_LAYERS + 1]; /* of each hop, in points */
    int slots;
    struct lanes *saved[MAX_LAYERS];
};

/* The adjoint of each screen and bias, summed over samples. For relief see relief_adjoint. */
struct sums {
    struct lanes *screen[MAX_LAYERS], *bias[MAX_LAYERS];
};

/* Takes `field` through a plate, in place. */
void chain_cross(const struct chain *chain, int layer, struct lanes *field,
                 const struct room *room);
/* From the tape's object to its output. */
void chain_forward(const struct chain *chain, const struct tape *tape, const struct room *room);
/* From an adjoint in the tape's output. With `to_object`, it ends in the tape's object. */
void chain_adjoint(const struct chain *chain, const struct tape *tape, const struct sums *sums,
                   bool to_object, const struct room *room);

#endif
