/* Each fuzz target, on its seeds and on seeded damage to them. */
#include "tests/support/support.h"

#include "base/mem.h"
#include "base/paths.h"
#include "base/random.h"
#include "tests/fuzz/fuzz.h"

#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

enum { LONGEST_SEED = 16384, TRIALS = 150 };

static size_t read_seed(const char *directory, const char *name, uint8_t bytes[LONGEST_SEED])
{
    char *path = path_join(directory, name);
    FILE *file = fopen(path, "rb");
    ck_assert_ptr_nonnull(file);
    size_t count = fread(bytes, 1, LONGEST_SEED, file);
    ck_assert(count > 0 && count < LONGEST_SEED);
    fclose(file);
    mem_free(path);
    return count;
}

/* Gives how many damaged copies were refused. */
static int try_damage(const struct fuzz_target *target, const char *work, const uint8_t *seed,
                      size_t count)
{
    int refused = 0;
    for (int trial = 0; trial < TRIALS; trial++) {
        struct random random = random_stream(1, target->name, trial);
        uint8_t bytes[LONGEST_SEED];
        memcpy(bytes, seed, count);
        for (int change = 0; change <= trial % 3; change++)
            bytes[random_below(&random, count)] = (uint8_t)random_bits(&random);
        refused += !fuzz_run(target, work, bytes, trial % 5 ? count : random_below(&random, count));
    }
    return refused;
}

START_TEST(damage_is_refused_cleanly)
{
    const struct fuzz_target *target = fuzz_targets[_i];
    const char *work = scratch("work");
    ck_assert_int_eq(mkdir(work, 0700), 0);
    struct folder *corpus = folder_open(scratch("seeds"), test_diag());
    ck_assert(corpus && target->seed(corpus, test_diag()));
    size_t seeds;
    const struct file_record *seed = folder_files(corpus, &seeds);
    int accepted = 0;
    for (size_t i = 0; i < seeds; i++) {
        uint8_t bytes[LONGEST_SEED];
        size_t count = read_seed(folder_path(corpus), seed[i].name, bytes);
        accepted += fuzz_run(target, work, bytes, count);
        ck_assert_int_gt(try_damage(target, work, bytes, count), 0);
    }
    ck_assert_msg(accepted == (int)seeds, "%s accepts only %d of its seeds", target->name,
                  accepted);
    folder_close(corpus);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, damage_is_refused_cleanly, 0, (int)fuzz_target_count);
}
