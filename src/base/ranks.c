/* MPI is loaded only under a launcher, so that a plain run neither needs it nor waits for it. */
#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier): for sched_getaffinity */
#include "base/ranks.h"

#include "base/launcher.h"
#include "base/mem.h"
#include "base/mpi_calls.h"
#include "base/numeric.h"
#include "base/paths.h"

#include <dlfcn.h>
#include <sched.h>
#include <unistd.h>

enum { PIECE = 1 << 28, MOST_PROCESSORS = 1024 };

static const struct mpi_calls *mpi; /* NULL unless it has been started */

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
              "start one process, and give it threads with -j; for several machines use the "
              "launcher of the MPI that d2nnc was built with, such as Open MPI's "
              "mpirun or srun --mpi=pmix; if each copy has a folder of its own, set D2NNC_ALONE=1",
              "this is one of several copies that cannot share their work: %s", cause);
    return false;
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
    int own[MOST_PROCESSORS] = {0}, users[MOST_PROCESSORS];
    list_processors(own);
    int neighbours = mpi->sum_on_machine(own, users, MOST_PROCESSORS, &ranks.place);
    double share = 1e-6;
    for (int i = 0; i < MOST_PROCESSORS; i++)
        share += own[i] ? 1.0 / users[i] : 0;
    int worst[] = {neighbours, -MAX((int)share, 1)};
    ranks_greatest(worst, COUNT_OF(worst));
    ranks.on_machine = worst[0];
    ranks.processors = -worst[1];
}

/* NULL if it cannot be had, and then dlerror may tell why. */
static const struct mpi_calls *load(void)
{
    char *path = path_own_module(MPI_CALLS_MODULE);
    /* Global, since Open MPI's own modules look for its symbols there. */
    void *module = path ? dlopen(path, RTLD_NOW | RTLD_GLOBAL) : NULL;
    mem_free(path);
    return module ? dlsym(module, MPI_CALLS_SYMBOL) : NULL;
}

static bool report_missing(struct diag *diag)
{
#ifdef HAVE_MPI
    const char *cause = dlerror();
    diag_fail(diag, D2NNC_SYSTEM_FAILURE, NOWHERE,
              "install MPI on every machine, or load its module", "cannot load MPI: %s",
              cause ? cause : "out of memory");
#else
    diag_fail(diag, D2NNC_BAD_USAGE, NOWHERE,
              "run it without mpirun, or install Open MPI's headers and configure again",
              "this d2nnc was built without MPI");
#endif
    return false;
}

static bool start(const struct mpi_calls *calls, struct diag *diag)
{
    mpi = calls;
    mpi->start(&ranks.count, &ranks.own);
    if (ranks.count == 1) {
        ranks_leave();
        return refuse_copies(diag, "MPI does not find the others");
    }
    survey_machines();
    return true;
}

bool ranks_join(struct diag *diag)
{
    enum launcher launcher = launcher_detect();
    if (launcher == LAUNCHER_NONE)
        return true;
    if (launcher == LAUNCHER_SLURM)
        return refuse_copies(diag, "srun started them without --mpi=pmix");
    const struct mpi_calls *calls = load();
    if (calls && calls->launcher == launcher)
        return start(calls, diag);
    if (launcher == LAUNCHER_PMI)
        return refuse_copies(diag,
                             "they were started for MPICH, by its mpiexec or srun --mpi=pmi2");
    return calls ? refuse_copies(diag, "they were started for Open MPI") : report_missing(diag);
}

void ranks_leave(void)
{
    if (mpi)
        mpi->finish();
    mpi = NULL;
    ranks.count = ranks.on_machine = 1;
    ranks.own = ranks.place = ranks.processors = 0;
}

int ranks_order(int order)
{
    return mpi ? mpi->order(order) : order;
}

/* MPI counts in an int, so long messages go in pieces. */
static int piece_at(size_t at, size_t count)
{
    return (int)MIN(count - at, (size_t)PIECE);
}

void ranks_broadcast(int from, void *bytes, size_t size)
{
    for (size_t at = 0; mpi && at < size; at += PIECE)
        mpi->broadcast(from, (char *)bytes + at, piece_at(at, size));
}

static void exchange(bool sending, int other, char *bytes, size_t size)
{
    for (size_t at = 0; at < size; at += PIECE)
        mpi->exchange(sending, other, bytes + at, piece_at(at, size));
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
    for (size_t at = 0; mpi && at < count; at += PIECE)
        mpi->add(values + at * size, piece_at(at, count), size == sizeof(double));
}

void ranks_greatest(int *values, int count)
{
    if (mpi)
        mpi->greatest(values, count);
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
