/* Sharing a load among the errors. */
#include "passes/tolerance/allocation.h"

#include "base/numeric.h"

#define MOST_LOOSENING 1e6

enum { HALVINGS = 80 };

double allocation_load(const struct allocation *allocation, const double size[ERROR_COUNT])
{
    double load = 0;
    for (int kind = 0; kind < ERROR_COUNT; kind++)
        if (allocation->critical[kind] > 0)
            load += square(size[kind] / allocation->critical[kind]);
    return load;
}

/* `level` multiplies the stated sizes when loosening, and the critical ones when tightening. */
static struct error_sizes at_level(const struct allocation *allocation, bool loosen, double level)
{
    struct error_sizes sizes = allocation->stated;
    for (int kind = 0; kind < ERROR_COUNT; kind++) {
        double stated = sizes.size[kind], critical = allocation->critical[kind];
        if (critical > 0)
            sizes.size[kind] = loosen ? clamp(level * stated, stated, allocation->largest[kind])
                                      : clamp(level * critical, allocation->finest[kind], stated);
    }
    return sizes;
}

struct error_sizes allocation_sizes(const struct allocation *allocation, double load)
{
    bool loosen = load >= allocation_load(allocation, allocation->stated.size);
    double low = 0, high = loosen ? MOST_LOOSENING : sqrt(load);
    for (int i = 0; i < HALVINGS; i++) {
        double level = (low + high) / 2;
        struct error_sizes sizes = at_level(allocation, loosen, level);
        *(allocation_load(allocation, sizes.size) <= load ? &low : &high) = level;
    }
    return at_level(allocation, loosen, low);
}
