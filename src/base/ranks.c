/* Open MPI is loaded only under a launcher, so that a plain run neither needs it nor waits for it.
 * A message that cannot be delivered ends the whole job, which is MPI's own rule. */
#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier): for sched_getaffinity */
#include "base/ranks.h"

#include "base/launcher.h"
#include "base/numeric.h"

#include <unistd.h>

static struct {
    int count, own, on_machine, place, processors;
} ranks = {.count = 1, .on_machine = 1};

int ranks_count(void)
{
    return ranks.count;
}

int ranks_own(void)
{
    return ranks.own;
}

int ranks_on_machine(void)
{
    return ranks.on_machine;
}

int ranks_place(void)
{
    return ranks.place;
}

int ranks_processors(void)
{
    return ranks.processors;
}

void ranks_announce(struct diag *diag, int threads)
{
    if (ranks.count == 1)
        return;
    bool confined = sysconf(_SC_NPROCESSORS_ONLN) / ranks.on_machine > ranks.processors;
    diag_note(diag, "%d ranks, each with %d thread%s on %d processor%s%s", ranks.count, threads,
              threads == 1 ? "" : "s", ranks.processors, ranks.processors == 1 ? "" : "s",
              confined ? "; if more are yours, give mpirun --bind-to none" : "");
}

struct portion ranks_portion(int rank, size_t count, size_t grain)
{
    size_t grains = (count + grain - 1) / grain, before = (size_t)rank;
    size_t each = grains / ranks.count, spare = grains % ranks.count;
    size_t first = MIN(count, (before * each + MIN(before, spare)) * grain);
    return (struct portion){first, MIN(count - first, (each + (before < spare)) * grain)};
}

/* Every copy says so: one that ended quietly would look like work done. */
static bool refuse_copies(struct diag *diag, const char *cause)
{
    diag_fail(diag, D2NNC_BAD_USAGE, NOWHERE,
              "start one process, and give it threads with -j; for several machines use Open MPI's "
              "mpirun, or srun --mpi=pmix; if each copy has a folder of its own, set D2NNC_ALONE=1",
              "this is one of several copies that cannot share their work: %s", cause);
    return false;
}

#ifdef HAVE_MPI

#include <dlfcn.h>
#include <mpi.h>
#include <sched.h>
#include <string.h>
#include <time.h>

#define LIBRARY "libmpi.so.40" /* Open MPI 3 to 5 */
#define EAGER_SECONDS 0.05
enum { PIECE = 1 << 28, MOST_PROCESSORS = 1024, NAP_NANOSECONDS = 500000 };

#define EACH_FUNCTION(X)                                                                           \
    X(Allreduce)                                                                                   \
    X(Bcast)                                                                                       \
    X(Comm_free)                                                                                   \
    X(Comm_rank)                                                                                   \
    X(Comm_size)                                                                                   \
    X(Comm_split_type)                                                                             \
    X(Finalize)                                                                                    \
    X(Ibcast)                                                                                      \
    X(Init_thread)                                                                                 \
    X(Recv)                                                                                        \
    X(Reduce)                                                                                      \
    X(Send)                                                                                        \
    X(Test)

static struct {
#define DECLARE(name) __typeof__(MPI_##name) *(name);
    EACH_FUNCTION(DECLARE)
    MPI_Comm world;
    MPI_Info no_info;
    MPI_Datatype bytes, ints, floats, doubles;
    MPI_Op sum, greatest;
} mpi;

static bool load(void)
{
    static const struct {
        const char *name;
        void *slot;
    } symbols[] = {{"ompi_mpi_comm_world", &mpi.world},
                   {"ompi_mpi_info_null", &mpi.no_info},
                   {"ompi_mpi_byte", &mpi.bytes},
                   {"ompi_mpi_int", &mpi.ints},
                   {"ompi_mpi_float", &mpi.floats},
                   {"ompi_mpi_double", &mpi.doubles},
                   {"ompi_mpi_op_sum", &mpi.sum},
                   {"ompi_mpi_op_max", &mpi.greatest},
#define NAME(name) {"MPI_" #name, &mpi.name},
                   EACH_FUNCTION(NAME)};
    void *library = dlopen(MPI_LIBDIR "/" LIBRARY, RTLD_NOW | RTLD_GLOBAL);
    if (!library)
        library = dlopen(LIBRARY, RTLD_NOW | RTLD_GLOBAL);
    for (size_t i = 0; library && i < COUNT_OF(symbols); i++) {
        void *address = dlsym(library, symbols[i].name);
        if (!address)
            return false;
        memcpy(symbols[i].slot, &address, sizeof address);
    }
    return library;
}

/* Sets users[i] to 1 for each processor that this rank may run on. */
static void list_processors(int users[MOST_PROCESSORS])
{
#ifdef CPU_COUNT
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0) {
        for (int i = 0; i < MIN(MOST_PROCESSORS, CPU_SETSIZE); i++)
            users[i] = CPU_ISSET(i, &allowed) != 0;
        return;
    }
#endif
    long online = sysconf(_SC_NPROCESSORS_ONLN);
    for (int i = 0; i < MOST_PROCESSORS; i++)
        users[i] = i < online;
}

/* A processor counts for a share, if the launcher's binding lets several ranks run on it. */
static void survey_machines(void)
{
    MPI_Comm machine;
    int own[MOST_PROCESSORS] = {0}, users[MOST_PROCESSORS], neighbours;
    list_processors(own);
    mpi.Comm_split_type(mpi.world, MPI_COMM_TYPE_SHARED, 0, mpi.no_info, &machine);
    mpi.Comm_size(machine, &neighbours);
    mpi.Comm_rank(machine, &ranks.place);
    mpi.Allreduce(own, users, MOST_PROCESSORS, mpi.ints, mpi.sum, machine);
    mpi.Comm_free(&machine);
    double share = 1e-6;
    for (int i = 0; i < MOST_PROCESSORS; i++)
        share += own[i] ? 1.0 / users[i] : 0;
    int worst[] = {neighbours, -MAX((int)share, 1)};
    ranks_greatest(worst, COUNT_OF(worst));
    ranks.on_machine = worst[0];
    ranks.processors = -worst[1];
}

static bool join_open_mpi(struct diag *diag)
{
    if (!load()) {
        diag_fail(diag, D2NNC_SYSTEM_FAILURE, NOWHERE,
                  "install Open MPI on every machine, or load its module", "cannot load MPI: %s",
                  dlerror());
        return false;
    }
    int provided;
    mpi.Init_thread(NULL, NULL, MPI_THREAD_FUNNELED, &provided);
    mpi.Comm_size(mpi.world, &ranks.count);
    mpi.Comm_rank(mpi.world, &ranks.own);
    if (ranks.count == 1) {
        ranks_leave();
        return refuse_copies(diag, "Open MPI does not find the others");
    }
    survey_machines();
    return true;
}

void ranks_leave(void)
{
    if (mpi.Finalize)
        mpi.Finalize();
    mpi.Finalize = NULL;
    ranks.count = ranks.on_machine = 1;
    ranks.own = ranks.place = ranks.processors = 0;
}

int ranks_order(int order)
{
    if (ranks.count == 1)
        return order;
    MPI_Request request;
    mpi.Ibcast(&order, 1, mpi.ints, 0, mpi.world, &request);
    double start = diag_clock();
    for (int done = 0; !done; mpi.Test(&request, &done, MPI_STATUS_IGNORE))
        if (diag_clock() - start > EAGER_SECONDS)
            nanosleep(&(struct timespec){.tv_nsec = NAP_NANOSECONDS}, NULL);
    return order;
}

/* MPI counts in an int, so long messages go in pieces. */
static int piece_at(size_t at, size_t count)
{
    return (int)MIN(count - at, (size_t)PIECE);
}

void ranks_broadcast(int from, void *bytes, size_t size)
{
    for (size_t at = 0; ranks.count > 1 && at < size; at += PIECE)
        mpi.Bcast((char *)bytes + at, piece_at(at, size), mpi.bytes, from, mpi.world);
}

static void exchange(bool sending, int other, char *bytes, size_t size)
{
    for (size_t at = 0; at < size; at += PIECE) {
        if (sending)
            mpi.Send(bytes + at, piece_at(at, size), mpi.bytes, other, 0, mpi.world);
        else
            mpi.Recv(bytes + at, piece_at(at, size), mpi.bytes, other, 0, mpi.world,
                     MPI_STATUS_IGNORE);
    }
}

static void move_portions(bool outwards, char *items, size_t count, size_t grain, size_t size)
{
    if (ranks.own)
        exchange(!outwards, 0, items, ranks_portion(ranks.own, count, grain).count * size);
    for (int rank = 1; !ranks.own && rank < ranks.count; rank++) {
        struct portion portion = ranks_portion(rank, count, grain);
        exchange(outwards, rank, items + portion.first * size, portion.count * size);
    }
}

static void add(char *values, size_t count, size_t size)
{
    for (size_t at = 0; ranks.count > 1 && at < count; at += PIECE) {
        char *piece = values + at * size;
        /* NOLINTNEXTLINE(performance-no-int-to-ptr): MPI_IN_PLACE */
        mpi.Reduce(ranks.own ? piece : MPI_IN_PLACE, ranks.own ? NULL : piece, piece_at(at, count),
                   size == sizeof(float) ? mpi.floats : mpi.doubles, mpi.sum, 0, mpi.world);
    }
}

void ranks_greatest(int *values, int count)
{
    if (ranks.count > 1) /* NOLINTNEXTLINE(performance-no-int-to-ptr): MPI_IN_PLACE */
        mpi.Allreduce(MPI_IN_PLACE, values, count, mpi.ints, mpi.greatest, mpi.world);
}

#else

static bool join_open_mpi(struct diag *diag)
{
    diag_fail(diag, D2NNC_BAD_USAGE, NOWHERE,
              "run it without mpirun, or install Open MPI's headers and configure again",
              "this d2nnc was built without MPI");
    return false;
}

void ranks_leave(void)
{
}

int ranks_order(int order)
{
    return order;
}

void ranks_broadcast(int from, void *bytes, size_t size)
{
    (void)from, (void)bytes, (void)size;
}

static void move_portions(bool outwards, const char *items, size_t count, size_t grain, size_t size)
{
    (void)outwards, (void)items, (void)count, (void)grain, (void)size;
}

static void add(const char *values, size_t count, size_t size)
{
    (void)values, (void)count, (void)size;
}

void ranks_greatest(int *values, int count) /* NOLINT(readability-non-const-parameter) */
{
    (void)values, (void)count;
}

#endif

bool ranks_join(struct diag *diag)
{
    switch (launcher_detect()) {
    case LAUNCHER_OPEN_MPI:
        return join_open_mpi(diag);
    case LAUNCHER_PMI:
        return refuse_copies(diag,
                             "they were started for MPICH, by its mpiexec or srun --mpi=pmi2");
    case LAUNCHER_SLURM:
        return refuse_copies(diag, "srun started them without --mpi=pmix");
    default:
        return true;
    }
}

void ranks_scatter(void *items, size_t count, size_t grain, size_t size)
{
    move_portions(true, items, count, grain, size);
}

void ranks_gather(void *items, size_t count, size_t grain, size_t size)
{
    move_portions(false, items, count, grain, size);
}

void ranks_add_floats(float *values, size_t count)
{
    add((char *)values, count, sizeof *values);
}

void ranks_add_doubles(double *values, size_t count)
{
    add((char *)values, count, sizeof *values);
}
