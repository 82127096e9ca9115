/* A graphics card: its buffers, and kernels launched on it in order. For one thread.
 *
 * A failure sticks. From then on every call does nothing, so a run of calls needs no checks: ask
 * gpu_ok before trusting anything that was read back. Only memory that runs out is milder, and is
 * told by its arena, so that the caller can try with less. */
#ifndef GPU_GPU_H
#define GPU_GPU_H

#include "base/mem.h"
#include "gpu/info.h"

#include <complex.h>
#include <stdint.h>

struct gpu;
struct gpu_buffer;

/* Of an index in that list. NULL only when the host's memory runs out. */
struct gpu *gpu_open(int index);
void gpu_close(struct gpu *gpu);
const struct gpu_info *gpu_info_of(const struct gpu *gpu);

bool gpu_ok(const struct gpu *gpu);
/* What failed first; or NULL. */
const char *gpu_failure(const struct gpu *gpu);
void gpu_fail(struct gpu *gpu, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* The kernels' GROUP and LOCAL_POINTS. */
int gpu_group(const struct gpu *gpu);
int gpu_local_points(const struct gpu *gpu);
/* The bytes that may still be taken. */
double gpu_room(const struct gpu *gpu);

/* Whether the last buffer that was asked for found no room on it. */
bool gpu_was_short(const struct gpu *gpu);

/* Buffers that are freed together. Start one as {.gpu = gpu}. */
struct gpu_arena {
    struct gpu *gpu;
    struct gpu_buffer *last;
    bool failed; /* some allocation has returned NULL */
};

/* Zeroed. No buffer has 2^31 floats or more, so that an int can index it. */
struct gpu_buffer *gpu_alloc(struct gpu_arena *arena, size_t count, size_t size);
#define GPU_NEW(arena, type, count) gpu_alloc((arena), (count), sizeof(type))
struct gpu_buffer *gpu_copy_of(struct gpu_arena *arena, const void *items, size_t bytes);
void gpu_arena_free(struct gpu_arena *arena);

/* All sizes and offsets are bytes. Writing and reading wait until they are done. */
void gpu_write(struct gpu *gpu, struct gpu_buffer *to, size_t offset, const void *from,
               size_t bytes);
bool gpu_read(struct gpu *gpu, const struct gpu_buffer *from, size_t offset, void *to,
              size_t bytes);
void gpu_copy(struct gpu *gpu, struct gpu_buffer *to, size_t to_offset,
              const struct gpu_buffer *from, size_t from_offset, size_t bytes);
void gpu_clear(struct gpu *gpu, struct gpu_buffer *buffer);

/* What has been asked of it so far. */
struct gpu_counts {
    double launches;
    double sent, fetched; /* bytes over the bus */
    /* Bytes that kernels moved in its memory, as those who launch them tally: what each sample has
     * of its own, and what all the samples of a launch share. */
    double own_bytes, shared_bytes;
};
struct gpu_counts *gpu_counts(struct gpu *gpu);

/* Launching. A file x_kernels.cl among the sources becomes `const char x_kernels[]`, and is
 * compiled after gpu/prelude.cl when one of its kernels is first launched. An argument is
 *
 *   a buffer, or NULL cast to one        for GLOBAL T *
 *   an int, an enum or a bool            for int
 *   a float or a double                  for float
 *   a float complex                      for pair
 *   a uint64_t or a size_t               for u64
 *   GPU_VALUE(x)                         for a struct of ints and floats */
struct gpu_argument {
    const struct gpu_buffer *buffer;
    size_t size; /* 0 for a buffer */
    const void *address;
    union {
        int whole;
        float real;
        uint64_t wide;
        float complex pair;
    } value;
};

void gpu_launch(struct gpu *gpu, const char *source, const char *kernel, size_t groups,
                const struct gpu_argument *arguments, size_t count);

/* With at least `items` work items; or with so many groups. */
#define GPU_RUN(gpu, source, kernel, items, ...)                                                   \
    GPU_RUN_GROUPS(gpu, source, kernel, ((size_t)(items) + gpu_group(gpu) - 1) / gpu_group(gpu),   \
                   __VA_ARGS__)
#define GPU_RUN_GROUPS(gpu, source, kernel, groups, ...)                                           \
    gpu_launch((gpu), (source), (kernel), (groups),                                                \
               (const struct gpu_argument[]){GPU_EACH(__VA_ARGS__)}, GPU_COUNT(__VA_ARGS__))
#define GPU_VALUE(x) ((struct gpu_argument){.size = sizeof(x), .address = &(x)})
#define GPU_NONE ((const struct gpu_buffer *)NULL)

#include "gpu/arguments.h"

#endif
