/* Hashes that tell when something has changed. Each goes on from the hash so far, which may start
 * as 0, and is the same on every machine. */
#ifndef BASE_HASH_H
#define BASE_HASH_H

#include <stddef.h>
#include <stdint.h>
#include <xxhash.h>

/* Not for structs or wider numbers, whose bytes depend on padding and byte order. */
static inline uint64_t hash_bytes(uint64_t hash, const void *bytes, size_t count)
{
    return XXH64(bytes, count, hash);
}

static inline uint64_t hash_word(uint64_t hash, uint64_t word)
{
    XXH64_canonical_t bytes;
    XXH64_canonicalFromHash(&bytes, word);
    return hash_bytes(hash, &bytes, sizeof bytes);
}

#endif
