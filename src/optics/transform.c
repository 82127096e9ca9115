/* Sizes and plans for the vector FFT: in-place decimation in frequency, with no reordering. */
#include "optics/kernels.h"

#include "base/numeric.h"

#define FACTORS_ENTRY(first, second) {first, second},
static const struct factors {
    int first, second;
} radices[] = {RADIX_TABLE(FACTORS_ENTRY)};

static int radix_of(int row)
{
    return radices[row].first * radices[row].second;
}

/* Vector operations for each point, counting twiddles and a charge for the trip through memory. */
static double pass_cost(int row)
{
    static const double sums[] = {[2] = 2, [3] = 4, [4] = 4, [5] = 6.4};
    struct factors factors = radices[row];
    double inside = is_coprime(factors.first, factors.second) ? 0 : factors.first / 2.0;
    return sums[factors.first] + sums[factors.second] + inside + 8 + 8.0 / radix_of(row);
}

/* The cheapest rows for `size`, from `first` on. The kernels need `least` passes. */
static double factorize(int size, int first, int least, int *rows, int *count)
{
    double best = size == 1 && least <= 0 ? 0 : INFINITY;
    *count = 0;
    for (int row = first; row < (int)COUNT_OF(radices); row++) {
        int rest[MAX_PASSES], rest_count;
        if (size % radix_of(row))
            continue;
        double cost =
            pass_cost(row) + factorize(size / radix_of(row), row, least - 1, rest, &rest_count);
        if (cost >= best || rest_count == MAX_PASSES)
            continue;
        best = cost;
        rows[0] = row;
        for (*count = 1; *count <= rest_count; ++*count)
            rows[*count] = rest[*count - 1];
    }
    return best;
}

static bool is_smooth(int size)
{
    for (int prime = 2; prime <= 5; prime++)
        while (size % prime == 0)
            size /= prime;
    return size == 1;
}

double transform_cost(int size)
{
    int rows[MAX_PASSES], count;
    return is_smooth(size) ? factorize(size, 0, 2, rows, &count) : INFINITY;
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

/* The frequency that a butterfly leaves at its output `place`. */
static int digit_at(int row, int place)
{
    struct factors factors = radices[row];
    int digit = place / factors.second, within = place % factors.second;
    if (!is_coprime(factors.first, factors.second))
        return digit + factors.first * within;
    while (digit % factors.second != within)
        digit += factors.first;
    return digit;
}

static int frequency_at(const struct transform *transform, int place)
{
    int frequency = 0, weight = 1, length = transform->size;
    for (int pass = 0; pass < transform->pass_count; pass++) {
        length /= transform->radix[pass];
        frequency += digit_at(transform->row[pass], place / length) * weight;
        place %= length;
        weight *= transform->radix[pass];
    }
    return 2 * frequency < transform->size ? frequency : frequency - transform->size;
}

bool transform_plan_passes(struct transform *transform, int size, struct arena *arena)
{
    *transform = (struct transform){.size = size, .frequency = ARENA_NEW(arena, int, size)};
    factorize(size, 0, 2, transform->row, &transform->pass_count);
    for (int pass = 0, length = size; pass < transform->pass_count; pass++) {
        int row = transform->row[pass], radix = transform->radix[pass] = radix_of(row);
        float *twiddle = transform->twiddle[pass] = ARENA_NEW(arena, float, 2 * length);
        if (!twiddle)
            return false;
        for (int j = 0; j < length / radix; j++) {
            for (int p = 1; p < radix; p++) {
                *twiddle++ = (float)cos(TWO_PI * j * digit_at(row, p) / length);
                *twiddle++ = (float)-sin(TWO_PI * j * digit_at(row, p) / length);
            }
        }
        length /= radix;
        transform->span[pass] = length;
    }
    for (int place = 0; transform->frequency && place < size; place++)
        transform->frequency[place] = frequency_at(transform, place);
    return transform->frequency;
}
