/* Work spread over a pool. It is cut by its size alone, so that results are the same for any
 * number of threads, and small work stays on the calling thread. `pool` may be NULL. */
#ifndef NN_SPREAD_H
#define NN_SPREAD_H

#include "base/blas.h"
#include "base/pool.h"

/* Covers items 0 to count - 1, each of which touches about `cost` numbers. */
typedef void spread_task(const void *context, size_t first, size_t end);
void spread(struct pool *pool, size_t count, size_t cost, spread_task *task, const void *context);

/* As blas_multiply. */
void spread_multiply(struct pool *pool, int m, int n, int k, const float *a, const float *b,
                     float *c, int flags);

#endif
