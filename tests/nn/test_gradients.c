/* Every layer's and head's gradient against central differences. */
#include "base/numeric.h"
#include "tests/nn/fixture.h"

#include <string.h>

static double root_mean_square(const float *values, size_t count)
{
    double sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += square(values[i]);
    return sqrt(sum / (double)count);
}

static double central_difference(struct fixture *fixture, float *value, double step)
{
    float kept = *value, above = (float)(kept + step), below = (float)(kept - step);
    *value = above;
    double rise = fixture_loss(fixture);
    *value = below;
    rise -= fixture_loss(fixture);
    *value = kept;
    return rise / ((double)above - below);
}

/* A long step may cross the corner of a ReLU and a short one drowns in rounding, so one of
 * several must agree. */
static void check_entries(struct fixture *fixture, float *values, const float *gradient,
                          size_t count, double scale)
{
    struct random random = random_stream(2, "entries", count);
    double typical = root_mean_square(gradient, count);
    for (size_t trial = 0; trial < MIN(count, 12); trial++) {
        size_t i = count <= 12 ? trial : random_below(&random, count);
        double tolerance = 0.01 * fmax(typical, fabsf(gradient[i])), error = INFINITY;
        for (int halvings = 0; halvings < 10 && !(error <= tolerance); halvings++)
            error = fabs(central_difference(fixture, &values[i], ldexp(0.02 * scale, -halvings)) -
                         gradient[i]);
        ck_assert_msg(error <= tolerance, "entry %zu of %zu is %g, and off by %g", i, count,
                      gradient[i], error);
    }
}

static void check_all_entries(struct fixture *fixture, double scale)
{
    fixture_differentiate(fixture);
    ck_assert(root_mean_square(fixture->by_reading, fixture->reading_count) > 0);
    check_entries(fixture, fixture->readings, fixture->by_reading, fixture->reading_count, scale);
    for (int i = 1; i < fixture->plan.count; i++) {
        const struct operation *operation = &fixture->plan.operations[i];
        struct value_range ranges[] = {operation->weights, operation->biases};
        for (size_t r = 0; r < COUNT_OF(ranges); r++)
            if (ranges[r].count)
                check_entries(fixture, fixture->values + ranges[r].start,
                              fixture->gradient + ranges[r].start, ranges[r].count, 1);
    }
}

START_TEST(entries_match_differences)
{
    struct fixture fixture;
    double scale = _i % 2 ? 1e-9 : 1;
    fixture_open(&fixture, &head_cases[_i], scale, NULL);
    check_all_entries(&fixture, scale);
    fixture_close(&fixture);
}

/* The floor under a dim cell's variance depends on the bright cells, so they feel its gradient. */
START_TEST(gradient_passes_through_the_floor)
{
    struct fixture fixture;
    fixture_open(&fixture, &head_cases[0], 1, NULL);
    for (size_t i = 0; i < fixture.reading_count; i++)
        fixture.readings[i] *= i % FIXTURE_CLASSES ? 0.01F : 1;
    fixture_differentiate(&fixture);
    for (size_t i = 0; i < fixture.reading_count; i += FIXTURE_CLASSES)
        check_entries(&fixture, &fixture.readings[i], &fixture.by_reading[i], 1, 1);
    fixture_close(&fixture);
}

START_TEST(a_single_image_has_a_gradient)
{
    struct fixture fixture;
    fixture_open(&fixture, &head_cases[2], 1, NULL);
    fixture_loss(&fixture);
    fixture.reading_count /= fixture.count;
    fixture.score_count /= fixture.count;
    fixture.count = 1;
    check_all_entries(&fixture, 1);
    fixture_close(&fixture);
}

/* Moves all of `values` at once, each by a random share of its gradient. */
static void check_direction(struct fixture *fixture, float *values, const float *gradient,
                            size_t count)
{
    double step = 5e-4 / (square(root_mean_square(gradient, count)) * (double)count);
    float *kept = MEM_NEW(float, count);
    memcpy(kept, values, count * sizeof *kept);
    double rise = 0, expected = 0;
    for (int sign = -1; sign <= 1; sign += 2) {
        struct random random = random_stream(3, "direction", 0);
        for (size_t i = 0; i < count; i++) {
            values[i] = (float)(kept[i] + sign * step * gradient[i] * random_uniform(&random));
            expected += sign * ((double)values[i] - kept[i]) * gradient[i];
        }
        rise += sign * fixture_loss(fixture);
    }
    memcpy(values, kept, count * sizeof *kept);
    mem_free(kept);
    ck_assert_double_eq_tol(rise / expected, 1, 0.02);
}

/* A pass is too long to try entries one by one: the readings, the first three stages, the rest. */
START_TEST(resnet_matches_differences)
{
    struct fixture fixture;
    fixture_open(&fixture, &head_cases[RESNET_CASE], 1e-6, NULL);
    fixture_differentiate(&fixture);
    size_t split = 0;
    for (int i = 0; i < fixture.plan.count; i++) {
        struct value_range weights = fixture.plan.operations[i].weights;
        ck_assert(!weights.count ||
                  root_mean_square(fixture.gradient + weights.start, weights.count) > 0);
        if (fixture.plan.operations[i].out.rows > 7)
            split = weights.start + weights.count;
    }
    check_direction(&fixture, fixture.readings, fixture.by_reading, fixture.reading_count);
    check_direction(&fixture, fixture.values, fixture.gradient, split);
    check_direction(&fixture, fixture.values + split, fixture.gradient + split,
                    fixture.plan.parameters - split);
    fixture_close(&fixture);
}

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, entries_match_differences, 0, RESNET_CASE);
    tcase_add_test(tests, gradient_passes_through_the_floor);
    tcase_add_test(tests, a_single_image_has_a_gradient);
    tcase_add_test(tests, resnet_matches_differences);
}
