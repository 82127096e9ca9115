/* What the fuzz targets share. */
#include "tests/fuzz/fuzz.h"

#include "base/numeric.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

const struct fuzz_target *const fuzz_targets[] = {&values_target, &idx_target,   &npy_target,
                                                  &csv_target,    &model_target, &bmp_target,
                                                  &stl_target,    &gds_target,   &json_target};
const size_t fuzz_target_count = COUNT_OF(fuzz_targets);

void fuzz_abort(const char *condition)
{
    fprintf(stderr, "broken promise: %s\n", condition);
    abort();
}

struct fuzz_path fuzz_save(const struct fuzz_input *input, const char *name)
{
    struct fuzz_path path;
    snprintf(path.text, sizeof path.text, "%s/%s", input->directory, name);
    int file = open(path.text, O_WRONLY | O_CREAT, 0600);
    fuzz_require(file >= 0 && write(file, input->bytes, input->count) == (ssize_t)input->count);
    fuzz_require(ftruncate(file, (off_t)input->count) == 0 && close(file) == 0);
    return path;
}

static void show(void *user, const d2nnc_diagnostic *diagnostic)
{
    fprintf(user, "%s:%d: %s\n", diagnostic->file ? diagnostic->file : "", diagnostic->line,
            diagnostic->message);
}

bool fuzz_run(const struct fuzz_target *target, const char *directory, const uint8_t *bytes,
              size_t count)
{
    struct diag diag = {0};
    if (getenv("FUZZ_SHOW"))
        diag.callbacks = (d2nnc_callbacks){.diagnostic = show, .user = stderr};
    bool accepted = target->parse(&(struct fuzz_input){bytes, count, directory, &diag});
    fuzz_require(diag.status == (accepted ? D2NNC_OK : D2NNC_BAD_INPUT));
    diag_free(&diag);
    return accepted;
}
