/* The inside of a hop, which hop.c makes and hop_sweep.c applies. */
#ifndef OPTICS_HOP_PARTS_H
#define OPTICS_HOP_PARTS_H

#include "optics/hop.h"

struct hop {
    struct arena arena;
    const struct kernels *kernels;
    struct shape in, out, size;
    struct transform along_x, along_y;
    float *gain; /* a line of x frequencies for each block of y frequencies; NULL if separable */
    float complex *gain_x, *gain_y; /* if separable: [forward, adjoint][place] */
};

static inline int parts_of(int count, int width)
{
    return (count + width - 1) / width;
}

static inline size_t floats_in(const struct hop *hop, size_t points)
{
    return 2 * points * hop->kernels->width;
}

static inline void set_point(float *point, int width, int lane, float complex value)
{
    point[lane] = crealf(value);
    point[width + lane] = cimagf(value);
}

/* The lanes of working space for transforms of a size, between windows of up to so many columns. */
size_t hop_space_for(struct shape size, int columns, int threads);

/* Sets the gain to the transform of a field of the hop's size, which `lay` gives strip by strip.
 * False when memory runs out. */
typedef void strip_layer(const void *context, int strip, struct lanes *lanes);
bool hop_transform_gain(struct hop *hop, strip_layer *lay, const void *context);

#endif
