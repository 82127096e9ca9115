/* Plans, and what a head promises apart from its gradients. */
#include "base/numeric.h"
#include "nn/onnx.h"
#include "tests/nn/rig.h"

#include <string.h>

/* The first five rows are as printed by Mengu et al. */
static const struct {
    enum head_type type;
    int side;
    size_t weights, parameters;
    double flops;
} sizes[] = {
    {HEAD_FC, 10, 1000, 1010, 2000},
    {HEAD_FC, 25, 6250, 6260, 12500},
    {HEAD_FC, 50, 25000, 25010, 50000},
    {HEAD_2C2F_1, 10, 615, 657, 3102},
    {HEAD_2C2F_1, 25, 825, 867, 9048},
    {HEAD_2C2F_1, 50, 3975, 4017, 48126},
    {HEAD_FC, 0, 100, 110, 200},
    {HEAD_LENET, 10, 61470, 61706, 833040},
    {HEAD_2C2F_64, 10, 324384, 325514, 3264768},
    {HEAD_2C2F_64, 25, 2421536, 2422666, 20484672},
    {HEAD_2C2F_64, 50, 9499424, 9500554, 86894848},
    {HEAD_RESNET_50, 50, 23469120, 23522250, 8016961536},
};

START_TEST(named_heads_have_their_sizes)
{
    struct design design;
    rig_design(&design, &(struct head_case){.type = sizes[_i].type,
                                            .sensor = {sizes[_i].side, sizes[_i].side}});
    ck_assert(head_finish(&design, test_diag()));
    struct head_plan plan = *design.head.plan;
    ck_assert_uint_eq(plan.weights, sizes[_i].weights);
    ck_assert_uint_eq(plan.parameters, sizes[_i].parameters);
    ck_assert_double_eq(plan.flops, sizes[_i].flops);
    ck_assert_double_eq_tol(plan.energy, sizes[_i].flops * 0.75e-12, 1e-15);
    ck_assert_uint_eq(model_shape_for(&design).head, plan.values);
    design_free(&design);
}

static const struct {
    struct head_case head;
    int batch;
    const char *message;
} faults[] = {
    {{HEAD_2C2F_1, {7, 9}, 0, 0, {{0}}}, 0, "a 3x3 convolution does not fit the 2x4 pixels"},
    {{HEAD_LENET, {0, 0}, 0, 0, {{0}}}, 0, "detectors give only a list"},
    {{HEAD_CUSTOM, {8, 8}, 0, 2, {{STEP_DENSE, .features = 4}, {STEP_POOL, .kernel = 2}}},
     0,
     "design.xml:3: error: this layer works on a picture"},
    {{HEAD_CUSTOM, {8, 8}, 0, 2, {{STEP_POOL, .kernel = 4}, {STEP_POOL, .kernel = 3}}},
     0,
     "design.xml:3: error: a 3x3 pooling window does not fit the 2x2 pixels"},
    {{HEAD_CUSTOM, {8, 8}, 0, 1, {{STEP_POOL, .kernel = 2, .padding = 2}}},
     0,
     "design.xml:2: error: a padding of 2"},
    {{HEAD_CUSTOM, {8, 8}, 0, 1, {{STEP_RESIZE, .pixels = {8192, 8192}}}}, 0, "numbers an image"},
    {{HEAD_CUSTOM, {500, 500}, 0, 1, {{STEP_DENSE, .features = 4096}}}, 0, "1.02e+09 weights"},
    {{HEAD_FC, {8, 8}, 0, 0, {{0}}}, 1, "single images"},
    {{HEAD_RESNET_50, {8, 8}, 0, 0, {{0}}}, 512, "GB for a batch of 512"},
};

START_TEST(faults_are_reported_once)
{
    struct design design;
    rig_design(&design, &faults[_i].head);
    design.train.batch = faults[_i].batch;
    ck_assert(!head_finish(&design, test_diag()));
    assert_message(faults[_i].message);
    ck_assert_int_eq(test_diag()->errors, 1);
    design_free(&design);
}

static void assert_close(const float *a, const float *b, size_t count, float tolerance)
{
    for (size_t i = 0; i < count; i++)
        ck_assert_float_eq_tol(a[i], b[i], tolerance);
}

START_TEST(the_unit_of_the_readings_changes_nothing)
{
    static const double scales[] = {1e-15, 1e-9, 65535};
    struct rig plain, scaled;
    rig_open(&plain, &head_cases[11], 1, NULL);
    rig_open(&scaled, &head_cases[11], scales[_i], NULL);
    rig_loss(&plain);
    rig_loss(&scaled);
    assert_close(plain.scores, scaled.scores, plain.score_count, 1e-5F);
    head_predict(plain.head, plain.values, plain.readings, plain.count, plain.scores);
    head_predict(scaled.head, scaled.values, scaled.readings, scaled.count, scaled.scores);
    assert_close(plain.scores, scaled.scores, plain.score_count, 1e-5F);
    rig_close(&plain);
    rig_close(&scaled);
}

START_TEST(stray_light_on_a_dark_cell_does_little)
{
    struct rig rig;
    rig_open(&rig, &head_cases[0], 1e-6, NULL);
    for (size_t i = 0; i < rig.reading_count; i += RIG_CLASSES)
        rig.readings[i] = 0;
    rig_differentiate(&rig);
    ck_assert_float_lt(fabsf(rig.by_reading[0]), 1e9F);
    float dark[RIG_CLASSES], lit[RIG_CLASSES];
    head_predict(rig.head, rig.values, rig.readings, 1, dark);
    rig.readings[0] = 1e-9F;
    head_predict(rig.head, rig.values, rig.readings, 1, lit);
    assert_close(dark, lit, RIG_CLASSES, 0.05F);
    rig_close(&rig);
}

START_TEST(a_dark_batch_leaves_the_statistics)
{
    struct rig rig;
    rig_open(&rig, &head_cases[0], 1e-6, NULL);
    rig_loss(&rig);
    float deviation = rig.values[rig.plan.parameters + RIG_CLASSES];
    memset(rig.readings, 0, rig.reading_count * sizeof *rig.readings);
    ck_assert(isfinite(rig_loss(&rig)));
    ck_assert_float_eq(rig.values[rig.plan.parameters + RIG_CLASSES], deviation);
    rig_close(&rig);
}

START_TEST(settling_matches_the_batch_and_any_count_is_predicted)
{
    struct rig rig;
    rig_open(&rig, &head_cases[13], 1e-7, NULL);
    rig_loss(&rig);
    float *scores = ARENA_NEW(&rig.design.arena, float, rig.score_count);
    struct head *small = head_new(&rig.plan, 2, NULL);
    head_settle(small, rig.values, rig.readings, rig.count);
    head_predict(small, rig.values, rig.readings, rig.count, scores);
    assert_close(scores, rig.scores, rig.score_count, 1e-5F);
    head_free(small);
    rig_close(&rig);
}

START_TEST(threads_change_no_bit)
{
    struct head_case large = _i ? head_cases[10] : head_cases[14];
    large.count = _i ? 1500 : 40;
    struct pool *pool = pool_new(3);
    struct rig alone, shared;
    rig_open(&alone, &large, 1, NULL);
    rig_open(&shared, &large, 1, pool);
    rig_differentiate(&alone);
    rig_differentiate(&shared);
    ck_assert_mem_eq(alone.scores, shared.scores, alone.score_count * sizeof(float));
    ck_assert_mem_eq(alone.gradient, shared.gradient, alone.plan.parameters * sizeof(float));
    ck_assert_mem_eq(alone.by_reading, shared.by_reading, alone.reading_count * sizeof(float));
    rig_close(&alone);
    rig_close(&shared);
    pool_free(pool);
}

START_TEST(any_allocation_may_fail)
{
    struct rig rig;
    rig_open(&rig, &head_cases[10], 1, NULL);
    for (long count = 0, done = false; !done; count++) {
        struct strbuf file = {0};
        mem_fail_after(count);
        struct head *head = head_new(&rig.plan, 2, NULL);
        done = head && head_write_onnx(&rig.design, rig.values, &file);
        ck_assert_int_eq(done, mem_failure_pending());
        mem_fail_after(-1);
        head_free(head);
        strbuf_free(&file);
    }
    rig_close(&rig);
}

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, named_heads_have_their_sizes, 0, COUNT_OF(sizes));
    tcase_add_loop_test(tests, faults_are_reported_once, 0, COUNT_OF(faults));
    tcase_add_loop_test(tests, the_unit_of_the_readings_changes_nothing, 0, 3);
    tcase_add_test(tests, stray_light_on_a_dark_cell_does_little);
    tcase_add_test(tests, a_dark_batch_leaves_the_statistics);
    tcase_add_test(tests, settling_matches_the_batch_and_any_count_is_predicted);
    tcase_add_loop_test(tests, threads_change_no_bit, 0, 2);
    tcase_add_test(tests, any_allocation_may_fail);
}
