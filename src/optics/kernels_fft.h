/* The FFT of 16 signals at once, one in each lane, so that no value ever changes lanes. The
 * forward transform leaves the spectrum in digit-reversed order and the inverse takes it so, which
 * a convolution does not mind. Blocks are finished depth first, while they are in cache. */
#ifndef OPTICS_KERNELS_FFT_H
#define OPTICS_KERNELS_FFT_H

#include "optics/kernels.h"
#include "optics/kernels_butterflies.h"

INLINE struct point load(const struct lanes *from, int lane)
{
    return (struct point){*(const vector *)&from->re[lane], *(const vector *)&from->im[lane]};
}

INLINE void store(struct lanes *to, int lane, struct point value)
{
    *(vector *)&to->re[lane] = value.re;
    *(vector *)&to->im[lane] = value.im;
}

/* One pass over a block of radix * span points, of which only `count` are read. */
INLINE void spread(int radix, const struct lanes *from, int count, struct lanes *to, int span,
                   const float *twiddle)
{
    for (int j = 0; j < span; j++, twiddle += 2 * (radix - 1)) {
        for (int lane = 0; lane < LANES; lane += VECTOR_WIDTH) {
            struct point x[MAX_RADIX];
            UNROLL
            for (int q = 0; q < radix; q++)
                x[q] = j + q * span < count ? load(&from[j + q * span], lane) : (struct point){0};
            dft(x, radix);
            store(&to[j], lane, x[0]);
            UNROLL
            for (int p = 1; p < radix; p++)
                store(&to[j + p * span], lane, times_scalar(x[p], &twiddle[2 * (p - 1)]));
        }
    }
}

/* The inverse of that pass; only `count` points are written. */
INLINE void gather(int radix, const struct lanes *from, struct lanes *to, int count, int span,
                   const float *twiddle)
{
    for (int j = 0; j < span; j++, twiddle += 2 * (radix - 1)) {
        for (int lane = 0; lane < LANES; lane += VECTOR_WIDTH) {
            struct point x[MAX_RADIX];
            x[0] = swapped(load(&from[j], lane));
            UNROLL
            for (int p = 1; p < radix; p++)
                x[p] =
                    times_scalar(swapped(load(&from[j + p * span], lane)), &twiddle[2 * (p - 1)]);
            dft(x, radix);
            UNROLL
            for (int q = 0; q < radix; q++)
                if (j + q * span < count)
                    store(&to[j + q * span], lane, swapped(x[q]));
        }
    }
}

enum { GO_FORWARD = 1, GO_BACK = 2 };

/* What is to be done to a whole line, which starts at `origin`. */
struct errand {
    const struct transform *transform;
    int ways;
    const struct filter *filter; /* when going both ways */
    const struct lanes *origin;
};

INLINE struct point filter_gain(const struct filter *filter, size_t k, int lane)
{
    /* The gains are too many for the cache, and are read in order. */
    __builtin_prefetch((const char *)&filter->gain[k] + 12288 + 8 * lane, 0, 2);
    if (VECTOR_WIDTH == LANES)
        __builtin_prefetch((const char *)&filter->gain[k] + 12288 + 64, 0, 2);
    struct point gain = load(&filter->gain[k], lane);
    if (filter->ramp)
        gain = times(times_scalar(gain, (const float *)&filter->ramp[k]),
                     load(filter->lane_ramp, lane));
    return (struct point){gain.re, filter->conjugate ? -gain.im : gain.im};
}

/* The last pass, which has no twiddles; and the filter and the first pass back, in registers. */
INLINE void leaves(int radix, const struct errand *errand, struct lanes *block, int length)
{
    int ways = errand->ways;
    struct filter filter = errand->filter ? *errand->filter : (struct filter){0};
    size_t k = block - errand->origin;
    for (const struct lanes *end = block + length; block < end; block += radix, k += radix) {
        for (int lane = 0; lane < LANES; lane += VECTOR_WIDTH) {
            struct point x[MAX_RADIX];
            UNROLL
            for (int q = 0; q < radix; q++)
                x[q] = load(&block[q], lane);
            if (ways & GO_FORWARD)
                dft(x, radix);
            if (filter.gain) {
                UNROLL
                for (int q = 0; q < radix; q++)
                    x[q] = times(x[q], filter_gain(&filter, k + q, lane));
            }
            if (ways & GO_BACK) {
                UNROLL
                for (int q = 0; q < radix; q++)
                    x[q] = swapped(x[q]);
                dft(x, radix);
                UNROLL
                for (int q = 0; q < radix; q++)
                    x[q] = swapped(x[q]);
            }
            UNROLL
            for (int q = 0; q < radix; q++)
                store(&block[q], lane, x[q]);
        }
    }
}

/* Calls `function` with the radix as a constant. */
#define FOR_RADIX(radix, function, ...)                                                            \
    ((radix) == 2   ? function(2, __VA_ARGS__)                                                     \
     : (radix) == 3 ? function(3, __VA_ARGS__)                                                     \
     : (radix) == 4 ? function(4, __VA_ARGS__)                                                     \
     : (radix) == 5 ? function(5, __VA_ARGS__)                                                     \
     : (radix) == 6 ? function(6, __VA_ARGS__)                                                     \
     : (radix) == 8 ? function(8, __VA_ARGS__)                                                     \
                    : function(10, __VA_ARGS__))

/* Works on the `length` points at `block`, from `pass` down and back. Only the first pass reads
 * from and writes to another place. */
static __attribute__((noinline)) void descend(const struct errand *errand, int pass, int length,
                                              const struct lanes *in, int in_count,
                                              struct lanes *block, struct lanes *out, int out_count)
{
    const struct transform *transform = errand->transform;
    int radix = transform->radix[pass], span = length / radix;
    if (errand->ways & GO_FORWARD)
        FOR_RADIX(radix, spread, in, in_count, block, span, transform->twiddle[pass]);
    if (pass + 2 == transform->pass_count)
        FOR_RADIX(span, leaves, errand, block, length);
    else
        for (struct lanes *part = block; part < block + length; part += span)
            descend(errand, pass + 1, span, part, span, part, part, span);
    if (errand->ways & GO_BACK)
        FOR_RADIX(radix, gather, block, out, out_count, span, transform->twiddle[pass]);
}

static inline void forward(const struct transform *transform, const struct lanes *signal, int count,
                           struct lanes *spectrum, struct lanes *scratch)
{
    (void)scratch;
    struct errand errand = {transform, GO_FORWARD, NULL, spectrum};
    descend(&errand, 0, transform->size, signal, count, spectrum, spectrum, 0);
}

static inline void inverse(const struct transform *transform, struct lanes *spectrum,
                           struct lanes *signal, int count, struct lanes *scratch)
{
    (void)scratch;
    struct errand errand = {transform, GO_BACK, NULL, spectrum};
    descend(&errand, 0, transform->size, spectrum, 0, spectrum, signal, count);
}

static inline void convolve(const struct transform *transform, struct lanes *line, int in_count,
                            int out_count, const struct filter *filter, struct lanes *scratch)
{
    struct errand errand = {transform, GO_FORWARD | GO_BACK, filter, scratch};
    descend(&errand, 0, transform->size, line, in_count, scratch, line, out_count);
}

#define FFT_KERNELS                                                                                \
    .plan = transform_plan_passes, .forward = forward, .inverse = inverse, .convolve = convolve

#endif
