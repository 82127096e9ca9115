/* The processes that mpirun started, and messages between them. Until
 * ranks_join finds others there is one rank, and every message is nothing. Not for worker threads.
 */
#ifndef BASE_RANKS_H
#define BASE_RANKS_H

#include "base/diag.h"

/* Loads and starts MPI, if this process is one of several ranks. False after reporting an error,
 * such as that it is one of several copies that cannot reach each other. */
bool ranks_join(struct diag *diag);
void ranks_leave(void);

int ranks_count(void);
int ranks_own(void);
/* The most ranks that share a machine. */
int ranks_on_machine(void);
/* This rank's number among those on its machine. */
int ranks_place(void);
/* The processors that each rank has to itself, at least 1; or 0 when there is one rank. */
int ranks_processors(void);
/* Notes how the work is spread, if there are ranks, and whether their binding wastes processors. */
void ranks_announce(struct diag *diag, int threads);

/* A rank's run of `count` items, which are dealt in whole grains. Rank 0's comes first, and none
 * is longer. */
struct portion {
    size_t first, count;
};
struct portion ranks_portion(int rank, size_t count, size_t grain);

/* Every rank must make each of the following calls, in the same order and with the same sizes. */

/* Gives rank 0's `order`. The others sleep if they have long to wait. */
int ranks_order(int order);
void ranks_broadcast(int from, void *bytes, size_t size);
/* Rank 0 has all the `items`, and each other rank just its portion. */
void ranks_scatter(void *items, size_t count, size_t grain, size_t size);
void ranks_gather(void *items, size_t count, size_t grain, size_t size);
/* Adds the others' values to rank 0's. */
void ranks_add_floats(float *values, size_t count);
void ranks_add_doubles(double *values, size_t count);
/* Replaces each value by the greatest that any rank has. */
void ranks_greatest(int *values, int count);

#endif
