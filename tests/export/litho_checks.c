/* Steps and assertions that the tests of lithography share. */
#include "tests/export/litho_checks.h"

#include <math.h>

struct fixture greyscale(const char *curve)
{
    struct fixture fixture = fixture_silica(13, 7);
    fixture.design.litho.method = LITHO_GREYSCALE;
    fixture.design.litho.curve = scratch_text("curve.csv", curve);
    return fixture;
}

void start(struct fixture *fixture)
{
    ck_assert_msg(fixture_start(fixture, test_diag()), "%s", test_messages());
}

void start_and_write(struct fixture *fixture)
{
    start(fixture);
    ck_assert_msg(fixture_write(fixture, scratch("out"), test_diag()), "%s", test_messages());
}

void assert_refused(struct fixture fixture, const char *message)
{
    ck_assert(!fixture_start(&fixture, test_diag()));
    ck_assert_int_eq(test_diag()->status, D2NNC_BAD_INPUT);
    assert_message(message);
}

bool read_back(const struct fixture *fixture, int samples, struct surface *surface)
{
    struct stack stack = fixture_stack(fixture);
    return litho_emitter.read(&stack, scratch("out"), 0, samples, surface, test_diag());
}

void assert_reads_back(const struct fixture *fixture, int samples)
{
    struct surface surface;
    ck_assert_msg(read_back(fixture, samples, &surface), "%s", test_messages());
    double worst = 0;
    for (int row = 0; row < surface.shape.rows; row++)
        for (int column = 0; column < surface.shape.columns; column++) {
            int neuron = row / samples * fixture->model.pixels[0].columns + column / samples;
            worst = fmax(worst, fabs(surface.height[row * surface.shape.columns + column] -
                                     fixture->medium.height[fixture->model.level[neuron]]));
        }
    ck_assert_double_lt(worst, 1e-12);
    surface_free(&surface);
}
