/* A card's queue, buffers and launches. */
#include "gpu/context.h"

#include "base/numeric.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

/* The display and the driver need the rest. */
#define USABLE_SHARE 0.8
#define MOST_BUFFER_BYTES 8e9

enum { USUAL_GROUP = 256, MOST_LOCAL_POINTS = 6000 };

void gpu_fail(struct gpu *gpu, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    if (gpu_ok(gpu))
        (void)vsnprintf(gpu->failure, sizeof gpu->failure, format, arguments);
    va_end(arguments);
}

bool gpu_check(struct gpu *gpu, cl_int error, const char *doing, const char *what)
{
    const char *name = opencl_error_name(error);
    if (error != CL_SUCCESS && name)
        gpu_fail(gpu, "it could not %s%s (%s)", doing, what, name);
    else if (error != CL_SUCCESS)
        gpu_fail(gpu, "it could not %s%s (OpenCL error %d)", doing, what, error);
    return gpu_ok(gpu);
}

bool gpu_ok(const struct gpu *gpu)
{
    return !gpu->failure[0];
}

const char *gpu_failure(const struct gpu *gpu)
{
    return gpu_ok(gpu) ? NULL : gpu->failure;
}

struct gpu *gpu_open(int index)
{
    const struct gpu_info *list;
    struct gpu *gpu = MEM_NEW(struct gpu, 1);
    cl_int error = CL_SUCCESS;
    if (!gpu)
        return NULL;
    if (index < 0 || index >= gpu_list(&list)) {
        gpu_fail(gpu, "there is no such device");
        return gpu;
    }
    gpu->calls = opencl_calls();
    gpu->info = list[index];
    gpu->id = opencl_device(index);
    gpu->context = gpu->calls->CreateContext(NULL, 1, &gpu->id, NULL, NULL, &error);
    if (gpu_check(gpu, error, "start", ""))
        gpu->queue = gpu->calls->CreateCommandQueue(gpu->context, gpu->id, 0, &error);
    gpu_check(gpu, error, "start", "");
    return gpu;
}

void gpu_close(struct gpu *gpu)
{
    if (!gpu)
        return;
    if (gpu->queue)
        gpu->calls->Finish(gpu->queue);
    for (int i = 0; i < gpu->kernel_count; i++)
        gpu->calls->ReleaseKernel(gpu->kernels[i].kernel);
    for (int i = 0; i < gpu->program_count; i++)
        gpu->calls->ReleaseProgram(gpu->programs[i].program);
    if (gpu->queue)
        gpu->calls->ReleaseCommandQueue(gpu->queue);
    if (gpu->context)
        gpu->calls->ReleaseContext(gpu->context);
    mem_free(gpu);
}

const struct gpu_info *gpu_info_of(const struct gpu *gpu)
{
    return &gpu->info;
}

struct gpu_counts *gpu_counts(struct gpu *gpu)
{
    return &gpu->counts;
}

int gpu_group(const struct gpu *gpu)
{
    int group = USUAL_GROUP;
    while (group > MAX(gpu->info.largest_group, 1))
        group /= 2;
    return group;
}

int gpu_local_points(const struct gpu *gpu)
{
    return (int)fmin(gpu->info.local_bytes / sizeof(float complex), MOST_LOCAL_POINTS);
}

double gpu_room(const struct gpu *gpu)
{
    return USABLE_SHARE * gpu->info.memory - gpu->taken;
}

bool gpu_was_short(const struct gpu *gpu)
{
    return gpu->was_short;
}

static cl_int fill(struct gpu *gpu, const struct gpu_buffer *buffer)
{
    static const cl_uint zero = 0;
    return gpu->calls->EnqueueFillBuffer(gpu->queue, buffer->memory, &zero, sizeof zero, 0,
                                         buffer->bytes, 0, NULL, NULL);
}

static bool is_shortage(cl_int error)
{
    return error == CL_MEM_OBJECT_ALLOCATION_FAILURE || error == CL_INVALID_BUFFER_SIZE ||
           error == CL_OUT_OF_HOST_MEMORY;
}

/* Drivers find the memory only when it is first used, so it is filled at once. */
static bool make_buffer(struct gpu *gpu, struct gpu_buffer *buffer)
{
    cl_int error = CL_SUCCESS;
    buffer->memory =
        gpu->calls->CreateBuffer(gpu->context, CL_MEM_READ_WRITE, buffer->bytes, NULL, &error);
    if (error == CL_SUCCESS && (error = fill(gpu, buffer)) != CL_SUCCESS)
        gpu->calls->ReleaseMemObject(buffer->memory);
    return !is_shortage(error) && gpu_check(gpu, error, "make a buffer", "");
}

struct gpu_buffer *gpu_alloc(struct gpu_arena *arena, size_t count, size_t size)
{
    struct gpu *gpu = arena->gpu;
    double most = fmin(fmin(gpu_room(gpu), gpu->info.largest_buffer), MOST_BUFFER_BYTES);
    bool fits = gpu_ok(gpu) && !arena->failed && (double)count * (double)size <= most;
    struct gpu_buffer *buffer = fits ? MEM_NEW(struct gpu_buffer, 1) : NULL;
    if (buffer)
        *buffer =
            (struct gpu_buffer){.bytes = (MAX(count * size, 1) + 7) / 8 * 8, .before = arena->last};
    bool made = buffer && make_buffer(gpu, buffer);
    if (!arena->failed)
        gpu->was_short = !made && (buffer || !fits);
    if (made) {
        gpu->taken += (double)buffer->bytes;
        return arena->last = buffer;
    }
    mem_free(buffer);
    arena->failed = true;
    return NULL;
}

struct gpu_buffer *gpu_copy_of(struct gpu_arena *arena, const void *items, size_t bytes)
{
    struct gpu_buffer *buffer = gpu_alloc(arena, bytes, 1);
    if (buffer)
        gpu_write(arena->gpu, buffer, 0, items, bytes);
    return buffer;
}

void gpu_arena_free(struct gpu_arena *arena)
{
    for (struct gpu_buffer *buffer; (buffer = arena->last);) {
        arena->last = buffer->before;
        arena->gpu->calls->ReleaseMemObject(buffer->memory);
        arena->gpu->taken -= (double)buffer->bytes;
        mem_free(buffer);
    }
    arena->failed = false;
}

void gpu_write(struct gpu *gpu, struct gpu_buffer *to, size_t offset, const void *from,
               size_t bytes)
{
    if (!gpu_ok(gpu) || !bytes)
        return;
    gpu->counts.sent += (double)bytes;
    gpu_check(gpu,
              gpu->calls->EnqueueWriteBuffer(gpu->queue, to->memory, CL_TRUE, offset, bytes, from,
                                             0, NULL, NULL),
              "be written to", "");
}

bool gpu_read(struct gpu *gpu, const struct gpu_buffer *from, size_t offset, void *to, size_t bytes)
{
    if (!gpu_ok(gpu) || !bytes)
        return gpu_ok(gpu);
    gpu->counts.fetched += (double)bytes;
    return gpu_check(gpu,
                     gpu->calls->EnqueueReadBuffer(gpu->queue, from->memory, CL_TRUE, offset, bytes,
                                                   to, 0, NULL, NULL),
                     "be read", "");
}

void gpu_copy(struct gpu *gpu, struct gpu_buffer *to, size_t to_offset,
              const struct gpu_buffer *from, size_t from_offset, size_t bytes)
{
    if (gpu_ok(gpu) && bytes)
        gpu_check(gpu,
                  gpu->calls->EnqueueCopyBuffer(gpu->queue, from->memory, to->memory, from_offset,
                                                to_offset, bytes, 0, NULL, NULL),
                  "copy a buffer", "");
}

void gpu_clear(struct gpu *gpu, struct gpu_buffer *buffer)
{
    if (gpu_ok(gpu) && buffer)
        gpu_check(gpu, fill(gpu, buffer), "clear a buffer", "");
}

static cl_kernel kernel_of(struct gpu *gpu, const char *source, const char *name)
{
    for (int i = 0; i < gpu->kernel_count; i++)
        if (gpu->kernels[i].source == source && strcmp(gpu->kernels[i].name, name) == 0)
            return gpu->kernels[i].kernel;
    cl_program program = gpu_program(gpu, source);
    cl_int error = gpu->kernel_count < MOST_KERNELS ? CL_SUCCESS : CL_OUT_OF_HOST_MEMORY;
    cl_kernel kernel = program && !error ? gpu->calls->CreateKernel(program, name, &error) : NULL;
    if (!gpu_check(gpu, error, "load the kernel ", name))
        return NULL;
    gpu->kernels[gpu->kernel_count].source = source;
    gpu->kernels[gpu->kernel_count].name = name;
    return gpu->kernels[gpu->kernel_count++].kernel = kernel;
}

void gpu_launch(struct gpu *gpu, const char *source, const char *kernel, size_t groups,
                const struct gpu_argument *arguments, size_t count)
{
    cl_kernel own = gpu_ok(gpu) && groups ? kernel_of(gpu, source, kernel) : NULL;
    size_t group = (size_t)gpu_group(gpu), items = groups * group;
    cl_int error = CL_SUCCESS;
    if (!own)
        return;
    for (cl_uint i = 0; i < count && error == CL_SUCCESS; i++) {
        const struct gpu_argument *argument = &arguments[i];
        cl_mem memory = argument->buffer ? argument->buffer->memory : NULL;
        const void *value = argument->address ? argument->address : &argument->value;
        error = argument->size
                    ? gpu->calls->SetKernelArg(own, i, argument->size, value)
                    : gpu->calls->SetKernelArg(own, i, sizeof(cl_mem), (const void *)&memory);
    }
    if (error == CL_SUCCESS)
        error = gpu->calls->EnqueueNDRangeKernel(gpu->queue, own, 1, NULL, &items, &group, 0, NULL,
                                                 NULL);
    gpu->counts.launches++;
    gpu_check(gpu, error, "run the kernel ", kernel);
}
