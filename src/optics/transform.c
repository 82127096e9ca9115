/* Sizes and plans for the vector FFT: in-place decimation in frequency, with no reordering. */
#include "optics/kernels.h"

#include "base/numeric.h"

/* Vector operations for each point, counting twiddles and a charge for the trip through memory.
 * Even radices go first, where half of their input is often zero. */
static const struct {
    int radix;
    double cost;
} butterflies[] = {{2, 7.0}, {4, 10.0}, {6, 14.0}, {3, 9.5}, {5, 13.0}};

/* The cheapest factors of `size`, in the order of that table, from butterflies[first] on. */
static double factorize(int size, size_t first, int *radix, int *count)
{
    double best = size == 1 ? 0 : INFINITY;
    *count = 0;
    for (size_t i = first; i < COUNT_OF(butterflies); i++) {
        int rest[MAX_PASSES], rest_count;
        if (size % butterflies[i].radix)
            continue;
        double cost =
            butterflies[i].cost + factorize(size / butterflies[i].radix, i, rest, &rest_count);
        if (cost >= best || rest_count == MAX_PASSES)
            continue;
        best = cost;
        radix[0] = butterflies[i].radix;
        for (*count = 1; *count <= rest_count; ++*count)
            radix[*count] = rest[*count - 1];
    }
    return best;
}

double transform_cost(int size)
{
    int radix[MAX_PASSES], count;
    return factorize(size, 0, radix, &count);
}

int transform_size(int least)
{
    least = MAX(least, 12); /* the kernels need two passes */
    int best = least;
    double best_cost = INFINITY;
    for (int size = least; size < least + least / 4 + 4; size++) {
        /* Transposes and the filter cost about as much as a pass and a half. */
        double cost = ceil(size / 8.0) * (transform_cost(size) + 16) * sqrt(size);
        if (cost < best_cost) {
            best = size;
            best_cost = cost;
        }
    }
    return best;
}

static int frequency_at(const struct transform *transform, int place)
{
    int frequency = 0, weight = 1, length = transform->size;
    for (int pass = 0; pass < transform->pass_count; pass++) {
        length /= transform->radix[pass];
        frequency += place / length * weight;
        place %= length;
        weight *= transform->radix[pass];
    }
    return 2 * frequency < transform->size ? frequency : frequency - transform->size;
}

bool transform_plan_passes(struct transform *transform, int size, struct arena *arena)
{
    *transform = (struct transform){.size = size, .frequency = ARENA_NEW(arena, int, size)};
    factorize(size, 0, transform->radix, &transform->pass_count);
    for (int pass = 0, length = size; pass < transform->pass_count; pass++) {
        int radix = transform->radix[pass];
        float *twiddle = transform->twiddle[pass] = ARENA_NEW(arena, float, 2 * length);
        if (!twiddle)
            return false;
        for (int j = 0; j < length / radix; j++) {
            for (int p = 1; p < radix; p++) {
                *twiddle++ = (float)cos(TWO_PI * j * p / length);
                *twiddle++ = (float)-sin(TWO_PI * j * p / length);
            }
        }
        length /= radix;
        transform->span[pass] = length;
    }
    for (int place = 0; transform->frequency && place < size; place++)
        transform->frequency[place] = frequency_at(transform, place);
    return transform->frequency;
}
