/* Matrix products on a card, in single precision. None of these waits, or tells of a failure. */
#ifndef GPU_MULTIPLY_H
#define GPU_MULTIPLY_H

#include "base/blas.h"
#include "gpu/gpu.h"

/* A long sum is shared between groups, which leave their parts in a buffer of 4 MB at most. */
struct gpu_multiplier {
    struct gpu *gpu;
    struct gpu_buffer *parts;
};

/* Check the arena for failure. */
struct gpu_multiplier gpu_multiplier_new(struct gpu_arena *buffers);

/* Row-major, as it is stored. Both numbers count floats; a stride of 0 means dense rows. */
struct gpu_matrix {
    const struct gpu_buffer *buffer;
    int offset, stride;
};

/* As blas_multiply, with its flags: c [m][n] = a [m][k] times b [k][n]. One launch, or two when
 * the sum is long and the result small. */
void gpu_multiply(const struct gpu_multiplier *multiplier, int m, int n, int k, struct gpu_matrix a,
                  struct gpu_matrix b, struct gpu_matrix c, int flags);

/* The general form, in which a matrix may be the patches of a picture. A row's or a column's
 * number is split into three digits, the last running fastest. Each unit of a digit moves so many
 * floats in the buffer, and so many pixels down and across the picture. An entry that
 * falls outside the picture is read as 0, and not written. */
struct gpu_digit {
    int count, step, down, across;
};

struct gpu_axis {
    struct gpu_digit first, middle, last;
};

struct gpu_layout {
    struct gpu_axis rows, columns;
    int offset, top, left; /* of entry (0, 0) */
    int height, width;     /* of the picture */
};

static inline struct gpu_axis gpu_plain_axis(int count, int step)
{
    return (struct gpu_axis){{.count = 1}, {.count = 1}, {.count = count, .step = step}};
}

struct gpu_layout gpu_plain_layout(int offset, int rows, int columns, int stride);
struct gpu_layout gpu_transposed(struct gpu_layout layout);

/* c = a b, finished in the order of the members below. */
struct gpu_product {
    const struct gpu_buffer *a, *b, *c;
    struct gpu_layout a_layout, b_layout, c_layout;

    const struct gpu_buffer *biases; /* or NULL: one to add to each column */
    int bias_offset;
    bool rectify;                  /* what is negative becomes 0 */
    const struct gpu_buffer *gate; /* or NULL: laid out as c; 0 results where it is not positive */
    bool add;                      /* to what c holds */

    /* As if b had one more column, of ones, whose results lie together in c's buffer. Not with
     * biases or a gate. */
    bool row_sums;
    int sum_offset;
};

void gpu_multiply_general(const struct gpu_multiplier *multiplier,
                          const struct gpu_product *product);

#endif
