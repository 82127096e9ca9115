/* Finding OpenCL and its devices. */
#include "gpu/opencl.h"

#include "base/numeric.h"
#include "gpu/info.h"

#include <dlfcn.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifdef __APPLE__
#define OPENCL_LIBRARY "/System/Library/Frameworks/OpenCL.framework/OpenCL"
#else
#define OPENCL_LIBRARY "libOpenCL.so.1"
#endif

enum { MOST_PLATFORMS = 16 };

static struct {
    struct opencl calls;
    bool loaded;
    int count;
    cl_device_id ids[MOST_GPUS];
    struct gpu_info info[MOST_GPUS];
} found;

static bool find(void *library, const char *name, void *call)
{
    void *symbol = dlsym(library, name);
    memcpy(call, (const void *)&symbol, sizeof symbol);
    return symbol;
}

/* Drivers give counts and sizes in words of several widths. */
#define NUMBER_OF(id, key, type)                                                                   \
    (found.calls.GetDeviceInfo((id), (key), sizeof(type), memset(&word, 0, sizeof word), NULL),    \
     (double)word.type)

/* Printable, and without the spaces that some drivers pad it with. */
static void read_text(cl_device_id id, cl_device_info key, char *text, size_t size)
{
    char whole[1024] = "";
    found.calls.GetDeviceInfo(id, key, sizeof whole - 1, whole, NULL);
    size_t length = 0;
    for (const char *next = whole + strspn(whole, " "); *next && length + 1 < size; next++)
        text[length++] = (char)(*next >= ' ' && *next <= '~' ? *next : '?');
    while (length && text[length - 1] == ' ')
        length--;
    text[length] = '\0';
    if (!length)
        (void)snprintf(text, size, "unnamed");
}

static struct gpu_info describe(cl_device_id id)
{
    union {
        cl_uint cl_uint;
        cl_ulong cl_ulong;
        size_t size_t;
    } word;
    struct gpu_info info = {0};
    info.memory = NUMBER_OF(id, CL_DEVICE_GLOBAL_MEM_SIZE, cl_ulong);
    info.largest_buffer = NUMBER_OF(id, CL_DEVICE_MAX_MEM_ALLOC_SIZE, cl_ulong);
    info.local_bytes = NUMBER_OF(id, CL_DEVICE_LOCAL_MEM_SIZE, cl_ulong);
    info.largest_group = (int)NUMBER_OF(id, CL_DEVICE_MAX_WORK_GROUP_SIZE, size_t);
    info.units = (int)NUMBER_OF(id, CL_DEVICE_MAX_COMPUTE_UNITS, cl_uint);
    info.megahertz = NUMBER_OF(id, CL_DEVICE_MAX_CLOCK_FREQUENCY, cl_uint);
    info.shares_memory = NUMBER_OF(id, CL_DEVICE_HOST_UNIFIED_MEMORY, cl_uint) != 0;
    cl_ulong type = (cl_ulong)NUMBER_OF(id, CL_DEVICE_TYPE, cl_ulong);
    info.is_processor = type & CL_DEVICE_TYPE_CPU;
    info.is_gpu = (type & CL_DEVICE_TYPE_GPU) && !info.is_processor;
    read_text(id, CL_DEVICE_NAME, info.name, sizeof info.name);
    read_text(id, CL_DRIVER_VERSION, info.driver, sizeof info.driver);
    return info;
}

static void list_devices(void)
{
    cl_platform_id platforms[MOST_PLATFORMS];
    cl_uint count = 0;
    if (found.calls.GetPlatformIDs(MOST_PLATFORMS, platforms, &count) != CL_SUCCESS)
        return;
    for (cl_uint i = 0; i < MIN(count, MOST_PLATFORMS) && found.count < MOST_GPUS; i++) {
        cl_uint more = 0;
        if (found.calls.GetDeviceIDs(platforms[i], CL_DEVICE_TYPE_ALL, MOST_GPUS - found.count,
                                     found.ids + found.count, &more) == CL_SUCCESS)
            found.count = MIN(found.count + (int)more, MOST_GPUS);
    }
    for (int i = 0; i < found.count; i++)
        found.info[i] = describe(found.ids[i]);
}

static void load(void)
{
    const char *named = getenv("D2NNC_OPENCL");
    void *library = dlopen(named && *named ? named : OPENCL_LIBRARY, RTLD_NOW);
    found.loaded = library;
#define OPENCL_FIND(name)                                                                          \
    found.loaded = found.loaded && find(library, "cl" #name, (void *)&found.calls.name);
    OPENCL_CALLS(OPENCL_FIND)
    if (found.loaded)
        list_devices();
}

const struct opencl *opencl_calls(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, load);
    return found.loaded ? &found.calls : NULL;
}

cl_device_id opencl_device(int index)
{
    return found.ids[index];
}

int gpu_list(const struct gpu_info **list)
{
    *list = found.info;
    return opencl_calls() ? found.count : -1;
}

const char *opencl_error_name(cl_int error)
{
#define NAMED(code)                                                                                \
    {                                                                                              \
        code, #code                                                                                \
    }
    static const struct {
        cl_int code;
        const char *name;
    } names[] = {NAMED(CL_DEVICE_NOT_AVAILABLE),  NAMED(CL_COMPILER_NOT_AVAILABLE),
                 NAMED(CL_OUT_OF_RESOURCES),      NAMED(CL_MEM_OBJECT_ALLOCATION_FAILURE),
                 NAMED(CL_OUT_OF_HOST_MEMORY),    NAMED(CL_BUILD_PROGRAM_FAILURE),
                 NAMED(CL_INVALID_COMMAND_QUEUE), NAMED(CL_INVALID_WORK_GROUP_SIZE),
                 NAMED(CL_INVALID_KERNEL_NAME),   NAMED(CL_INVALID_KERNEL_ARGS),
                 NAMED(CL_INVALID_ARG_SIZE),      NAMED(CL_INVALID_ARG_INDEX),
                 NAMED(CL_INVALID_VALUE),         NAMED(CL_INVALID_MEM_OBJECT)};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (names[i].code == error)
            return names[i].name;
    return NULL;
}
