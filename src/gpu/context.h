/* The inside of a card. */
#ifndef GPU_CONTEXT_H
#define GPU_CONTEXT_H

#include "gpu/gpu.h"
#include "gpu/opencl.h"

enum { MOST_PROGRAMS = 32, MOST_KERNELS = 256 };

struct gpu_buffer {
    cl_mem memory;
    size_t bytes;
    struct gpu_buffer *before; /* in its arena */
};

struct gpu {
    const struct opencl *calls;
    struct gpu_info info;
    cl_device_id id;
    cl_context context;
    cl_command_queue queue;
    char failure[400];
    bool was_short;
    double taken; /* bytes */
    struct gpu_counts counts;
    int program_count, kernel_count;
    struct {
        const char *source;
        cl_program program;
    } programs[MOST_PROGRAMS];
    struct {
        const char *source, *name;
        cl_kernel kernel;
    } kernels[MOST_KERNELS];
};

/* Fails the card unless `error` is none. `doing` completes "it could not ...". */
bool gpu_check(struct gpu *gpu, cl_int error, const char *doing, const char *what);
/* Compiled, or taken from the cache. NULL after a failure. */
cl_program gpu_program(struct gpu *gpu, const char *source);

#endif
