/* Sizes and positions that a design leaves to the compiler. */
#ifndef FRONT_LAYOUT_H
#define FRONT_LAYOUT_H

#include "ir/design.h"

/* Lengths within this share of each other are equal, as "33.6 mm" and 84 times "0.4 mm" are. */
#define ROUNDING 1e-9

/* Of the shorter side of their fields of view, by default. */
#define OBJECT_SHARE 0.42
#define SENSOR_SHARE 0.5

/* Sets the train's entrance and exit: what its first layer sees, and where its last sends light. */
void layout_fields_of_view(struct design *design);
/* Widens the exit of an <optics> to hold the span, the detectors and the sensor, as far as they are
 * known. */
void layout_widen_exit(struct design *design);
/* That share of a window's shorter side, in whole pitches. */
double layout_share(struct window window, double share);
/* The size with the proportions of `shape` whose longer side is `side`. */
struct vec2 layout_fit(double side, struct shape shape);

/* Lays out a detector for each class, or a pair. */
bool layout_detectors(struct design *design, struct diag *diag);
/* Sizes the detectors that were placed by hand without a size. */
void layout_size_detectors(struct design *design);

#endif
