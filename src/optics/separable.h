/* A map that is one banded matrix along x times another along y, and its adjoint. */
#ifndef OPTICS_SEPARABLE_H
#define OPTICS_SEPARABLE_H

#include "optics/collins.h"
#include "optics/workspace.h"

/* Rows are kept in blocks of COMBINED_ROWS, each with the run of columns that it uses. */
struct banded {
    int rows, columns;
    struct banded_block {
        int first, count;
        float complex *weights; /* [column][row of the block] */
    } * blocks;
};

/* Zeroed, it is empty. */
struct separable {
    struct arena arena;
    const struct kernels *kernels;
    struct banded matrix[2][2]; /* [x, y][forward, adjoint] */
};

/* Replaces what it held. False when memory runs out. */
bool separable_make(struct separable *separable, const struct kernels *kernels,
                    struct collins axes[2]);
void separable_free(struct separable *separable);
/* `in` and `out` may be the same. */
void separable_apply(const struct separable *separable, const struct lanes *in, struct lanes *out,
                     bool adjoint, const struct workspace *space);

struct needs separable_needs(struct shape in, struct shape out);
/* The entries that its matrices hold, and the flops of one field. */
struct separable_size {
    double entries, flops;
};
struct separable_size separable_size(const struct collins axes[2]);

#endif
