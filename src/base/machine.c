/* The processors and the memory that this process may use. */
#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier): for sched_getaffinity */
#include "base/machine.h"

#include "base/cap.h"
#include "base/numeric.h"
#include "base/ranks.h"

#include <limits.h>
#include <math.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* What the program's libraries map without using, and the margin of cap_room. It is not measured,
 * since a plan must be the same from one run to the next. */
#define IDLE_BYTES 6.4e7

int machine_processors(void)
{
    int count = ranks_processors();
#ifdef CPU_COUNT
    cpu_set_t allowed;
    if (count <= 0 && sched_getaffinity(0, sizeof allowed, &allowed) == 0)
        count = CPU_COUNT(&allowed);
#endif
    return count > 0 ? count : MAX(1, (int)sysconf(_SC_NPROCESSORS_ONLN));
}

/* They may have a third of the cap. Twice the processors is enough for OpenBLAS's threads and ours.
 */
int machine_blas_buffers(void)
{
    double fit = (cap_bytes() / 3 - MACHINE_BLAS_BYTES) / MACHINE_BLAS_BUFFER_BYTES;
    return (int)clamp(fit, 0, MIN(2 * machine_processors(), MACHINE_MOST_BLAS_BUFFERS));
}

static double capped_memory(void)
{
    int buffers = machine_blas_buffers();
    double blas = buffers ? MACHINE_BLAS_BYTES + buffers * MACHINE_BLAS_BUFFER_BYTES : 0;
    return fmax(cap_bytes() - IDLE_BYTES - blas, cap_bytes() / 4);
}

/* Infinity when the file is missing or says "max". */
static double read_limit(const char *root, const char *group, const char *name)
{
    char path[2 * PATH_MAX], text[32];
    snprintf(path, sizeof path, "%s%s/%s", root, group, name);
    FILE *file = fopen(path, "r");
    if (!file)
        return INFINITY;
    double limit = fgets(text, sizeof text, file) ? strtod(text, NULL) : 0;
    fclose(file);
    return limit > 0 ? limit : INFINITY;
}

/* A group is bound by the limit of each group above it. Cuts `group` short. */
static double group_limit(const char *root, char *group, const char *name)
{
    double limit = read_limit(root, group, name);
    for (char *slash; (slash = strrchr(group, '/'));) {
        *slash = '\0';
        limit = fmin(limit, read_limit(root, group, name));
    }
    return limit;
}

static double control_group_limit(void)
{
    double limit = INFINITY;
    FILE *file = fopen("/proc/self/cgroup", "r");
    if (!file)
        return limit;
    for (char line[PATH_MAX]; fgets(line, sizeof line, file);) {
        line[strcspn(line, "\n")] = '\0';
        char *version_1 = strstr(line, ":memory:");
        if (strncmp(line, "0::", 3) == 0)
            limit = fmin(limit, group_limit("/sys/fs/cgroup", line + 3, "memory.max"));
        else if (version_1)
            limit = fmin(limit, group_limit("/sys/fs/cgroup/memory", version_1 + strlen(":memory:"),
                                            "memory.limit_in_bytes"));
    }
    fclose(file);
    return limit;
}

double machine_memory(void)
{
    double limit = control_group_limit();
    long pages = sysconf(_SC_PHYS_PAGES), page_size = sysconf(_SC_PAGESIZE);
    if (pages > 0 && page_size > 0)
        limit = fmin(limit, (double)pages * (double)page_size);
    return fmin(limit / ranks_on_machine(), capped_memory());
}
