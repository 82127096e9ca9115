/* Sizes and positions that a design leaves to the compiler. */
#ifndef FRONT_LAYOUT_H
#define FRONT_LAYOUT_H

#include "ir/design.h"

/* Lengths within this share of each other are equal, as "33.6 mm" and 84 times "0.4 mm" are. */
#define ROUNDING 1e-9

/* A layer as the beam sees it, which is also the window of the object and of the output plane. */
struct vec2 layout_window(const struct design *design);
/* That share of the window's shorter side, in whole pixels. */
double layout_share(const struct design *design, double share);
/* The size with the proportions of `shape` whose longer side is `side`. */
struct vec2 layout_fit(double side, struct shape shape);

/* Lays out a detector for each class, or a pair. */
bool layout_detectors(struct design *design, struct diag *diag);
/* Sizes the detectors that were placed by hand without a size. */
void layout_size_detectors(struct design *design);

#endif
