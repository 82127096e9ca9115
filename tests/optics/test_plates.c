/* Thick relief, tilt, blur, rotation and etch errors against known answers. Lengths are in
 * wavelengths. */
#include "base/numeric.h"
#include "optics/blur.h"
#include "optics/etch.h"
#include "optics/relief.h"
#include "optics/rotation.h"
#include "optics/tilt.h"
#include "tests/optics/fields.h"
#include "tests/support/support.h"

#include <jansson.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>

enum { CELL = 8, SAMPLES = 2, PERIOD = CELL * SAMPLES, PERIODS = 9 };

static double number_at(const json_t *cell, const char *key)
{
    return json_number_value(json_object_get(cell, key));
}

/* The height at a point of the tiled cell, whose rows run up. */
static double height_at(const json_t *cell, int column, int row)
{
    const json_t *levels =
        json_array_get(json_object_get(cell, "levels"), CELL - 1 - row / SAMPLES % CELL);
    return number_at(cell, "step") *
           json_number_value(json_array_get(levels, column / SAMPLES % CELL));
}

/* A plane wave through the tiled cell. `leaves` is the height at which the field is given. */
static struct lanes *through_cell(const json_t *cell, struct shape shape, bool thick,
                                  double *leaves)
{
    double n = number_at(cell, "index"), pitch = number_at(cell, "pitch"), top = 0;
    for (int i = 0; i < PERIOD * PERIOD; i++)
        top = fmax(top, height_at(cell, i % PERIOD, i / PERIOD));
    struct relief relief = {.shape = shape,
                            .slices = relief_slices(top, 1, pitch),
                            .height = field_new(fields_arena(), shape),
                            .thin = field_new(fields_arena(), shape)};
    ck_assert(relief_place(&relief, kernels_best(), (struct plate_index){1, n, 0}, top,
                           (struct vec2){pitch / SAMPLES, pitch / SAMPLES}));
    struct lanes *field = field_new(fields_arena(), shape);
    for (int row = 0; row < shape.rows; row++) {
        for (int column = 0; column < shape.columns; column++) {
            size_t at = field_index(shape, column, row);
            field_set(relief.height, at, height_at(cell, column, row) / top * relief.slices);
            field_set(relief.thin, at, cexp(TWO_PI * (n - 1) * height_at(cell, column, row) * I));
            field_set(field, at, 1);
        }
    }
    struct workspace space = fields_space(shape);
    relief_forward(&relief, field, NULL, &space);
    relief_release(&relief);
    *leaves = thick ? top : top / 2;
    return thick ? field : relief.thin;
}

static double overlap_with_orders(const json_t *cell, bool thick)
{
    struct shape shape = {PERIODS * PERIOD, PERIODS * PERIOD};
    double leaves, own = 0, theirs = 0, width = CELL * number_at(cell, "pitch");
    struct lanes *field = through_cell(cell, shape, thick, &leaves);
    struct passage rest = {1, .air = number_at(cell, "probe") - leaves};
    const json_t *orders = json_object_get(cell, "orders");
    double complex shared = 0;
    for (size_t i = 0; i < json_array_size(orders); i++) {
        double value[4];
        for (int k = 0; k < 4; k++)
            value[k] = json_number_value(json_array_get(json_array_get(orders, i), k));
        double complex order = 0;
        for (int row = 0, start = PERIODS / 2 * PERIOD; row < PERIOD; row++)
            for (int column = 0; column < PERIOD; column++)
                order +=
                    fields_at(field, shape, start + column, start + row) *
                    cexp(-TWO_PI * (value[0] * (column + 0.5) + value[1] * (PERIOD - row - 0.5)) /
                         PERIOD * I);
        order *= passage_transfer(&rest, hypot(value[0], value[1]) / width);
        shared += conj(order) * (value[2] + value[3] * I);
        own += square(cabs(order));
        theirs += square(value[2]) + square(value[3]);
    }
    return square(cabs(shared)) / (own * theirs);
}

START_TEST(slices_agree_with_a_full_wave_solver)
{
    static const struct {
        const char *name;
        double thin, thick;
    } cells[] = {{"smooth", 0.851, 0.929}, {"low", 0.946, 0.974}, {"rough", 0.288, 0.822}};
    const char *name = cells[_i].name;
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/tests/optics/fullwave/%s.json", SOURCEDIR, name);
    json_t *cell = json_load_file(path, 0, NULL);
    ck_assert_msg(cell, "cannot read %s", path);
    double thin = overlap_with_orders(cell, false), thick = overlap_with_orders(cell, true);
    fprintf(stderr, "%s: overlap %.3f thin, %.3f thick\n", name, thin, thick);
    /* The figures of docs/physics.md. */
    ck_assert_double_eq_tol(thin, cells[_i].thin, 0.005);
    ck_assert_double_eq_tol(thick, cells[_i].thick, 0.005);
    json_decref(cell);
}
END_TEST

static struct lanes *beam(struct shape shape, double pitch, struct vec2 sine)
{
    struct lanes *field = field_new(fields_arena(), shape);
    for (int row = 0; row < shape.rows; row++) {
        for (int column = 0; column < shape.columns; column++) {
            double x = shape_x(shape, column) * pitch, y = shape_y(shape, row) * pitch;
            field_set(field, field_index(shape, column, row),
                      cexp(-(x * x + y * y) / 100 + TWO_PI * (sine.x * x + sine.y * y) * I));
        }
    }
    return field;
}

START_TEST(flat_relief_is_a_slab)
{
    struct shape shape = {96, 96};
    struct passage slab = {1, 0.25, {1, {{0.75, 1.7, 0.03}}}};
    struct relief relief = {.shape = shape,
                            .slices = 4,
                            .height = field_new(fields_arena(), shape),
                            .thin = field_new(fields_arena(), shape)};
    ck_assert(relief_place(&relief, kernels_best(), (struct plate_index){1, 1.7, 0.03}, 1,
                           (struct vec2){0.5, 0.5}));
    for (size_t i = 0; i < field_size(shape) * LANES; i++) {
        field_set(relief.height, i, 3);
        field_set(relief.thin, i, cexpf(3 * relief.gain));
    }
    struct lanes *field = beam(shape, 0.5, (struct vec2){0.4, 0});
    struct lanes *expected = fields_cross(
        &(struct crossing){slab, {0.5, 0.5}, BETWEEN_POINTS, shape, .out = shape}, field);
    struct workspace space = fields_space(shape);
    relief_forward(&relief, field, NULL, &space);
    double complex ratio = fields_inner(expected, field, shape) / field_power(expected, shape);
    ck_assert_double_lt(cabs(ratio - cexp(TWO_PI * 0.75 * (0.7 * I - 0.03))), 1e-3);
    relief_release(&relief);
}
END_TEST

/* An oblique wave on a plane that lies d(x, y) further on has fallen behind by k d (1 - cos). */
START_TEST(a_tilted_plane_meets_an_oblique_wave_later)
{
    struct shape shape = {96, 96};
    struct vec2 normal = {0.02 * (1 + _i), -0.01}, sine = {0.1, 0.35};
    struct tilt tilt = {.shape = shape};
    ck_assert(tilt_place(&tilt, kernels_best(), normal, 1, 0.5, (struct vec2){0.5, 0.5}));
    struct lanes *before = beam(shape, 0.5, sine), *field = fields_copy(before, shape);
    struct workspace space = fields_space(shape);
    tilt_apply(&tilt, field, field, false, &space);
    double distance = -(normal.x * shape_x(shape, 64) + normal.y * shape_y(shape, 40)) * 0.5;
    double lag = TWO_PI * distance * (sqrt(1 - square(sine.x) - square(sine.y)) - 1);
    ck_assert_double_eq_tol(
        carg(fields_at(field, shape, 64, 40) / fields_at(before, shape, 64, 40)), lag,
        0.03 * fabs(lag));
    tilt_apply(&tilt, field, field, true, &space);
    ck_assert_double_lt(fields_distance(field, before, shape), 0.01);
    tilt_release(&tilt);
}
END_TEST

static struct lanes *tilted(const struct tilt *tilt, const struct lanes *field, bool adjoint)
{
    struct workspace space = fields_space(tilt->shape);
    struct lanes *out = field_new(fields_arena(), tilt->shape);
    space.spare[0] = ARENA_NEW(fields_arena(), struct lanes,
                               MAX(field_size(tilt->shape), stencil_space(tilt->shape)));
    tilt_apply(tilt, field, out, adjoint, &space);
    return out;
}

/* A plate whose corner moves by `corner` wavelengths. */
static struct tilt tilt_of(struct shape shape, struct vec2 pitch, double corner, bool by_steps)
{
    struct tilt tilt = {.shape = shape, .by_steps = by_steps};
    struct vec2 normal = {atan(1.4 * corner / (shape.columns * pitch.x)),
                          atan(-0.6 * corner / (shape.rows * pitch.y))};
    ck_assert(tilt_place(&tilt, kernels_best(), normal, 1, pitch.y, pitch));
    ck_assert_int_gt(tilt.repeats, 0);
    return tilt;
}

static const struct {
    struct vec2 pitch;
    double corner;
} slight[] = {{{0.667, 0.667}, 0.1}, {{0.667, 0.667}, 0.46}, {{0.8, 1.1}, 0.3}, {{4, 4}, 8}};

/* Speckle fills the band, as it does after a mask and a gap. */
static struct lanes *speckle(struct shape shape, struct vec2 pitch)
{
    struct crossing gap = {
        {1, .air = 30 * square(pitch.y)}, pitch, BETWEEN_BANDS, shape, .out = shape};
    return fields_cross(&gap, fields_random(shape, 1));
}

START_TEST(a_stencil_follows_the_steps_for_a_slight_tilt)
{
    struct shape shape = {90, 75};
    struct tilt quick = tilt_of(shape, slight[_i].pitch, slight[_i].corner, false),
                exact = tilt_of(shape, slight[_i].pitch, slight[_i].corner, true);
    ck_assert(!quick.step && exact.step);
    struct lanes *field = speckle(shape, slight[_i].pitch);
    for (int back = 0; back < 2; back++) {
        struct lanes *own = tilted(&quick, field, back), *right = tilted(&exact, field, back);
        double effect = fields_distance(right, field, shape);
        ck_assert_double_gt(effect, 0.02);
        ck_assert_double_lt(fields_distance(own, right, shape), 0.11 * effect);
        ck_assert_double_gt(field_power(own, shape) / field_power(field, shape),
                            1 - 0.3 * square(effect));
    }
    tilt_release(&exact);
}
END_TEST

/* There and back many times brings out the field that gains most. */
START_TEST(a_stencil_has_its_adjoint_and_adds_no_light)
{
    struct shape shape = _i % 2 ? (struct shape){48, 41} : (struct shape){37, 30};
    struct tilt tilt = tilt_of(shape, slight[_i].pitch, slight[_i].corner, false);
    struct lanes *a = fields_random(shape, 1), *b = fields_random(shape, 2);
    double complex there = fields_inner(b, tilted(&tilt, a, false), shape),
                   back = fields_inner(tilted(&tilt, b, true), a, shape);
    ck_assert_double_lt(cabs(there - back), 1e-6 * field_power(a, shape));
    struct workspace space = fields_space(shape);
    for (int i = 0; i < 2000; i++)
        tilt_apply(&tilt, a, a, i % 2, &space);
    ck_assert_double_lt(field_power(tilted(&tilt, a, false), shape) / field_power(a, shape),
                        1 + 1e-6);
}
END_TEST

START_TEST(a_large_tilt_or_a_fine_grid_takes_steps)
{
    double pitch = _i ? 0.4 : 0.667;
    struct tilt tilt =
        tilt_of((struct shape){40, 40}, (struct vec2){pitch, pitch}, _i ? 0.05 : 0.6, false);
    ck_assert_ptr_nonnull(tilt.step);
    tilt_release(&tilt);
}
END_TEST

START_TEST(a_blurred_step_matches_a_fine_integral)
{
    double sigma = (double[]){0.05, 0.2, 0.7}[_i];
    float value[8] = {0, 0, 0, 0, 3, 3, 3, 3}, re[8], im[8];
    struct shape shape = _i % 2 ? (struct shape){8, 1} : (struct shape){1, 8};
    ck_assert(blur_exponential(kernels_best(), value, shape, sigma, I, (struct planes){re, im}));
    for (int cell = 0; cell < 8; cell++) {
        double complex mean = 0;
        for (int i = 0; i < 1000; i++)
            mean += cexp(1.5 * erfc((4 - cell - (i + 0.5) / 1000) / (sigma * M_SQRT2)) * I) / 1000;
        ck_assert_double_lt(cabs(re[cell] + im[cell] * I - mean), 5e-3);
    }
}
END_TEST

START_TEST(a_quarter_turn_takes_the_right_to_the_top)
{
    float picture[9] = {0, 0, 0, 0, 2, 1, 0, 0, 0}, scratch[9];
    rotation_apply(picture, (struct shape){3, 3}, M_PI / 2, false, scratch);
    for (int i = 0; i < 9; i++)
        ck_assert_double_eq_tol(picture[i], i == 1 ? 1 : i == 4 ? 2 : 0, 1e-6);
}
END_TEST

/* Each cell takes what a tent about its place before the turn covers. */
START_TEST(a_turn_weighs_the_nearest_cells)
{
    enum { COLUMNS = 23, ROWS = 14, CELLS = COLUMNS * ROWS };
    struct shape shape = {COLUMNS, ROWS};
    double angle = (double[]){0.003, -0.11, 0.7, 2.9}[_i / 2];
    bool adjoint = _i % 2;
    float before[CELLS], after[CELLS], scratch[CELLS];
    for (int i = 0; i < CELLS; i++)
        before[i] = after[i] = (float)sin(i * i);
    rotation_apply(after, shape, angle, adjoint, scratch);
    for (int i = 0; i < CELLS; i++) {
        double sum = 0;
        for (int other = 0; other < CELLS; other++) {
            div_t to = div(adjoint ? other : i, COLUMNS), from = div(adjoint ? i : other, COLUMNS);
            double complex apart = (shape_x(shape, to.rem) + shape_y(shape, to.quot) * I) *
                                       (cos(angle) - sin(angle) * I) -
                                   (shape_x(shape, from.rem) + shape_y(shape, from.quot) * I);
            sum +=
                before[other] * fmax(0, 1 - fabs(creal(apart))) * fmax(0, 1 - fabs(cimag(apart)));
        }
        ck_assert_double_eq_tol(after[i], sum, 1e-5);
    }
}
END_TEST

/* One neuron, the middle of nine, is etched by the first of two masks. */
START_TEST(etch_errors_move_the_right_areas)
{
    double delay[] = {0, M_PI / 2, M_PI, 3 * M_PI / 2};
    struct medium medium = {.levels = 4, .delay = delay, .etch_masks = 2};
    const uint16_t level[9] = {3, 3, 3, 3, 2, 3, 3, 3, 3};
    static const struct {
        struct etch_flaws flaws;
        double etched[9];
    } cases[] = {{{.overlay = {0.2, 0.1}}, {0, 0.08, 0.02, 0, 0.72, 0.18, 0, 0, 0}},
                 {{.overlay = {-1, 0}}, {0, 0, 0, 1, 0, 0, 0, 0, 0}},
                 {{.bias = 0.1}, {0.01, 0.1, 0.01, 0.1, 1, 0.1, 0.01, 0.1, 0.01}},
                 {{.bias = -0.1}, {0, 0, 0, 0, 0.64, 0, 0, 0, 0}}};
    struct etch_flaws flaws[2] = {cases[_i].flaws, {.overlay = {0.3, 0.3}}};
    float re[9], im[9];
    ck_assert(
        etch_slivers(&medium, flaws, level, (struct shape){3, 3}, 1, I, (struct planes){re, im}));
    for (int i = 0; i < 9; i++) {
        double complex mean = cases[_i].etched[i] * cexp(delay[2] * I) +
                              (1 - cases[_i].etched[i]) * cexp(delay[3] * I);
        ck_assert_double_lt(cabs((re[i] + im[i] * I) * cexp(delay[level[i]] * I) - mean), 1e-6);
    }
    struct etch_flaws deep[2] = {{.depth = 0.1}, {.depth = -0.02}};
    ck_assert_double_eq_tol(etch_delay_error(&medium, deep, 0), -0.1 * M_PI / 2 + 0.02 * M_PI,
                            1e-12);
    ck_assert_double_eq_tol(etch_delay_error(&medium, deep, 1), 0.02 * M_PI, 1e-12);
    ck_assert_double_eq(etch_delay_error(&medium, deep, 3), 0);
}
END_TEST

void add_tests(TCase *tests)
{
    use_checked_kernels();
    tcase_add_loop_test(tests, slices_agree_with_a_full_wave_solver, 0, 3);
    tcase_add_test(tests, flat_relief_is_a_slab);
    tcase_add_loop_test(tests, a_tilted_plane_meets_an_oblique_wave_later, 0, 2);
    tcase_add_loop_test(tests, a_stencil_follows_the_steps_for_a_slight_tilt, 0, COUNT_OF(slight));
    tcase_add_loop_test(tests, a_stencil_has_its_adjoint_and_adds_no_light, 0, COUNT_OF(slight));
    tcase_add_loop_test(tests, a_large_tilt_or_a_fine_grid_takes_steps, 0, 2);
    tcase_add_loop_test(tests, a_blurred_step_matches_a_fine_integral, 0, 3);
    tcase_add_loop_test(tests, a_turn_weighs_the_nearest_cells, 0, 8);
    tcase_add_test(tests, a_quarter_turn_takes_the_right_to_the_top);
    tcase_add_loop_test(tests, etch_errors_move_the_right_areas, 0, 4);
}
