/* From a layer's neurons and the flaws of its making to the plate that the light meets, and from
 * the plate's adjoint back to the neurons. */
#ifndef OPTICS_SCREEN_H
#define OPTICS_SCREEN_H

#include "ir/fab.h"
#include "optics/chain.h"
#include "optics/flaws.h"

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

struct screen {
    const struct kernels *kernels;
    const struct medium *medium;
    struct shape neurons, points;
    int samples;
    double pitch;       /* of the points, on the part */
    double per_metre;   /* radians of delay for a metre of height, as designed */
    double blur;        /* sigma, in points */
    double bias_unit;   /* the field of a bias of 1 */
    float complex gain; /* a point passes exp(gain * delay) */
    struct vec2 ramp;   /* a tilted mirror: radians from one point to the next */
    float spill;        /* see the layout */

    /* Kept by screen_set for screen_pull: */
    float *delay;         /* [point], as made */
    struct planes factor; /* [point], from misplaced etch masks; or NULL */
    double stretch, rotation;
    bool wrap_moves; /* see design_moves_wraps */
};

/* The start of the turn into which phases are wrapped: halfway between the last level and the
 * first. */
double screen_wrap_start(const struct medium *medium);

/* These two are false when memory runs out. */
bool screen_set(struct screen *screen, const struct mask *mask, const struct surface_flaws *flaws,
                double rotation, struct plate *plate);
bool screen_pull(const struct screen *screen, const struct mask *mask, const struct plate *plate,
                 const struct lanes *sum, const struct lanes *bias_sum, struct mask_slope slope);

#endif
