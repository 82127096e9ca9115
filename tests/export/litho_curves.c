/* Contrast curves: the forms that are read, and the depths that they give. */
#include "tests/export/litho_checks.h"

#include "base/numeric.h"
#include "export/litho/litho.h"
#include "export/monotonic.h"

START_TEST(a_monotonic_fit_pools_reversals)
{
    double value[] = {1, 4, 5, 0, 7}, weight[] = {1, 1, 1, 2, 1}, fit[] = {1, 2.25, 2.25, 2.25, 7};
    ck_assert(monotonic_fit(value, weight, 5));
    for (int i = 0; i < 5; i++)
        ck_assert_double_eq_tol(value[i], fit[i], 1e-12);
}

static const char *const bad_curves[][2] = {
    {"0,0\n255,1.1\n", "deeper than the contrast curve"},
    {"0,0\n255,1.1\n", "levels=\"4\" would fit"},
    {"0,0\n255,2550\n", "only one depth within a turn"},
    {"0,0\n0.5,1\n1,2\n", "curve.csv:2: error: the grey 0.5"},
    {"0,0\n70000,2\n", "curve.csv:2: error: the grey 70000"},
    {"grey,thickness\n0,0\n255,2.55\n", "either the depth or the material that remains"},
    {"7,0\n7,2\n", "two different greys"},
    {"0,0,0\n1,255,2\n", "which of the 3 columns"},
    {"grey,depth (rad)\n0,0\n255,2\n", "is not a length"}};

START_TEST(a_bad_curve_is_refused)
{
    assert_refused(greyscale(bad_curves[_i][0]), bad_curves[_i][1]);
}

static const char *const linear_curves[] = {
    LINEAR_CURVE,
    "grey,height\n0,0\n255,-2.55\n",
    "grey,depth (nm)\n255,2550\n100,990\n0,0\n100,1010\n",
    "grey,thickness\n0,4\n255,1.45\n",
    "grey,step height\n0,0\n255,2.55\n",
    "grey,dose,depth\n0,,0\n255,80,2.55\n",
    "depth,grey\n0,0\n2.55,255\n",
    "row,gray,depth\n1,0,0\n2,255,2.55\n",
    "Resist A\r\n\r\ngrey;depth\r\n0;0,00\r\n128;1,28\r\n255;2,55\r\n"};

START_TEST(one_curve_in_many_forms)
{
    struct fixture fixture = greyscale(linear_curves[_i]);
    start(&fixture);
    ck_assert_int_eq(fixture.medium.levels, 139);
    ck_assert_int_eq(fixture.medium.code_bits, 8);
    for (int level = 0; level < 139; level++) {
        ck_assert_int_eq(fixture.medium.code[level], 138 - level);
        ck_assert_double_eq_tol(fixture.medium.height[level], level * 10e-9, 1e-15);
    }
    fixture_free(&fixture);
}

START_TEST(a_negative_resist_runs_the_other_way)
{
    struct fixture fixture = greyscale("0,2.55\n255,0\n");
    fixture.design.levels = 4;
    start(&fixture);
    const int greys[] = {255 - 104, 255 - 69, 255 - 35, 255};
    ck_assert_mem_eq(fixture.medium.code, greys, sizeof greys);
    fixture_free(&fixture);
}

START_TEST(doubtful_curves_are_warned_of)
{
    struct fixture fixture = greyscale("grey,depth\n0,0\n9,0.9\n10,0.3\n11,1.1\n20,2\n");
    fixture.design.levels = 64;
    start(&fixture);
    assert_message("300 nm from the monotonic fit");
    assert_message("only 13 depths within a turn, not 64");
    fixture_free(&fixture);
}

START_TEST(a_measured_curve_gives_its_own_depths)
{
    struct fixture fixture = greyscale("");
    fixture.design.litho.curve = outside("formats/litho/contrast-curve.csv");
    if (!fixture.design.litho.curve)
        return;
    /* A turn of 1.79 um takes in the whole curve: 128 greys, less two for its reversals. */
    fixture.design.material.n[0] = 1 + 0.6328 / 1.79;
    start_and_write(&fixture);
    struct stack stack = fixture_stack(&fixture);
    ck_assert_int_eq(fixture.medium.levels, 126);
    ck_assert_int_eq(litho_mask_grey(&fixture.medium, 40), 40);
    ck_assert_double_eq_tol(litho_mask_depth(&stack, 40), 1.0779e-6, 1e-15);
    ck_assert_double_eq_tol(litho_mask_depth(&stack, 120), 1.8237e-6, 1e-15);
    assert_reads_back(&fixture, 2);
    ck_assert_str_eq(test_messages(), "");
    fixture_free(&fixture);
    fixture.design.material.n[0] = 1.3;
    assert_refused(fixture, "deeper than the contrast curve");
}

void add_curve_tests(TCase *tests)
{
    tcase_add_test(tests, a_monotonic_fit_pools_reversals);
    tcase_add_loop_test(tests, a_bad_curve_is_refused, 0, COUNT_OF(bad_curves));
    tcase_add_loop_test(tests, one_curve_in_many_forms, 0, COUNT_OF(linear_curves));
    tcase_add_test(tests, a_negative_resist_runs_the_other_way);
    tcase_add_test(tests, doubtful_curves_are_warned_of);
    tcase_add_test(tests, a_measured_curve_gives_its_own_depths);
}
