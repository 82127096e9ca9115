/* The inner loops: a portable table on FFTW and plain C, and one for each vector instruction set.
 * A "line" is an array of lanes, that is 16 independent signals. Transforms are not normalised. */
#ifndef OPTICS_KERNELS_H
#define OPTICS_KERNELS_H

#include "optics/field.h"

enum { MAX_PASSES = 16 };

/* A read-only plan, for one table of kernels. */
struct transform {
    int size;
    int *frequency; /* [size]: the frequency at each place in a spectrum, from -size/2 up */
    /* The vector kernels: */
    int pass_count;
    int radix[MAX_PASSES];
    float *twiddle[MAX_PASSES]; /* [butterfly][radix - 1][re, im] */
    /* The portable ones: */
    void *fftw[2];
};

/* What a spectrum is multiplied by: gain[k] * ramp[k] * (*lane_ramp), or its conjugate. */
struct filter {
    const struct lanes *gain;
    const float complex *ramp; /* NULL for none, and then lane_ramp is not read */
    const struct lanes *lane_ramp;
    bool conjugate;
};

struct kernels {
    const char *name;

    /* False when memory runs out. `release` frees what is not in the arena. */
    bool (*plan)(struct transform *transform, int size, struct arena *arena);
    void (*release)(struct transform *transform);
    /* `scratch` is [size]. The signal is `count` long, and zero from there to `size`. */
    void (*forward)(const struct transform *transform, const struct lanes *signal, int count,
                    struct lanes *spectrum, struct lanes *scratch);
    /* Keeps the first `count` points, and spoils the spectrum. */
    void (*inverse)(const struct transform *transform, struct lanes *spectrum, struct lanes *signal,
                    int count, struct lanes *scratch);
    /* Forward, filter and inverse, in place. */
    void (*convolve)(const struct transform *transform, struct lanes *line, int in_count,
                     int out_count, const struct filter *filter, struct lanes *scratch);
    /* Transposes a tile of 16 x 16, of which only so many lanes are read and written. */
    void (*transpose)(const struct lanes *from, int from_count, struct lanes *to, int to_count);

    /* out = a b, or out += a b; `conjugate` applies to a. `out` may be `b`. */
    void (*multiply)(struct lanes *out, const struct lanes *a, const struct lanes *b, size_t count,
                     bool conjugate);
    void (*multiply_add)(struct lanes *out, const struct lanes *a, const struct lanes *b,
                         size_t count, bool conjugate);
    void (*add)(struct lanes *out, const struct lanes *a, size_t count);
    /* out = exp(gain * value), to about 3e-7, for |gain * value| up to a few thousand. */
    void (*exponential)(struct planes out, const float *value, float complex gain, size_t count);
};

extern const struct kernels kernels_portable, kernels_avx2, kernels_avx512;

/* The tables that this processor can run, slowest first; NULL past the last. */
const struct kernels *kernels_available(int index);
/* The fastest, or the one that $D2NNC_KERNELS names if the processor has it. */
const struct kernels *kernels_best(void);

/* The cheapest size of transform that is at least `least`, and what a point of it costs. */
int transform_size(int least);
double transform_cost(int size);
/* The `plan` of the vector kernels. */
bool transform_plan_passes(struct transform *transform, int size, struct arena *arena);

#endif
