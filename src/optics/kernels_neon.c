/* The kernels for NEON, which every 64-bit Arm processor has. A vector is one register: with pairs
 * of them, the butterflies spill to the stack. */
#define VECTOR_WIDTH 4
#include "optics/kernels_combine.h"
#include "optics/kernels_fft.h"
#include "optics/kernels_pointwise.h"

/* Each of these two is one instruction. */
INLINE vector zip_low(vector a, vector b)
{
    return (vector){a[0], b[0], a[1], b[1]};
}

INLINE vector zip_high(vector a, vector b)
{
    return (vector){a[2], b[2], a[3], b[3]};
}

/* A block of 4 x 4, whose rows are a point apart. */
INLINE void transpose_part(const float *from, float *to)
{
    vector a[4];
    UNROLL
    for (int i = 0; i < 4; i++)
        a[i] = *(const vector *)&from[i * POINT_FLOATS];
    vector b[4] = {zip_low(a[0], a[2]), zip_high(a[0], a[2]), zip_low(a[1], a[3]),
                   zip_high(a[1], a[3])};
    UNROLL
    for (int i = 0; i < 2; i++) {
        *(vector *)&to[2 * i * POINT_FLOATS] = zip_low(b[i], b[i + 2]);
        *(vector *)&to[(2 * i + 1) * POINT_FLOATS] = zip_high(b[i], b[i + 2]);
    }
}

static void transpose(const float *from, size_t from_step, float *to, size_t to_step, int count)
{
    for (; count > 0; count--, from += from_step, to += to_step) {
        transpose_part(from, to);
        transpose_part(from + VECTOR_WIDTH, to + VECTOR_WIDTH);
    }
}

const struct kernels kernels_neon = {
    .name = "neon", .transpose = transpose, FFT_KERNELS, .combine = combine, POINTWISE_KERNELS};
