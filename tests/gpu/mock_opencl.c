/* An OpenCL library that passes its work to the first device of the real one, and misbehaves on
 * demand. It is linked with that library, which serves every call that is not here. It logs to
 * standard error.
 *
 *   MOCK_DEVICES   a letter for each device: G a GPU, S a slow one, P the processor
 *   MOCK_WRONG     if set, what is read back is 1% off
 *   MOCK_BROKEN    if set, no program compiles
 *   MOCK_BYTES     buffers fail beyond this total, whatever memory the device claims
 *   MOCK_LOST      every call fails once there have been this many launches
 *   MOCK_STOP      the process gets SIGTERM at this launch
 *   MOCK_RANK      only this MPI rank misbehaves
 *   MOCK_KERNELS   if set, each kernel is logged */
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <dlfcn.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_DEVICES = 8 };

static const char BINARY_MARK[] = "// a binary\n";

static char devices[MOST_DEVICES + 1]; /* a device's handle is the address of its letter */
static cl_device_id real_device;
static long launches;
static size_t taken, most_taken;

static void *real_call(const char *name)
{
    static void *library;
    library = library ? library : dlopen("libOpenCL.so.1", RTLD_NOW);
    return dlsym(library, name);
}
#define REAL(name) ((__typeof__(name) *)real_call(#name))

/* Or -1. */
static long fault(const char *name)
{
    const char *value = getenv(name), *only = getenv("MOCK_RANK");
    const char *rank = getenv("OMPI_COMM_WORLD_RANK");
    return value && (!only || (rank && strcmp(only, rank) == 0)) ? strtol(value, NULL, 10) : -1;
}

static bool is_lost(void)
{
    return fault("MOCK_LOST") >= 0 && launches >= fault("MOCK_LOST");
}

static cl_int get_platform_ids(cl_uint room, cl_platform_id *platforms, cl_uint *count)
{
    const char *letters = getenv("MOCK_DEVICES");
    snprintf(devices, sizeof devices, "%s", letters ? letters : "G");
    fputs("mock: loaded\n", stderr);
    cl_int error = REAL(clGetPlatformIDs)(room, platforms, count);
    if (error || !devices[0])
        return CL_DEVICE_NOT_FOUND;
    *count = 1;
    return REAL(clGetDeviceIDs)(platforms[0], CL_DEVICE_TYPE_ALL, 1, &real_device, NULL);
}

static cl_int get_device_ids(cl_platform_id platform, cl_device_type type, cl_uint room,
                             cl_device_id *ids, cl_uint *count)
{
    (void)platform, (void)type;
    for (*count = 0; *count < room && devices[*count]; ++*count)
        ids[*count] = (cl_device_id)&devices[*count];
    return CL_SUCCESS;
}

static cl_int get_device_info(cl_device_id id, cl_device_info key, size_t size, void *value,
                              size_t *given)
{
    const char *letter = (const char *)id;
    if (key == CL_DEVICE_NAME)
        snprintf(value, size, "  Mock <%c%d>  ", *letter, (int)(letter - devices));
    else if (key == CL_DEVICE_TYPE)
        *(cl_device_type *)value = *letter == 'P' ? CL_DEVICE_TYPE_CPU : CL_DEVICE_TYPE_GPU;
    else if (key == CL_DEVICE_MAX_COMPUTE_UNITS)
        *(cl_uint *)value = *letter == 'S' ? 1 : 80;
    else if (key == CL_DEVICE_MAX_CLOCK_FREQUENCY)
        *(cl_uint *)value = *letter == 'S' ? 300 : 1500;
    else if (key == CL_DEVICE_HOST_UNIFIED_MEMORY)
        *(cl_bool *)value = *letter == 'P';
    else
        return REAL(clGetDeviceInfo)(real_device, key, size, value, given);
    return CL_SUCCESS;
}

static cl_context create_context(const cl_context_properties *properties, cl_uint count,
                                 const cl_device_id *ids,
                                 void (*notify)(const char *, const void *, size_t, void *),
                                 void *user, cl_int *error)
{
    fprintf(stderr, "mock: opened %d\n", (int)((const char *)ids[0] - devices));
    return REAL(clCreateContext)(properties, count, &real_device, notify, user, error);
}

static cl_int release_context(cl_context context)
{
    fprintf(stderr, "mock: closed after %ld launches, with %zu bytes at most and %zu left\n",
            launches, most_taken, taken);
    return REAL(clReleaseContext)(context);
}

static cl_command_queue create_command_queue(cl_context context, cl_device_id id,
                                             cl_command_queue_properties properties, cl_int *error)
{
    (void)id;
    return REAL(clCreateCommandQueue)(context, real_device, properties, error);
}

static cl_mem create_buffer(cl_context context, cl_mem_flags flags, size_t size, void *host,
                            cl_int *error)
{
    if (fault("MOCK_BYTES") >= 0 && taken + size > (size_t)fault("MOCK_BYTES")) {
        fputs("mock: refused a buffer\n", stderr);
        *error = CL_MEM_OBJECT_ALLOCATION_FAILURE;
        return NULL;
    }
    taken += size;
    most_taken = taken > most_taken ? taken : most_taken;
    return REAL(clCreateBuffer)(context, flags, size, host, error);
}

static cl_int release_mem_object(cl_mem memory)
{
    size_t size = 0;
    clGetMemObjectInfo(memory, CL_MEM_SIZE, sizeof size, &size, NULL);
    taken -= size;
    return REAL(clReleaseMemObject)(memory);
}

/* A lost device leaves rubbish behind. */
static cl_int enqueue_read_buffer(cl_command_queue queue, cl_mem memory, cl_bool blocking,
                                  size_t offset, size_t size, void *to, cl_uint waits,
                                  const cl_event *list, cl_event *event)
{
    if (is_lost()) {
        memset(to, 0xFF, size);
        return CL_OUT_OF_RESOURCES;
    }
    cl_int error =
        REAL(clEnqueueReadBuffer)(queue, memory, blocking, offset, size, to, waits, list, event);
    for (size_t i = 0; fault("MOCK_WRONG") >= 0 && i < size / sizeof(float); i++)
        ((float *)to)[i] *= 1.01F;
    return error;
}

/* As on a real card, a launch that is lost shows only at the next read. */
static cl_int enqueue_kernel(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
                             const size_t *offset, const size_t *items, const size_t *group,
                             cl_uint waits, const cl_event *list, cl_event *event)
{
    if (++launches == fault("MOCK_STOP"))
        raise(SIGTERM);
    return is_lost() ? CL_SUCCESS
                     : REAL(clEnqueueNDRangeKernel)(queue, kernel, dimensions, offset, items, group,
                                                    waits, list, event);
}

static cl_kernel create_kernel(cl_program program, const char *name, cl_int *error)
{
    if (getenv("MOCK_KERNELS"))
        fprintf(stderr, "mock: kernel %s\n", name);
    return REAL(clCreateKernel)(program, name, error);
}

static cl_program create_program_with_source(cl_context context, cl_uint count, const char **texts,
                                             const size_t *lengths, cl_int *error)
{
    const char *broken[] = {"#error the mock is broken\n"};
    fputs("mock: compiled\n", stderr);
    if (fault("MOCK_BROKEN") >= 0)
        return REAL(clCreateProgramWithSource)(context, 1, broken, NULL, error);
    return REAL(clCreateProgramWithSource)(context, count, texts, lengths, error);
}

/* A binary is the source after a mark, since the real driver is slow to make its own. */
static cl_int get_program_info(cl_program program, cl_program_info key, size_t size, void *value,
                               size_t *given)
{
    size_t length = 0, mark = strlen(BINARY_MARK);
    REAL(clGetProgramInfo)(program, CL_PROGRAM_SOURCE, 0, NULL, &length);
    if (key == CL_PROGRAM_BINARY_SIZES) {
        *(size_t *)value = mark + length;
        return CL_SUCCESS;
    }
    if (key != CL_PROGRAM_BINARIES)
        return REAL(clGetProgramInfo)(program, key, size, value, given);
    char *binary = *(char **)value;
    memcpy(binary, BINARY_MARK, sizeof BINARY_MARK);
    return REAL(clGetProgramInfo)(program, CL_PROGRAM_SOURCE, length, binary + mark, NULL);
}

/* Like real drivers, it trusts what it is given. */
static cl_program create_program_with_binary(cl_context context, cl_uint count,
                                             const cl_device_id *ids, const size_t *lengths,
                                             const unsigned char **binaries, cl_int *statuses,
                                             cl_int *error)
{
    const char *source = (const char *)binaries[0] + strlen(BINARY_MARK);
    (void)count, (void)ids, (void)statuses;
    if (strncmp((const char *)binaries[0], BINARY_MARK, strlen(BINARY_MARK)) != 0 ||
        binaries[0][lengths[0] - 1])
        abort();
    fputs("mock: reused\n", stderr);
    return REAL(clCreateProgramWithSource)(context, 1, &source, NULL, error);
}

static cl_int build_program(cl_program program, cl_uint count, const cl_device_id *ids,
                            const char *options, void (*notify)(cl_program, void *), void *user)
{
    (void)ids;
    return REAL(clBuildProgram)(program, count, &real_device, options, notify, user);
}

static cl_int get_program_build_info(cl_program program, cl_device_id id, cl_program_build_info key,
                                     size_t size, void *value, size_t *given)
{
    (void)id;
    return REAL(clGetProgramBuildInfo)(program, real_device, key, size, value, given);
}

#define EXPORT(name, function) extern __typeof__(function)(name) __attribute__((alias(#function)))
EXPORT(clGetPlatformIDs, get_platform_ids);
EXPORT(clGetDeviceIDs, get_device_ids);
EXPORT(clGetDeviceInfo, get_device_info);
EXPORT(clCreateContext, create_context);
EXPORT(clReleaseContext, release_context);
EXPORT(clCreateCommandQueue, create_command_queue);
EXPORT(clCreateBuffer, create_buffer);
EXPORT(clReleaseMemObject, release_mem_object);
EXPORT(clEnqueueReadBuffer, enqueue_read_buffer);
EXPORT(clEnqueueNDRangeKernel, enqueue_kernel);
EXPORT(clCreateKernel, create_kernel);
EXPORT(clCreateProgramWithSource, create_program_with_source);
EXPORT(clGetProgramInfo, get_program_info);
EXPORT(clCreateProgramWithBinary, create_program_with_binary);
EXPORT(clBuildProgram, build_program);
EXPORT(clGetProgramBuildInfo, get_program_build_info);
