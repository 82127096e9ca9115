/* Stands in for OpenBLAS, and tells on standard error how it is used. $THREADING is what it claims
 * to be: 0 for the serial build. */
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { TRANSPOSED = 112 };

static atomic_int inside;

int openblas_get_parallel(void)
{
    const char *threading = getenv("THREADING"), *threads = getenv("OPENBLAS_NUM_THREADS");
    fprintf(stderr, "mock: loaded for %s threads\n", threads ? threads : "all");
    return threading && threading[0] != '0';
}

void openblas_set_num_threads(int threads)
{
    fprintf(stderr, "mock: set to %d threads\n", threads);
}

/* It lingers, so that a second caller has time to come in. */
static void enter(void)
{
    if (inside++)
        fputs("mock: entered twice\n", stderr);
    nanosleep(&(struct timespec){.tv_nsec = 5000000}, NULL);
}

#define GEMM(name, real)                                                                           \
    void name(int order, int turn_a, int turn_b, int m, int n, int k, real scale, const real a[],  \
              int a_step, const real b[], int b_step, real keep, real c[], int c_step)             \
    {                                                                                              \
        (void)order;                                                                               \
        enter();                                                                                   \
        for (int i = 0; i < m; i++) {                                                              \
            for (int j = 0; j < n; j++) {                                                          \
                real sum = 0;                                                                      \
                for (int l = 0; l < k; l++)                                                        \
                    sum += a[turn_a == TRANSPOSED ? l * a_step + i : i * a_step + l] *             \
                           b[turn_b == TRANSPOSED ? j * b_step + l : l * b_step + j];              \
                c[i * c_step + j] = scale * sum + (keep ? keep * c[i * c_step + j] : 0);           \
            }                                                                                      \
        }                                                                                          \
        inside--;                                                                                  \
    }
GEMM(cblas_sgemm, float)
GEMM(cblas_dgemm, double)
