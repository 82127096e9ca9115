/* Printed plates: the z grid, the design rules and the build sheet. */
#include "base/numeric.h"
#include "base/random.h"
#include "tests/export/print_fixture.h"

#include <string.h>

START_TEST(the_printer_sets_the_levels)
{
    struct fixture *fixture = fixture_new();
    fixture->design.source.wavelength[0] = SPEED_OF_LIGHT / 0.4e12;
    fixture->design.material.n[0] = 1.7227;
    fixture->design.print.layer_height = fixture->design.print.first_layer = 28e-6;
    ck_assert(fixture_describe(fixture));
    ck_assert_int_eq(fixture->medium.levels, 37);
    ck_assert_double_eq_tol(fixture->medium.base, 18 * 28e-6, 1e-15);
    fixture->design.print.layer_height = fixture->design.print.first_layer = 0.2e-3;
    ck_assert(fixture_describe(fixture));
    ck_assert_int_eq(fixture->medium.levels, 5);
    ck_assert_double_eq_tol(fixture->medium.base, 0.6e-3, 1e-15);
    ck_assert_str_eq(test_messages(), "");
}
END_TEST

START_TEST(levels_are_distinct_whole_layers_within_a_turn)
{
    struct random random = random_stream(1, "grids", 0);
    for (int trial = 0; trial < 300; trial++) {
        struct fixture *fixture = fixture_new();
        double layer = fixture->design.print.layer_height = 1e-5 * pow(60, random_uniform(&random));
        fixture->design.levels =
            trial % 2 ? 0 : 2 + (int)random_below(&random, lround(1e-3 / layer) - 1);
        ck_assert_msg(fixture_describe(fixture), "%s", test_messages());
        const struct medium *medium = &fixture->medium;
        ck_assert(medium->base > 0.5e-3 - 1e-12 && medium->base < 0.5e-3 + layer);
        ck_assert(medium->height[0] == 0 && medium->delay[medium->levels - 1] < TWO_PI);
        for (int level = 1; level < medium->levels; level++) {
            double height = medium->height[level];
            ck_assert(height > medium->height[level - 1] && fabs(remainder(height, layer)) < 1e-15);
            ck_assert_double_eq_tol(medium->delay[level], TWO_PI * 0.75 * height / 0.75e-3, 1e-12);
        }
    }
}
END_TEST

START_TEST(delays_a_turn_apart_have_one_height)
{
    struct fixture *fixture = fixture_new();
    ck_assert(fixture_describe(fixture));
    const struct medium *medium = &fixture->medium;
    ck_assert_double_eq_tol(medium->height[medium_nearest(medium, -M_PI / 2)], 0.75e-3, 1e-15);
    ck_assert_double_eq_tol(medium->height[medium_nearest(medium, 3 * M_PI / 2)], 0.75e-3, 1e-15);
}
END_TEST

/* One number of the fixture's design is changed. */
#define SET(field, value) offsetof(struct fixture, design.field), (value)
#define GAP(index, value) offsetof(struct fixture, gaps[index]), (value)
static const struct rule {
    size_t offset;
    double value;
    bool kit;
    const char *message;
} rules[] = {
    {SET(print.least_pitch, 1.1e-3), false, "error: the printer cannot make a pitch of 1 mm"},
    {SET(print.distorted_pitch, 1.1e-3), false,
     "no blur is known to simulate that [use pitch=\"1.1 mm\" or more"},
    {SET(print.bed.x, 27e-3), false, "error: a plate is 32 mm x 28 mm with its frame"},
    {SET(print.frame, 0), false, "warning: a frame of 0"},
    {SET(print.layer_height, 0), false,
     "warning: no layer height is known, so the plates are made for layers of 31.25 um"},
    {SET(print.layer_height, 0.7e-3), false, "error: too few levels"},
    {SET(print.layer_height, 0.5e-3), false, "warning: with only 2 levels, each plate sends 59%"},
    {SET(material.n, 1), false, "error: a relief with n = 1 delays nothing"},
    {SET(material.k, 0.3), false, "warning: the plates absorb almost all the light"},
    {SET(material.k, 3), false, "error: the plates absorb all the light"},
    {SET(print.frame, 1e-3), true, "error: the kit's holder needs a frame of 2 mm"},
    {GAP(1, 2e-3), true, "error: the kit's holder needs 2.05 mm from each plane"},
    {GAP(1, 20), true, "error: the kit's holder cannot be cut into 64 sections"},
    {SET(input.size.y, 21e-3), true, "error: the kit needs the object and the detectors"},
    {SET(sensor.size.x, 25e-3), true, "error: the kit needs the object and the detectors"},
};

START_TEST(a_broken_rule_is_named_with_a_hint)
{
    const struct rule *rule = &rules[_i];
    struct fixture *fixture = fixture_new();
    fixture->design.kit = rule->kit;
    ck_assert(fixture_describe(fixture));
    ck_assert_str_eq(test_messages(), "");
    memcpy((char *)fixture + rule->offset, &rule->value, sizeof rule->value);
    ck_assert_int_eq(fixture_describe(fixture), rule->message[0] == 'w');
    assert_message(rule->message);
    ck_assert_ptr_null(strstr(test_messages(), "[]"));
}
END_TEST

START_TEST(a_distorted_pitch_needs_the_blur_that_simulates_it)
{
    struct fixture *fixture = fixture_new();
    struct design *design = &fixture->design;
    design->print.distorted_pitch = 1.23412e-3;
    design->print.technology = "polyjet";
    design->print.printer = "mine";
    design->tolerances.typical = true;
    design->tolerances.errors.size[ERROR_BLUR] = 50e-6;
    ck_assert(fixture_describe(fixture));
    ck_assert_str_eq(test_messages(), "");
    design->print.technology = "fdm";
    ck_assert(!fixture_describe(fixture));
    assert_message("a slicer would leave lone pixels out [use pitch=\"1.235 mm\" or more");
    design->print.technology = "polyjet";
    design->tolerances.errors.size[ERROR_BLUR] = 0;
    ck_assert(!fixture_describe(fixture));
    design->tolerances.typical = false;
    ck_assert(fixture_describe(fixture));
    assert_message("the design has removed the blur");
}
END_TEST

START_TEST(filament_from_an_unknown_nozzle_is_held_to_the_common_one)
{
    struct fixture *fixture = fixture_new();
    fixture->design.print.technology = "fdm";
    ck_assert(!fixture_describe(fixture));
    assert_message("use pitch=\"1.1 mm\" or more, or for a finer nozzle give least-pitch");
    fixture->design.print.least_pitch = 0.7e-3;
    ck_assert(fixture_describe(fixture));
}
END_TEST

START_TEST(one_relief_is_no_phase_object_for_two_wavelengths)
{
    struct fixture *fixture = fixture_new();
    struct design *design = &fixture->design;
    design->source = (struct source_spec){.channel_count = 2, .wavelength = {0.75e-3, 0.6e-3}};
    design->material.n[1] = 1.75;
    design->kit = true;
    ck_assert(fixture_describe(fixture));
    design->input.encoding = ENCODING_PHASE;
    ck_assert(!fixture_describe(fixture));
    assert_message("error: the design's phase objects delay every channel alike");
    design->source.masks = _i ? MASKS_SEPARATE : MASKS_SHARED;
    design->compiled = !_i;
    ck_assert(fixture_describe(fixture));
}
END_TEST

START_TEST(all_errors_come_in_one_run_at_their_lines)
{
    struct fixture *fixture = fixture_new();
    struct origin levels = {"print.levels", {"design.xml", 9}, NULL};
    struct origin layers = {"layers", {"design.xml", 5}, &levels};
    fixture->design.origins = &layers;
    fixture->design.levels = 21;
    fixture->layer.pixels = (struct shape){2049, 2048};
    ck_assert(!fixture_describe(fixture));
    assert_message("design.xml:5: error: a plate is");
    assert_message("design.xml:5: error: a layer has 4196352 pixels");
    assert_message("design.xml:9: error: 21 levels were asked for, but layers of");
}
END_TEST

START_TEST(a_plate_may_be_turned_to_fit_the_bed)
{
    struct fixture *fixture = fixture_new();
    fixture->design.print.bed = (struct vec2){28e-3, 32e-3};
    ck_assert_msg(fixture_describe(fixture), "%s", test_messages());
}
END_TEST

START_TEST(only_meshes_warn_of_their_size)
{
    struct fixture *fixture = fixture_new();
    fixture->layer.pixels = (struct shape){600, 600};
    fixture->layer.pitch = 0.3e-3;
    fixture->design.formats = FORMAT_PNG;
    ck_assert(fixture_describe(fixture));
    ck_assert_str_eq(test_messages(), "");
    fixture->design.formats = FORMAT_STL;
    ck_assert(fixture_describe(fixture));
    assert_message("warning: a plate may take 167 MB as STL");
}
END_TEST

START_TEST(the_sheet_gives_facing_and_slicer_settings)
{
    static const char *const parts[] = {"32 x 28 x 1.45 mm",
                                        "20 levels",
                                        "flat face looks at the source",
                                        "Layer height  0.05 mm",
                                        "First layer   0.2 mm",
                                        "Infill        100%",
                                        "ironing",
                                        "Line width    0.41 mm at most",
                                        "window of 24 x 20 mm"};
    struct fixture *fixture = fixture_new();
    fixture->design.print.technology = "fdm";
    fixture->design.print.least_pitch = 0.7e-3;
    fixture_quantize(fixture, random_levels);
    struct strbuf text = {0};
    print_emitter.sheet(&fixture->stack, &text);
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        assert_holds(strbuf_text(&text), parts[i]);
    strbuf_free(&text);
}
END_TEST

START_TEST(every_technology_has_a_sheet_of_80_columns)
{
    static const char *const technologies[] = {"fdm", "resin", "polyjet", NULL, NULL};
    static const char *const advice[] = {"Arachne", "Pad           none", "glossy", "Infill",
                                         "scaffold"};
    struct fixture *fixture = fixture_new();
    fixture->design.print.technology = technologies[_i];
    fixture->layer.pitch = _i < 4 ? 1.234567e-3 : 1.234567e-6;
    fixture_quantize(fixture, random_levels);
    struct strbuf text = {0};
    print_emitter.sheet(&fixture->stack, &text);
    assert_holds(strbuf_text(&text), advice[_i]);
    for (const char *line = strbuf_text(&text); *line; line = strchr(line, '\n') + 1)
        ck_assert_uint_le(strcspn(line, "\n"), 80);
    strbuf_free(&text);
}
END_TEST

void add_rule_tests(TCase *tests)
{
    tcase_add_test(tests, the_printer_sets_the_levels);
    tcase_add_test(tests, levels_are_distinct_whole_layers_within_a_turn);
    tcase_add_test(tests, delays_a_turn_apart_have_one_height);
    tcase_add_loop_test(tests, a_broken_rule_is_named_with_a_hint, 0, COUNT_OF(rules));
    tcase_add_test(tests, a_distorted_pitch_needs_the_blur_that_simulates_it);
    tcase_add_test(tests, filament_from_an_unknown_nozzle_is_held_to_the_common_one);
    tcase_add_loop_test(tests, every_technology_has_a_sheet_of_80_columns, 0, 5);
    tcase_add_loop_test(tests, one_relief_is_no_phase_object_for_two_wavelengths, 0, 2);
    tcase_add_test(tests, all_errors_come_in_one_run_at_their_lines);
    tcase_add_test(tests, a_plate_may_be_turned_to_fit_the_bed);
    tcase_add_test(tests, only_meshes_warn_of_their_size);
    tcase_add_test(tests, the_sheet_gives_facing_and_slicer_settings);
}
