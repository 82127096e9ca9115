/* The portable kernels, on FFTW, and the choice among the tables. FFTW is fastest on contiguous
 * signals, so a line is turned into 16 of those, which stay in cache until it is turned back. */
#include "optics/kernels_pointwise.h"

#include "base/numeric.h"

#include <fftw3.h>
#include <pthread.h>
#include <stdlib.h>

enum { FORWARD, INVERSE };

/* FFTW's planner is not re-entrant. */
static pthread_mutex_t planner = PTHREAD_MUTEX_INITIALIZER;

static bool plan(struct transform *transform, int size, struct arena *arena)
{
    *transform = (struct transform){.size = size, .frequency = ARENA_NEW(arena, int, size)};
    fftwf_complex *signals = MEM_NEW(fftwf_complex, (size_t)size * LANES);
    if (signals && transform->frequency) {
        for (int i = 0; i < size; i++)
            transform->frequency[i] = 2 * i < size ? i : i - size;
        pthread_mutex_lock(&planner);
        /* Timed planning would change the rounding from run to run. */
        for (int way = FORWARD; way <= INVERSE; way++)
            transform->fftw[way] =
                fftwf_plan_many_dft(1, &size, LANES, signals, NULL, 1, size, signals, NULL, 1, size,
                                    way == FORWARD ? FFTW_FORWARD : FFTW_BACKWARD, FFTW_ESTIMATE);
        pthread_mutex_unlock(&planner);
    }
    mem_free(signals);
    return transform->fftw[FORWARD] && transform->fftw[INVERSE];
}

static void release(struct transform *transform)
{
    pthread_mutex_lock(&planner);
    for (int way = FORWARD; way <= INVERSE; way++)
        if (transform->fftw[way])
            fftwf_destroy_plan(transform->fftw[way]);
    pthread_mutex_unlock(&planner);
}

/* `signals` is [lane][size][re, im]. */
static void split(struct bundle from, float *signals, int size)
{
    for (int lane = 0; lane < LANES; lane++, signals += 2 * size) {
        for (int i = 0; i < from.count; i++) {
            signals[2 * i] = from.re[i * from.step + lane];
            signals[2 * i + 1] = from.im[i * from.step + lane];
        }
        memset(signals + 2 * from.count, 0, 2 * (size_t)(size - from.count) * sizeof *signals);
    }
}

static void screen_signals(const struct screening *screening, float *signals, int size, int count)
{
    const struct lanes *screen = (const struct lanes *)screening->screen;
    struct lanes *kept = (struct lanes *)screening->kept, *sum = (struct lanes *)screening->sum;
    for (size_t at = 0; at < (size_t)count * LANES; at++) {
        float complex *value = (float complex *)signals + at % LANES * size + at / LANES;
        if (sum)
            field_set(sum, at, field_get(sum, at) + conjf(field_get(kept, at)) * *value);
        else if (kept)
            field_set(kept, at, *value);
        *value *= screening->conjugate ? conjf(field_get(screen, at)) : field_get(screen, at);
    }
}

static void join(const float *signals, int size, struct bundle to)
{
    for (int i = 0; i < to.count; i++) {
        for (int lane = 0; lane < LANES; lane++) {
            to.re[i * to.step + lane] = signals[2 * (lane * size + i)];
            to.im[i * to.step + lane] = signals[2 * (lane * size + i) + 1];
        }
    }
}

static void execute(const struct transform *transform, int way, float *signals)
{
    fftwf_execute_dft(transform->fftw[way], (fftwf_complex *)signals, (fftwf_complex *)signals);
}

static void forward(const struct transform *transform, struct bundle signal,
                    const struct screening *screening, float *spectrum, float *scratch,
                    struct ahead *ahead)
{
    (void)ahead;
    split(signal, scratch, transform->size);
    if (screening)
        screen_signals(screening, scratch, transform->size, signal.count);
    execute(transform, FORWARD, scratch);
    join(scratch, transform->size, bundle_of_line(spectrum, LANES, transform->size));
}

static void inverse(const struct transform *transform, float *spectrum, struct bundle signal,
                    float *scratch, struct ahead *ahead)
{
    (void)ahead;
    split(bundle_of_line(spectrum, LANES, transform->size), scratch, transform->size);
    execute(transform, INVERSE, scratch);
    join(scratch, transform->size, signal);
}

static void convolve(const struct transform *transform, struct bundle in,
                     const struct screening *screening, struct bundle out, float *line,
                     const struct filter *filter, float *scratch, struct ahead *ahead)
{
    (void)ahead;
    (void)line;
    int size = transform->size;
    const struct lanes *gains = (const struct lanes *)filter->gain;
    split(in, scratch, size);
    if (screening)
        screen_signals(screening, scratch, size, in.count);
    execute(transform, FORWARD, scratch);
    for (int k = 0; k < size; k++) {
        for (int lane = 0; lane < LANES; lane++) {
            float complex gain = gains ? field_get(&gains[k], lane) : filter->common[k];
            gain = gains && filter->conjugate ? conjf(gain) : gain;
            if (gains && filter->common)
                gain *=
                    filter->common[k] * field_get((const struct lanes *)filter->each_lane, lane);
            float re = crealf(gain), im = cimagf(gain);
            float *point = &scratch[2 * (lane * size + k)], product = point[0] * re - point[1] * im;
            point[1] = point[0] * im + point[1] * re;
            point[0] = product;
        }
    }
    execute(transform, INVERSE, scratch);
    join(scratch, size, out);
}

static void copy(struct bundle from, struct bundle to)
{
    for (size_t i = 0; i < (size_t)to.count; i++) {
        memcpy(to.re + i * to.step, from.re + i * from.step, LANES * sizeof(float));
        memcpy(to.im + i * to.step, from.im + i * from.step, LANES * sizeof(float));
    }
}

static void transpose(const float *from, size_t from_step, float *to, size_t to_step, int count)
{
    for (; count > 0; count--, from += from_step, to += to_step)
        for (int i = 0; i < LANES; i++)
            for (int j = 0; j < LANES; j++)
                for (int part = 0; part < 2 * LANES; part += LANES)
                    to[2 * LANES * i + part + j] = from[2 * LANES * j + part + i];
}

static void combine(struct lanes *out, int rows, const struct lanes *in, const float *weights,
                    int count)
{
    for (int row = 0; row < rows; row++) {
        struct lanes sum = {0};
        for (int k = 0; k < count; k++) {
            const float *weight = weights + 2 * (k * COMBINED_ROWS + row);
            for (int lane = 0; lane < LANES; lane++) {
                sum.re[lane] += weight[0] * in[k].re[lane] - weight[1] * in[k].im[lane];
                sum.im[lane] += weight[0] * in[k].im[lane] + weight[1] * in[k].re[lane];
            }
        }
        out[row] = sum;
    }
}

bool kernels_transform_line(float complex *line, int size)
{
    pthread_mutex_lock(&planner);
    fftwf_plan once = fftwf_plan_dft_1d(size, line, line, FFTW_BACKWARD, FFTW_ESTIMATE);
    if (once) {
        fftwf_execute(once);
        fftwf_destroy_plan(once);
    }
    pthread_mutex_unlock(&planner);
    return once;
}

const struct kernels kernels_portable = {.name = "portable",
                                         .width = LANES,
                                         .plan = plan,
                                         .release = release,
                                         .forward = forward,
                                         .inverse = inverse,
                                         .convolve = convolve,
                                         .copy = copy,
                                         .transpose = transpose,
                                         .combine = combine,
                                         POINTWISE_KERNELS};

const struct kernels *kernels_available(int index)
{
#ifdef HAVE_X86_KERNELS
    if (index == 1 && __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma"))
        return &kernels_avx2;
    if (index == 2 && __builtin_cpu_supports("avx512f"))
        return &kernels_avx512;
#elif defined(__aarch64__)
    if (index == 1)
        return &kernels_neon;
#endif
    return index == 0 ? &kernels_portable : NULL;
}

const struct kernels *kernels_best(void)
{
    const char *wanted = getenv("D2NNC_KERNELS");
    const struct kernels *best = &kernels_portable, *next;
    for (int i = 1; !(wanted && strcmp(wanted, best->name) == 0) && (next = kernels_available(i));
         i++)
        best = next;
    return best;
}
