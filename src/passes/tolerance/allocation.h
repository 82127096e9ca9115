/* Sharing a loss among the errors. Small losses add, and each grows as the square of its error, so
 * a set of sizes is summed up by its load, the sum of (size / critical)^2. */
#ifndef PASSES_TOLERANCE_ALLOCATION_H
#define PASSES_TOLERANCE_ALLOCATION_H

#include "ir/errors.h"

struct allocation {
    struct error_sizes stated;
    /* The size at which each alone has a load of 1; 0 for an error that keeps its stated size. */
    double critical[ERROR_COUNT];
    double finest[ERROR_COUNT], largest[ERROR_COUNT]; /* the stated size lies between them */
};

double allocation_load(const struct allocation *allocation, const double size[ERROR_COUNT]);

/* The sizes that bear a load. Above the stated sizes' load, all grow in proportion. Below it, the
 * error with the greatest load is tightened until it is level with the next, then both, and so on.
 * None passes its finest or its largest, so the load may not be met. */
struct error_sizes allocation_sizes(const struct allocation *allocation, double load);

#endif
