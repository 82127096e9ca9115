/* Times the export of a random 2000 x 2000 layer of 16 levels to GDS, the worst case for merging,
 * and then reading it back. Usage: gds_export FOLDER */
#include "tests/export/litho_fixture.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <time.h>

static void report(const char *step, clock_t start)
{
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    printf("%s: %.2f s of CPU, peak memory %ld MiB\n", step,
           (double)(clock() - start) / CLOCKS_PER_SEC, usage.ru_maxrss / 1024);
}

static bool measure(struct fixture *fixture, const char *directory, struct diag *diag)
{
    clock_t start = clock();
    if (!fixture_start(fixture, diag) || !fixture_write(fixture, directory, diag))
        return false;
    report("write", start);
    start = clock();
    struct stack stack = fixture_stack(fixture);
    struct surface surface;
    if (!litho_emitter.read(&stack, directory, 0, 1, &surface, diag))
        return false;
    report("read", start);
    surface_free(&surface);
    return true;
}

int main(int argc, char **argv)
{
    struct diag diag = {0};
    struct fixture fixture = fixture_silica(2000, 2000);
    fixture.design.levels = 16;
    fixture.design.formats = FORMAT_GDS;
    bool ok = argc == 2 && measure(&fixture, argv[1], &diag);
    if (!ok)
        fputs("usage: gds_export FOLDER (writable, with 200 MB free)\n", stderr);
    fixture_free(&fixture);
    diag_free(&diag);
    return ok ? EXIT_SUCCESS : EXIT_FAILURE;
}
