/* A compiled hybrid, simulated as a misaligned unit, is recalibrated from that unit's readings. */
#include "api/call.h"
#include "pipeline/compiled.h"
#include "tests/support/support.h"

#include <unistd.h>

/* Writes the readings of the test images, in a camera's counts, and gives the unit's accuracy. */
static double record_unit(const char *folder, const struct unit *unit, const char *name)
{
    struct call call;
    struct project *project = &call.project;
    ck_assert(call_begin(&call, &(d2nnc_options){.threads = 1}) &&
              project_load_folder(project, folder, true) && project_start_engine(project));
    const struct images *images = &project->data.test;
    size_t cells = design_readings(&project->design);
    float *readings = ARENA_NEW(&project->arena, float, (images->count * cells));
    struct figures figures;
    ck_assert(engine_score(project->engine, &(struct build){.model = project_model(project)}, unit,
                           images, (struct score_request){.readings = readings}, &figures));
    struct strbuf table = {0};
    for (size_t i = 0; i < images->count; i++) {
        strbuf_csv(&table, project->data.class_names[images->label[i]]);
        for (size_t cell = 0; cell < cells; cell++)
            strbuf_printf(&table, ",%.0f", 1e6 * readings[i * cells + cell]);
        strbuf_puts(&table, "\n");
    }
    scratch_file(name, table.data, table.length);
    strbuf_free(&table);
    call_end(&call, NULL);
    return figures.accuracy;
}

static void recalibrate(const char *folder, const char *name, double *before, double *after)
{
    d2nnc_result *result = NULL;
    d2nnc_status status = d2nnc_recalibrate(folder, &(d2nnc_readings){.path = scratch(name)},
                                            &(d2nnc_options){.threads = 1}, &result);
    ck_assert_msg(status == D2NNC_OK, "%s", d2nnc_result_json(result));
    ck_assert(d2nnc_result_number(result, "before_with_gain", before) &&
              d2nnc_result_number(result, "after", after));
    d2nnc_result_free(result);
}

START_TEST(recalibration_recovers_a_misaligned_unit)
{
    const char *folder = scratch("layers");
    d2nnc_options options = {.threads = 1, .stop_after = "train"};
    ck_assert_int_eq(d2nnc_compile(SOURCEDIR "/tests/nn/hybrid.xml", folder, &options, NULL),
                     D2NNC_OK);
    struct unit unit = {.stream = random_stream(1, "unit", 0)};
    unit.errors.size[ERROR_LATERAL] = 2e-3;
    unit.errors.size[ERROR_DETECTOR_SHIFT] = 2e-3;
    double perfect = record_unit(folder, NULL, "perfect.csv");
    double misaligned = record_unit(folder, &unit, "unit.csv");

    /* The perfect unit is recalibrated too, since more training alone does some good. */
    double perfect_before = 0, perfect_after = 0, before = 0, after = 0;
    recalibrate(folder, "perfect.csv", &perfect_before, &perfect_after);
    recalibrate(folder, "unit.csv", &before, &after);
    fprintf(stderr, "held out: perfect %.3f to %.3f, misaligned %.3f to %.3f\n", perfect_before,
            perfect_after, before, after);
    ck_assert_double_gt(perfect, 0.6);
    ck_assert_double_eq_tol(perfect_before, perfect, 0.1);
    ck_assert_double_lt(misaligned, perfect - 0.2);
    ck_assert_double_gt(after, before + 0.2);
    ck_assert_double_gt(after, perfect_after - 0.08);
    ck_assert_int_eq(access(scratch("layers/recalibrated/head_2.onnx"), R_OK), 0);
}

void add_tests(TCase *tests)
{
    tcase_add_test(tests, recalibration_recovers_a_misaligned_unit);
}
