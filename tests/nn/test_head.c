/* Plans, and what a head promises apart from its gradients. */
#include "base/numeric.h"
#include "nn/onnx.h"
#include "tests/nn/fixture.h"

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
    fixture_design(&design, &(struct head_case){.type = sizes[_i].type,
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
    fixture_design(&design, &faults[_i].head);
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
    struct fixture plain, scaled;
    fixture_open(&plain, &head_cases[11], 1, NULL);
    fixture_open(&scaled, &head_cases[11], scales[_i], NULL);
    fixture_loss(&plain);
    fixture_loss(&scaled);
    assert_close(plain.scores, scaled.scores, plain.score_count, 1e-5F);
    head_predict(plain.head, plain.values, plain.readings, plain.count, plain.scores);
    head_predict(scaled.head, scaled.values, scaled.readings, scaled.count, scaled.scores);
    assert_close(plain.scores, scaled.scores, plain.score_count, 1e-5F);
    fixture_close(&plain);
    fixture_close(&scaled);
}

START_TEST(stray_light_on_a_dark_cell_does_little)
{
    struct fixture fixture;
    fixture_open(&fixture, &head_cases[0], 1e-6, NULL);
    for (size_t i = 0; i < fixture.reading_count; i += FIXTURE_CLASSES)
        fixture.readings[i] = 0;
    fixture_differentiate(&fixture);
    ck_assert_float_lt(fabsf(fixture.by_reading[0]), 1e9F);
    float dark[FIXTURE_CLASSES], lit[FIXTURE_CLASSES];
    head_predict(fixture.head, fixture.values, fixture.readings, 1, dark);
    fixture.readings[0] = 1e-9F;
    head_predict(fixture.head, fixture.values, fixture.readings, 1, lit);
    assert_close(dark, lit, FIXTURE_CLASSES, 0.05F);
    fixture_close(&fixture);
}

START_TEST(a_dark_batch_leaves_the_statistics)
{
    struct fixture fixture;
    fixture_open(&fixture, &head_cases[0], 1e-6, NULL);
    fixture_loss(&fixture);
    float deviation = fixture.values[fixture.plan.parameters + FIXTURE_CLASSES];
    memset(fixture.readings, 0, fixture.reading_count * sizeof *fixture.readings);
    ck_assert(isfinite(fixture_loss(&fixture)));
    ck_assert_float_eq(fixture.values[fixture.plan.parameters + FIXTURE_CLASSES], deviation);
    fixture_close(&fixture);
}

START_TEST(settling_matches_the_batch_and_any_count_is_predicted)
{
    struct fixture fixture;
    fixture_open(&fixture, &head_cases[13], 1e-7, NULL);
    fixture_loss(&fixture);
    float *scores = ARENA_NEW(&fixture.design.arena, float, fixture.score_count);
    struct head *small = head_new(&fixture.plan, 2, NULL);
    head_settle(small, fixture.values, fixture.readings, fixture.count);
    head_predict(small, fixture.values, fixture.readings, fixture.count, scores);
    assert_close(scores, fixture.scores, fixture.score_count, 1e-5F);
    head_free(small);
    fixture_close(&fixture);
}

START_TEST(threads_change_no_bit)
{
    struct head_case large = _i ? head_cases[10] : head_cases[14];
    large.count = _i ? 1500 : 40;
    struct pool *pool = pool_new(3);
    struct fixture alone, shared;
    fixture_open(&alone, &large, 1, NULL);
    fixture_open(&shared, &large, 1, pool);
    fixture_differentiate(&alone);
    fixture_differentiate(&shared);
    ck_assert_mem_eq(alone.scores, shared.scores, alone.score_count * sizeof(float));
    ck_assert_mem_eq(alone.gradient, shared.gradient, alone.plan.parameters * sizeof(float));
    ck_assert_mem_eq(alone.by_reading, shared.by_reading, alone.reading_count * sizeof(float));
    fixture_close(&alone);
    fixture_close(&shared);
    pool_free(pool);
}

START_TEST(any_allocation_may_fail)
{
    struct fixture fixture;
    fixture_open(&fixture, &head_cases[10], 1, NULL);
    for (long count = 0, done = false; !done; count++) {
        struct strbuf file = {0};
        mem_fail_after(count);
        struct head *head = head_new(&fixture.plan, 2, NULL);
        done = head && head_write_onnx(&fixture.design, fixture.values, &file);
        ck_assert_int_eq(done, mem_failure_pending());
        mem_fail_after(-1);
        head_free(head);
        strbuf_free(&file);
    }
    fixture_close(&fixture);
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
