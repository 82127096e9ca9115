/* Gaussian blur of a picture made of flat cells, [row][column]. Beyond its edge the last cell
 * goes on. */
#ifndef OPTICS_BLUR_H
#define OPTICS_BLUR_H

#include "optics/kernels.h"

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
