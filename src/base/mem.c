/* Allocation, with failures that tests can inject. */
#include "base/mem.h"

#include "base/cap.h"
#include "base/numeric.h"

#include <stdarg.h>
#include <stdatomic.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

enum { ALIGNMENT = 64, LEAST_FIELD = 1 << 17, HUGE_PAGE = 1 << 21, CHECK_EVERY = 1 << 18 };

static atomic_long countdown = -1;

void mem_fail_after(long count)
{
    countdown = count;
}

bool mem_failure_pending(void)
{
    return countdown >= 0;
}

static bool refused(size_t count, size_t size)
{
    if (countdown >= 0 && atomic_fetch_sub(&countdown, 1) == 0)
        return true;
    return size && count > (PTRDIFF_MAX - ALIGNMENT) / size;
}

/* Whether the margin under a cap is whole, with `bytes` more in use and `pending` about to be.
 * Looking takes a few system calls, so small blocks are let through until they add up. */
static bool keeps_margin(size_t bytes, size_t pending)
{
    static atomic_size_t unchecked;
    if (atomic_fetch_add(&unchecked, bytes + ALIGNMENT) + bytes < CHECK_EVERY)
        return true;
    if (cap_room() < (double)pending)
        return false;
    unchecked = 0;
    return true;
}

static size_t rounded_up(size_t bytes, size_t unit)
{
    return (MAX(bytes, 1) + unit - 1) / unit * unit;
}

/* Fields are read in long strides, which small pages make slow. */
static void *zeroed(size_t bytes, size_t alignment)
{
    char *block = aligned_alloc(alignment, bytes);
    if (!block || !keeps_margin(bytes, 0)) {
        free(block);
        return NULL;
    }
#ifdef MADV_HUGEPAGE
    size_t lead = -(uintptr_t)block % HUGE_PAGE;
    if (bytes >= lead + HUGE_PAGE)
        (void)madvise(block + lead, (bytes - lead) / HUGE_PAGE * HUGE_PAGE, MADV_HUGEPAGE);
#endif
    return memset(block, 0, bytes);
}

void *mem_alloc(size_t count, size_t size)
{
    return refused(count, size) ? NULL : zeroed(rounded_up(count * size, ALIGNMENT), ALIGNMENT);
}

void *mem_resize(void *block, size_t count, size_t size)
{
    /* A block that has moved cannot be given back, so here the margin is checked first. */
    if (refused(count, size) || !keeps_margin(count * size, count * size))
        return NULL;
    return realloc(block, MAX(count * size, 1));
}

char *mem_strdup(const char *text)
{
    return mem_printf("%s", text);
}

char *mem_printf(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(NULL, 0, format, arguments);
    va_end(arguments);
    char *text = length < 0 ? NULL : mem_resize(NULL, (size_t)length + 1, 1);
    if (text) {
        va_start(arguments, format);
        vsnprintf(text, (size_t)length + 1, format, arguments);
        va_end(arguments);
    }
    return text;
}

void mem_free(void *block)
{
    free(block);
}

void *arena_adopt(struct arena *arena, void *block)
{
    if (block && arena->count == arena->capacity) {
        size_t capacity = 2 * arena->capacity + 16;
        void **blocks = mem_resize(arena->blocks, capacity, sizeof *blocks);
        if (blocks) {
            arena->blocks = blocks;
            arena->capacity = capacity;
        } else {
            mem_free(block);
            block = NULL;
        }
    }
    if (block)
        arena->blocks[arena->count++] = block;
    else
        arena->failed = true;
    return block;
}

/* A sanitizer would not see an overflow from one field into the next. */
static bool shares_pages(const struct arena *arena, size_t count, size_t size)
{
#ifdef __SANITIZE_ADDRESS__
    return (void)arena, (void)count, (void)size, false;
#else
    return arena->for_fields && size && count >= LEAST_FIELD / size &&
           count <= HUGE_PAGE * 3 / 4 / size;
#endif
}

void *arena_alloc(struct arena *arena, size_t count, size_t size)
{
    if (!shares_pages(arena, count, size))
        return arena_adopt(arena, mem_alloc(count, size));
    size_t bytes = rounded_up(count * size, ALIGNMENT);
    if (bytes > arena->spare_bytes) {
        arena->spare =
            arena_adopt(arena, refused(1, HUGE_PAGE) ? NULL : zeroed(HUGE_PAGE, HUGE_PAGE));
        arena->spare_bytes = arena->spare ? HUGE_PAGE : 0;
    }
    if (!arena->spare)
        return NULL;
    arena->spare_bytes -= bytes;
    return arena->spare + arena->spare_bytes;
}

char *arena_strdup(struct arena *arena, const char *text)
{
    return arena_adopt(arena, mem_strdup(text));
}

void arena_free(struct arena *arena)
{
    for (size_t i = 0; i < arena->count; i++)
        mem_free(arena->blocks[i]);
    mem_free(arena->blocks);
    *arena = (struct arena){0};
}
