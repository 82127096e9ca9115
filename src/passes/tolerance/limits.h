/* The range over which an error is a tolerance at all. */
#ifndef PASSES_TOLERANCE_LIMITS_H
#define PASSES_TOLERANCE_LIMITS_H

#include "passes/passes.h"

/* Past this, parts collide, or the model stops holding. */
double limits_largest(const struct job *job, enum error_kind kind);
/* The least that a builder can be asked to hold; at most the design's own size. */
double limits_finest(const struct design *design, enum error_kind kind);

#endif
