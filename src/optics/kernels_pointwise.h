/* Pointwise kernels in plain C, written so that a compiler vectorises them. Each table of kernels
 * includes this file, and so compiles it for its own instruction set. */
#ifndef OPTICS_KERNELS_POINTWISE_H
#define OPTICS_KERNELS_POINTWISE_H

#include "optics/kernels.h"

#include <stdint.h>
#include <string.h>

static inline void multiply(struct lanes *out, const struct lanes *a, const struct lanes *b,
                            size_t count, bool conjugate)
{
    float sign = conjugate ? -1 : 1;
    for (size_t i = 0; i < count; i++) {
#ifdef __clang__ /* or it works lane by lane when `out` is `b` */
#pragma clang loop vectorize(assume_safety)
#else
#pragma GCC ivdep
#endif
        for (int lane = 0; lane < LANES; lane++) {
            float a_re = a[i].re[lane], a_im = sign * a[i].im[lane];
            float b_re = b[i].re[lane], b_im = b[i].im[lane];
            out[i].re[lane] = a_re * b_re - a_im * b_im;
            out[i].im[lane] = a_re * b_im + a_im * b_re;
        }
    }
}

static inline void multiply_add(struct lanes *restrict out, const struct lanes *restrict a,
                                const struct lanes *restrict b, size_t count, bool conjugate)
{
    float sign = conjugate ? -1 : 1;
    for (size_t i = 0; i < count; i++) {
        for (int lane = 0; lane < LANES; lane++) {
            float a_im = sign * a[i].im[lane];
            out[i].re[lane] += a[i].re[lane] * b[i].re[lane] - a_im * b[i].im[lane];
            out[i].im[lane] += a[i].re[lane] * b[i].im[lane] + a_im * b[i].re[lane];
        }
    }
}

static inline void add(struct lanes *restrict out, const struct lanes *restrict a, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        for (int lane = 0; lane < LANES; lane++) {
            out[i].re[lane] += a[i].re[lane];
            out[i].im[lane] += a[i].im[lane];
        }
    }
}

static inline int nearest_integer(float x)
{
    return (int)(x + __builtin_copysignf(0.5F, x));
}

/* 2^n times a Taylor series in what is left. */
static inline float real_exponential(float x)
{
    int n = nearest_integer(x * 1.44269504F);
    float r = x - (float)n * 0.693359375F + (float)n * 2.12194440e-4F, scale;
    int biased = n + 127;
    uint32_t bits = (uint32_t)(biased < 0 ? 0 : biased > 254 ? 254 : biased) << 23;
    memcpy(&scale, &bits, sizeof scale);
    float tail = 1 / 24.F + r * (1 / 120.F + r * (1 / 720.F + r * (1 / 5040.F)));
    return scale * (1 + r * (1 + r * (0.5F + r * (1 / 6.F + r * tail))));
}

static inline void exponential(struct planes out, const float *restrict value, float complex gain,
                               size_t count)
{
    float *restrict re = out.re, *restrict im = out.im;
    float growth = crealf(gain), turning = cimagf(gain);
    for (size_t i = 0; i < count; i++) {
        /* Half turns come off first, leaving an angle within a quarter turn of zero. */
        float angle = turning * value[i];
        int n = nearest_integer(angle * 0.318309886F);
        float r = angle - (float)n * 3.140625F - (float)n * 9.67653590e-4F, s = r * r;
        float size = real_exponential(growth * value[i]) * (float)(1 - 2 * (n & 1));
        float even = 1 / 40320.F + s * (-1 / 3628800.F + s * (1 / 479001600.F));
        float odd = -1 / 5040.F + s * (1 / 362880.F + s * (-1 / 39916800.F));
        re[i] = size * (1 + s * (-0.5F + s * (1 / 24.F + s * (-1 / 720.F + s * even))));
        im[i] = size * r * (1 + s * (-1 / 6.F + s * (1 / 120.F + s * odd)));
    }
}

#define POINTWISE_KERNELS                                                                          \
    .multiply = multiply, .multiply_add = multiply_add, .add = add, .exponential = exponential

#endif
