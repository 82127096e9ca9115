/* Matrix products, on a CBLAS that is loaded when it is first needed.
 *
 * OpenBLAS starts threads as it loads, maps a large buffer for each of them and for each product in
 * progress, and retries for ever when it cannot. So under a cap on the address space it is loaded
 * only if there is room, its buffers are mapped at once, and products take turns in them. Where
 * there is no room, plain loops do the work. None of its settings is changed. */
#include "base/blas.h"

#include "base/cap.h"
#include "base/machine.h"
#include "base/mem.h"
#include "base/numeric.h"

#include <dlfcn.h>
#include <limits.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

/* CBLAS's standard fixes these values, and the form of gemm. */
enum { ROW_MAJOR = 101, AS_STORED = 111, TRANSPOSED = 112 };
#define GEMM(name, real)                                                                           \
    void name(int order, int turn_a, int turn_b, int m, int n, int k, real scale, const real a[],  \
              int a_step, const real b[], int b_step, real keep, real c[], int c_step)

#define PLAIN_GEMM(name, real)                                                                     \
    static GEMM(name, real)                                                                        \
    {                                                                                              \
        (void)order, (void)scale;                                                                  \
        size_t down = turn_a == TRANSPOSED ? 1 : a_step,                                           \
               along = turn_a == TRANSPOSED ? a_step : 1;                                          \
        for (int i = 0; i < m; i++, a += down, c += c_step) {                                      \
            if (keep == 0)                                                                         \
                memset(c, 0, n * sizeof *c);                                                       \
            for (size_t l = 0; turn_b == AS_STORED && l < (size_t)k; l++) {                        \
                real factor = a[l * along];                                                        \
                for (int j = 0; j < n; j++)                                                        \
                    c[j] += factor * b[l * b_step + j];                                            \
            }                                                                                      \
            for (size_t j = 0; turn_b == TRANSPOSED && j < (size_t)n; j++) {                       \
                real sum = 0;                                                                      \
                for (int l = 0; l < k; l++)                                                        \
                    sum += a[l * along] * b[j * b_step + l];                                       \
                c[j] += sum;                                                                       \
            }                                                                                      \
        }                                                                                          \
    }
PLAIN_GEMM(plain_floats, float)
PLAIN_GEMM(plain_doubles, double)

static struct {
    GEMM((*floats), float);
    GEMM((*doubles), double);
    bool crowded_out; /* by a cap */
    int turns;        /* the products that may yet start */
    pthread_mutex_t lock;
    pthread_cond_t vacant;
} blas = {.floats = plain_floats,
          .doubles = plain_doubles,
          .turns = INT_MAX,
          .lock = PTHREAD_MUTEX_INITIALIZER,
          .vacant = PTHREAD_COND_INITIALIZER};

static bool find(void *library, const char *name, void *function)
{
    void *address = dlsym(library, name);
    if (address)
        memcpy(function, &address, sizeof address);
    return address;
}

static bool is_one(const char *variable)
{
    const char *value = getenv(variable);
    return value && strcmp(value, "1") == 0;
}

/* Of the buffers that the cap allows, those that OpenBLAS's own threads leave to ours. */
static int buffers_for_products(void)
{
    bool unthreaded = is_one("OPENBLAS_NUM_THREADS") && is_one("OMP_NUM_THREADS");
    int theirs = unthreaded ? 0 : machine_processors();
    /* Its OpenMP build keeps one more. */
    double fit = (cap_room() - MACHINE_BLAS_BYTES) / MACHINE_BLAS_BUFFER_BYTES - 1;
    return (int)clamp(fit, 0, machine_blas_buffers()) - theirs;
}

/* A library that keeps its buffers to itself, as FlexiBLAS does, maps one for a large product. */
static int map_one_buffer(void *library)
{
    enum { SIDE = 256 };
    GEMM((*multiply), float);
    float *zeros = MEM_NEW(float, 2 * SIDE * SIDE);
    bool ready = zeros && find(library, "cblas_sgemm", &multiply);
    if (ready)
        multiply(ROW_MAJOR, AS_STORED, AS_STORED, SIDE, SIDE, SIDE, 1, zeros, SIDE, zeros, SIDE, 0,
                 zeros + SIDE * SIDE, SIDE);
    mem_free(zeros);
    return ready;
}

/* Gives how many there now are. OpenBLAS keeps a buffer that is handed back, for the next product.
 */
static int map_buffers(void *library, int count)
{
    void *(*take)(int), (*hand_back)(void *);
    if (!find(library, "blas_memory_alloc", &take) ||
        !find(library, "blas_memory_free", &hand_back))
        return map_one_buffer(library);
    void *buffers[MACHINE_MOST_BLAS_BUFFERS];
    for (int i = 0; i < count; i++)
        buffers[i] = take(0);
    for (int i = 0; i < count; i++)
        hand_back(buffers[i]);
    return count;
}

/* OpenBLAS's serial build hands one buffer to two threads that ask at once. */
static bool is_serial(void *library)
{
    int (*threading)(void);
    return find(library, "openblas_get_parallel", &threading) && threading() == 0;
}

static void load(void)
{
    bool capped = isfinite(cap_bytes());
    int turns = capped ? buffers_for_products() : INT_MAX;
    blas.crowded_out = turns < 1;
    void *library = blas.crowded_out ? NULL : dlopen(CBLAS_LIBRARY, RTLD_NOW);
    if (!library)
        return;
    turns = is_serial(library) ? 1 : turns;
    turns = capped ? map_buffers(library, turns) : turns;
    blas.crowded_out = turns < 1;
    if (!blas.crowded_out && find(library, "cblas_sgemm", &blas.floats) &&
        find(library, "cblas_dgemm", &blas.doubles))
        blas.turns = turns;
}

void blas_init(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, load);
}

void blas_announce(struct diag *diag)
{
    blas_init();
    if (blas.crowded_out)
        diag_note(diag, "ulimit leaves no room for CBLAS, so matrix products are slower");
    else if (blas.floats == plain_floats)
        diag_warning(diag, NOWHERE, "install it, or load its module",
                     "cannot load %s, so matrix products are slower", CBLAS_LIBRARY);
}

static void begin_turn(void)
{
    blas_init();
    pthread_mutex_lock(&blas.lock);
    while (blas.turns == 0)
        pthread_cond_wait(&blas.vacant, &blas.lock);
    blas.turns--;
    pthread_mutex_unlock(&blas.lock);
}

static void end_turn(void)
{
    pthread_mutex_lock(&blas.lock);
    blas.turns++;
    pthread_cond_signal(&blas.vacant);
    pthread_mutex_unlock(&blas.lock);
}

void blas_multiply(int m, int n, int k, const float *a, const float *b, float *c, int flags)
{
    blas_multiply_block(m, n, k, a, b, c, flags, (struct blas_block){0, 0, m, n});
}

void blas_multiply_double(int m, int n, int k, const double *a, const double *b, double *c,
                          int flags)
{
    int turn_a = flags & BLAS_TRANSPOSE_A, turn_b = flags & BLAS_TRANSPOSE_B;
    begin_turn();
    blas.doubles(ROW_MAJOR, turn_a ? TRANSPOSED : AS_STORED, turn_b ? TRANSPOSED : AS_STORED, m, n,
                 k, 1, a, turn_a ? m : k, b, turn_b ? k : n, flags & BLAS_ADD ? 1 : 0, c, n);
    end_turn();
}

void blas_multiply_block(int m, int n, int k, const float *a, const float *b, float *c, int flags,
                         struct blas_block block)
{
    int turn_a = flags & BLAS_TRANSPOSE_A, turn_b = flags & BLAS_TRANSPOSE_B;
    begin_turn();
    blas.floats(ROW_MAJOR, turn_a ? TRANSPOSED : AS_STORED, turn_b ? TRANSPOSED : AS_STORED,
                block.rows, block.columns, k, 1, a + (size_t)block.row * (turn_a ? 1 : k),
                turn_a ? m : k, b + (size_t)block.column * (turn_b ? k : 1), turn_b ? k : n,
                flags & BLAS_ADD ? 1 : 0, c + (size_t)block.row * n + block.column, n);
    end_turn();
}
