/* Cutting loops and matrix products into tasks. */
#include "nn/spread.h"

#include "base/numeric.h"

enum {
    TASK_COST = 1 << 17,     /* numbers touched: enough to repay waking a thread */
    TASK_PRODUCTS = 1 << 22, /* multiply-accumulates, likewise */
    ENOUGH_BLOCKS = 16,
    LEAST_SIDE = 64 /* a thinner block spends its time packing the matrices */
};

struct loop {
    size_t count, grain;
    spread_task *task;
    const void *context;
};

static size_t pieces(size_t whole, size_t piece)
{
    return (whole + piece - 1) / piece;
}

static bool run_piece(void *context, size_t piece, int worker)
{
    (void)worker;
    const struct loop *loop = context;
    loop->task(loop->context, piece * loop->grain, MIN((piece + 1) * loop->grain, loop->count));
    return true;
}

void spread(struct pool *pool, size_t count, size_t cost, spread_task *task, const void *context)
{
    struct loop loop = {count, pieces(TASK_COST, MAX(cost, 1)), task, context};
    if (pool && count > loop.grain)
        pool_run(pool, pieces(count, loop.grain), run_piece, &loop);
    else
        task(context, 0, count);
}

struct product {
    int m, n, k, flags;
    const float *a, *b;
    float *c;
    int rows, columns; /* of a block */
};

static size_t count_blocks(const struct product *product)
{
    return pieces(product->m, product->rows) * pieces(product->n, product->columns);
}

static void multiply_blocks(const void *context, size_t first, size_t end)
{
    const struct product *product = context;
    size_t across = pieces(product->n, product->columns);
    for (size_t i = first; i < end; i++) {
        int row = (int)(i / across) * product->rows, column = (int)(i % across) * product->columns;
        struct blas_block block = {row, column, MIN(product->rows, product->m - row),
                                   MIN(product->columns, product->n - column)};
        blas_multiply_block(product->m, product->n, product->k, product->a, product->b, product->c,
                            product->flags, block);
    }
}

void spread_multiply(struct pool *pool, int m, int n, int k, const float *a, const float *b,
                     float *c, int flags)
{
    struct product product = {m, n, k, flags, a, b, c, MAX(m, 1), n};
    while (count_blocks(&product) < ENOUGH_BLOCKS &&
           (double)product.rows * product.columns * k >= 2.0 * TASK_PRODUCTS &&
           MAX(product.rows, product.columns) >= 2 * LEAST_SIDE) {
        int *side = product.rows > product.columns ? &product.rows : &product.columns;
        *side = (*side + 1) / 2;
    }
    spread(pool, count_blocks(&product), TASK_COST, multiply_blocks, &product);
}
