/* Scoring units on the images' leading axes. A unit's fall below a perfect one is then not quite
 * what it is on whole images. So a few units are scored both ways, and a line through those turns
 * the one into the other. If they scatter too far about it, more axes are tried, and then none. */
#ifndef PASSES_TOLERANCE_SHORTCUT_H
#define PASSES_TOLERANCE_SHORTCUT_H

#include "passes/tolerance/study.h"

/* Once the stock is open. The axes and the line's slope come from validation, under the design's
 * errors; units on the test set then only say where the line lies for the trials. */
bool shortcut_open(struct study *study);
/* Draws the line for the stock again, under errors of other sizes. */
bool shortcut_check(struct study *study, const struct error_sizes *errors);

/* The units that are scored both ways, each of those three times. */
enum { SHORTCUT_UNITS = 5 };

#endif
