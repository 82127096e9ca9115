/* Gaussian blur of a picture made of flat cells, [row][column]. Beyond its edge the last cell
 * goes on. */
#ifndef OPTICS_BLUR_H
#define OPTICS_BLUR_H

#include "optics/kernels.h"

enum { BLUR_NODES = 5, MOST_BLUR_REACH = 64 };

/* What each neighbour gives at one place in a cell. */
struct blur_taps {
    int reach;
    float weight[2 * MOST_BLUR_REACH + 1];
};

/* The places along one axis that give a cell's mean. The middle one is the cell's centre. */
struct blur_nodes {
    struct blur_taps taps[BLUR_NODES];
    float weight[BLUR_NODES];
};

struct blur_nodes blur_nodes_of(double sigma);

/* Samples the blurred picture at the centre of each cell, in place. `sigma` is in cells, and
 * `scratch` is the picture's size. */
void blur_picture(float *picture, struct shape shape, double sigma, bool adjoint, float *scratch);

/* Each cell gives `share` of its value to either neighbour, along x and then along y. This is its
 * own adjoint. */
void blur_spill(float *picture, struct shape shape, float share, float *scratch);

/* The mean over each cell of exp(gain * the blurred `value`). These two are false when memory runs
 * out. */
bool blur_exponential(const struct kernels *kernels, const float *value, struct shape shape,
                      double sigma, float complex gain, struct planes mean);
/* From the adjoint of that mean, the slope of the loss by each value. */
bool blur_exponential_adjoint(const struct kernels *kernels, const float *value, struct shape shape,
                              double sigma, float complex gain, struct planes adjoint,
                              float *by_value);

#endif
