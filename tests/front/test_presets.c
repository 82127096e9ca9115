/* Finding presets, and the printers and SLMs among them. */
#include "base/numeric.h"
#include "base/strbuf.h"
#include "front/presets.h"
#include "tests/support/support.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#define PRINTER "kind: printer\nlayer-height: 50 um\n"
#define SLM "kind: slm\npixels: 800 x 600\npitch: 20 um\n"

static const char *const bad_presets[][2] = {
    {"title: mine\n", "does not say what kind"},
    {"kind: priner\n", ":1: error: unknown kind \"priner\" [did you mean \"printer\"?]"},
    {"kind: printer\n", "has no \"layer-height\""},
    {"kind: printer\nlayer-height: 0.05\n", ":2: error: layer-height takes a length with its unit"},
    {PRINTER "first-layer: 0 mm\n", ":3: error: first-layer takes a length above 0"},
    {PRINTER "layer-height: 1 mm\n", ":3: error: \"layer-height\" was already given on line 2"},
    {PRINTER "least-pich: 1 mm\n", "did you mean \"least-pitch\"?"},
    {PRINTER "bed: 250 x 210\n", ":3: error: bed takes a size"},
    {PRINTER "typical:\n  height-scale: 2\n", ":4: error: height-scale takes a share"},
    {PRINTER "typical:\n  lateral: -1 mm\n", ":4: error: lateral takes a length"},
    {PRINTER "typical:\n\tlateral: 1 mm\n", ":4: error: this is not valid YAML"},
    {PRINTER "title: &a x\nnote: *a\n", ":4: error: a preset cannot use YAML aliases"},
    {PRINTER "note: [[[[[[[[[[[[[[x]]]]]]]]]]]]]]\n", "nested 12 deep, at most"},
    {PRINTER "[a, b]: 1\n", ":3: error: a key must be a word"},
    {PRINTER "bed:\n  - 1 mm\n  - x\n", ":3: error: bed takes a size"},
    {"", "no \"key: value\" lines"},
    {SLM "bits: 8.5\n", ":4: error: bits takes a whole number"},
    {SLM "bits: 8\nsign: up\n", "use one of rising, falling"},
    {"- a\n- b\n", "no \"key: value\" lines"}};

static struct preset load(enum preset_kind kind, const char *name)
{
    struct preset preset;
    ck_assert_msg(preset_load(kind, name, scratch("design.xml"), NOWHERE, &preset, test_diag()),
                  "%s", test_messages());
    return preset;
}

static void assert_refused(enum preset_kind kind, const char *name, const char *message)
{
    struct preset preset;
    ck_assert(!preset_load(kind, name, scratch("design.xml"), (struct place){"design.xml", 7},
                           &preset, test_diag()));
    assert_message(message);
    preset_free(&preset);
}

START_TEST(the_library_is_whole_and_cites_its_sources)
{
    struct preset_list list;
    int count[PRESET_ANY] = {0};
    ck_assert(preset_list_load(&list, test_diag()));
    for (size_t i = 0; i < list.count; i++) {
        const struct preset *preset = &list.presets[i];
        count[preset->kind]++;
        ck_assert_msg(preset->title[0] && preset->source[0] && preset->fact_count > 0 &&
                          error_sizes_any(&preset->typical),
                      "%s", preset->name);
    }
    ck_assert(count[PRESET_MATERIAL] >= 20 && count[PRESET_PRINTER] >= 6 && count[PRESET_SLM] >= 8);
    ck_assert_str_eq(test_messages(), "");
    preset_list_free(&list);
}
END_TEST

START_TEST(printers_and_panels_have_their_makers_figures)
{
    struct preset printer = load(PRESET_PRINTER, "objet30"), panel = load(PRESET_SLM, "pluto");
    ck_assert(printer.print.layer_height == 28e-6 && printer.print.least_pitch == 0.21e-3);
    ck_assert(printer.print.distorted_pitch == 0.42e-3 && printer.print.bed.y == 0.192);
    ck_assert_str_eq(printer.print.technology, "polyjet");
    ck_assert(panel.slm.pixels.columns == 1920 && panel.slm.pixels.rows == 1080);
    ck_assert(panel.slm.pitch == 8e-6 && panel.slm.bits == 8);
    ck_assert_double_eq(panel.typical.size[ERROR_HEIGHT_SCALE], 0.03);
    ck_assert_double_eq_tol(printer.typical.size[ERROR_ROTATION], 0.2 * M_PI / 180, 1e-15);
    preset_free(&printer);
    preset_free(&panel);
}
END_TEST

START_TEST(a_name_may_be_typed_in_any_way)
{
    static const char *const names[][2] = {{"Fused Silica", "fused-silica"},
                                           {"SiO2", "fused-silica"},
                                           {"PLUTO-2.1", "pluto"},
                                           {"prusa_mk4_0.25", "prusa-mk4-0.25"},
                                           {PRESET_BINARY_LITHOGRAPHY, "binary-lithography"}};
    struct preset preset = load(PRESET_ANY, names[_i][0]);
    ck_assert_str_eq(preset.name, names[_i][1]);
    preset_free(&preset);
}
END_TEST

START_TEST(a_wrong_name_is_reported_where_it_was_written)
{
    assert_refused(PRESET_MATERIAL, "veroblakplus",
                   "design.xml:7: error: unknown material \"veroblakplus\" [did you mean "
                   "\"veroblackplus\"?");
    assert_refused(PRESET_SLM, "hamamatsu", "did you mean \"hamamatsu-x15213\"?");
    assert_refused(PRESET_MATERIAL, "objet30", "is a printer, not a material");
    assert_refused(PRESET_MATERIAL, "resin.yaml", "there is no file");
}
END_TEST

START_TEST(a_users_file_is_found_beside_the_design)
{
    scratch_text("my panel.yml",
                 "\xEF\xBB\xBFKind: SLM\r\npixels: 800\u00d7600\r\npitch: 20um\r\n"
                 "bits: 10\r\nsign: falling\r\ngrey-2pi: 870\r\nzero-order: 2 %\r\n");
    struct preset panel = load(PRESET_SLM, "my panel.yml");
    ck_assert(panel.slm.pixels.rows == 600 && panel.slm.pitch == 20e-6 && panel.slm.bits == 10);
    ck_assert(panel.slm.sign == SIGN_FALLING && panel.slm.grey_2pi == 870);
    ck_assert_double_eq(panel.slm.zero_order, 0.02);
    preset_free(&panel);
}
END_TEST

START_TEST(a_bad_file_is_refused_at_its_line)
{
    assert_refused(PRESET_ANY, scratch_text("bad.yaml", bad_presets[_i][0]), bad_presets[_i][1]);
}
END_TEST

/* Depth, then anchors: the loader's time grows as the square of each. */
START_TEST(a_flood_is_refused_before_it_is_loaded)
{
    struct strbuf text = {0};
    strbuf_puts(&text, PRINTER "note: [");
    for (int i = 0; i < 500000; i++)
        strbuf_printf(&text, _i ? "&a%d x," : "[%d,", i);
    assert_refused(PRESET_ANY, scratch_text("flood.yaml", text.data),
                   ":3: error: a preset may have 20000 entries, nested 12 deep");
    strbuf_free(&text);
}
END_TEST

START_TEST(a_bad_file_in_the_library_hides_no_other)
{
    ck_assert_int_eq(setenv("D2NNC_HOME", scratch(""), 1), 0);
    assert_refused(PRESET_PRINTER, "ours", "cannot read the presets");
    ck_assert_int_eq(mkdir(scratch("materials"), 0700), 0);
    scratch_text("materials/broken.yaml", "kind: printer\n");
    scratch_text("materials/ours.yaml", PRINTER "aliases: [basement, old]\n");
    struct preset_list list;
    ck_assert(preset_list_load(&list, test_diag()) && list.count == 1);
    assert_message("broken.yaml has errors, and is left out");
    struct preset printer = load(PRESET_PRINTER, "old");
    ck_assert_double_eq(printer.print.layer_height, 50e-6);
    preset_free(&printer);
    preset_list_free(&list);
    ck_assert_int_eq(unsetenv("D2NNC_HOME"), 0);
}
END_TEST

START_TEST(running_out_of_memory_is_reported)
{
    const char *path = scratch_text("t.csv", "nm,n,k\n400,1.5,0\n700,1.4,0\n");
    const char *const names[] = {SOURCEDIR "/materials/hdpe.yaml", "objet30", "pluto", path};
    for (long count = 0, pending = false; !pending; count++) {
        struct diag quiet = {0};
        struct preset preset;
        mem_fail_after(count);
        bool good = preset_load(PRESET_ANY, names[_i], NULL, NOWHERE, &preset, &quiet);
        pending = mem_failure_pending();
        mem_fail_after(-1);
        ck_assert(good == pending);
        ck_assert_int_eq(quiet.status, good ? D2NNC_OK : D2NNC_SYSTEM_FAILURE);
        preset_free(&preset);
    }
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, the_library_is_whole_and_cites_its_sources);
    tcase_add_test(tests, printers_and_panels_have_their_makers_figures);
    tcase_add_loop_test(tests, a_name_may_be_typed_in_any_way, 0, 5);
    tcase_add_test(tests, a_wrong_name_is_reported_where_it_was_written);
    tcase_add_test(tests, a_users_file_is_found_beside_the_design);
    tcase_add_loop_test(tests, a_bad_file_is_refused_at_its_line, 0, COUNT_OF(bad_presets));
    tcase_add_loop_test(tests, a_flood_is_refused_before_it_is_loaded, 0, 2);
    tcase_add_test(tests, a_bad_file_in_the_library_hides_no_other);
    tcase_add_loop_test(tests, running_out_of_memory_is_reported, 0, 4);
}
