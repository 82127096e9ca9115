/* Matrix products, with and without room for CBLAS. Each test is a process of its own. */
#include "base/blas.h"
#include "base/mem.h"
#include "base/pool.h"
#include "base/random.h"
#include "tests/support/support.h"

#include <dlfcn.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>

enum { M = 130, N = 110, K = 90, FORMS = 8, TASKS = 8 * FORMS };

static float a[M * K], b[K * N];
static double wide_a[M * K], wide_b[K * N];

/* Small whole numbers, so that every sum is exact in any order. */
static void fill(void)
{
    struct random random = random_stream(1, "products", 0);
    for (int i = 0; i < M * K; i++)
        wide_a[i] = a[i] = (float)round(9 * random_signed(&random));
    for (int i = 0; i < K * N; i++)
        wide_b[i] = b[i] = (float)round(9 * random_signed(&random));
}

static double expected(int row, int column, int flags)
{
    double sum = flags & BLAS_ADD ? 5 : 0;
    for (int l = 0; l < K; l++)
        sum += wide_a[flags & BLAS_TRANSPOSE_A ? l * M + row : row * K + l] *
               wide_b[flags & BLAS_TRANSPOSE_B ? column * K + l : l * N + column];
    return sum;
}

static bool multiplies(void *context, size_t task, int worker)
{
    (void)context, (void)worker;
    int flags = (int)task % FORMS;
    struct arena arena = {0};
    float *whole = ARENA_NEW(&arena, float, M *N), *part = ARENA_NEW(&arena, float, M *N);
    double *wide = ARENA_NEW(&arena, double, M *N);
    bool right = !arena.failed;
    if (right) {
        for (int i = 0; i < M * N; i++)
            wide[i] = whole[i] = part[i] = 5;
        blas_multiply(M, N, K, a, b, whole, flags);
        blas_multiply_double(M, N, K, wide_a, wide_b, wide, flags);
        blas_multiply_block(M, N, K, a, b, part, flags, (struct blas_block){3, 7, 20, 30});
    }
    for (int i = 0; right && i < M * N; i++) {
        int row = i / N, column = i % N;
        double sum = expected(row, column, flags);
        bool inside = row >= 3 && row < 23 && column >= 7 && column < 37;
        right = whole[i] == sum && wide[i] == sum && part[i] == (inside ? sum : 5);
    }
    arena_free(&arena);
    return right;
}

static void multiply_on_threads(void)
{
    fill();
    struct pool *pool = pool_new(4);
    ck_assert_ptr_nonnull(pool);
    blas_announce(test_diag());
    ck_assert(pool_run(pool, TASKS, multiplies, NULL));
    pool_free(pool);
}

START_TEST(products_are_right_from_many_threads)
{
    multiply_on_threads();
    ck_assert_str_eq(test_messages(), "");
}
END_TEST

/* No room for CBLAS; room for one product at a time; and that room taken by OpenBLAS's threads. */
START_TEST(products_are_right_under_a_cap)
{
    if (getenv("D2NNC_SANITIZED")) {
        skip("the sanitizers cannot run under a cap");
        return;
    }
    rlim_t bytes = _i == 0 ? 300000000 : 800000000;
    setenv("OPENBLAS_NUM_THREADS", _i == 2 ? "2" : "1", 1);
    setenv("OMP_NUM_THREADS", "1", 1);
    ck_assert_int_eq(setrlimit(RLIMIT_AS, &(struct rlimit){bytes, bytes}), 0);
    multiply_on_threads();
    ck_assert_int_eq(strstr(test_messages(), "no room for CBLAS") != NULL, _i != 1);
}
END_TEST

START_TEST(the_host_keeps_its_openblas_threads)
{
    void *library = dlopen(CBLAS_LIBRARY, RTLD_NOW);
    ck_assert_ptr_nonnull(library);
    void (*set)(int) = (void (*)(int))dlsym(library, "openblas_set_num_threads");
    int (*get)(void) = (int (*)(void))dlsym(library, "openblas_get_num_threads");
    if (set)
        set(2);
    if (!get || get() != 2) {
        skip("needs an OpenBLAS with threads");
        return;
    }
    multiply_on_threads();
    ck_assert_int_eq(get(), 2);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, products_are_right_from_many_threads);
    tcase_add_loop_test(tests, products_are_right_under_a_cap, 0, 3);
    tcase_add_test(tests, the_host_keeps_its_openblas_threads);
}
