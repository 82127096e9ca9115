/* All that the program asks of MPI. base/mpi_calls.c is built as a module of its own, so that only
 * a run under a launcher needs the MPI library. */
#ifndef BASE_MPI_CALLS_H
#define BASE_MPI_CALLS_H

#include "base/launcher.h"

#include <stdbool.h>

#define MPI_CALLS_MODULE "mpi_calls.so"
#define MPI_CALLS_SYMBOL "d2nnc_mpi_calls"

struct mpi_calls {
    enum launcher launcher; /* the kind that this MPI's ranks find each other under */
    void (*start)(int *count, int *own);
    void (*finish)(void);
    /* Sums over the ranks that share this one's machine, and gives their number and its place among
     * them. */
    int (*sum_on_machine)(const int *own, int *sums, int count, int *place);

    /* As in base/ranks.h. */
    int (*order)(int order);
    void (*broadcast)(int from, void *bytes, int size);
    void (*exchange)(bool sending, int other, void *bytes, int size);
    void (*add)(void *values, int count, bool doubles);
    void (*greatest)(int *values, int count);
};

#endif
