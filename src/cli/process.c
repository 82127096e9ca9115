/* Settings of the whole process, which are the program's to make and not the library's. */
#include "cli/cli.h"

#include <stdlib.h>
#include <sys/resource.h>

#ifdef __GLIBC__
#include <malloc.h>

static bool is_capped(int resource)
{
    struct rlimit limit;
    return getrlimit(resource, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY;
}
#endif

void process_arrange(void)
{
    /* The library calls CBLAS from threads of its own, and loads it after this. */
    static const char *const thread_counts[] = {"OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS",
                                                "BLIS_NUM_THREADS", "MKL_NUM_THREADS",
                                                "VECLIB_MAXIMUM_THREADS"};
    for (size_t i = 0; i < COUNT_OF(thread_counts); i++)
        (void)setenv(thread_counts[i], "1", 1);
#ifdef __GLIBC__
    /* An arena for each thread would take 64 MB of the cap. */
    if (is_capped(RLIMIT_AS) || is_capped(RLIMIT_DATA))
        (void)mallopt(M_ARENA_MAX, 1);
#endif
}
