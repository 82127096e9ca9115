/* Compiling programs, and keeping them between runs. An entry of the cache is named by a hash of
 * all that went into it, and starts with a hash of the rest, so a stale or damaged one is never
 * used. A cache that cannot be written only costs time. */
#include "gpu/context.h"

#include "base/hash.h"
#include "base/numeric.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MOST_BINARY_BYTES = 1 << 28, LOG_BYTES = 1 << 16 };

extern const char prelude[];

struct recipe {
    const char *texts[2];
    char options[96];
    char *path; /* in the cache; or NULL */
};

static char *cache_path(const struct gpu *gpu, const struct recipe *recipe)
{
    const char *parts[] = {recipe->texts[0], recipe->texts[1], recipe->options, gpu->info.name,
                           gpu->info.driver};
    const char *cache = getenv("XDG_CACHE_HOME"), *home = getenv("HOME");
    uint64_t hash = 0;
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        hash = hash_bytes(hash, parts[i], strlen(parts[i]) + 1);
    if (cache && cache[0] == '/')
        return mem_printf("%s/d2nnc/kernels/%016" PRIx64, cache, hash);
    return home && home[0] == '/' ? mem_printf("%s/.cache/d2nnc/kernels/%016" PRIx64, home, hash)
                                  : NULL;
}

static unsigned char *read_binary(const char *path, size_t *size)
{
    FILE *file = path ? fopen(path, "rb") : NULL;
    struct stat status;
    uint64_t hash = 0;
    if (!file)
        return NULL;
    bool sized = fstat(fileno(file), &status) == 0 && status.st_size > (off_t)sizeof hash &&
                 status.st_size < MOST_BINARY_BYTES;
    *size = sized ? (size_t)status.st_size - sizeof hash : 0;
    unsigned char *binary = sized ? MEM_NEW(unsigned char, *size) : NULL;
    bool whole = binary && fread(&hash, sizeof hash, 1, file) == 1 &&
                 fread(binary, *size, 1, file) == 1 && hash == hash_bytes(0, binary, *size);
    (void)fclose(file);
    if (whole)
        return binary;
    mem_free(binary);
    return NULL;
}

static cl_program from_cache(struct gpu *gpu, const struct recipe *recipe)
{
    size_t size = 0;
    unsigned char *binary = read_binary(recipe->path, &size);
    cl_program program =
        binary ? gpu->calls->CreateProgramWithBinary(gpu->context, 1, &gpu->id, &size,
                                                     (const unsigned char **)&binary, NULL, NULL)
               : NULL;
    mem_free(binary);
    if (!program ||
        gpu->calls->BuildProgram(program, 1, &gpu->id, recipe->options, NULL, NULL) == CL_SUCCESS)
        return program;
    gpu->calls->ReleaseProgram(program);
    return NULL;
}

static void make_folders(char *path)
{
    for (char *slash = path; (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
        (void)mkdir(path, S_IRWXU);
        *slash = '/';
    }
}

/* Under another name until it is whole, since other runs may be reading. */
static void write_binary(const char *path, const unsigned char *binary, size_t size)
{
    char *temporary = mem_printf("%s.XXXXXX", path);
    uint64_t hash = hash_bytes(0, binary, size);
    if (temporary)
        make_folders(temporary);
    int file = temporary ? mkstemp(temporary) : -1;
    if (file >= 0) {
        bool whole = write(file, &hash, sizeof hash) == sizeof hash &&
                     write(file, binary, size) == (ssize_t)size;
        if (close(file) != 0 || !whole || rename(temporary, path) != 0)
            (void)unlink(temporary);
    }
    mem_free(temporary);
}

static void to_cache(struct gpu *gpu, cl_program program, const char *path)
{
    size_t size = 0;
    if (!path || gpu->calls->GetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof size, &size,
                                            NULL) != CL_SUCCESS)
        return;
    unsigned char *binary = size ? MEM_NEW(unsigned char, size) : NULL;
    if (binary && gpu->calls->GetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof binary,
                                             (void *)&binary, NULL) == CL_SUCCESS)
        write_binary(path, binary, size);
    mem_free(binary);
}

static void fail_with_log(struct gpu *gpu, cl_program program, cl_int error)
{
    char *log = MEM_NEW(char, LOG_BYTES);
    if (log)
        gpu->calls->GetProgramBuildInfo(program, gpu->id, CL_PROGRAM_BUILD_LOG, LOG_BYTES - 1, log,
                                        NULL);
    const char *cause = log && strstr(log, "error") ? strstr(log, "error") : log;
    if (cause && *cause)
        gpu_fail(gpu, "it could not compile a program: %.*s", (int)strcspn(cause, "\n"), cause);
    gpu_check(gpu, error, "compile a program", "");
    mem_free(log);
}

static cl_program compile(struct gpu *gpu, struct recipe *recipe)
{
    cl_int error = CL_SUCCESS;
    cl_program program =
        gpu->calls->CreateProgramWithSource(gpu->context, 2, recipe->texts, NULL, &error);
    if (!gpu_check(gpu, error, "compile a program", ""))
        return NULL;
    error = gpu->calls->BuildProgram(program, 1, &gpu->id, recipe->options, NULL, NULL);
    if (error == CL_SUCCESS) {
        /* A driver for the processor compiles at each launch's sizes, and keeps that itself. */
        if (!gpu->info.is_processor)
            to_cache(gpu, program, recipe->path);
        return program;
    }
    fail_with_log(gpu, program, error);
    gpu->calls->ReleaseProgram(program);
    return NULL;
}

cl_program gpu_program(struct gpu *gpu, const char *source)
{
    for (int i = 0; i < gpu->program_count; i++)
        if (gpu->programs[i].source == source)
            return gpu->programs[i].program;
    if (!gpu_check(gpu, gpu->program_count < MOST_PROGRAMS ? CL_SUCCESS : CL_OUT_OF_HOST_MEMORY,
                   "load a program", ""))
        return NULL;
    struct recipe recipe = {.texts = {prelude, source}};
    (void)snprintf(recipe.options, sizeof recipe.options, "-w -DGROUP=%d -DLOCAL_POINTS=%d",
                   gpu_group(gpu), gpu_local_points(gpu));
    recipe.path = cache_path(gpu, &recipe);
    cl_program program = from_cache(gpu, &recipe);
    program = program ? program : compile(gpu, &recipe);
    mem_free(recipe.path);
    if (program) {
        gpu->programs[gpu->program_count].source = source;
        gpu->programs[gpu->program_count++].program = program;
    }
    return program;
}
