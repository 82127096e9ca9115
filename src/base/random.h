/* Counter-based random numbers: a draw depends on the seed, its purpose and its index alone. */
#ifndef BASE_RANDOM_H
#define BASE_RANDOM_H

#include <stddef.h>
#include <stdint.h>

struct random {
    uint64_t key, counter;
};

/* Streams of different purposes or indices are independent. */
struct random random_stream(uint64_t seed, const char *purpose, uint64_t index);
/* A further independent stream, whatever has been drawn from `parent`. */
struct random random_branch(struct random parent, uint64_t index);

uint64_t random_bits(struct random *random);
uint64_t random_below(struct random *random, uint64_t bound);
double random_uniform(struct random *random); /* in [0, 1) */
double random_signed(struct random *random);  /* in [-1, 1) */
double random_normal(struct random *random);
/* The numbers below `count`, shuffled. */
void random_order(struct random random, size_t *order, size_t count);

#endif
