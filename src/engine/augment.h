/* Random variants of the training images, against overfitting. */
#ifndef ENGINE_AUGMENT_H
#define ENGINE_AUGMENT_H

#include "ir/design.h"

/* Writes a variant of `grey`, which depends on the design's seed and `number` alone. Beyond its
 * edge an image repeats its outermost cells. */
void augment_image(const struct design *design, uint64_t number, struct shape shape,
                   const uint8_t *grey, uint8_t *variant);

#endif
