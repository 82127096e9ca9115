/* Sharing a loss among the errors. Small losses add, and each grows as the square of its error, so
 * a set of sizes is summed up by its load, the sum of (size / critical)^2. */
#ifndef PASSES_TOLERANCE_ALLOCATION_H
#define PASSES_TOLERANCE_ALLOCATION_H

#include "ir/errors.h"

/* For errors that the design leaves at zero, all three are zero. */
struct allocation {
    struct error_sizes stated;
    double critical[ERROR_COUNT]; /* the size at which each alone has a load of 1 */
    double largest[ERROR_COUNT];  /* at least the stated size */
};

double allocation_load(const struct allocation *allocation, const double size[ERROR_COUNT]);

/* The sizes that share a load most evenly. Above the stated sizes' load none is tightened, and
 * below it none is loosened. None passes its largest, so the load may fall short. */
struct error_sizes allocation_sizes(const struct allocation *allocation, double load);

#endif
