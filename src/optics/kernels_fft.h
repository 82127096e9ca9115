/* The FFT of several signals at once, one in each lane, so that no value ever changes lanes. The
 * forward transform leaves the spectrum in digit-reversed order and the inverse takes it so, which
 * a convolution does not mind. Long lines are finished part by part, while they are in cache. */
#ifndef OPTICS_KERNELS_FFT_H
#define OPTICS_KERNELS_FFT_H

#include "optics/kernels.h"
#include "optics/kernels_butterflies.h"

enum { POINT_FLOATS = 2 * VECTOR_WIDTH, CACHE_LINE = 64, CACHED_BYTES = 32768, GAINS_AHEAD = 2048 };

/* One butterfly of the way forward, or of the way back. `twiddle` is NULL for ones. */
INLINE void butterfly(struct point *x, int radix, const float *twiddle, bool back)
{
    if (!back)
        dft(x, radix);
    UNROLL
    for (int p = 0; p < radix; p++) {
        x[p] = back ? swapped(x[p]) : x[p];
        x[p] = p && twiddle ? times_scalar(x[p], &twiddle[2 * (p - 1)]) : x[p];
    }
    if (back)
        dft(x, radix);
    UNROLL
    for (int q = 0; back && q < radix; q++)
        x[q] = swapped(x[q]);
}

INLINE void in_place(struct point *at, int radix, ptrdiff_t span, const float *twiddle, bool back)
{
    struct point x[MAX_RADIX];
    UNROLL
    for (int q = 0; q < radix; q++)
        x[q] = at[q * span];
    butterfly(x, radix, twiddle, back);
    UNROLL
    for (int p = 0; p < radix; p++)
        at[p * span] = x[p];
}

/* An inner pass, over the blocks between `block` and `end`. */
INLINE void inner(int radix, bool back, struct point *block, const struct point *end,
                  ptrdiff_t span, const float *twiddles)
{
    for (; block < end; block += radix * span) {
        const float *twiddle = twiddles;
        in_place(block, radix, span, NULL, back);
        for (struct point *at = block + 1; at < block + span; at++)
            in_place(at, radix, span, twiddle += 2 * (radix - 1), back);
    }
}

/* The outer pass, between a bundle and a line. The first `whole` points of every butterfly lie in
 * the bundle. With `only`, no more than one other can. */
INLINE void outer(int radix, int whole, bool only, bool back, struct bundle bundle,
                  struct point *line, const struct transform *transform)
{
    ptrdiff_t span = transform->span[0], step = span * bundle.step;
    const float *twiddle = transform->twiddle[0];
    float *re = bundle.re, *im = bundle.im;
    for (ptrdiff_t j = 0; j < span; j++, re += bundle.step, im += bundle.step) {
        struct point x[MAX_RADIX];
        UNROLL
        for (int q = 0; q < radix; q++) {
            if (back)
                x[q] = line[j + q * span];
            else if (q < whole || ((!only || q == whole) && j + q * span < bundle.count))
                x[q] = (struct point){*(vector *)&re[q * step], *(vector *)&im[q * step]};
            else
                x[q] = (struct point){0};
        }
        butterfly(x, radix, twiddle + j * 2 * (radix - 1), back);
        UNROLL
        for (int q = 0; q < radix; q++) {
            if (!back) {
                line[j + q * span] = x[q];
            } else if (q < whole || ((!only || q == whole) && j + q * span < bundle.count)) {
                *(vector *)&re[q * step] = x[q].re;
                *(vector *)&im[q * step] = x[q].im;
            }
        }
    }
}

/* Signals that fill half the line, or nearly all of it, have code of their own. */
INLINE void pruned(int radix, bool back, struct bundle bundle, struct point *line,
                   const struct transform *transform)
{
    int last = (bundle.count - 1) / transform->span[0];
    if (last == (radix - 1) / 2)
        outer(radix, (radix - 1) / 2, true, back, bundle, line, transform);
    else if (last == radix - 1)
        outer(radix, radix - 1, true, back, bundle, line, transform);
    else
        outer(radix, 0, false, back, bundle, line, transform);
}

enum { GO_FORWARD = 1, GO_BACK = 2 };

/* What is to be done to a whole line. */
struct errand {
    const struct transform *transform;
    int ways;
    const struct filter *filter; /* when going both ways */
    struct point *line;
    struct ahead ahead;
};

/* Fetching is spread over the last pass, a point for each point, so that it hides behind sums. */
INLINE void fetch(struct ahead ahead, size_t first, int count)
{
    if (first >= (size_t)ahead.count)
        return;
    UNROLL
    for (int q = 0; q < count; q++) {
        size_t k = first + q;
        const float *point =
            ahead.start + k / VECTOR_WIDTH * ahead.step + k % VECTOR_WIDTH * POINT_FLOATS;
        for (size_t i = 0; i < sizeof(struct point); i += CACHE_LINE)
            __builtin_prefetch((const char *)point + i, 0, 2);
    }
}

INLINE struct point filtered(struct point x, const struct filter *filter, size_t k, bool ramped,
                             bool conjugate)
{
    const struct point *at = (const struct point *)filter->gain + k;
    /* The gains are too many for the cache, and are read in order. */
    for (size_t i = 0; i < sizeof *at; i += CACHE_LINE)
        __builtin_prefetch((const char *)at + GAINS_AHEAD + i, 0, 2);
    struct point gain = *at;
    if (ramped)
        gain = times(times_scalar(gain, (const float *)&filter->ramp[k]),
                     *(const struct point *)filter->lane_ramp);
    return times(x, (struct point){gain.re, conjugate ? -gain.im : gain.im});
}

/* The last pass, the filter and the first pass back, in registers. */
INLINE void filter_leaves(int radix, bool ramped, bool conjugate, const struct errand *errand,
                          struct point *block, const struct point *end)
{
    struct filter filter = *errand->filter;
    struct ahead ahead = errand->ahead;
    for (size_t k = block - errand->line; block < end; block += radix, k += radix) {
        struct point x[MAX_RADIX];
        fetch(ahead, k, radix);
        UNROLL
        for (int q = 0; q < radix; q++)
            x[q] = block[q];
        butterfly(x, radix, NULL, false);
        UNROLL
        for (int q = 0; q < radix; q++)
            x[q] = filtered(x[q], &filter, k + q, ramped, conjugate);
        butterfly(x, radix, NULL, true);
        UNROLL
        for (int q = 0; q < radix; q++)
            block[q] = x[q];
    }
}

INLINE void plain_leaves(int radix, bool back, const struct errand *errand, struct point *block,
                         const struct point *end)
{
    struct ahead ahead = errand->ahead;
    for (size_t k = block - errand->line; block < end; block += radix, k += radix) {
        fetch(ahead, k, radix);
        in_place(block, radix, 1, NULL, back);
    }
}

/* The last pass, which has no twiddles. */
INLINE void leaves(int radix, const struct errand *errand, struct point *block,
                   const struct point *end)
{
    if (errand->ways == GO_FORWARD)
        plain_leaves(radix, false, errand, block, end);
    else if (errand->ways == GO_BACK)
        plain_leaves(radix, true, errand, block, end);
    else if (errand->filter->ramp)
        filter_leaves(radix, true, errand->filter->conjugate, errand, block, end);
    else if (errand->filter->conjugate)
        filter_leaves(radix, false, true, errand, block, end);
    else
        filter_leaves(radix, false, false, errand, block, end);
}

/* Calls `function` with the radix as a constant. */
#define FOR_RADIX(radix, function, ...)                                                            \
    ((radix) == 2   ? function(2, __VA_ARGS__)                                                     \
     : (radix) == 3 ? function(3, __VA_ARGS__)                                                     \
     : (radix) == 4 ? function(4, __VA_ARGS__)                                                     \
     : (radix) == 5 ? function(5, __VA_ARGS__)                                                     \
                    : function(6, __VA_ARGS__))

/* Works on the points from `block` to `end`, from an inner pass down and back. */
static __attribute__((noinline)) void descend(const struct errand *errand, int pass,
                                              struct point *block, struct point *end)
{
    const struct transform *transform = errand->transform;
    int radix = transform->radix[pass], span = transform->span[pass];
    if (pass + 1 == transform->pass_count) {
        FOR_RADIX(radix, leaves, errand, block, end);
    } else if (end - block > radix * span && (end - block) * sizeof *block > CACHED_BYTES) {
        for (; block < end; block += radix * span)
            descend(errand, pass, block, block + radix * span);
    } else {
        if (errand->ways & GO_FORWARD)
            FOR_RADIX(radix, inner, false, block, end, span, transform->twiddle[pass]);
        descend(errand, pass + 1, block, end);
        if (errand->ways & GO_BACK)
            FOR_RADIX(radix, inner, true, block, end, span, transform->twiddle[pass]);
    }
}

static __attribute__((noinline)) void run_errand(struct errand errand, struct bundle in,
                                                 struct bundle out)
{
    const struct transform *transform = errand.transform;
    if (errand.ways & GO_FORWARD)
        FOR_RADIX(transform->radix[0], pruned, false, in, errand.line, transform);
    descend(&errand, 1, errand.line, errand.line + transform->size);
    if (errand.ways & GO_BACK)
        FOR_RADIX(transform->radix[0], pruned, true, out, errand.line, transform);
}

static inline void forward(const struct transform *transform, struct bundle signal, float *spectrum,
                           float *scratch, struct ahead ahead)
{
    (void)scratch;
    run_errand((struct errand){transform, GO_FORWARD, NULL, (struct point *)spectrum, ahead},
               signal, signal);
}

static inline void inverse(const struct transform *transform, float *spectrum, struct bundle signal,
                           float *scratch, struct ahead ahead)
{
    (void)scratch;
    run_errand((struct errand){transform, GO_BACK, NULL, (struct point *)spectrum, ahead}, signal,
               signal);
}

static inline void convolve(const struct transform *transform, float *line, int in_count,
                            int out_count, const struct filter *filter, float *scratch,
                            struct ahead ahead)
{
    (void)scratch;
    run_errand(
        (struct errand){transform, GO_FORWARD | GO_BACK, filter, (struct point *)line, ahead},
        bundle_of_line(line, VECTOR_WIDTH, in_count),
        bundle_of_line(line, VECTOR_WIDTH, out_count));
}

#define FFT_KERNELS                                                                                \
    .width = VECTOR_WIDTH, .plan = transform_plan_passes, .forward = forward, .inverse = inverse,  \
    .convolve = convolve

#endif
