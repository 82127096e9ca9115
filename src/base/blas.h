/* Matrix products, on CBLAS. Matrices are row-major and dense. Any thread may multiply. */
#ifndef BASE_BLAS_H
#define BASE_BLAS_H

#include "base/diag.h"

/* Loads the library, once. Call it while no other thread allocates, since under a cap on the
 * address space it counts on the room that it finds. */
void blas_init(void);
/* The same, and tells if products will be slow for want of the library. */
void blas_announce(struct diag *diag);

enum { BLAS_TRANSPOSE_A = 1, BLAS_TRANSPOSE_B = 2, BLAS_ADD = 4 };

/* c [m][n] = a [m][k] times b [k][n]. `flags` say which are stored transposed, and whether to add
 * to c. */
void blas_multiply(int m, int n, int k, const float *a, const float *b, float *c, int flags);
void blas_multiply_double(int m, int n, int k, const double *a, const double *b, double *c,
                          int flags);
/* Sets only the block of c that has `rows` from `row` and `columns` from `column`. */
struct blas_block {
    int row, column, rows, columns;
};
void blas_multiply_block(int m, int n, int k, const float *a, const float *b, float *c, int flags,
                         struct blas_block block);

#endif
