/* The FFT of several signals at once, one in each lane, so that no value ever changes lanes. The
 * forward transform leaves the spectrum in a scrambled order and the inverse takes it so, which a
 * convolution does not mind. Long lines are finished part by part, while they are in cache.
 */
#ifndef OPTICS_KERNELS_FFT_H
#define OPTICS_KERNELS_FFT_H

#include "optics/kernels.h"
#include "optics/kernels_radix.h"

enum { GAINS_AHEAD = 2048 };

/* What is to be done to a whole line. */
struct errand {
    const struct transform *transform;
    bool forward, back;
    const struct filter *filter; /* when going both ways */
    struct point *line;
    struct ahead *ahead;
    const struct screening *screening;
};

INLINE void begin_piece(struct ahead *ahead)
{
    const struct stretch *stretch = &ahead->list[ahead->stretch];
    ahead->next = (uintptr_t)stretch->start + ahead->piece++ * stretch->step;
    ahead->end = ahead->next + stretch->bytes;
    if (ahead->piece == stretch->pieces) {
        ahead->piece = 0;
        ahead->stretch++;
    }
}

/* What a butterfly is to fetch. When nothing is left, that is something already at hand. */
INLINE const char *wanted_next(struct ahead *ahead, int vectors, const void *at_hand)
{
    if (ahead->next >= ahead->end) {
        if (ahead->stretch == ahead->count)
            return at_hand;
        begin_piece(ahead);
    }
    ahead->next += vectors * sizeof(vector);
    return (const char *)(ahead->next - vectors * sizeof(vector)); /* NOLINT(*-int-to-ptr) */
}

enum way { FORWARD, SCREENED, BACK };

/* A pass with twiddles, between a signal and a block of the line. */
INLINE void pass_over(int first, int second, enum way way, int least, int most,
                      const struct errand *errand, int pass, struct bundle signal,
                      struct point *block)
{
    int radix = first * second, span = errand->transform->span[pass];
    int live = signal.count / span, longer = signal.count % span;
    const float *twiddle = errand->transform->twiddle[pass];
    struct ahead *ahead = errand->ahead;
    struct screening screening = way == SCREENED ? *errand->screening : (struct screening){0};
    struct taps taps = {signal.re,
                        signal.im - signal.re,
                        (ptrdiff_t)span * signal.step,
                        least,
                        .most = most,
                        .screening = way == SCREENED ? &screening : NULL,
                        .strip_step = (ptrdiff_t)span * 2 * LANES};
    if (!twiddle)
        __builtin_unreachable();
    for (int j = 0; j < span; j++, taps.re += signal.step, twiddle += 2 * (radix - 1)) {
        const char *wanted = wanted_next(ahead, radix, block);
        taps.live = live + (j < longer);
        taps.in_strip = (ptrdiff_t)j * 2 * LANES;
        if (way == BACK)
            butterfly_back(first, second, taps, taps_in_line(block + j, span, radix), twiddle,
                           wanted);
        else
            butterfly(first, second, taps, taps_in_line(block + j, span, radix), twiddle, wanted);
    }
}

/* Signals that fill nearly all of their block have code of their own, and so do those that fill
 * the usual share of a padded one: a half, or for an odd radix two thirds. */
INLINE void pruned(int first, int second, enum way way, const struct errand *errand, int pass,
                   struct bundle signal, struct point *block)
{
    int radix = first * second, span = errand->transform->span[pass];
    int usual = radix % 2 ? 2 * radix / 3 : radix / 2;
    if (way != SCREENED && signal.count >= (radix - 1) * span)
        pass_over(first, second, way, radix - 1, radix, errand, pass, signal, block);
    else if (signal.count <= usual * span && signal.count >= (usual - 1) * span)
        pass_over(first, second, way, usual - 1, usual, errand, pass, signal, block);
    else
        pass_over(first, second, way, 0, radix, errand, pass, signal, block);
}

INLINE struct point gain_at(const struct filter *filter, size_t k)
{
    const struct point *at = (const struct point *)filter->gain + k;
    /* The gains are too many for the cache, and are read in order. */
    for (size_t i = 0; i < sizeof *at; i += CACHE_LINE)
        __builtin_prefetch((const char *)at + GAINS_AHEAD + i, 0, 2);
    struct point gain = {at->re, (filter->conjugate ? -1.0F : 1.0F) * at->im};
    if (!filter->common)
        return gain;
    return times(times_scalar(gain, (const float *)&filter->common[k]),
                 *(const struct point *)filter->each_lane);
}

/* The last pass, the filter and the first pass back, with no trip through the line between. */
INLINE void filter_leaf(int first, int second, bool gains, struct taps leaf,
                        const struct filter *filter, size_t k, const char *wanted)
{
    rows_of_points held, stored;
    struct halfway middle = {held, stored, rows_held(first, second)};
    first_step(first, second, leaf, middle);
    UNROLL
    for (int i = 0; i < first; i++) {
        struct point x[MAX_FACTOR];
        UNROLL
        for (int j = 0; j < second; j++)
            x[j] = take(middle, i, j);
        dft(x, second);
        UNROLL
        for (int j = 0; j < second; j++, k++) {
            fetch_for(wanted, 2 * (i * second + j));
            fetch_for(wanted, 2 * (i * second + j) + 1);
            x[j] = swapped(gains ? times(x[j], gain_at(filter, k))
                                 : times_scalar(x[j], (const float *)&filter->common[k]));
        }
        dft(x, second);
        UNROLL
        for (int j = 0; j < second; j++)
            put(middle, i, j, x[j]);
    }
    first_step_back(first, second, middle, leaf);
}

/* The last pass, which has no twiddles. */
INLINE void leaves(int first, int second, struct errand errand, struct point *block,
                   const struct point *end)
{
    int radix = first * second;
    struct filter filter = errand.filter ? *errand.filter : (struct filter){0};
    for (; block < end; block += radix) {
        struct taps leaf = taps_in_line(block, 1, radix);
        const char *wanted = wanted_next(errand.ahead, errand.filter ? 2 * radix : radix, block);
        if (filter.gain)
            filter_leaf(first, second, true, leaf, &filter, block - errand.line, wanted);
        else if (filter.common)
            filter_leaf(first, second, false, leaf, &filter, block - errand.line, wanted);
        else if (errand.back)
            butterfly_back(first, second, leaf, leaf, NULL, wanted);
        else
            butterfly(first, second, leaf, leaf, NULL, wanted);
    }
}

#define RADIX_FUNCTIONS(first, second)                                                             \
    static void forward_##first##_##second(const struct errand *errand, int pass,                  \
                                           struct bundle signal, struct point *block)              \
    {                                                                                              \
        if (!pass && errand->screening)                                                            \
            pruned(first, second, SCREENED, errand, pass, signal, block);                          \
        else                                                                                       \
            pruned(first, second, FORWARD, errand, pass, signal, block);                           \
    }                                                                                              \
    static void back_##first##_##second(const struct errand *errand, int pass,                     \
                                        struct bundle signal, struct point *block)                 \
    {                                                                                              \
        pruned(first, second, BACK, errand, pass, signal, block);                                  \
    }                                                                                              \
    static void leaves_##first##_##second(const struct errand *errand, struct point *block,        \
                                          const struct point *end)                                 \
    {                                                                                              \
        leaves(first, second, *errand, block, end);                                                \
    }
RADIX_TABLE(RADIX_FUNCTIONS)

#define RADIX_ENTRY(first, second)                                                                 \
    {forward_##first##_##second, back_##first##_##second, leaves_##first##_##second},
static const struct radix_row {
    void (*forward)(const struct errand *errand, int pass, struct bundle signal,
                    struct point *block);
    void (*back)(const struct errand *errand, int pass, struct bundle signal, struct point *block);
    void (*leaves)(const struct errand *errand, struct point *block, const struct point *end);
} radix_rows[] = {RADIX_TABLE(RADIX_ENTRY)};

/* Works on one block of a pass that has twiddles, down to the leaves and back. */
static void descend(const struct errand *errand, int pass, struct bundle in, struct bundle out,
                    struct point *block)
{
    const struct transform *transform = errand->transform;
    int span = transform->span[pass];
    struct point *end = block + transform->radix[pass] * span;
    if (errand->forward)
        radix_rows[transform->row[pass]].forward(errand, pass, in, block);
    if (pass + 2 == transform->pass_count) {
        radix_rows[transform->row[pass + 1]].leaves(errand, block, end);
    } else {
        for (struct point *part = block; part < end; part += span) {
            struct bundle own = bundle_of_line((float *)part, VECTOR_WIDTH, span);
            descend(errand, pass + 1, own, own, part);
        }
    }
    if (errand->back)
        radix_rows[transform->row[pass]].back(errand, pass, out, block);
}

static inline void forward(const struct transform *transform, struct bundle signal,
                           const struct screening *screening, float *spectrum, float *scratch,
                           struct ahead *ahead)
{
    (void)scratch;
    struct errand errand = {transform, true,     false, NULL, (struct point *)spectrum,
                            ahead,     screening};
    descend(&errand, 0, signal, signal, errand.line);
}

static inline void inverse(const struct transform *transform, float *spectrum, struct bundle signal,
                           float *scratch, struct ahead *ahead)
{
    (void)scratch;
    struct errand errand = {transform, false, true, NULL, (struct point *)spectrum, ahead, NULL};
    descend(&errand, 0, signal, signal, errand.line);
}

static inline void convolve(const struct transform *transform, struct bundle in,
                            const struct screening *screening, struct bundle out, float *line,
                            const struct filter *filter, float *scratch, struct ahead *ahead)
{
    (void)scratch;
    struct errand errand = {transform, true, true, filter, (struct point *)line, ahead, screening};
    descend(&errand, 0, in, out, errand.line);
}

static inline void copy(struct bundle from, struct bundle to)
{
    for (size_t i = 0; i < (size_t)to.count; i++) {
        *(vector *)&to.re[i * to.step] = *(vector *)&from.re[i * from.step];
        *(vector *)&to.im[i * to.step] = *(vector *)&from.im[i * from.step];
    }
}

#define FFT_KERNELS                                                                                \
    .width = VECTOR_WIDTH, .plan = transform_plan_passes, .forward = forward, .inverse = inverse,  \
    .convolve = convolve, .copy = copy

#endif
