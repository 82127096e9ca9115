/* Levels of a process. */
#include "tests/support/support.h"

#include "base/numeric.h"
#include "ir/fab.h"

START_TEST(nearest_level_goes_round_the_circle)
{
    double delay[] = {0, M_PI / 2, M_PI, 3 * M_PI / 2};
    struct medium medium = {.levels = 4, .delay = delay};
    ck_assert_int_eq(medium_nearest(&medium, -M_PI / 2), 3);
    ck_assert_int_eq(medium_nearest(&medium, 3 * M_PI / 2), 3);
    ck_assert_int_eq(medium_nearest(&medium, -1e-9), 0);
    ck_assert_int_eq(medium_nearest(&medium, 0.8), 1);
    ck_assert_int_eq(medium_nearest(&medium, 5 * M_PI), 2);
    medium.levels = 3; /* short of a turn: the gap is split between its two ends */
    ck_assert_int_eq(medium_nearest(&medium, 1.49 * M_PI), 2);
    ck_assert_int_eq(medium_nearest(&medium, 1.51 * M_PI), 0);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, nearest_level_goes_round_the_circle);
}
