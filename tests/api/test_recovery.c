/* A compile is stopped at one point after another, by an interrupt, a full disk or a kill. The same
 * call must then end in the same plates. The linker sends the library's writes through here. */
#include "tests/api/fixture.h"

#include "base/numeric.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { ATTEMPTS = 8, KILLED = 99, LAST_POLL = 20 };

ssize_t real_write(int file, const void *bytes, size_t count) __asm__("__real_write");
ssize_t failing_write(int file, const void *bytes, size_t count) __asm__("__wrap_write");
int real_rename(int from, const char *old, int to, const char *new) __asm__("__real_renameat");
int failing_rename(int from, const char *old, int to, const char *new) __asm__("__wrap_renameat");
int quick_flush(int file) __asm__("__wrap_fsync");

static struct {
    long count, failure; /* events so far, and the first that fails; 0 for none */
    bool kills;
} disk;

static bool disk_fails(void)
{
    if (++disk.count < disk.failure || !disk.failure)
        return false;
    if (disk.kills)
        _exit(KILLED);
    errno = ENOSPC;
    return true;
}

/* The last write before the failure is cut short. */
ssize_t failing_write(int file, const void *bytes, size_t count)
{
    bool last = disk.count + 2 == disk.failure && count > 1;
    return disk_fails() ? -1 : real_write(file, bytes, last ? count / 2 : count);
}

int failing_rename(int from, const char *old, int to, const char *new)
{
    return disk_fails() ? -1 : real_rename(from, old, to, new);
}

int quick_flush(int file)
{
    (void)file;
    return 0;
}

static void compile_until_killed(const char *folder)
{
    pid_t child = fork();
    if (child == 0) {
        disk.kills = true;
        d2nnc_compile(DESIGN, folder, &(d2nnc_options){.threads = 1}, NULL);
        _exit(EXIT_SUCCESS);
    }
    int status = 0;
    disk.failure = 0;
    ck_assert_int_eq(waitpid(child, &status, 0), child);
    ck_assert(WIFEXITED(status) && WEXITSTATUS(status) == KILLED);
}

static void compile_until_full(const char *folder)
{
    d2nnc_options options = fixture_options();
    d2nnc_status status = d2nnc_compile(DESIGN, folder, &options, NULL);
    disk.failure = 0;
    ck_assert_int_eq(status, D2NNC_SYSTEM_FAILURE);
    assert_message("free some space");
}

START_TEST(a_full_disk_or_a_kill_loses_nothing)
{
    disk.count = 0;
    const char *reference = fixture_compile(scratch("reference"));
    long events = disk.count;
    ck_assert_int_gt(events, ATTEMPTS);
    for (long failure = 1 + _i; failure <= events; failure += fixture_stride(events, ATTEMPTS)) {
        const char *folder = fixture_folder(failure);
        disk.count = 0;
        disk.failure = failure;
        (_i ? compile_until_killed : compile_until_full)(folder);
        assert_same_plates(reference, folder, false);
        assert_same_plates(reference, fixture_compile(folder), true);
    }
}
END_TEST

/* Interrupts so many polls after a task has begun. */
struct trigger {
    const char *task;
    long polls;
    bool begun;
};

static void watch(void *user, const d2nnc_progress *progress)
{
    struct trigger *trigger = user;
    trigger->begun |= strcmp(progress->task, trigger->task) == 0;
}

static bool count_down(void *user)
{
    struct trigger *trigger = user;
    return trigger->begun && --trigger->polls == 0;
}

static double number_in(const d2nnc_result *result, const char *path)
{
    double value = 0;
    ck_assert_msg(d2nnc_result_number(result, path, &value), "no %s", path);
    return value;
}

static d2nnc_status compile_until(struct trigger trigger, const char *folder, d2nnc_result **result)
{
    d2nnc_options options = {.threads = 1, .callbacks = {NULL, watch, count_down, &trigger}};
    return d2nnc_compile(DESIGN, folder, &options, result);
}

START_TEST(an_interrupt_loses_nothing)
{
    /* Each task, and what is true of the run that follows an interrupt early in it. */
    static const char *const tasks[][2] = {
        {"train", "stages.train.resumed"},   {"quantize", "stages.quantize.resumed"},
        {"harden", "stages.harden.resumed"}, {"emit", "stages.harden.reused"},
        {"tolerance", "tolerance.resumed"},  {"budget", "tolerance.resumed"}};
    const struct trigger never = {.task = ""};
    const char *reference = scratch("reference");
    d2nnc_result *whole = NULL, *result = NULL;
    ck_assert_int_eq(compile_until(never, reference, &whole), D2NNC_OK);
    for (size_t i = 0; i < COUNT_OF(tasks); i++) {
        for (long polls = 2; polls <= LAST_POLL; polls += fixture_stride(LAST_POLL, 2)) {
            const char *folder = fixture_folder((long)i * LAST_POLL + polls);
            struct trigger trigger = {.task = tasks[i][0], .polls = polls};
            ck_assert_int_eq(compile_until(trigger, folder, NULL), D2NNC_INTERRUPTED);
            ck_assert_int_eq(compile_until(never, folder, &result), D2NNC_OK);
            assert_same_plates(reference, folder, true);
            ck_assert(number_in(result, "tolerance.mean") == number_in(whole, "tolerance.mean"));
            ck_assert_msg(polls > 2 || number_in(result, tasks[i][1]), "not %s", tasks[i][1]);
            d2nnc_result_free(result);
        }
    }
    d2nnc_result_free(whole);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_full_disk_or_a_kill_loses_nothing, 0, 2);
    tcase_add_test(tests, an_interrupt_loses_nothing);
}
