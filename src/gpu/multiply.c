/* Cutting a matrix product into tiles for the card. The cut depends only on the product's shape
 * and the size of a group, so sums are repeatable. */
#include "gpu/multiply.h"

#include "base/numeric.h"

#include <stdlib.h>

extern const char multiply_kernels[];

/* The first three are the kernels' too. */
enum {
    BLOCK = 4,          /* an item sums a square of results with this side */
    LONGEST_SIDE = 128, /* of a tile, and its depth */
    TILE_FLOATS = 4352, /* of both operands in local memory */
    BUSY_GROUPS = 256,  /* enough to fill a card */
    LEAST_STEPS = 4     /* of a part of a sum, for it to be worth the second launch */
};

/* As in the kernels. */
struct tiling {
    int rows, columns, inner;             /* of the product, with any column of ones */
    int tile_rows, tile_columns, depth;   /* powers of two */
    int parts, part_length;               /* of the sum */
    int a_inner_fastest, b_inner_fastest; /* which way neighbours in memory lie */
};

struct ending {
    int biased, bias_offset, rectify, gated, add;
    int ones_column, sum_offset; /* -1 for no such column */
};

struct gpu_multiplier gpu_multiplier_new(struct gpu_arena *buffers)
{
    size_t floats = (size_t)BUSY_GROUPS * BLOCK * BLOCK * gpu_group(buffers->gpu);
    return (struct gpu_multiplier){buffers->gpu, GPU_NEW(buffers, float, floats)};
}

struct gpu_layout gpu_plain_layout(int offset, int rows, int columns, int stride)
{
    return (struct gpu_layout){.rows = gpu_plain_axis(rows, stride ? stride : columns),
                               .columns = gpu_plain_axis(columns, 1),
                               .offset = offset,
                               .height = 1,
                               .width = 1};
}

struct gpu_layout gpu_transposed(struct gpu_layout layout)
{
    struct gpu_axis rows = layout.rows;
    layout.rows = layout.columns;
    layout.columns = rows;
    return layout;
}

static int length_of(struct gpu_axis axis)
{
    return axis.first.count * axis.middle.count * axis.last.count;
}

static int pieces(int length, int piece)
{
    return (length + piece - 1) / piece;
}

static int side_for(int length)
{
    int side = BLOCK;
    while (side < MIN(length, LONGEST_SIDE))
        side *= 2;
    return side;
}

/* How far apart in memory an axis's neighbouring entries are. */
static int spacing_of(struct gpu_axis axis)
{
    struct gpu_digit digit = axis.last.count > 1     ? axis.last
                             : axis.middle.count > 1 ? axis.middle
                                                     : axis.first;
    return digit.count > 1 ? abs(digit.step) : INT32_MAX;
}

static void choose_tile(struct tiling *tiling, int group)
{
    int rows = side_for(tiling->rows), columns = side_for(tiling->columns);
    while (rows * columns > BLOCK * BLOCK * group)
        *(rows > columns ? &rows : &columns) /= 2;
    tiling->tile_rows = rows;
    tiling->tile_columns = columns;
    tiling->depth = side_for(tiling->inner);
    while (tiling->depth * (rows + columns + 2 * BLOCK) > TILE_FLOATS)
        tiling->depth /= 2;
}

static size_t tile_count(const struct tiling *tiling)
{
    return (size_t)pieces(tiling->rows, tiling->tile_rows) *
           (size_t)pieces(tiling->columns, tiling->tile_columns);
}

static void choose_parts(struct tiling *tiling)
{
    int steps = MAX(pieces(tiling->inner, tiling->depth), 1);
    int wanted = MIN((int)(BUSY_GROUPS / tile_count(tiling)), steps / LEAST_STEPS);
    int part_steps = pieces(steps, MAX(wanted, 1));
    tiling->parts = pieces(steps, part_steps);
    tiling->part_length = part_steps * tiling->depth;
}

void gpu_multiply_general(const struct gpu_multiplier *multiplier,
                          const struct gpu_product *product)
{
    struct gpu *gpu = multiplier->gpu;
    const struct gpu_layout *a = &product->a_layout, *b = &product->b_layout;
    struct tiling tiling = {.rows = length_of(a->rows),
                            .columns = length_of(b->columns) + product->row_sums,
                            .inner = length_of(a->columns),
                            .a_inner_fastest = spacing_of(a->columns) <= spacing_of(a->rows),
                            .b_inner_fastest = spacing_of(b->rows) < spacing_of(b->columns)};
    struct ending ending = {.biased = product->biases != NULL,
                            .bias_offset = product->bias_offset,
                            .rectify = product->rectify,
                            .gated = product->gate != NULL,
                            .add = product->add,
                            .ones_column = product->row_sums ? tiling.columns - 1 : -1,
                            .sum_offset = product->sum_offset};
    if (!tiling.rows || !tiling.columns)
        return;
    choose_tile(&tiling, gpu_group(gpu));
    choose_parts(&tiling);
    GPU_RUN_GROUPS(gpu, multiply_kernels, "multiply_tiles", tile_count(&tiling) * tiling.parts,
                   GPU_VALUE(tiling), product->a, GPU_VALUE(*a), product->b, GPU_VALUE(*b),
                   multiplier->parts, product->c, GPU_VALUE(product->c_layout), GPU_VALUE(ending),
                   product->biases, product->gate);
    if (tiling.parts > 1)
        GPU_RUN(gpu, multiply_kernels, "join_parts", tiling.rows * tiling.columns,
                GPU_VALUE(tiling), multiplier->parts, product->c, GPU_VALUE(product->c_layout),
                GPU_VALUE(ending), product->biases, product->gate);
}

static struct gpu_layout layout_of(struct gpu_matrix matrix, int rows, int columns, bool transposed)
{
    int stored_rows = transposed ? columns : rows, stored_columns = transposed ? rows : columns;
    struct gpu_layout stored =
        gpu_plain_layout(matrix.offset, stored_rows, stored_columns, matrix.stride);
    return transposed ? gpu_transposed(stored) : stored;
}

void gpu_multiply(const struct gpu_multiplier *multiplier, int m, int n, int k, struct gpu_matrix a,
                  struct gpu_matrix b, struct gpu_matrix c, int flags)
{
    struct gpu_product product = {.a = a.buffer,
                                  .b = b.buffer,
                                  .c = c.buffer,
                                  .a_layout = layout_of(a, m, k, flags & BLAS_TRANSPOSE_A),
                                  .b_layout = layout_of(b, k, n, flags & BLAS_TRANSPOSE_B),
                                  .c_layout = layout_of(c, m, n, false),
                                  .add = flags & BLAS_ADD};
    gpu_multiply_general(multiplier, &product);
}
