/* Scoring units on the images' leading axes. A unit then falls a little less below a perfect one
 * than it does on whole images. So a few units are scored both ways on validation, and every fall
 * is multiplied by the ratio that they show. If they scatter too far about it, more axes are tried,
 * and then none. */
#ifndef PASSES_TOLERANCE_SHORTCUT_H
#define PASSES_TOLERANCE_SHORTCUT_H

#include "passes/tolerance/study.h"

/* Once the stock is open. It checks the shortcut under the design's errors. */
bool shortcut_open(struct study *study);
/* Checks it again, under errors of other sizes. */
bool shortcut_check(struct study *study, const struct error_sizes *errors);

/* The units that those two score on whole images. */
enum { SHORTCUT_UNITS = 5 };

#endif
