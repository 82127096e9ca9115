/* Standard MPI 3. A message that cannot be delivered ends the whole job, which is MPI's own rule.
 */
#include "base/mpi_calls.h"

#include <mpi.h>
#include <time.h>

#define EAGER_SECONDS 0.05
enum { NAP_NANOSECONDS = 500000 };

static void start(int *count, int *own)
{
    int provided;
    MPI_Init_thread(NULL, NULL, MPI_THREAD_FUNNELED, &provided);
    MPI_Comm_size(MPI_COMM_WORLD, count);
    MPI_Comm_rank(MPI_COMM_WORLD, own);
}

static void finish(void)
{
    MPI_Finalize();
}

static int sum_on_machine(const int *own, int *sums, int count, int *place)
{
    MPI_Comm machine;
    int neighbours;
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &machine);
    MPI_Comm_size(machine, &neighbours);
    MPI_Comm_rank(machine, place);
    MPI_Allreduce(own, sums, count, MPI_INT, MPI_SUM, machine);
    MPI_Comm_free(&machine);
    return neighbours;
}

static int pass_order(int order)
{
    MPI_Request request;
    MPI_Ibcast(&order, 1, MPI_INT, 0, MPI_COMM_WORLD, &request);
    double since = MPI_Wtime();
    for (int done = 0; !done; MPI_Test(&request, &done, MPI_STATUS_IGNORE))
        if (MPI_Wtime() - since > EAGER_SECONDS)
            nanosleep(&(struct timespec){.tv_nsec = NAP_NANOSECONDS}, NULL);
    return order; /* NOLINT(clang-analyzer-optin.mpi.MPI-Checker): MPI_Test has ended it */
}

static void broadcast(int from, void *bytes, int size)
{
    MPI_Bcast(bytes, size, MPI_BYTE, from, MPI_COMM_WORLD);
}

static void exchange(bool sending, int other, void *bytes, int size)
{
    if (sending)
        MPI_Send(bytes, size, MPI_BYTE, other, 0, MPI_COMM_WORLD);
    else
        MPI_Recv(bytes, size, MPI_BYTE, other, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
}

static void add(void *values, int count, bool doubles)
{
    int own;
    MPI_Comm_rank(MPI_COMM_WORLD, &own);
    /* NOLINTNEXTLINE(performance-no-int-to-ptr): MPI_IN_PLACE */
    MPI_Reduce(own ? values : MPI_IN_PLACE, own ? NULL : values, count,
               doubles ? MPI_DOUBLE : MPI_FLOAT, MPI_SUM, 0, MPI_COMM_WORLD);
}

static void greatest(int *values, int count)
{
    /* NOLINTNEXTLINE(performance-no-int-to-ptr): MPI_IN_PLACE */
    MPI_Allreduce(MPI_IN_PLACE, values, count, MPI_INT, MPI_MAX, MPI_COMM_WORLD);
}

#ifdef OPEN_MPI
#define OWN_LAUNCHER LAUNCHER_OPEN_MPI
#else
#define OWN_LAUNCHER LAUNCHER_PMI
#endif

__attribute__((visibility("default"))) const struct mpi_calls d2nnc_mpi_calls = {
    OWN_LAUNCHER, start, finish, sum_on_machine, pass_order, broadcast, exchange, add, greatest};
