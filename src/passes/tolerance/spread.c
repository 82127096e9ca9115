/* Mean, 5th percentile and yield. */
#include "passes/tolerance/spread.h"

#include "base/numeric.h"

#include <stdlib.h>
#include <string.h>

#define NORMAL_95 1.959963984540054
/* 96.1% less 2 points must count 94.1% as reached, however each was rounded. */
#define ROUNDING 1e-9

/* Linear between the two nearest ranks. */
static double percentile(const double *sorted, int count, double share)
{
    double rank = share * (count - 1);
    int below = (int)rank, above = MIN(below + 1, count - 1);
    return sorted[below] + (rank - below) * (sorted[above] - sorted[below]);
}

/* Wilson, J. Am. Stat. Assoc. 22, 209 (1927). */
static void set_yield(struct spread *spread, int passed)
{
    double n = spread->trials, z2 = square(NORMAL_95);
    double centre = (passed + z2 / 2) / (n + z2);
    double half = NORMAL_95 * sqrt(passed * (n - passed) / n + z2 / 4) / (n + z2);
    spread->yield = passed / n;
    spread->yield_low = passed == 0 ? 0 : centre - half;
    spread->yield_high = passed == spread->trials ? 1 : centre + half;
}

bool spread_passes(double merit, double threshold)
{
    return merit >= threshold - ROUNDING;
}

bool spread_summarize(struct spread *spread, double threshold)
{
    double *sorted = MEM_NEW(double, (size_t)spread->trials), excess = 0;
    if (!sorted)
        return false;
    memcpy(sorted, spread->merits, (size_t)spread->trials * sizeof *sorted);
    qsort(sorted, (size_t)spread->trials, sizeof *sorted, compare_doubles);
    int passed = 0;
    for (int i = 0; i < spread->trials; i++) {
        excess += sorted[i] - sorted[0];
        passed += spread_passes(sorted[i], threshold);
    }
    spread->mean = sorted[0] + excess / spread->trials;
    spread->p05 = percentile(sorted, spread->trials, 0.05);
    set_yield(spread, passed);
    mem_free(sorted);
    return true;
}
