/* The memory that this process may use. */
#include "base/machine.h"

#include "base/ranks.h"

#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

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
    limit /= ranks_on_machine();
    struct rlimit space;
    if (getrlimit(RLIMIT_AS, &space) == 0 && space.rlim_cur != RLIM_INFINITY)
        limit = fmin(limit, (double)space.rlim_cur);
    return limit;
}
