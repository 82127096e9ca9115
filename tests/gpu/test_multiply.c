/* The card's matrix product against the processor's. */
#include "base/numeric.h"
#include "base/random.h"
#include "gpu/multiply.h"
#include "tests/support/support.h"

enum { ALL_FLAGS = BLAS_TRANSPOSE_A | BLAS_TRANSPOSE_B | BLAS_ADD, OFFSET = 5 };

static const struct shape_case {
    int m, n, k, launches;
} cases[] = {
    {1, 1, 1, 1},   {3, 5, 7, 1},     {32, 10, 100, 1}, {70, 131, 37, 1}, {300, 1, 9, 1},
    {2, 260, 3, 1}, {10, 3, 5000, 2}, {65, 66, 300, 2}, {4, 6, 0, 1},
};

/* A dense matrix, and a copy on the card whose gaps hold NaN. */
struct operand {
    int rows, columns, stride;
    size_t floats;
    float *dense, *spaced;
    struct gpu_matrix matrix;
};

static struct operand operand_new(struct gpu_arena *buffers, struct arena *arena, int rows,
                                  int columns, int gap, struct random *random)
{
    struct operand operand = {.rows = rows, .columns = columns, .stride = columns + gap};
    operand.floats = OFFSET + (size_t)rows * operand.stride;
    operand.dense = ARENA_NEW(arena, float, (size_t)rows *columns + 1);
    operand.spaced = ARENA_NEW(arena, float, operand.floats);
    for (size_t i = 0; i < operand.floats; i++)
        operand.spaced[i] = NAN;
    for (int i = 0; i < rows * columns; i++)
        operand.spaced[OFFSET + i / columns * operand.stride + i % columns] = operand.dense[i] =
            (float)random_signed(random);
    operand.matrix =
        (struct gpu_matrix){gpu_copy_of(buffers, operand.spaced, operand.floats * sizeof(float)),
                            OFFSET, gap ? operand.stride : 0};
    return operand;
}

static bool agrees(const struct operand *c, double tolerance)
{
    for (int i = 0; i < (int)c->floats; i++) {
        int row = (i - OFFSET) / c->stride, column = (i - OFFSET) % c->stride;
        if (i < OFFSET || column >= c->columns
                ? !isnan(c->spaced[i])
                : !(fabsf(c->spaced[i] - c->dense[row * c->columns + column]) <= tolerance))
            return false;
    }
    return true;
}

static void check_product(const struct gpu_multiplier *multiplier, struct shape_case shape,
                          int flags, int gap)
{
    struct gpu *gpu = multiplier->gpu;
    struct gpu_arena buffers = {.gpu = gpu};
    struct arena arena = {0};
    struct random random = random_stream(1, "multiply", flags);
    int m = shape.m, n = shape.n, k = shape.k;
    bool turn_a = flags & BLAS_TRANSPOSE_A, turn_b = flags & BLAS_TRANSPOSE_B;
    struct operand a = operand_new(&buffers, &arena, turn_a ? k : m, turn_a ? m : k, gap, &random);
    struct operand b = operand_new(&buffers, &arena, turn_b ? n : k, turn_b ? k : n, gap, &random);
    struct operand c = operand_new(&buffers, &arena, m, n, gap, &random);
    double before = gpu_counts(gpu)->launches;
    gpu_multiply(multiplier, m, n, k, a.matrix, b.matrix, c.matrix, flags);
    ck_assert_msg(gpu_read(gpu, c.matrix.buffer, 0, c.spaced, c.floats * sizeof(float)), "%s",
                  gpu_failure(gpu));
    if (k)
        blas_multiply(m, n, k, a.dense, b.dense, c.dense, flags);
    for (int i = 0; !k && !(flags & BLAS_ADD) && i < m * n; i++)
        c.dense[i] = 0;
    ck_assert_msg(agrees(&c, 1e-5 * sqrt(k)), "%d x %d x %d, flags %d", m, n, k, flags);
    ck_assert_int_eq((int)(gpu_counts(gpu)->launches - before), shape.launches);
    gpu_arena_free(&buffers);
    arena_free(&arena);
}

START_TEST(products_match_the_processor)
{
    const struct gpu_info *list;
    if (gpu_list(&list) <= 0) {
        skip("there is no OpenCL device");
        return;
    }
    struct gpu_arena buffers = {.gpu = gpu_open(0)};
    struct gpu_multiplier multiplier = gpu_multiplier_new(&buffers);
    blas_init();
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        for (int flags = 0; flags <= ALL_FLAGS; flags++)
            check_product(&multiplier, cases[i], flags, (i + flags) % 3 ? 2 : 0);
    gpu_arena_free(&buffers);
    gpu_close(buffers.gpu);
}

void add_tests(TCase *tests)
{
    tcase_add_test(tests, products_match_the_processor);
}
