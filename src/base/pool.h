/* A pool of threads. The caller's thread is worker 0. */
#ifndef BASE_POOL_H
#define BASE_POOL_H

#include <stdbool.h>
#include <stddef.h>

enum { POOL_MOST_THREADS = 1024 };

struct pool;

/* The threads that a request for `threads` gives: 0 asks for every processor that we may use, or
 * for as many as suit a cap on the address space. */
int pool_threads_for(int threads);

/* NULL when memory or threads run out. */
struct pool *pool_new(int threads);
void pool_free(struct pool *pool);
int pool_threads(const struct pool *pool);

/* Runs tasks 0 to count - 1, in any order, and waits for them. False if any task was. A NULL
 * pool is the caller's thread alone. */
typedef bool pool_task(void *context, size_t task, int worker);
bool pool_run(struct pool *pool, size_t count, pool_task *task, void *context);

#endif
