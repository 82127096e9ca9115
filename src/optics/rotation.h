/* Turning a picture of flat cells about its centre. */
#ifndef OPTICS_ROTATION_H
#define OPTICS_ROTATION_H

#include "optics/field.h"

/* Anticlockwise and in place; each cell takes the mean of those that come to lie over it, and zero
 * comes in from outside. `scratch` is the picture's size. */
void rotation_apply(float *picture, struct shape shape, double angle, bool adjoint, float *scratch);

#endif
