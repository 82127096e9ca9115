/* The full-wave plate against Meep, closed forms and the laws that any plate obeys. Lengths are in
 * wavelengths. */
#include "base/numeric.h"
#include "optics/wave/sheets.h"
#include "optics/wave/solve.h"
#include "tests/optics/fields.h"
#include "tests/support/support.h"

#include <jansson.h>
#include <limits.h>
#include <stdio.h>

#define PITCH 0.53
#define TIGHT 1e-4

enum { CELL = 8 };

/* A periodic cell. */
struct cell {
    struct wave_plate plate;
    struct shape shape;
    size_t size;
    struct workspace space;
    int sweeps;
};

struct build {
    json_t *levels; /* or NULL for a full height everywhere */
    double complex index;
    double relief, base;
    int samples, slices;
    bool along_y;
    const struct kernels *kernels;
};

static json_t *load(const char *name)
{
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/tests/optics/fullwave/%s.json", SOURCEDIR, name);
    json_t *cell = json_load_file(path, 0, NULL);
    ck_assert_msg(cell, "cannot read %s", path);
    return cell;
}

static double number_at(const json_t *cell, const char *key)
{
    return json_number_value(json_object_get(cell, key));
}

/* The file's rows run up. */
static double level_at(const json_t *levels, int column, int row)
{
    return levels
               ? json_number_value(json_array_get(json_array_get(levels, CELL - 1 - row), column))
               : 1;
}

static double top_level(const json_t *levels)
{
    double top = 0;
    for (int i = 0; i < CELL * CELL; i++)
        top = fmax(top, level_at(levels, i % CELL, i / CELL));
    return top;
}

static struct cell cell_of(struct build build)
{
    struct shape shape = {CELL * build.samples, CELL * build.samples};
    struct wave_grid grid = {shape, shape, build.slices};
    struct needs needs = wave_needs(grid, 1);
    struct cell cell = {.shape = shape, .size = field_size(shape)};
    struct lanes *height = field_new(fields_arena(), shape);
    cell.space = (struct workspace){{ARENA_NEW(fields_arena(), struct lanes, needs.hop), NULL},
                                    {ARENA_NEW(fields_arena(), struct lanes, needs.spare[0])},
                                    cell.size};
    for (int row = 0; row < shape.rows; row++)
        for (int column = 0; column < shape.columns; column++)
            field_set(height, field_index(shape, column, row),
                      level_at(build.levels, column / build.samples, row / build.samples) /
                          top_level(build.levels) * build.slices);
    ck_assert(wave_plate_place(&cell.plate, build.kernels ? build.kernels : kernels_best(), grid,
                               (struct wave_matter){build.index, TWO_PI * PITCH / build.samples,
                                                    TWO_PI * build.relief, TWO_PI * build.base,
                                                    build.along_y}));
    ck_assert(wave_sheets_set(&cell.plate, height));
    return cell;
}

static struct lanes *new_field(const struct cell *cell)
{
    return ARENA_NEW(fields_arena(), struct lanes, WAVE_PARTS * cell->size);
}

/* With the origin at the cell's lower left corner. */
static double complex wave_at(const struct cell *cell, int x, int y, int column, int row)
{
    int count = cell->shape.rows;
    return cexp(TWO_PI * (x * (column + 0.5) + y * (count - row - 0.5)) / count * I);
}

static struct lanes *plane_wave(const struct cell *cell, int x, int y, int part)
{
    struct lanes *field = new_field(cell);
    for (int row = 0; row < cell->shape.rows; row++)
        for (int column = 0; column < cell->shape.columns; column++)
            field_set(field + part * cell->size, field_index(cell->shape, column, row),
                      wave_at(cell, x, y, column, row));
    return field;
}

static double complex order_of(const struct cell *cell, const struct lanes *field, int x, int y,
                               int part)
{
    return fields_inner(plane_wave(cell, x, y, 0), field + part * cell->size, cell->shape) /
           (double)shape_area(cell->shape);
}

static struct lanes *through(struct cell *cell, const struct lanes *field, struct lanes *echo)
{
    struct lanes *out = new_field(cell);
    cell->sweeps = wave_cross(&cell->plate, field, out, echo, &cell->space);
    return out;
}

static double sine_of(int order)
{
    return order / (CELL * PITCH);
}

/* The power that a field carries through the air. */
static double flux_of(const struct cell *cell, const struct lanes *field)
{
    double flux = 0;
    for (int y = -4; y <= 4; y++) {
        for (int x = -4; x <= 4; x++) {
            double cosine = sqrt(1 - square(sine_of(x)) - square(sine_of(y)));
            double complex along = order_of(cell, field, x, y, 0),
                           across = order_of(cell, field, x, y, 1);
            if (cosine > 0)
                flux += cosine * (square(cabs(along)) + square(cabs(across))) +
                        square(cabs(sine_of(x) * along + sine_of(y) * across)) / cosine;
        }
    }
    return flux;
}

static double overlap_with(const json_t *meep, int samples)
{
    json_t *levels = json_object_get(meep, "levels"), *orders = json_object_get(meep, "orders");
    double top = number_at(meep, "step") * top_level(levels), own = 0, theirs = 0;
    struct cell cell = cell_of(
        (struct build){levels, number_at(meep, "index"), top, INFINITY, samples, .slices = 12});
    struct lanes *field = through(&cell, plane_wave(&cell, 0, 0, 0), NULL);
    struct passage rest = {1, .air = number_at(meep, "probe") - top};
    double complex shared = 0;
    for (size_t i = 0; i < json_array_size(orders); i++) {
        double value[4];
        for (int k = 0; k < 4; k++)
            value[k] = json_number_value(json_array_get(json_array_get(orders, i), k));
        double complex order = order_of(&cell, field, (int)value[0], (int)value[1], 0) *
                               passage_transfer(&rest, hypot(value[0], value[1]) / (CELL * PITCH));
        shared += conj(order) * (value[2] + value[3] * I);
        own += square(cabs(order));
        theirs += square(value[2]) + square(value[3]);
    }
    wave_plate_free(&cell.plate);
    return square(cabs(shared)) / (own * theirs);
}

START_TEST(cells_agree_with_meep)
{
    static const char *const names[] = {"smooth", "low", "rough"};
    json_t *meep = load(names[_i]);
    ck_assert_double_eq_tol(number_at(meep, "pitch"), PITCH, 0.005);
    double coarse = overlap_with(meep, 2), fine = overlap_with(meep, 3);
    fprintf(stderr, "%s: overlap %.3f at 2 samples, %.3f at 3\n", names[_i], coarse, fine);
    ck_assert_double_gt(coarse, 0.955);
    ck_assert_double_gt(fine, 0.97);
    json_decref(meep);
}
END_TEST

struct slab_answer {
    double complex through, back;
};

/* With the phase of the axial ray left out, as the plate has it. */
static struct slab_answer airy(struct build build, double sine, bool tm)
{
    double complex permittivity = build.index * build.index, q = csqrt(permittivity - square(sine));
    double cosine = sqrt(1 - square(sine));
    double complex r = tm ? (q - permittivity * cosine) / (q + permittivity * cosine)
                          : (cosine - q) / (cosine + q);
    double complex e = cexp(TWO_PI * q * (build.base + build.relief) * I);
    double complex axial = cexp(-TWO_PI * (creal(build.index) * build.base + build.relief) * I);
    return (struct slab_answer){axial * (1 - r * r) * e / (1 - r * r * e * e),
                                r * (1 - e * e) / (1 - r * r * e * e)};
}

static const struct build slabs[] = {
    {NULL, 1.7227 + 0.0311 * I, 1.38, 0.67, .samples = 2, .slices = 48},
    {NULL, 1.5, 2, 0, .samples = 2, .slices = 64, .along_y = true},
    {NULL, 3.42 + 0.001 * I, 0.41, 0.3, .samples = 2, .slices = 24}};

/* Up to 70 degrees. */
START_TEST(a_flat_plate_follows_airy)
{
    struct cell cell = cell_of(slabs[_i]);
    double worst = 0;
    cell.plate.tolerance = TIGHT;
    for (int order = 0; order <= 4; order++) {
        for (int part = 0; part < WAVE_PARTS; part++) {
            struct lanes *echo = new_field(&cell);
            struct lanes *out = through(&cell, plane_wave(&cell, order, 0, part), echo);
            struct slab_answer wanted = airy(slabs[_i], sine_of(order), part == slabs[_i].along_y);
            worst = fmax(worst, cabs(order_of(&cell, out, order, 0, part) - wanted.through));
            worst = fmax(worst, cabs(order_of(&cell, echo, order, 0, part) - wanted.back));
            ck_assert_double_lt(cabs(order_of(&cell, out, order, 0, !part)), 1e-4);
        }
    }
    fprintf(stderr, "n %.2f: within %.4f of Airy\n", creal(slabs[_i].index), worst);
    ck_assert_double_lt(worst, 0.01);
    wave_plate_free(&cell.plate);
}
END_TEST

/* A flat plate is the same from either side. */
START_TEST(two_plates_make_a_cavity)
{
    struct build build = slabs[1];
    struct cell cell = cell_of(build);
    double gap = 3 + 0.13 * _i, sine = sine_of(2);
    double complex way = cexp(TWO_PI * gap * sqrt(1 - square(sine)) * I), sum = 0;
    cell.plate.tolerance = TIGHT;
    double complex wave =
        order_of(&cell, through(&cell, plane_wave(&cell, 2, 0, 0), NULL), 2, 0, 0);
    for (int face = 0; face < 10; face++) {
        struct lanes *field = plane_wave(&cell, 2, 0, 0), *echo = new_field(&cell);
        kernels_portable.blend(field, wave * way, echo, 0, WAVE_PARTS * cell.size);
        struct lanes *out = through(&cell, field, echo);
        sum += face % 2 ? 0 : order_of(&cell, out, 2, 0, 0);
        wave = order_of(&cell, echo, 2, 0, 0);
    }
    struct slab_answer one = airy(build, sine, false);
    double complex round = one.back * one.back * way * way;
    ck_assert_double_gt(cabs(round), 0.05);
    ck_assert_double_lt(cabs(sum - one.through * one.through * way / (1 - round)), 0.01);
    wave_plate_free(&cell.plate);
}
END_TEST

static struct build rough(json_t *meep, double complex index, int samples)
{
    return (struct build){json_object_get(meep, "levels"),
                          index,
                          1 / (creal(index) - 1),
                          0.67,
                          samples,
                          .slices = 12};
}

START_TEST(a_clear_plate_keeps_the_energy)
{
    json_t *meep = load("rough");
    struct build build = rough(meep, 1.72, 2);
    build.slices = 48;
    struct cell cell = cell_of(build);
    struct lanes *in = plane_wave(&cell, 1, 2, _i), *echo = new_field(&cell);
    cell.plate.tolerance = 1e-3;
    double passed = flux_of(&cell, through(&cell, in, echo)), returned = flux_of(&cell, echo);
    fprintf(stderr, "energy: %.4f\n", (passed + returned) / flux_of(&cell, in));
    ck_assert_double_gt(returned, 0.05 * passed);
    ck_assert_double_eq_tol((passed + returned) / flux_of(&cell, in), 1, 0.01);
    wave_plate_free(&cell.plate);
    json_decref(meep);
}
END_TEST

/* TE waves along x and along y, so that the echo of each into the other's reverse crosses the
 * polarisations. The adjoint rests on the same law, for the light that goes through. */
START_TEST(echoes_are_reciprocal)
{
    json_t *meep = load("rough");
    struct cell cell = cell_of(rough(meep, 1.72 + 0.03 * I, 2));
    struct lanes *there = new_field(&cell), *back = new_field(&cell);
    cell.plate.tolerance = TIGHT;
    through(&cell, plane_wave(&cell, 3, 0, 1), there);
    through(&cell, plane_wave(&cell, 0, -1, 0), back);
    double complex one = order_of(&cell, there, 0, 1, 0) * sqrt(1 - square(sine_of(1)));
    double complex other = order_of(&cell, back, -3, 0, 1) * sqrt(1 - square(sine_of(3)));
    ck_assert_double_gt(cabs(one), 1e-3);
    ck_assert_double_lt(cabs(one - other), 0.01 * cabs(one));
    wave_plate_free(&cell.plate);
    json_decref(meep);
}
END_TEST

static double distance_in_air(const struct cell *cell, struct lanes *field,
                              const struct lanes *wanted)
{
    kernels_portable.blend(field, 1, wanted, -1, WAVE_PARTS * cell->size);
    return sqrt(flux_of(cell, field) / flux_of(cell, wanted));
}

START_TEST(the_usual_tolerance_is_close_to_the_answer)
{
    static const struct {
        double complex index;
        int samples;
    } materials[] = {{1.7227 + 0.0311 * I, 2}, {1.7227 + 0.002 * I, 2}, {3.42 + 0.001 * I, 4}};
    json_t *meep = load("rough");
    struct cell cell = cell_of(rough(meep, materials[_i].index, materials[_i].samples));
    struct lanes *in = plane_wave(&cell, 0, 0, 0), *usual = through(&cell, in, NULL);
    int sweeps = cell.sweeps;
    cell.plate.tolerance /= 10;
    cell.plate.most_sweeps *= 5;
    double distance = distance_in_air(&cell, usual, through(&cell, in, NULL));
    fprintf(stderr, "n %.2f, k %.3f: %.3f off after %d sweeps, against %d\n",
            creal(materials[_i].index), cimag(materials[_i].index), distance, sweeps, cell.sweeps);
    ck_assert_int_gt(sweeps, 0);
    ck_assert_int_gt(cell.sweeps, sweeps);
    ck_assert_double_lt(distance, _i == 1 ? 0.08 : 0.03);
    wave_plate_free(&cell.plate);
    json_decref(meep);
}
END_TEST

START_TEST(a_field_that_has_not_converged_is_no_number)
{
    json_t *meep = load("rough");
    struct cell cell = cell_of(rough(meep, 1.72, 2));
    struct lanes *echo = new_field(&cell);
    cell.plate.most_sweeps = 4;
    struct lanes *out = through(&cell, plane_wave(&cell, 0, 0, 0), echo);
    ck_assert_int_eq(cell.sweeps, 0);
    ck_assert(isnan(field_power(out, cell.shape)) && isnan(field_power(echo, cell.shape)));
    cell.plate.most_sweeps = 100;
    ck_assert(isnan(field_power(through(&cell, out, NULL), cell.shape)));
    ck_assert(isfinite(field_power(through(&cell, plane_wave(&cell, 0, 0, 0), NULL), cell.shape)));
    ck_assert_double_eq(field_power(through(&cell, new_field(&cell), NULL), cell.shape), 0);
    wave_plate_free(&cell.plate);
    json_decref(meep);
}
END_TEST

START_TEST(every_table_solves_as_plain_c_does)
{
    json_t *meep = load("low");
    struct build build = rough(meep, 1.72 + 0.03 * I, 3);
    struct lanes *plain = NULL;
    for (int table = 0; (build.kernels = kernels_available(table)); table++) {
        struct cell cell = cell_of(build);
        struct lanes *out = through(&cell, plane_wave(&cell, 1, 2, 0), NULL);
        if (plain)
            ck_assert_double_lt(distance_in_air(&cell, out, plain), 1e-4);
        plain = plain ? plain : out;
        wave_plate_free(&cell.plate);
    }
    json_decref(meep);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, cells_agree_with_meep, 0, 3);
    tcase_add_loop_test(tests, a_flat_plate_follows_airy, 0, COUNT_OF(slabs));
    tcase_add_loop_test(tests, two_plates_make_a_cavity, 0, 3);
    tcase_add_loop_test(tests, a_clear_plate_keeps_the_energy, 0, WAVE_PARTS);
    tcase_add_test(tests, echoes_are_reciprocal);
    tcase_add_loop_test(tests, the_usual_tolerance_is_close_to_the_answer, 0, 3);
    tcase_add_test(tests, a_field_that_has_not_converged_is_no_number);
    tcase_add_test(tests, every_table_solves_as_plain_c_does);
}
