/* Small helps for those who launch the engine's kernels. */
#ifndef ENGINE_CARD_LAUNCH_H
#define ENGINE_CARD_LAUNCH_H

#include "engine/card_terms.h"
#include "engine/terms.h"
#include "gpu/gpu.h"

#include <math.h>

/* Notes the floats that a launch moves: for each of its samples, and for all together. */
static inline void card_tally(struct gpu *gpu, int samples, double own, double shared)
{
    gpu_counts(gpu)->own_bytes += sizeof(float) * own * samples;
    gpu_counts(gpu)->shared_bytes += sizeof(float) * shared;
}

/* A float is above this just when it is above the double. */
static inline float float_below(double limit)
{
    float nearest = (float)limit;
    return nearest > limit ? nextafterf(nearest, -INFINITY) : nearest;
}

#endif
