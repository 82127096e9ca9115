/* A matrix along y combines whole rows of a strip, so each lane is a column of its own. For the one
 * along x the field is turned over and back. */
#include "optics/separable.h"

#include "base/numeric.h"

static int blocks_of(int rows)
{
    return (rows + COMBINED_ROWS - 1) / COMBINED_ROWS;
}

static void include(struct banded_block *block, int first, int last)
{
    int end = MAX(block->count ? block->first + block->count : 0, last + 1);
    block->first = block->count ? MIN(block->first, first) : first;
    block->count = end - block->first;
}

static float complex *entry(const struct banded *matrix, int row, int column)
{
    const struct banded_block *block = &matrix->blocks[row / COMBINED_ROWS];
    return &block->weights[(size_t)(column - block->first) * COMBINED_ROWS + row % COMBINED_ROWS];
}

static void make_room(struct banded *matrix, struct arena *arena)
{
    size_t columns = 0;
    for (int i = 0; i < blocks_of(matrix->rows); i++)
        columns += (size_t)matrix->blocks[i].count;
    float complex *weights = ARENA_NEW(arena, float complex, columns *COMBINED_ROWS);
    for (int i = 0; weights && i < blocks_of(matrix->rows); i++) {
        matrix->blocks[i].weights = weights;
        weights += (size_t)matrix->blocks[i].count * COMBINED_ROWS;
    }
}

static bool fill(struct banded pair[2], const struct collins *axis, struct arena *arena)
{
    int rows = axis->to.count, columns = axis->from.count;
    pair[0] =
        (struct banded){rows, columns, ARENA_NEW(arena, struct banded_block, blocks_of(rows))};
    pair[1] =
        (struct banded){columns, rows, ARENA_NEW(arena, struct banded_block, blocks_of(columns))};
    if (arena->failed)
        return false;
    for (int row = 0; row < rows; row++) {
        struct collins_span span = collins_span(axis, row);
        if (span.last < span.first)
            continue;
        include(&pair[0].blocks[row / COMBINED_ROWS], span.first, span.last);
        for (int block = span.first / COMBINED_ROWS; block <= span.last / COMBINED_ROWS; block++)
            include(&pair[1].blocks[block], row, row);
    }
    make_room(&pair[0], arena);
    make_room(&pair[1], arena);
    for (int row = 0; !arena->failed && row < rows; row++) {
        struct collins_span span = collins_span(axis, row);
        for (int column = span.first; column <= span.last; column++) {
            float complex value = collins_at(axis, row, column);
            *entry(&pair[0], row, column) = value;
            *entry(&pair[1], column, row) = conjf(value);
        }
    }
    return !arena->failed;
}

bool separable_make(struct separable *separable, const struct kernels *kernels,
                    struct collins axes[2])
{
    bool ok = true;
    separable_free(separable);
    separable->kernels = kernels;
    for (int axis = 0; ok && axis < 2; axis++) {
        ok = collins_open(&axes[axis]) &&
             fill(separable->matrix[axis], &axes[axis], &separable->arena);
        collins_close(&axes[axis]);
    }
    return ok;
}

void separable_free(struct separable *separable)
{
    arena_free(&separable->arena);
    *separable = (struct separable){0};
}

struct matrix_job {
    const struct kernels *kernels;
    const struct banded *matrix;
    const struct lanes *in;
    struct lanes *out;
};

static bool multiply_strip(void *context, size_t strip, int worker)
{
    const struct matrix_job *product = context;
    const struct banded *matrix = product->matrix;
    const struct banded_block *block = matrix->blocks;
    (void)worker;
    for (int row = 0; row < matrix->rows; row += COMBINED_ROWS, block++)
        product->kernels->combine(product->out + strip * matrix->rows + row,
                                  MIN(COMBINED_ROWS, matrix->rows - row),
                                  product->in + strip * matrix->columns + block->first,
                                  (const float *)block->weights, block->count);
    return true;
}

void separable_apply(const struct separable *separable, const struct lanes *in, struct lanes *out,
                     bool adjoint, const struct workspace *space)
{
    const struct banded *x = &separable->matrix[0][adjoint], *y = &separable->matrix[1][adjoint];
    struct matrix_job down = {separable->kernels, y, in, space->spare[0]};
    struct matrix_job across = {separable->kernels, x, space->spare[1], space->spare[0]};
    pool_run(space->hop.pool, field_strips(x->columns), multiply_strip, &down);
    field_transpose(space->spare[0], (struct shape){x->columns, y->rows}, space->spare[1]);
    pool_run(space->hop.pool, field_strips(y->rows), multiply_strip, &across);
    field_transpose(space->spare[0], (struct shape){y->rows, x->rows}, out);
}

struct needs separable_needs(struct shape in, struct shape out)
{
    size_t size = (size_t)field_strips(MAX(in.columns, out.columns)) *
                  field_strips(MAX(in.rows, out.rows)) * LANES;
    return (struct needs){.spare = {size, size}};
}

struct separable_size separable_size(const struct collins axes[2])
{
    double entries[2];
    for (int axis = 0; axis < 2; axis++) {
        struct collins_span span = collins_span(&axes[axis], axes[axis].to.count / 2);
        entries[axis] = (double)axes[axis].to.count *
                        MIN(span.last - span.first + COMBINED_ROWS, axes[axis].from.count);
    }
    return (struct separable_size){entries[0] + entries[1],
                                   8.0 * LANES *
                                       (entries[1] * field_strips(axes[0].from.count) +
                                        entries[0] * field_strips(axes[1].to.count))};
}
