/* One butterfly of the FFT. Its radix is `first` times `second`: DFTs of `first` points, then DFTs
 * of `second`. If these have no common factor, the prime-factor
 * algorithm needs no twiddles between the steps. The way back is the same in reverse, on points
 * whose real and imaginary parts are swapped. */
#ifndef OPTICS_KERNELS_RADIX_H
#define OPTICS_KERNELS_RADIX_H

#include "optics/kernels.h"
#include "optics/kernels_butterflies.h"

enum {
    POINT_FLOATS = 2 * VECTOR_WIDTH,
    CACHE_LINE = 64,
    REGISTERS = VECTOR_WIDTH == 8 ? 16 : 32,
    SPARE_REGISTERS = 4
};

/* A butterfly between its two steps, [first][second]. Its first rows stay in registers. The others
 * are stored by hand, which takes half as many stores as the compiler's own choice. */
typedef struct point rows_of_points[MAX_FACTOR][MAX_FACTOR];
struct halfway {
    struct point (*held)[MAX_FACTOR];
    volatile struct point (*stored)[MAX_FACTOR];
    int rows_held;
};

INLINE int rows_held(int first, int second)
{
    int points = (REGISTERS - SPARE_REGISTERS) / 2;
    return first * second <= points ? first : (points - first) / second;
}

INLINE void put(struct halfway middle, int i, int j, struct point x)
{
    if (i < middle.rows_held) {
        middle.held[i][j] = settled(x);
    } else {
        middle.stored[i][j].re = x.re;
        middle.stored[i][j].im = x.im;
    }
}

INLINE struct point take(struct halfway middle, int i, int j)
{
    return i < middle.rows_held ? middle.held[i][j]
                                : (struct point){middle.stored[i][j].re, middle.stored[i][j].im};
}

/* The points of a butterfly, `step` floats apart, of which the first `live` exist. No more than
 * `most` ever do, and at least `least`, which are constants. */
struct taps {
    float *re;
    ptrdiff_t to_im, step;
    int least, live, most;
    int tap;                           /* that `re` is at */
    const struct screening *screening; /* for reading; or NULL, as a constant */
    ptrdiff_t in_strip, strip_step;    /* as `re` and `step`, in its fields */
};

INLINE struct taps taps_in_line(struct point *at, ptrdiff_t span, int radix)
{
    return (struct taps){(float *)at, VECTOR_WIDTH, span * POINT_FLOATS,
                         radix,       radix,        .most = radix};
}

/* False if there is no such tap. */
INLINE bool move_to(struct taps *taps, int tap)
{
    if (tap >= taps->most)
        return false;
    taps->re += (tap - taps->tap) * taps->step;
    taps->in_strip += (tap - taps->tap) * taps->strip_step;
    taps->tap = tap;
    /* Otherwise the compiler keeps an address for every tap, and has no registers for them. */
    if (!__builtin_constant_p(taps->step))
        __asm__ volatile("" : "+r"(taps->re));
    if (taps->screening)
        __asm__ volatile("" : "+r"(taps->in_strip));
    return tap < taps->least || tap < taps->live;
}

INLINE struct point in_strip(const float *re)
{
    return (struct point){*(const vector *)re, *(const vector *)&re[LANES]};
}

INLINE void set_in_strip(float *re, struct point x)
{
    *(vector *)re = x.re;
    *(vector *)&re[LANES] = x.im;
}

INLINE struct point screened(struct point x, const struct screening *screening, ptrdiff_t at)
{
    if (screening->sum) {
        struct point kept = in_strip(screening->kept + at), sum = in_strip(screening->sum + at);
        set_in_strip(screening->sum + at, (struct point){sum.re + kept.re * x.re + kept.im * x.im,
                                                         sum.im + kept.re * x.im - kept.im * x.re});
    } else if (screening->kept) {
        set_in_strip(screening->kept + at, x);
    }
    struct point screen = in_strip(screening->screen + at);
    return times(x, (struct point){screen.re, (screening->conjugate ? -1.0F : 1.0F) * screen.im});
}

INLINE struct point read_tap(struct taps *taps, int tap)
{
    if (!move_to(taps, tap))
        return (struct point){0};
    struct point x = {*(vector *)taps->re, *(vector *)&taps->re[taps->to_im]};
    return taps->screening ? screened(x, taps->screening, taps->in_strip) : x;
}

INLINE void write_tap(struct taps *taps, int tap, struct point x)
{
    if (!move_to(taps, tap))
        return;
    *(vector *)taps->re = x.re;
    *(vector *)&taps->re[taps->to_im] = x.im;
}

INLINE int tap_of(int first, int second, int i, int j)
{
    return is_coprime(first, second) ? (second * i + first * j) % (first * second) : second * i + j;
}

INLINE struct point between_steps(int first, int second, struct point x, int i, int j)
{
    return is_coprime(first, second) ? x : turned_sixteenths(x, 16 / (first * second) * i * j);
}

INLINE void first_step(int first, int second, struct taps signal, struct halfway middle)
{
    UNROLL
    for (int j = 0; j < second; j++) {
        struct point x[MAX_FACTOR];
        UNROLL
        for (int i = 0; i < first; i++)
            x[i] = read_tap(&signal, tap_of(first, second, i, j));
        dft(x, first);
        UNROLL
        for (int i = 0; i < first; i++)
            put(middle, i, j, between_steps(first, second, x[i], i, j));
    }
}

INLINE void first_step_back(int first, int second, struct halfway middle, struct taps signal)
{
    UNROLL
    for (int j = 0; j < second; j++) {
        struct point x[MAX_FACTOR];
        UNROLL
        for (int i = 0; i < first; i++)
            x[i] = between_steps(first, second, take(middle, i, j), i, j);
        dft(x, first);
        UNROLL
        for (int i = 0; i < first; i++)
            write_tap(&signal, tap_of(first, second, i, j), swapped(x[i]));
    }
}

INLINE struct point twiddled(struct point x, const float *twiddle, int place)
{
    return place && twiddle ? times_scalar(x, &twiddle[2 * (place - 1)]) : x;
}

/* A butterfly fetches a vector's worth for each of its points, spread so that none has to wait. */
INLINE void fetch_for(const char *wanted, int point)
{
    if (point * sizeof(vector) % CACHE_LINE == 0)
        __builtin_prefetch(wanted + point * sizeof(vector), 0, 2);
}

/* `twiddle` is NULL for ones. */
INLINE void butterfly(int first, int second, struct taps signal, struct taps spectrum,
                      const float *twiddle, const char *wanted)
{
    rows_of_points held, stored;
    struct halfway middle = {held, stored, rows_held(first, second)};
    first_step(first, second, signal, middle);
    UNROLL
    for (int i = 0; i < first; i++) {
        struct point x[MAX_FACTOR];
        UNROLL
        for (int j = 0; j < second; j++)
            x[j] = take(middle, i, j);
        dft(x, second);
        UNROLL
        for (int j = 0; j < second; j++) {
            fetch_for(wanted, i * second + j);
            write_tap(&spectrum, i * second + j, twiddled(x[j], twiddle, i * second + j));
        }
    }
}

INLINE void butterfly_back(int first, int second, struct taps signal, struct taps spectrum,
                           const float *twiddle, const char *wanted)
{
    rows_of_points held, stored;
    struct halfway middle = {held, stored, rows_held(first, second)};
    UNROLL
    for (int done = 0; done < first; done++) {
        int i = first - 1 - done; /* the held rows last */
        struct point x[MAX_FACTOR];
        UNROLL
        for (int j = 0; j < second; j++) {
            fetch_for(wanted, done * second + j);
            x[j] = twiddled(swapped(read_tap(&spectrum, i * second + j)), twiddle, i * second + j);
        }
        dft(x, second);
        UNROLL
        for (int j = 0; j < second; j++)
            put(middle, i, j, x[j]);
    }
    first_step_back(first, second, middle, signal);
}

#endif
