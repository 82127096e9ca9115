/* Each public call when memory runs out, when it is misused, and under a decimal comma. */
#include "tests/api/fixture.h"

#include "base/folder.h"
#include "base/mem.h"

#include <stdio.h>
#include <string.h>

enum { COMPILE, RECOMPILE, CHECK, VERIFY, TOLERANCE, RUN, SWEEP, MATERIALS, CALL_COUNT };

static d2nnc_status make_call(int call, const char *compiled, const char *fresh)
{
    d2nnc_options options = {.threads = 1};
    d2nnc_pictures pictures = {(const char *[]){FIXTURE "/bar.png"}, 1, true, true, fresh};
    switch (call) {
    case COMPILE:
    case RECOMPILE:
        return d2nnc_compile(DESIGN, call == COMPILE ? fresh : compiled, &options, NULL);
    case CHECK:
        return d2nnc_check(DESIGN, &options, NULL);
    case VERIFY:
        return d2nnc_verify(compiled, &options, NULL);
    case TOLERANCE:
        return d2nnc_tolerance(compiled, &options, NULL);
    case RUN:
        return d2nnc_run(compiled, &pictures, &options, NULL);
    case SWEEP:
        options.stop_after = "train";
        return d2nnc_sweep(DESIGN, fresh, (const char *[]){"layers.count=1,2"}, 1, &options, NULL);
    default:
        return d2nnc_materials("veroblackplus", "0.4 THz", &options, NULL);
    }
}

/* Whether the call makes more than `count` allocations. If so, the next one failed. */
static bool fails_after(long count, int call, const char *compiled)
{
    static long attempt;
    const char *fresh = fixture_folder(attempt++);
    mem_fail_after(count);
    d2nnc_status status = make_call(call, compiled, fresh);
    bool failed = !mem_failure_pending();
    mem_fail_after(-1);
    ck_assert_msg(status == D2NNC_OK || (failed && status == D2NNC_SYSTEM_FAILURE),
                  "call %d gave status %d after %ld allocations", call, status, count);
    if (call == COMPILE)
        assert_same_plates(compiled, status == D2NNC_OK ? fresh : fixture_compile(fresh), true);
    return failed;
}

START_TEST(any_allocation_may_fail)
{
    const char *compiled = fixture_compile(scratch("compiled"));
    long count = 0;
    while (fails_after(count, _i, compiled))
        count += fixture_stride(count + 20, _i == COMPILE ? 2 : 1); /* ever further apart */
    ck_assert_int_gt(count, 0);
    if (_i == RECOMPILE)
        assert_same_plates(fixture_compile(scratch("reference")), compiled, true);
}
END_TEST

START_TEST(misuse_is_reported)
{
    d2nnc_result *result = NULL;
    double value = 0;
    ck_assert_int_eq(d2nnc_compile(DESIGN, NULL, NULL, &result), D2NNC_BAD_USAGE);
    ck_assert(d2nnc_result_number(result, "status", &value) && value == D2NNC_BAD_USAGE);
    ck_assert(!d2nnc_result_number(result, "stages.train.accuracy", &value));
    ck_assert_ptr_nonnull(strstr(d2nnc_result_json(result), "no output folder was given"));
    d2nnc_result_free(result);
    ck_assert_int_eq(d2nnc_run(FIXTURE "/layers", NULL, NULL, NULL), D2NNC_BAD_USAGE);
    ck_assert_int_eq(d2nnc_check(DESIGN, &(d2nnc_options){.threads = -1}, NULL), D2NNC_BAD_USAGE);
    ck_assert_int_eq(d2nnc_sweep(DESIGN, scratch("sweep"), NULL, 0, NULL, NULL), D2NNC_BAD_USAGE);
    ck_assert_str_eq(d2nnc_result_text(NULL), "");
}
END_TEST

static void count_commas(void *count, const d2nnc_progress *progress)
{
    char text[8];
    (void)progress;
    snprintf(text, sizeof text, "%.1f", 0.5);
    *(int *)count += text[1] == ',';
}

START_TEST(the_callers_locale_changes_no_file)
{
    const char *reference = fixture_compile(scratch("reference")), *folder = scratch("comma");
    if (!use_decimal_commas())
        return;
    int commas = 0;
    struct file_record sheet = {.name = "BUILD.txt"};
    d2nnc_options options = {.threads = 1,
                             .callbacks = {.progress = count_commas, .user = &commas}};
    ck_assert_int_eq(d2nnc_compile(DESIGN, folder, &options, NULL), D2NNC_OK);
    ck_assert_int_gt(commas, 0);
    assert_same_plates(reference, folder, true);
    ck_assert(file_record_measure(scratch("reference/BUILD.txt"), &sheet));
    ck_assert(file_record_holds(folder, &sheet));
    commas = 0;
    count_commas(&commas, NULL);
    ck_assert_int_eq(commas, 1);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, any_allocation_may_fail, 0, CALL_COUNT);
    tcase_add_test(tests, misuse_is_reported);
    tcase_add_test(tests, the_callers_locale_changes_no_file);
}
