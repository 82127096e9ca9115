/* The monotonic curve nearest to a measured one. */
#ifndef EXPORT_MONOTONIC_H
#define EXPORT_MONOTONIC_H

#include <stdbool.h>
#include <stddef.h>

/* Replaces `value` [count] by the sequence that never falls and is nearest in least squares
 * (isotonic regression). `weight` [count] is positive, or NULL for equal weights. Negate the values
 * to fit a falling curve. False when memory runs out. */
bool monotonic_fit(double *value, const double *weight, size_t count);

#endif
