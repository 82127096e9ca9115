/* A layer's neurons, as a simulation is given them. */
#ifndef OPTICS_MASK_H
#define OPTICS_MASK_H

#include "ir/network.h"

/* A model's masks, as they are to be simulated. */
struct masks_view {
    const struct model *model;
    const float *aim;               /* like model->phase; or NULL */
    const struct surface *surfaces; /* [stack][layer]; or NULL */
};

/* One layer's neurons, [row][column]. Any array may be NULL. */
struct mask {
    const float *phase, *amplitude;
    const float *bias; /* [neuron][re, im] */
    const uint16_t *level;
    /* The slope is taken this far from `phase`: halfway to the next level, it is the chord. */
    const float *aim;
    const struct surface *surface; /* stands for all of the above */
};

/* Where to add the slope of the loss; NULL as in the mask. */
struct mask_slope {
    float *phase, *amplitude, *bias;
};

/* A mask over all the cells of its plane: with its margin, if its surround is open. */
struct wide_mask {
    struct arena arena;
    struct mask mask;
    struct surface surface;
    struct mask_slope slope, inner;
    const struct layer *layer;
};

/* `gradient` is laid out like the model, or NULL. False when memory runs out; close it even then.
 */
bool wide_mask_open(struct wide_mask *wide, const struct network *network, struct masks_view masks,
                    const struct model *gradient, int stack, int layer);
/* Hands what was added to `slope` on to the gradient. */
void wide_mask_close(struct wide_mask *wide);

/* The start of the turn into which phases are wrapped: halfway between the last level and the
 * first. */
double mask_wrap_start(const struct medium *medium);

#endif
