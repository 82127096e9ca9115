/* Prints the seconds that FFTW needs for one transform of SIZE points at its best: in contiguous
 * batches that stay in cache, with a timed plan. Usage: fftw_rows SIZE */
#include <fftw3.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { BATCH = 8, REPEATS = 2000, ROUNDS = 50, LONGEST = 65536 };

static double now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

static double best_seconds(int size, fftwf_complex *from, fftwf_complex *to)
{
    fftwf_plan plan = fftwf_plan_many_dft(1, &size, BATCH, from, NULL, 1, size, to, NULL, 1, size,
                                          FFTW_FORWARD, FFTW_PATIENT);
    for (int i = 0; i < BATCH * size; i++) {
        from[i][0] = sinf((float)i);
        from[i][1] = cosf((float)i);
    }
    double best = INFINITY;
    for (int turn = 0; turn < ROUNDS; turn++) {
        double start = now();
        for (int i = 0; i < REPEATS; i++)
            fftwf_execute(plan);
        best = fmin(best, now() - start);
    }
    fftwf_destroy_plan(plan);
    return best / (REPEATS * BATCH);
}

int main(int argc, char **argv)
{
    long size = argc == 2 ? strtol(argv[1], NULL, 10) : 0;
    if (size < 1 || size > LONGEST) {
        fputs("usage: fftw_rows SIZE\n", stderr);
        return EXIT_FAILURE;
    }
    fftwf_complex *rows = fftwf_alloc_complex(2 * BATCH * (size_t)size);
    if (!rows)
        return EXIT_FAILURE;
    printf("%.4g\n", best_seconds((int)size, rows, rows + BATCH * size));
    fftwf_free(rows);
    return EXIT_SUCCESS;
}
