/* The caps on the address space, and how much of them is taken. */
#include "base/cap.h"

#include <fcntl.h>
#include <math.h>
#include <stdbool.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <unistd.h>

#define MARGIN_BYTES 8e6

enum { PAGES_MAPPED = 0, PAGES_OF_DATA = 5, PAGE_COUNTS };

static double limit_of(int resource)
{
    struct rlimit limit;
    bool set = getrlimit(resource, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY;
    return set ? (double)limit.rlim_cur : INFINITY;
}

double cap_bytes(void)
{
    return fmin(limit_of(RLIMIT_AS), limit_of(RLIMIT_DATA));
}

/* Zeros where the system does not tell. It allocates nothing. */
static void count_pages(double pages[PAGE_COUNTS])
{
    char text[256] = "", *next = text;
    int file = open("/proc/self/statm", O_RDONLY | O_CLOEXEC);
    if (file >= 0) {
        if (read(file, text, sizeof text - 1) < 0)
            text[0] = '\0';
        close(file);
    }
    for (int i = 0; i < PAGE_COUNTS; i++)
        pages[i] = (double)strtoull(next, &next, 10);
}

double cap_room(void)
{
    double space = limit_of(RLIMIT_AS), data = limit_of(RLIMIT_DATA);
    if (isinf(space) && isinf(data))
        return INFINITY;
    double pages[PAGE_COUNTS], page = (double)sysconf(_SC_PAGESIZE);
    count_pages(pages);
    return fmin(space - page * pages[PAGES_MAPPED], data - page * pages[PAGES_OF_DATA]) -
           MARGIN_BYTES;
}
