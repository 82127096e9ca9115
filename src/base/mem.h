/* Allocation. Everything goes through here, so that tests can make any allocation fail. */
#ifndef BASE_MEM_H
#define BASE_MEM_H

#include <stdbool.h>
#include <stddef.h>

/* Zeroed and aligned to 64 bytes. NULL on failure or overflow, never for a count of 0. */
void *mem_alloc(size_t count, size_t size);
#define MEM_NEW(type, count) ((type *)mem_alloc((count), sizeof(type)))
/* Like realloc: not zeroed, not aligned, and `block` survives a failure. */
void *mem_resize(void *block, size_t count, size_t size);
char *mem_strdup(const char *text);
char *mem_printf(const char *format, ...) __attribute__((format(printf, 1, 2)));
void mem_free(void *block);

/* Makes the allocation after the next `count` fail, once. A negative count cancels that. */
void mem_fail_after(long count);
/* Whether that failure is still to come. */
bool mem_failure_pending(void);

/* Blocks that are freed together. A zeroed arena is empty. */
struct arena {
    void **blocks;
    size_t count, capacity;
    bool failed; /* some allocation has returned NULL */
    /* Set this for fields that are swept again and again: they then share huge pages. */
    bool for_fields;
    char *spare; /* what is left of the last such page */
    size_t spare_bytes;
};

void *arena_alloc(struct arena *arena, size_t count, size_t size);
#define ARENA_NEW(arena, type, count) ((type *)arena_alloc((arena), (count), sizeof(type)))
char *arena_strdup(struct arena *arena, const char *text);
/* Takes over a block from mem_alloc and returns it. On failure frees it and returns NULL. */
void *arena_adopt(struct arena *arena, void *block);
void arena_free(struct arena *arena);

#endif
