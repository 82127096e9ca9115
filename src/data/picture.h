/* Grey pictures: reading, resampling, transposing. */
#ifndef DATA_PICTURE_H
#define DATA_PICTURE_H

#include "base/image.h"
#include "data/raw.h"

/* The side of a square of this area, or 0. */
size_t picture_square_side(size_t area);
/* `shape`, reduced in proportion until no side is longer than `side`. */
struct shape picture_within(struct shape shape, int side);

/* Reads a PNG as grey, stretched to `shape`. */
bool picture_read(const char *path, struct shape shape, uint8_t *grey, struct diag *diag);
bool picture_is_black(const uint8_t *grey, size_t count);
void picture_invert(uint8_t *grey, size_t count);

/* These change every picture of a pile. */
bool pile_resample(struct pile *pile, struct shape shape, struct diag *diag);
bool pile_transpose(struct pile *pile, struct diag *diag);

#endif
