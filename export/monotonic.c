/* Isotonic regression, by pooling adjacent runs that are out of order. */
#include "export/monotonic.h"

#include "base/mem.h"

struct pool {
    double mean, weight;
    size_t end;
};

static struct pool join(struct pool left, struct pool right)
{
    double weight = left.weight + right.weight;
    double mean = left.mean + (right.mean - left.mean) * right.weight / weight;
    return (struct pool){mean, weight, right.end};
}

bool monotonic_fit(double *value, const double *weight, size_t count)
{
    struct pool *pools = MEM_NEW(struct pool, count);
    if (!pools)
        return false;
    size_t used = 0;
    for (size_t i = 0; i < count; i++) {
        struct pool pool = {value[i], weight ? weight[i] : 1, i + 1};
        while (used > 0 && pools[used - 1].mean > pool.mean)
            pool = join(pools[--used], pool);
        pools[used++] = pool;
    }
    for (size_t p = 0, i = 0; p < used; p++)
        for (; i < pools[p].end; i++)
            value[i] = pools[p].mean;
    mem_free(pools);
    return true;
}
