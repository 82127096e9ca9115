/* Counter-based random numbers, on the SplitMix64 finaliser (Steele, Lea and Flood, 2014). */
#include "base/random.h"

#include "base/numeric.h"

static uint64_t mix(uint64_t key, uint64_t counter)
{
    uint64_t x = key + (counter + 1) * 0x9E3779B97F4A7C15U;
    x = (x ^ (x >> 30)) * 0xBF58476D1CE4E5B9U;
    x = (x ^ (x >> 27)) * 0x94D049BB133111EBU;
    return x ^ (x >> 31);
}

struct random random_stream(uint64_t seed, const char *purpose, uint64_t index)
{
    struct random root = {mix(0, seed), 0};
    for (; *purpose; purpose++)
        root.key = mix(root.key, (unsigned char)*purpose);
    return random_branch(root, index);
}

struct random random_branch(struct random parent, uint64_t index)
{
    return (struct random){mix(~parent.key, index), 0};
}

uint64_t random_bits(struct random *random)
{
    return mix(random->key, random->counter++);
}

uint64_t random_below(struct random *random, uint64_t bound)
{
    return random_bits(random) % bound;
}

double random_uniform(struct random *random)
{
    return (double)(random_bits(random) >> 11) * 0x1p-53;
}

double random_signed(struct random *random)
{
    return 2 * random_uniform(random) - 1;
}

double random_normal(struct random *random)
{
    /* One draw feeds both halves of Box-Muller; float is ample for noise, and twice as fast. */
    uint64_t bits = random_bits(random);
    float radius = sqrtf(-2 * logf(((float)(bits >> 40) + 0.5F) * 0x1p-24F));
    return radius * cosf((float)(bits & 0xFFFFFF) * (float)(TWO_PI * 0x1p-24));
}

void random_order(struct random random, size_t *order, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        size_t other = random_below(&random, i + 1);
        order[i] = order[other];
        order[other] = i;
    }
}
