/* A fuzz target for each parser. libFuzzer drives them (fuzzer.c), and so does the test suite. */
#ifndef TESTS_FUZZ_H
#define TESTS_FUZZ_H

#include "base/folder.h"

struct fuzz_input {
    const uint8_t *bytes;
    size_t count;
    const char *directory; /* the target's own, for files */
    struct diag *diag;
};

struct fuzz_target {
    const char *name;
    /* Writes inputs that `parse` accepts. */
    bool (*seed)(struct folder *corpus, struct diag *diag);
    /* Whether the input was accepted. Aborts if what was read breaks the parser's promises. */
    bool (*parse)(const struct fuzz_input *input);
};

extern const struct fuzz_target values_target, idx_target, npy_target, csv_target, bmp_target,
    stl_target, gds_target, model_target, json_target;
extern const struct fuzz_target *const fuzz_targets[];
extern const size_t fuzz_target_count;

/* Parses one input, and aborts unless there is an error exactly when it is refused. The
 * diagnostics are printed if $FUZZ_SHOW is set. */
bool fuzz_run(const struct fuzz_target *target, const char *directory, const uint8_t *bytes,
              size_t count);

#define fuzz_require(condition) ((condition) ? (void)0 : fuzz_abort(#condition))
_Noreturn void fuzz_abort(const char *condition);

struct fuzz_path {
    char text[4096];
};
/* Saves the input as the file `name`. */
struct fuzz_path fuzz_save(const struct fuzz_input *input, const char *name);

#endif
