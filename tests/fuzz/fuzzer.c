/* libFuzzer's way in. $FUZZ_TARGET names the target, and $FUZZ_WORK a folder for its files, in
 * which the seeds are written to seeds/. */
#include "tests/fuzz/fuzz.h"

#include "base/mem.h"
#include "base/paths.h"

#include <stdlib.h>
#include <string.h>

int LLVMFuzzerInitialize(const int *argc, char ***argv);
int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t count);

static const struct fuzz_target *target;
static const char *work;

int LLVMFuzzerInitialize(const int *argc, char ***argv)
{
    (void)argc;
    (void)argv;
    const char *name = getenv("FUZZ_TARGET");
    work = getenv("FUZZ_WORK");
    for (size_t i = 0; name && i < fuzz_target_count; i++)
        if (strcmp(fuzz_targets[i]->name, name) == 0)
            target = fuzz_targets[i];
    fuzz_require(target && work);
    struct diag diag = {0};
    char *path = path_join(work, "seeds");
    struct folder *seeds = path ? folder_open(path, &diag) : NULL;
    fuzz_require(seeds && target->seed(seeds, &diag));
    folder_close(seeds);
    mem_free(path);
    diag_free(&diag);
    return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t count)
{
    fuzz_run(target, work, bytes, count);
    return 0;
}
