/* Sharing a load among the errors, as water finds one level. */
#include "passes/tolerance/allocation.h"

#include "base/numeric.h"

enum { HALVINGS = 60 };

double allocation_load(const struct allocation *allocation, const double size[ERROR_COUNT])
{
    double load = 0;
    for (int kind = 0; kind < ERROR_COUNT; kind++)
        if (size[kind] > 0)
            load += square(size[kind] / allocation->critical[kind]);
    return load;
}

static struct error_sizes at_level(const struct allocation *allocation, bool loosen, double level)
{
    struct error_sizes sizes = allocation->stated;
    for (int kind = 0; kind < ERROR_COUNT; kind++) {
        double even = level * allocation->critical[kind], stated = sizes.size[kind];
        sizes.size[kind] =
            loosen ? clamp(even, stated, allocation->largest[kind]) : fmin(even, stated);
    }
    return sizes;
}

struct error_sizes allocation_sizes(const struct allocation *allocation, double load)
{
    bool loosen = load >= allocation_load(allocation, allocation->stated.size);
    double low = 0, high = sqrt(load);
    for (int i = 0; i < HALVINGS; i++) {
        double level = (low + high) / 2;
        struct error_sizes sizes = at_level(allocation, loosen, level);
        *(allocation_load(allocation, sizes.size) <= load ? &low : &high) = level;
    }
    return at_level(allocation, loosen, low);
}
