/* Printed plates: their meshes, and what is read back from them. */
#include "base/numeric.h"
#include "base/random.h"
#include "export/print/stl.h"
#include "tests/export/print_fixture.h"
#include "tests/export/print_solid.h"

#include <string.h>

static const double float_slack = 2e-10; /* metres: a float's step at 2 mm */

static double array_volume(const struct fixture *fixture)
{
    double sum = 0;
    for (int row = 0; row < fixture->model.pixels[0].rows; row++)
        for (int column = 0; column < fixture->model.pixels[0].columns; column++)
            sum += fixture->medium.base + fixture_height(fixture, 0, column, row);
    return 1e9 * sum * square(fixture->layer.pitch);
}

START_TEST(a_checkerboard_is_manifold_with_the_right_volume)
{
    struct fixture *fixture = fixture_new();
    fixture->design.print.frame = 0;
    fixture_write(fixture, checkerboard);
    struct solid solid = solid_sound(scratch("out/layer_01.stl"));
    ck_assert_double_eq_tol(solid.volume, 240 * 0.5 + 240 * 1.15, 1e-5 * solid.volume);
    ck_assert_uint_lt(solid.count, 24 * 20 * (MESH_MAX_TRIANGLES / MESH_MAX_PIXELS));
    assert_reads_back(fixture, 0, 3, float_slack);
    assert_admesh_content("out/*.stl", 2);
    assert_slicer_content("out/*.stl", 2);
}
END_TEST

START_TEST(outside_programs_accept_framed_plates)
{
    struct fixture *fixture = fixture_new();
    fixture->layer.pixels = (struct shape){61, 48};
    fixture->layer.pitch = 0.4e-3;
    fixture->design.formats |= FORMAT_3MF;
    fixture_write(fixture, random_levels);
    solid_sound(scratch("out/layer_01.stl"));
    assert_admesh_content("out/*.stl", 2);
    assert_slicer_content("out/*.stl out/*.3mf", 4);
}
END_TEST

START_TEST(plates_of_any_shape_are_sound_and_read_back)
{
    struct random random = random_stream(1, "plates", _i);
    struct fixture *fixture = fixture_new();
    struct design *design = &fixture->design;
    design->layers.count = 1;
    fixture->layer.pixels.columns = 1 + (int)random_below(&random, 19);
    fixture->layer.pixels.rows = 1 + (int)random_below(&random, 19);
    fixture->layer.pitch = 1e-5 * pow(500, random_uniform(&random));
    design->print.frame = _i % 3 ? 1e-2 * random_uniform(&random) : 0;
    design->levels = _i % 2 ? 2 + _i % 3 : 0;
    design->formats = FORMAT_STL | FORMAT_3MF;
    fixture_write(fixture, random_levels);
    struct solid solid = solid_sound(scratch("out/layer_01.stl"));
    if (design->print.frame == 0)
        ck_assert_double_eq_tol(solid.volume, array_volume(fixture), 1e-3 * solid.volume);
    assert_reads_back(fixture, 0, 1 + _i % 4, float_slack);
    design->formats = FORMAT_3MF;
    assert_reads_back(fixture, 0, 2, float_slack);
}
END_TEST

static struct solid solid_of(const struct relief *relief)
{
    struct folder *folder = folder_open(scratch("out"), test_diag());
    ck_assert(folder && stl_write(relief, folder, "part.stl"));
    folder_close(folder);
    return solid_load(scratch("out/part.stl"));
}

/* Each of the 4^4 ways for four cells to meet, air included, inside a rim that holds them. */
START_TEST(every_kind_of_corner_is_sound)
{
    fixture_new();
    enum { KINDS = 256, COLUMNS = 3 * KINDS + 1 };
    static float heights[4][COLUMNS];
    for (int row = 0; row < 4; row++)
        for (int column = 0; column < COLUMNS; column++) {
            bool rim = row % 3 == 0 || column % 3 == 0;
            int shift = rim ? 0 : 2 * (2 * (row - 1) + column % 3 - 1);
            heights[row][column] = rim ? 0.5F + (float)_i : (float)(column / 3 >> shift & 3);
        }
    struct sketch sketch = {0};
    struct relief relief;
    sketch_cells(&sketch, (struct box){-300, -2, 300, 2}, (struct shape){COLUMNS, 4}, *heights);
    ck_assert(sketch_finish(&sketch, &relief));
    struct solid solid = solid_of(&relief);
    relief_free(&relief);
    ck_assert_pstr_eq(solid_fault(&solid), NULL);
}
END_TEST

START_TEST(the_edge_count_sees_faults)
{
    fixture_write(fixture_new(), checkerboard);
    struct solid solid = solid_sound(scratch("out/layer_01.stl"));
    solid.count--;
    ck_assert_pstr_eq(solid_fault(&solid), "an edge is open");

    /* Two cubes that share one upright edge, as in a plain staircase. */
    struct relief cube = {1, 1, (double[]){0, 1}, (double[]){0, 1}, (float[]){1}};
    struct facet both[24];
    memcpy(both, solid_of(&cube).facets, 12 * sizeof *both);
    cube.x = cube.y = (double[]){1, 2};
    memcpy(both + 12, solid_of(&cube).facets, 12 * sizeof *both);
    ck_assert_ptr_nonnull(
        strstr(solid_fault(&(struct solid){.count = 24, .facets = both}), "two faces"));
}
END_TEST

START_TEST(plateaus_are_flat_in_place_and_on_the_grid)
{
    struct fixture *fixture = fixture_new();
    fixture->design.print.first_layer = 0.13e-3;
    fixture_write(fixture, random_levels);
    struct solid solid = solid_sound(scratch("out/layer_02.stl"));
    const double low[] = {-16, -14, 0}, high[] = {16, 14, 0.53 + 0.95};
    for (int axis = 0; axis < 3; axis++) {
        ck_assert_double_eq_tol(solid.low[axis], low[axis], 1e-6);
        ck_assert_double_eq_tol(solid.high[axis], high[axis], 1e-6);
    }
    for (int at = 0; at < 24 * 20 * 4; at++) {
        int column = at / 4 % 24, row = at / 4 / 24;
        double x = column - 12 + (at & 1 ? 0.01 : 0.99), y = 10 - row - (at & 2 ? 0.01 : 0.99);
        ck_assert_double_eq_tol(solid_top(&solid, x, y),
                                0.53 + 1e3 * fixture_height(fixture, 1, column, row), 1e-6);
    }
    for (size_t i = 0; i < solid.count; i++) {
        double layers = (solid.facets[i].corner[0][2] - 0.13) / 0.05;
        ck_assert(solid.facets[i].corner[0][2] == 0 || fabs(layers - round(layers)) < 1e-4);
    }
}
END_TEST

START_TEST(a_plate_has_its_key_and_its_number)
{
    struct fixture *fixture = fixture_new();
    fixture->design.print.frame = 7e-3;
    fixture_write(fixture, random_levels);
    struct solid solid = solid_sound(scratch("out/layer_02.stl"));
    char label[64] = "", *next = label;
    for (int row = 0; row < 5; row++, *next++ = '\n')
        for (int column = 0; column < 7; column++)
            *next++ = solid_top(&solid, column - 11.5, 15.5 - row) < 1 ? '#' : ' ';
    ck_assert_str_eq(label, "### ###\n"
                            "# #   #\n"
                            "# # ###\n"
                            "# # #  \n"
                            "### ###\n");
    ck_assert_double_eq(solid_top(&solid, -6, -16), 0);
    ck_assert_double_gt(solid_top(&solid, 6, -16), 1);
    ck_assert_double_gt(solid_top(&solid, -6, -11), 1);
}
END_TEST

static unsigned terraces(int layer, int column, int row)
{
    return random_levels(layer, column / 256, row / 8);
}

START_TEST(the_largest_plate_is_written_and_read_back)
{
    struct fixture *fixture = fixture_new();
    fixture->design.layers.count = 1;
    fixture->layer.pixels = (struct shape){2048, 2048};
    fixture->layer.pitch = 0.09e-3;
    fixture_write(fixture, terraces);
    solid_sound(scratch("out/layer_01.stl"));
    assert_reads_back(fixture, 0, 1, float_slack);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, NULL, fixture_free);
    tcase_add_test(tests, a_checkerboard_is_manifold_with_the_right_volume);
    tcase_add_test(tests, outside_programs_accept_framed_plates);
    tcase_add_loop_test(tests, plates_of_any_shape_are_sound_and_read_back, 0, 48);
    tcase_add_loop_test(tests, every_kind_of_corner_is_sound, 0, 4);
    tcase_add_test(tests, the_edge_count_sees_faults);
    tcase_add_test(tests, plateaus_are_flat_in_place_and_on_the_grid);
    tcase_add_test(tests, a_plate_has_its_key_and_its_number);
    tcase_add_test(tests, the_largest_plate_is_written_and_read_back);
    add_rule_tests(tests);
    add_file_tests(tests);
    add_kit_tests(tests);
    add_slicer_tests(tests);
}
