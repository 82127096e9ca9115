/* Matrix products, on OpenBLAS. */
#include "base/blas.h"

#include <cblas.h>

void blas_init(void)
{
    openblas_set_num_threads(1);
}

#define GEMM(function)                                                                             \
    function(CblasRowMajor, flags &BLAS_TRANSPOSE_A ? CblasTrans : CblasNoTrans,                   \
             flags &BLAS_TRANSPOSE_B ? CblasTrans : CblasNoTrans, m, n, k, 1, a,                   \
             flags &BLAS_TRANSPOSE_A ? m : k, b, flags &BLAS_TRANSPOSE_B ? k : n,                  \
             flags &BLAS_ADD ? 1 : 0, c, n)

void blas_multiply(int m, int n, int k, const float *a, const float *b, float *c, int flags)
{
    GEMM(cblas_sgemm);
}

void blas_multiply_double(int m, int n, int k, const double *a, const double *b, double *c,
                          int flags)
{
    GEMM(cblas_dgemm);
}

void blas_multiply_block(int m, int n, int k, const float *a, const float *b, float *c, int flags,
                         struct blas_block block)
{
    int turn_a = flags & BLAS_TRANSPOSE_A, turn_b = flags & BLAS_TRANSPOSE_B;
    cblas_sgemm(CblasRowMajor, turn_a ? CblasTrans : CblasNoTrans,
                turn_b ? CblasTrans : CblasNoTrans, block.rows, block.columns, k, 1,
                a + (size_t)block.row * (turn_a ? 1 : k), turn_a ? m : k,
                b + (size_t)block.column * (turn_b ? k : 1), turn_b ? k : n,
                flags & BLAS_ADD ? 1 : 0, c + (size_t)block.row * n + block.column, n);
}
