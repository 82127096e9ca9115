/* Model files that earlier programs wrote must open for ever, with what the report beside each
 * says. Never make them anew. judge_model.py checks their masks. */
#include "tests/support/support.h"

#include "base/json.h"
#include "base/numeric.h"
#include "base/paths.h"
#include "tests/store/sample.h"

#include <stdio.h>
#include <string.h>

#define STORE SOURCEDIR "/tests/store/"

static const char *const folders[] = {STORE "format1/layers",    STORE "format1/binary",
                                      STORE "format1/greyscale", STORE "format1/slm",
                                      STORE "format1/ideal",     STORE "format1/hybrid",
                                      STORE "format1/stacks",    STORE "format1/no_layers",
                                      STORE "format2/train",     STORE "format2"};

static void read_fixture(const char *folder, struct state *state)
{
    char *path = path_join(folder, STATE_FILE);
    ck_assert_msg(state_read(path, state, test_diag()), "%s", test_messages());
    mem_free(path);
}

/* Reports have 15 digits, and null for what was not measured. */
static void assert_number(const json_t *reported, double value)
{
    if (json_is_null(reported)) {
        ck_assert(!isfinite(value));
        return;
    }
    ck_assert(json_is_number(reported));
    ck_assert_double_eq_tol(json_number_value(reported), value, 1e-14 * fabs(value) + 1e-300);
}

static void assert_key(const json_t *object, const char *key, double value)
{
    assert_number(json_object_get(object, key), value);
}

static void assert_list(const json_t *list, const double *values, int count)
{
    ck_assert_uint_eq(json_array_size(list), (size_t)count);
    for (int i = 0; i < count; i++)
        assert_number(json_array_get(list, (size_t)i), values[i]);
}

static void assert_training(const json_t *stage, const struct pass_result *result)
{
    assert_key(stage, "accuracy", result->test.accuracy);
    assert_key(stage, "efficiency", result->test.efficiency);
    assert_key(stage, "contrast", result->test.contrast);
    assert_key(stage, "delivered", result->test.delivered);
    assert_key(stage, "test_samples", (double)result->test.samples);
    assert_key(stage, "seconds", result->seconds);
    assert_key(stage, "trained_samples", result->trained_samples);
    assert_key(stage, "samples_per_second", result->samples_per_second);
    assert_key(stage, "validation", result->validation);
    assert_key(stage, "validation_delivered", result->validation_delivered);
    const json_t *curve = json_object_get(stage, "curve");
    ck_assert_uint_eq(json_array_size(curve), (size_t)result->curve_count);
    for (int i = 0; i < result->curve_count; i++)
        assert_key(json_array_get(curve, (size_t)i), "loss", result->curve[i].loss);
}

static void assert_verify(const json_t *stage, const struct state *state)
{
    const struct verify_result *verify = &state->results.verify;
    const struct figures *test = &state->results.pass[PASS_VERIFY].test;
    assert_key(stage, "delivered", test->delivered);
    assert_key(stage, "thin", verify->thin);
    assert_key(stage, "slices", verify->slices);
    assert_key(stage, "samples_across", verify->samples_across);
    assert_key(stage, "test_available", (double)verify->available);
    assert_key(stage, "noise_margin", verify->margin);
    const json_t *predictions = json_object_get(stage, "predictions");
    ck_assert_uint_eq(json_array_size(predictions), test->samples);
    for (size_t i = 0; i < test->samples; i++)
        assert_number(json_array_get(predictions, i), verify->predictions[i]);
    const json_t *means = json_object_get(stage, "mean_readings");
    for (size_t row = 0; row < json_array_size(means); row++)
        assert_list(json_array_get(means, row),
                    verify->mean_reading + row * (size_t)state->verified_readings,
                    state->verified_readings);
}

static void assert_spread(const json_t *reported, const struct spread *spread)
{
    ck_assert(json_is_object(reported) == (spread->trials > 0));
    if (!spread->trials)
        return;
    assert_key(reported, "mean", spread->mean);
    assert_key(reported, "p05", spread->p05);
    assert_key(reported, "yield", spread->yield);
    assert_list(json_object_get(reported, "yield_interval"),
                (double[]){spread->yield_low, spread->yield_high}, 2);
    assert_list(json_object_get(reported, "accuracies"), spread->merits, spread->trials);
}

static void assert_tolerance(const json_t *reported, const struct tolerance_result *tolerance)
{
    assert_key(reported, "nominal", tolerance->nominal);
    assert_key(reported, "threshold", tolerance->threshold);
    assert_spread(reported, &tolerance->hardened);
    assert_spread(json_object_get(reported, "unhardened"), &tolerance->unhardened);
    assert_spread(json_object_get(reported, "budget_check"), &tolerance->budget_check);
    const json_t *sweeps = json_object_get(reported, "sensitivity");
    ck_assert_uint_eq(json_array_size(sweeps), (size_t)tolerance->sweep_count);
    for (int i = 0; i < tolerance->sweep_count; i++) {
        const struct sweep *sweep = &tolerance->sweeps[i];
        const json_t *entry = json_array_get(sweeps, (size_t)i);
        const char *name = error_info[sweep->error].name;
        ck_assert_str_eq(json_string_value(json_object_get(entry, "error")), name);
        assert_list(json_object_get(entry, "sizes"), sweep->size, sweep->count);
        assert_list(json_object_get(entry, "accuracies"), sweep->merit, sweep->count);
        assert_list(json_object_get(entry, "layer_loss"), sweep->layer_loss, sweep->layer_count);
        assert_key(json_object_get(reported, "budget"), name, tolerance->budget.size[sweep->error]);
    }
}

START_TEST(the_figures_are_those_of_the_report)
{
    struct state state;
    read_fixture(folders[_i], &state);
    char *path = path_join(folders[_i], "report.json");
    json_t *report = json_load_file(path, 0, NULL), *stages = json_object_get(report, "stages");
    for (int pass = 0; pass < MODEL_PASSES; pass++) {
        const json_t *stage = json_object_get(stages, pass_name((enum pass)pass));
        ck_assert(state.results.pass[pass].done == (stage != NULL));
        if (stage)
            assert_training(stage, &state.results.pass[pass]);
    }
    assert_verify(json_object_get(stages, "verify"), &state);
    assert_tolerance(json_object_get(report, "tolerance"), &state.results.tolerance);
    ck_assert_str_eq(state.outline.class_names[2], "post");
    json_decref(report);
    mem_free(path);
    state_free(&state);
}
END_TEST

START_TEST(the_files_are_known_and_nothing_is_lost_in_format_2)
{
    struct state old, new;
    read_fixture(folders[_i], &old);
    ck_assert_uint_ge(old.file_count, 2);
    for (size_t i = 0; i < old.file_count; i++)
        ck_assert_msg(file_record_holds(folders[_i], &old.files[i]), "%s", old.files[i].name);
    ck_assert(state_read(sample_write(&old), &new, test_diag()));
    assert_same_state(&old, &new);
    state_free(&old);
    state_free(&new);
}
END_TEST

START_TEST(a_warning_is_kept)
{
    struct state state;
    read_fixture(STORE "format1/hybrid", &state);
    const struct pass_record *record = &state.record[PASS_TOLERANCE];
    ck_assert_uint_eq(record->warning_count, 1);
    ck_assert_ptr_nonnull(strstr(record->warnings[0], "6 of 10 fresh units passed"));
    state_free(&state);
}
END_TEST

static enum reading try_bytes(const unsigned char *bytes, size_t count)
{
    struct state state;
    const char *why = NULL;
    enum reading reading = state_try_read(sample_copy(bytes, count), &state, &why, test_diag());
    state_free(&state);
    return reading;
}

START_TEST(every_cut_and_every_changed_byte_of_format_1_is_refused)
{
    static unsigned char bytes[1 << 13];
    FILE *file = fopen(STORE "format1/hybrid/" STATE_FILE, "rb");
    ck_assert_ptr_nonnull(file);
    size_t count = fread(bytes, 1, sizeof bytes, file);
    fclose(file);
    ck_assert_int_eq(try_bytes(bytes, count), READ_WHOLE);
    for (size_t i = 0; i < count; i++) {
        bytes[i] ^= 0x10;
        ck_assert_int_eq(try_bytes(bytes, count), i >= 8 && i < 12 ? READ_NEWER : READ_DAMAGED);
        bytes[i] ^= 0x10;
    }
    while (count--)
        ck_assert_int_eq(try_bytes(bytes, count), READ_DAMAGED);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, the_figures_are_those_of_the_report, 0, COUNT_OF(folders));
    /* The last has only its model and its report. */
    tcase_add_loop_test(tests, the_files_are_known_and_nothing_is_lost_in_format_2, 0,
                        COUNT_OF(folders) - 1);
    tcase_add_test(tests, a_warning_is_kept);
    tcase_add_test(tests, every_cut_and_every_changed_byte_of_format_1_is_refused);
}
