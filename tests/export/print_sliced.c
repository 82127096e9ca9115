/* Printed plates as PrusaSlicer makes them, with the settings on the build sheet. */
#include "front/presets.h"
#include "tests/export/print_fixture.h"
#include "tests/export/programs.h"

#include <string.h>

/* A rough plate of 10 x 10 pixels, on the printer of a preset. */
static struct fixture *fixture_on(const struct preset *printer)
{
    struct fixture *fixture = fixture_new();
    struct design *design = &fixture->design;
    design->layers.count = 1;
    fixture->layer.pixels = (struct shape){10, 10};
    design->formats = FORMAT_STL | FORMAT_PNG;
    design->print = printer->print;
    design->print.printer = printer->name;
    design->print.base = 0.5e-3;
    design->print.frame = 2.5e-3;
    design->tolerances.typical = true;
    design->tolerances.errors = printer->typical;
    return fixture;
}

static void take_least_pitch(struct fixture *fixture)
{
    for (int hundredths = 1; hundredths < 300; hundredths++) {
        struct diag silent = {0};
        struct medium medium;
        fixture->layer.pitch = hundredths * 1e-5;
        fixture_arrange(fixture);
        bool accepted = print_emitter.describe(&fixture->design, 0, &medium, &silent);
        medium_free(&medium);
        diag_free(&silent);
        if (accepted)
            return;
    }
    ck_abort_msg("no pitch is accepted");
}

/* `verdict` is what the judge must say, of `how` it is to slice. */
static void assert_sliced(struct fixture *fixture, const char *how, const char *verdict)
{
    fixture_write(fixture, random_levels);
    struct strbuf sheet = {0}, said = {0};
    print_emitter.sheet(&fixture->stack, &sheet);
    scratch_text("out/BUILD.txt", strbuf_text(&sheet));
    program_run(&said, PYTHON " -B '" SOURCEDIR "/tests/export/print_sliced.py' '%s' %s",
                scratch("out"), how);
    assert_holds(strbuf_text(&said), verdict);
    strbuf_free(&sheet);
    strbuf_free(&said);
}

static bool can_slice(void)
{
    return program_works("PrusaSlicer, NumPy and Pillow",
                         "command -v prusa-slicer && " PYTHON " -c 'import numpy, PIL'");
}

START_TEST(each_filament_printer_lays_the_heights_at_its_least_pitch)
{
    if (!can_slice())
        return;
    struct preset_list list;
    ck_assert(preset_list_load(&list, test_diag()));
    int sliced = 0;
    for (const struct preset *preset = list.presets; preset < list.presets + list.count; preset++) {
        if (!preset->print.technology || strcmp(preset->print.technology, "fdm") != 0)
            continue;
        struct fixture *fixture = fixture_on(preset);
        take_least_pitch(fixture);
        assert_sliced(fixture, "filament", "all tops are right");
        sliced++;
    }
    ck_assert_int_ge(sliced, 2);
    preset_list_free(&list);
}
END_TEST

START_TEST(a_pitch_that_is_refused_would_lose_pixels)
{
    if (!can_slice())
        return;
    struct preset printer;
    ck_assert(preset_load(PRESET_PRINTER, "prusa-mk4", NULL, NOWHERE, &printer, test_diag()));
    struct fixture *fixture = fixture_on(&printer);
    fixture->layer.pitch = 0.5e-3;
    ck_assert(!fixture_describe(fixture));
    assert_message("use pitch=\"1.1 mm\" or more");
    fixture->design.compiled = true;
    assert_sliced(fixture, "filament --line 0.45", "tops are wrong");
    assert_message("warning: the printer cannot make a pitch of 0.5 mm");
    preset_free(&printer);
}
END_TEST

START_TEST(with_no_layer_height_the_sheet_gives_one_that_is_exact)
{
    if (!can_slice())
        return;
    struct fixture *fixture = fixture_on(&(struct preset){.print.technology = "fdm"});
    fixture->layer.pitch = 1.1e-3;
    fixture->design.levels = 6;
    fixture->design.print.base = 0.47e-3;
    assert_sliced(fixture, "filament", "all tops are right");
}
END_TEST

START_TEST(an_sl1s_exposes_the_heights_only_without_its_pad)
{
    if (!can_slice())
        return;
    struct preset printer;
    ck_assert(preset_load(PRESET_PRINTER, "prusa-sl1s", NULL, NOWHERE, &printer, test_diag()));
    struct fixture *fixture = fixture_on(&printer);
    fixture->layer.pitch = printer.print.distorted_pitch;
    assert_sliced(fixture, _i ? "resin --stock-pad" : "resin",
                  _i ? "100 tops are wrong, by 1.00 to 1.00 mm" : "all tops are right");
    preset_free(&printer);
}
END_TEST

void add_slicer_tests(TCase *tests)
{
    tcase_add_test(tests, each_filament_printer_lays_the_heights_at_its_least_pitch);
    tcase_add_test(tests, a_pitch_that_is_refused_would_lose_pixels);
    tcase_add_test(tests, with_no_layer_height_the_sheet_gives_one_that_is_exact);
    tcase_add_loop_test(tests, an_sl1s_exposes_the_heights_only_without_its_pad, 0, 2);
}
