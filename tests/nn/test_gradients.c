/* Every layer's and head's gradient against central differences. */
#include "base/numeric.h"
#include "tests/nn/rig.h"

#include <string.h>

static double root_mean_square(const float *values, size_t count)
{
    double sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += square(values[i]);
    return sqrt(sum / (double)count);
}

static double central_difference(struct rig *rig, float *value, double step)
{
    float kept = *value, above = (float)(kept + step), below = (float)(kept - step);
    *value = above;
    double rise = rig_loss(rig);
    *value = below;
    rise -= rig_loss(rig);
    *value = kept;
    return rise / ((double)above - below);
}

/* A long step may cross the corner of a ReLU and a short one drowns in rounding, so one of
 * several must agree. */
static void check_entries(struct rig *rig, float *values, const float *gradient, size_t count,
                          double scale)
{
    struct random random = random_stream(2, "entries", count);
    double typical = root_mean_square(gradient, count);
    for (size_t trial = 0; trial < MIN(count, 12); trial++) {
        size_t i = count <= 12 ? trial : random_below(&random, count);
        double tolerance = 0.01 * fmax(typical, fabsf(gradient[i])), error = INFINITY;
        for (int halvings = 0; halvings < 10 && !(error <= tolerance); halvings++)
            error = fabs(central_difference(rig, &values[i], ldexp(0.02 * scale, -halvings)) -
                         gradient[i]);
        ck_assert_msg(error <= tolerance, "entry %zu of %zu is %g, and off by %g", i, count,
                      gradient[i], error);
    }
}

static void check_all_entries(struct rig *rig, double scale)
{
    rig_differentiate(rig);
    ck_assert(root_mean_square(rig->by_reading, rig->reading_count) > 0);
    check_entries(rig, rig->readings, rig->by_reading, rig->reading_count, scale);
    for (int i = 1; i < rig->plan.count; i++) {
        const struct operation *operation = &rig->plan.operations[i];
        struct value_range ranges[] = {operation->weights, operation->biases};
        for (size_t r = 0; r < COUNT_OF(ranges); r++)
            if (ranges[r].count)
                check_entries(rig, rig->values + ranges[r].start, rig->gradient + ranges[r].start,
                              ranges[r].count, 1);
    }
}

START_TEST(entries_match_differences)
{
    struct rig rig;
    double scale = _i % 2 ? 1e-9 : 1;
    rig_open(&rig, &head_cases[_i], scale, NULL);
    check_all_entries(&rig, scale);
    rig_close(&rig);
}

/* The floor under a dim cell's variance depends on the bright cells, so they feel its gradient. */
START_TEST(gradient_passes_through_the_floor)
{
    struct rig rig;
    rig_open(&rig, &head_cases[0], 1, NULL);
    for (size_t i = 0; i < rig.reading_count; i++)
        rig.readings[i] *= i % RIG_CLASSES ? 0.01F : 1;
    rig_differentiate(&rig);
    for (size_t i = 0; i < rig.reading_count; i += RIG_CLASSES)
        check_entries(&rig, &rig.readings[i], &rig.by_reading[i], 1, 1);
    rig_close(&rig);
}

START_TEST(a_single_image_has_a_gradient)
{
    struct rig rig;
    rig_open(&rig, &head_cases[2], 1, NULL);
    rig_loss(&rig);
    rig.reading_count /= rig.count;
    rig.score_count /= rig.count;
    rig.count = 1;
    check_all_entries(&rig, 1);
    rig_close(&rig);
}

/* Moves all of `values` at once, each by a random share of its gradient. */
static void check_direction(struct rig *rig, float *values, const float *gradient, size_t count)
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
        rise += sign * rig_loss(rig);
    }
    memcpy(values, kept, count * sizeof *kept);
    mem_free(kept);
    ck_assert_double_eq_tol(rise / expected, 1, 0.02);
}

/* A pass is too long to try entries one by one: the readings, the first three stages, the rest. */
START_TEST(resnet_matches_differences)
{
    struct rig rig;
    rig_open(&rig, &head_cases[RESNET_CASE], 1e-6, NULL);
    rig_differentiate(&rig);
    size_t split = 0;
    for (int i = 0; i < rig.plan.count; i++) {
        struct value_range weights = rig.plan.operations[i].weights;
        ck_assert(!weights.count ||
                  root_mean_square(rig.gradient + weights.start, weights.count) > 0);
        if (rig.plan.operations[i].out.rows > 7)
            split = weights.start + weights.count;
    }
    check_direction(&rig, rig.readings, rig.by_reading, rig.reading_count);
    check_direction(&rig, rig.values, rig.gradient, split);
    check_direction(&rig, rig.values + split, rig.gradient + split, rig.plan.parameters - split);
    rig_close(&rig);
}

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, entries_match_differences, 0, RESNET_CASE);
    tcase_add_test(tests, gradient_passes_through_the_floor);
    tcase_add_test(tests, a_single_image_has_a_gradient);
    tcase_add_test(tests, resnet_matches_differences);
}
