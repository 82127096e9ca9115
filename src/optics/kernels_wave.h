/* The full-wave solver's pointwise kernels, in plain C that each table compiles for itself. */
#ifndef OPTICS_KERNELS_WAVE_H
#define OPTICS_KERNELS_WAVE_H

#include "optics/wave/terms.h"

#define WAVE_INLINE static inline __attribute__((always_inline))
#ifdef __clang__
#define EACH_LANE _Pragma("clang loop vectorize(assume_safety)")
#else
#define EACH_LANE _Pragma("GCC ivdep")
#endif

/* C's own complex product has a branch, which keeps a loop from being vectorised. */
struct pair {
    float re, im;
};

WAVE_INLINE struct pair pair_of(float complex value)
{
    return (struct pair){crealf(value), cimagf(value)};
}

WAVE_INLINE struct pair pair_at(const struct lanes *lanes, int lane)
{
    return (struct pair){lanes->re[lane], lanes->im[lane]};
}

WAVE_INLINE void pair_put(struct lanes *lanes, int lane, struct pair value)
{
    lanes->re[lane] = value.re;
    lanes->im[lane] = value.im;
}

WAVE_INLINE struct pair pair_times(struct pair a, struct pair b)
{
    return (struct pair){a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re};
}

/* s a + t b */
WAVE_INLINE struct pair pair_mix(float s, struct pair a, float t, struct pair b)
{
    return (struct pair){s * a.re + t * b.re, s * a.im + t * b.im};
}

WAVE_INLINE struct pair pair_plus(struct pair a, struct pair b)
{
    return (struct pair){a.re + b.re, a.im + b.im};
}

struct two {
    struct pair first, second;
};

/* From the two directions across z to TE and TM; and back, which is the same. */
WAVE_INLINE struct two spun(const struct wave_terms *terms, int lane, struct pair a, struct pair b)
{
    float cosine = terms->cosine[lane], sine = terms->sine[lane];
    return (struct two){pair_mix(-sine, a, cosine, b), pair_mix(cosine, a, sine, b)};
}

/* A TE term as its TM fellow: times q^2 / b. */
WAVE_INLINE struct pair as_tm(struct pair te, float sideways, struct pair inverse)
{
    return pair_mix(1, te, -sideways * sideways, pair_times(te, inverse));
}

/* The wave after a sheet, at the next. `way` is 1 for the way that the light came, or else -1. */
WAVE_INLINE void pass_sheet(struct wave_run run, struct wave_constants constants, size_t i,
                            int lane, struct two sheet, struct pair along_z, float way)
{
    const struct wave_terms *terms = run.terms + i;
    float sideways = terms->sideways[lane];
    struct pair emit = pair_at(&terms->emit, lane), step = pair_at(&terms->step, lane);
    struct pair te = pair_plus(pair_at(run.wave[0] + i, lane), pair_times(emit, sheet.first));
    struct pair tm =
        pair_mix(1, pair_times(as_tm(emit, sideways, pair_of(constants.inverse)), sheet.second),
                 way * sideways, pair_times(pair_of(constants.from_z), along_z));
    pair_put(run.wave[0] + i, lane, pair_times(step, te));
    pair_put(run.wave[1] + i, lane,
             pair_times(step, pair_plus(pair_at(run.wave[1] + i, lane), tm)));
}

/* Dz of a TM wave that goes the way of the light, over its wavenumber across z. */
WAVE_INLINE struct pair z_of(const struct wave_terms *terms, int lane, float complex to_z,
                             struct pair tm)
{
    return pair_times(pair_times(pair_of(to_z), pair_at(&terms->emit, lane)), tm);
}

static inline void wave_fall(const struct wave_run *given, const struct lanes *sheet,
                             struct lanes *field)
{
    struct wave_run run = *given;
    struct wave_constants constants = *run.constants;
    struct pair local = pair_of(constants.local);
    for (size_t i = 0, part = run.part; i < run.count; i++) {
        const struct wave_terms *terms = run.terms + i;
        EACH_LANE
        for (int lane = 0; lane < LANES; lane++) {
            float sideways = terms->sideways[lane];
            struct pair own = pair_at(&terms->own, lane), tm = pair_at(run.wave[1] + i, lane);
            struct pair along_z = pair_at(sheet + i + 2 * part, lane);
            struct two old =
                spun(terms, lane, pair_at(sheet + i, lane), pair_at(sheet + i + part, lane));
            struct pair own_te = pair_mix(1, own, -1, local);
            struct pair own_tm =
                pair_mix(1, as_tm(own, sideways, pair_of(constants.inverse)), -1, local);
            struct pair own_z = pair_mix(sideways * sideways, own, -1, pair_of(constants.local_z));
            struct two across =
                spun(terms, lane,
                     pair_plus(pair_times(own_te, old.first), pair_at(run.wave[0] + i, lane)),
                     pair_plus(pair_times(own_tm, old.second), tm));
            pair_put(field + i, lane, across.first);
            pair_put(field + i + part, lane, across.second);
            pair_put(field + i + 2 * part, lane,
                     pair_mix(1, pair_times(own_z, along_z), -sideways,
                              z_of(terms, lane, constants.to_z, tm)));
            pass_sheet(run, constants, i, lane, old, along_z, -1);
        }
    }
}

static inline void wave_meet(const struct wave_run *given, struct lanes *field)
{
    struct wave_run run = *given;
    float complex to_z = run.constants->to_z;
    for (size_t i = 0, part = run.part; i < run.count; i++) {
        const struct wave_terms *terms = run.terms + i;
        EACH_LANE
        for (int lane = 0; lane < LANES; lane++) {
            struct pair tm = pair_at(run.wave[1] + i, lane);
            struct two across = spun(terms, lane, pair_at(run.wave[0] + i, lane), tm);
            pair_put(field + i, lane, pair_plus(pair_at(field + i, lane), across.first));
            pair_put(field + i + part, lane,
                     pair_plus(pair_at(field + i + part, lane), across.second));
            pair_put(field + i + 2 * part, lane,
                     pair_mix(1, pair_at(field + i + 2 * part, lane), terms->sideways[lane],
                              z_of(terms, lane, to_z, tm)));
        }
    }
}

static inline void wave_rise(const struct wave_run *given, const struct lanes *sheet)
{
    struct wave_run run = *given;
    struct wave_constants constants = *run.constants;
    for (size_t i = 0, part = run.part; i < run.count; i++) {
        EACH_LANE
        for (int lane = 0; lane < LANES; lane++)
            pass_sheet(run, constants, i, lane,
                       spun(run.terms + i, lane, pair_at(sheet + i, lane),
                            pair_at(sheet + i + part, lane)),
                       pair_at(sheet + i + 2 * part, lane), 1);
    }
}

static inline void wave_spin(const struct wave_run *given)
{
    struct wave_run run = *given;
    for (size_t i = 0; i < run.count; i++) {
        EACH_LANE
        for (int lane = 0; lane < LANES; lane++) {
            struct two both = spun(run.terms + i, lane, pair_at(run.wave[0] + i, lane),
                                   pair_at(run.wave[1] + i, lane));
            pair_put(run.wave[0] + i, lane, both.first);
            pair_put(run.wave[1] + i, lane, both.second);
        }
    }
}

static inline double complex inner(const struct lanes *a, const struct lanes *b, size_t count)
{
    struct lanes sums = {0};
    double re = 0, im = 0;
    for (size_t i = 0; i < count; i++) {
        for (int lane = 0; lane < LANES; lane++) {
            sums.re[lane] += a[i].re[lane] * b[i].re[lane] + a[i].im[lane] * b[i].im[lane];
            sums.im[lane] += a[i].re[lane] * b[i].im[lane] - a[i].im[lane] * b[i].re[lane];
        }
    }
    for (int lane = 0; lane < LANES; lane++) {
        re += sums.re[lane];
        im += sums.im[lane];
    }
    return re + im * I;
}

static inline void blend(struct lanes *out, float complex kept, const struct lanes *in,
                         float complex weight, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        EACH_LANE
        for (int lane = 0; lane < LANES; lane++)
            pair_put(out + i, lane,
                     pair_plus(pair_times(pair_of(kept), pair_at(out + i, lane)),
                               pair_times(pair_of(weight), pair_at(in + i, lane))));
    }
}

#define WAVE_KERNELS                                                                               \
    .wave_fall = wave_fall, .wave_meet = wave_meet, .wave_rise = wave_rise,                        \
    .wave_spin = wave_spin, .inner = inner, .blend = blend

#endif
