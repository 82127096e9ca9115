/* Choosing the planes of a train, and how each is sampled. */
#ifndef FRONT_SAMPLING_H
#define FRONT_SAMPLING_H

#include "ir/design.h"

/* Fills in design->optics.planes, and each layer's oversampling and margin, for pictures of
 * `image` cells. Reports what cannot be sampled. Call it once the object and what reads the output
 * have their sizes. */
bool sampling_choose(struct design *design, struct shape image, struct diag *diag);

#endif
