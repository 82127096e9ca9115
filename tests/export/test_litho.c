/* The lithography emitter: levels, rules, files read back, the run sheet and the kit. */
#include "base/image.h"
#include "base/numeric.h"
#include "export/litho/chip.h"
#include "export/litho/litho.h"
#include "export/litho/outline.h"
#include "tests/export/litho_checks.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

#define TURN (632.8e-9 / 0.457018)

static void assert_unreadable(const struct fixture *fixture, const char *message)
{
    struct surface surface;
    ck_assert(!read_back(fixture, 1, &surface));
    assert_message(message);
}

static struct strbuf contents(const char *name)
{
    struct strbuf bytes = {0};
    char block[4096];
    FILE *file = fopen(scratch(name), "rb");
    ck_assert_msg(file, "no %s", name);
    for (size_t count; (count = fread(block, 1, sizeof block, file)) > 0;)
        strbuf_append(&bytes, block, count);
    fclose(file);
    return bytes;
}

START_TEST(reals_have_their_known_bytes)
{
    ck_assert_uint_eq(gds_encode_real(1), 0x4110000000000000);
    ck_assert_uint_eq(gds_encode_real(1e-3), 0x3E4189374BC6A7F0);
    ck_assert_uint_eq(gds_encode_real(1e-9), 0x3944B82FA09B5A54);
    ck_assert_double_eq(gds_decode_real(0x3944B82FA09B5A54), 1e-9);
    ck_assert_double_eq(gds_decode_real(gds_encode_real(-0.5)), -0.5);
}

START_TEST(silica_takes_three_etches)
{
    struct fixture fixture = fixture_silica(4, 4);
    start(&fixture);
    struct stack stack = fixture_stack(&fixture);
    ck_assert_int_eq(fixture.medium.levels, 8);
    ck_assert_int_eq(fixture.medium.etch_masks, 3);
    const double depth[] = {173.1e-9, 346.2e-9, 692.3e-9};
    for (int mask = 0; mask < 3; mask++)
        ck_assert_double_eq_tol(litho_mask_depth(&stack, mask), depth[mask], 0.05e-9);
    ck_assert_double_eq_tol(fixture.medium.delay[4], M_PI, 1e-12);
    ck_assert_double_eq_tol(fixture.medium.base, 1e-3 - 7 * TURN / 8, 1e-15);
    fixture_free(&fixture);
}

START_TEST(broken_rules_come_in_one_run)
{
    struct fixture fixture = fixture_silica(4, 4);
    fixture.design.levels = 6;
    fixture.design.litho.min_feature = 10e-6;
    fixture.design.litho.curve = "curve.csv";
    assert_refused(fixture, "power of two");
    assert_message("min-feature of 10");
    assert_message("has no contrast curve");
    ck_assert_int_eq(test_diag()->errors, 3);
}

START_TEST(what_cannot_be_made_is_refused)
{
    struct fixture fixture = fixture_silica(4, 4);
    fixture.design.litho.thickness = 1.2e-6;
    assert_refused(fixture, "goes through it");
    fixture = fixture_silica(4400, 4);
    fixture.design.layers.list[0].pitch = 1e-3;
    assert_refused(fixture, "32-bit coordinates");
    fixture.design.layers.list[0].pitch = 2e-9;
    assert_refused(fixture, "too fine");
    fixture.design.material.n[0] = 1;
    assert_refused(fixture, "no phase delay");
    fixture = greyscale(LINEAR_CURVE);
    fixture.design.litho.tone = TONE_PROTECTED;
    assert_refused(fixture, "no protected tone");
    fixture.design.litho.curve = NULL;
    assert_refused(fixture, "needs the process's contrast curve");
    fixture = greyscale("0,0\n65535,2\n");
    fixture.design.levels = 254;
    assert_refused(fixture, "GDS has layers for 253 greys");
    fixture = greyscale("grey,depth (nm)\n0,0\n255,2550\n");
    fixture.design.litho.curve_unit = 1e-6;
    assert_refused(fixture, "but the heading");
}

/* Odd and even sizes, each tone and mirror, and pitches on, half on and off the grid. */
START_TEST(binary_layers_read_back)
{
    struct fixture fixture = fixture_silica(1 + 5 * _i, 60 - 3 * _i);
    fixture.design.litho.tone = _i & 1 ? TONE_PROTECTED : TONE_ETCHED;
    fixture.design.litho.mirror = _i & 2;
    fixture.design.formats = _i % 5 == 4 ? FORMAT_PNG : FORMAT_GDS | FORMAT_PNG;
    fixture.design.levels = 2 << _i % 8;
    fixture.design.layers.list[0].pitch = _i % 3 == 0 ? 8e-6 : _i % 3 == 1 ? 1001e-9 : 632.8e-9;
    start_and_write(&fixture);
    assert_reads_back(&fixture, 1 + _i % 4);
    ck_assert_int_eq(test_diag()->warning_count, _i % 3 == 2 && _i % 5 != 4);
    fixture_free(&fixture);
}

START_TEST(sixteen_bit_greys_read_back)
{
    struct fixture fixture = greyscale("0,0.1\n1023,4\n");
    fixture.design.litho.mirror = true;
    fixture.design.formats = _i ? FORMAT_PNG : FORMAT_GDS | FORMAT_PNG;
    fixture.design.levels = _i ? 300 : 0;
    start_and_write(&fixture);
    ck_assert_int_eq(fixture.medium.levels, _i ? 300 : 253);
    ck_assert_int_eq(fixture.medium.code_bits, 16);
    assert_reads_back(&fixture, 3);
    ck_assert_str_eq(test_messages(), "");
    fixture_free(&fixture);
}

START_TEST(the_same_levels_give_the_same_bytes)
{
    struct fixture fixture = fixture_silica(40, 30);
    start_and_write(&fixture);
    ck_assert(fixture_write(&fixture, scratch("again"), test_diag()));
    struct strbuf first = contents(_i ? "out/layer_01_mask_2.png" : "out/layer_01.gds");
    struct strbuf second = contents(_i ? "again/layer_01_mask_2.png" : "again/layer_01.gds");
    ck_assert_uint_eq(first.length, second.length);
    ck_assert_mem_eq(first.data, second.data, first.length);
    /* Two runs in one second would hide a clock's date. */
    if (!_i)
        ck_assert_mem_eq(first.data + 10, "\x07\xD0\0\1\0\1\0\0\0\0\0\0", 12);
    strbuf_free(&first);
    strbuf_free(&second);
    fixture_free(&fixture);
}

struct tally {
    int polygons;
    size_t most_points;
};

static bool count_polygon(void *context, int layer, const struct vec2 *points, size_t count)
{
    struct tally *tally = context;
    (void)layer;
    (void)points;
    tally->polygons++;
    tally->most_points = MAX(tally->most_points, count);
    return true;
}

/* A column of cells that is straight, or that steps from side to side in every row. */
START_TEST(cells_merge_up_to_the_limit_on_points)
{
    enum { ROWS = 120 };
    int32_t x[] = {0, 1, 2, 3}, y[ROWS + 1] = {0};
    uint8_t cells[ROWS][3];
    for (int row = 0; row < ROWS; row++) {
        y[row + 1] = -row - 1;
        memset(cells[row], 1, 3);
        cells[row][row % 2 ? 0 : 2] = !_i;
    }
    struct folder *folder = folder_open(scratch("out"), test_diag());
    struct gds_writer writer = {sink_open(folder, "a.gds"), false};
    gds_begin(&writer, "A");
    ck_assert(outline_write(&(struct cell_grid){{3, ROWS}, x, y, cells[0]}, &writer));
    gds_end(&writer);
    ck_assert(sink_commit(writer.sink));
    folder_close(folder);
    struct tally tally = {0};
    ck_assert(gds_read(scratch("out/a.gds"), &(struct gds_visitor){1, count_polygon, &tally},
                       test_diag()));
    ck_assert_int_eq(tally.polygons, _i ? 3 : 1);
    ck_assert_uint_eq(tally.most_points, _i ? 197 : 5);
}

/* Puts `copies` of some records before the end of the layer's cell. */
static void add_records(const void *records, size_t count, int copies)
{
    struct strbuf bytes = contents("out/layer_01.gds");
    bytes.length -= 8;
    while (copies-- > 0)
        strbuf_append(&bytes, records, count);
    strbuf_append(&bytes, "\0\4\7\0\0\4\4\0", 8);
    scratch_file("out/layer_01.gds", bytes.data, bytes.length);
    strbuf_free(&bytes);
}

#define ON_LAYER_1 "\0\6\x0D\2\0\1"
#define END_ELEMENT "\0\4\x11\0"
/* Its corners are 16.8 mm from the axis. */
#define WIDE_TRIANGLE                                                                              \
    "\0\4\x08\0" ON_LAYER_1 "\0\x1C\x10\3"                                                         \
    "\xFF\0\0\0\xFF\0\0\0\1\0\0\0\xFF\0\0\0\0\0\0\0\1\0\0\0" END_ELEMENT
#define RECORDS(bytes) (bytes), sizeof(bytes) - 1

static const struct {
    const char *bytes;
    size_t count;
    int copies;
    const char *message;
} bad_records[] = {{RECORDS("\0\4\x0A\0"), 1, "flatten the layout"},
                   {RECORDS("\0\4\x09\0" ON_LAYER_1 END_ELEMENT), 1, "holds a path"},
                   {RECORDS("\0\4\x08\0" ON_LAYER_1 END_ELEMENT), 1, "fewer than 3 points"},
                   {RECORDS("\0\4\x08\0" END_ELEMENT), 1, "has no layer"},
                   {RECORDS("\0\4\x08\0"), 1, "has no end"},
                   {RECORDS("\0\0\0\0"), 1, "impossible length"},
                   {RECORDS("\xFF\xFE\x10\3"), 1, "ends too soon"},
                   {RECORDS("\0\4\5\2" WIDE_TRIANGLE), 1, "more than one cell"},
                   {RECORDS(WIDE_TRIANGLE), 2000, "more than 1024 times"}};

START_TEST(a_bad_layout_is_refused)
{
    struct fixture fixture = fixture_silica(6, 5);
    start_and_write(&fixture);
    add_records(bad_records[_i].bytes, bad_records[_i].count, bad_records[_i].copies);
    assert_unreadable(&fixture, bad_records[_i].message);
    scratch_text("out/layer_01.gds", "%SEMI-OASIS\r\n");
    assert_unreadable(&fixture, "not a GDSII file");
    fixture_free(&fixture);
}

START_TEST(an_edited_layout_is_what_gets_read)
{
    struct fixture fixture = fixture_silica(6, 5);
    start_and_write(&fixture);
    add_records(RECORDS(WIDE_TRIANGLE), 2);
    ck_assert_str_eq(test_messages(), "");
    for (size_t i = 0; i < model_neurons(&fixture.model); i++)
        fixture.model.level[i] &= ~1;
    assert_unreadable(&fixture, "layer_01.gds and layer_01_mask_1.png are different masks");
    ck_assert_int_eq(unlink(scratch("out/layer_01_mask_1.png")), 0);
    ck_assert_int_eq(unlink(scratch("out/layer_01_mask_2.png")), 0);
    assert_unreadable(&fixture, "layer_01_mask_1.png");
    ck_assert_int_eq(unlink(scratch("out/layer_01_mask_3.png")), 0);
    assert_reads_back(&fixture, 2);
    fixture_free(&fixture);
}

START_TEST(the_bitmap_that_disagrees_is_named)
{
    struct fixture fixture = _i ? greyscale(LINEAR_CURVE) : fixture_silica(6, 5);
    start_and_write(&fixture);
    fixture.model.level[fixture.model.pixels[0].columns + 2] ^= 2;
    fixture.design.formats = FORMAT_PNG;
    ck_assert(fixture_write(&fixture, scratch("out"), test_diag()));
    fixture.design.formats |= FORMAT_GDS;
    assert_unreadable(&fixture, _i ? "layer_01.gds and layer_01.png are different masks"
                                   : "layer_01.gds and layer_01_mask_2.png are different masks");
    assert_message("row 1, column 2");
    fixture_free(&fixture);
}

START_TEST(greys_that_overlap_may_not_go_through_the_wafer)
{
    struct fixture fixture = greyscale("0,0.5\n3,1.7\n");
    fixture.design.litho.thickness = 1.5e-6;
    fixture.design.formats = FORMAT_GDS;
    fixture.design.levels = 2;
    start_and_write(&fixture);
    assert_reads_back(&fixture, 1);
    add_records(RECORDS(WIDE_TRIANGLE), 1);
    assert_unreadable(&fixture, "more than the wafer's thickness");
    fixture_free(&fixture);
}

START_TEST(cells_have_legal_names_that_differ_between_designs)
{
    static const char *const names[] = {"left_eye",
                                        "right_eye",
                                        "left-eye",
                                        "domain maintains main",
                                        "a name that is far too long, 1",
                                        "a name that is far too long, 2",
                                        "\xC3\xA9"};
    enum { CHIPS = 4 }; /* of each design: two layers that differ in one neuron, and two objects */
    struct cell_name cells[CHIPS * COUNT_OF(names)];
    struct fixture fixture = fixture_silica(6, 5);
    start(&fixture);
    fixture.design.source = (struct source_spec){.channel_count = 16, .masks = MASKS_SEPARATE};
    struct stack stack = fixture_stack(&fixture);
    stack.index = 15;
    for (size_t i = 0; i < COUNT_OF(cells); i++) {
        uint8_t grey[6 * 5] = {i % 2};
        uint16_t level[6 * 5] = {i % 2};
        struct chip chip = {"", 'L', 64, {6, 5}, {8e-6, 8e-6}, .level = level};
        if (i % CHIPS >= 2)
            chip = (struct chip){"", 'T', 1, {6, 5}, {8e-6, 8e-6}, .grey = grey};
        fixture.design.name = names[i / CHIPS];
        cells[i] = chip_cell(&stack, &chip);
        const char *cell = cells[i].text;
        ck_assert_uint_eq(strspn(cell, "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_"), strlen(cell));
        ck_assert(strlen(cell) <= 32 && !strstr(cell, "MAIN"));
        for (size_t j = 0; j < i; j++)
            ck_assert_str_ne(cell, cells[j].text);
    }
    ck_assert_mem_eq(cells[0].text, "LEFT_EYE_C16L64_", 16);
    fixture_free(&fixture);
}

static void replace_bitmap(int columns, int rows, uint16_t grey)
{
    struct image image;
    struct strbuf png = {0};
    ck_assert(image_new(&image, columns, rows, 1, 8));
    for (int i = 0; i < columns * rows; i++)
        image.sample[i] = grey;
    image_encode_png(&image, &png);
    scratch_file("out/layer_01_mask_1.png", png.data, png.length);
    strbuf_free(&png);
    image_free(&image);
}

START_TEST(bitmaps_stand_in_for_a_missing_layout)
{
    struct fixture fixture = fixture_silica(6, 5);
    start_and_write(&fixture);
    ck_assert_int_eq(unlink(scratch("out/layer_01.gds")), 0);
    assert_reads_back(&fixture, 2);
    assert_message("bitmaps are simulated");
    replace_bitmap(18, 15, 0);
    for (size_t i = 0; i < model_neurons(&fixture.model); i++)
        fixture.model.level[i] |= 1;
    assert_reads_back(&fixture, 2);
    replace_bitmap(7, 5, 0);
    assert_unreadable(&fixture, "is 7 x 5, not 6 x 5");
    replace_bitmap(6, 5, 128);
    assert_unreadable(&fixture, "has the grey 128");
    fixture_free(&fixture);
}

START_TEST(any_allocation_may_fail)
{
    const char *directory = scratch("out");
    const struct fixture plan = _i ? greyscale("0,0\n3,1.2\n") : fixture_silica(3, 2);
    for (long count = 0, finished = false; !finished; count++) {
        struct diag diag = {0};
        struct fixture fixture = plan;
        struct stack stack = fixture_stack(&fixture);
        struct surface surface = {0};
        fixture.design.levels = 2;
        mem_fail_after(count);
        bool ok = fixture_start(&fixture, &diag) && fixture_write(&fixture, directory, &diag) &&
                  litho_emitter.read(&stack, directory, 0, 1, &surface, &diag);
        finished = mem_failure_pending();
        mem_fail_after(-1);
        ck_assert(ok || !finished);
        ck_assert_int_eq(diag.status, ok ? D2NNC_OK : D2NNC_SYSTEM_FAILURE);
        ck_assert_uint_eq(diag.warning_count, 0);
        surface_free(&surface);
        fixture_free(&fixture);
        diag_free(&diag);
    }
}

START_TEST(the_run_sheet_lists_each_mask)
{
    struct fixture fixture = _i ? greyscale(LINEAR_CURVE) : fixture_silica(200, 200);
    fixture.design.litho.mirror = true;
    start(&fixture);
    struct stack stack = fixture_stack(&fixture);
    struct strbuf text = {0};
    litho_emitter.sheet(&stack, &text);
    ck_assert(strstr(text.data, _i ? "139    138      1380.0"
                                   : "3       692.3  etched     mirrored  layer_NN_mask_3.png"));
    for (const char *line = text.data; *line; line = strchr(line, '\n') + 1)
        ck_assert_uint_le(strcspn(line, "\n"), 80);
    strbuf_free(&text);
    fixture_free(&fixture);
}

static struct input_spec recorded_input;

static bool record_object(void *context, const struct input_spec *input, const uint8_t *grey,
                          struct shape shape, double *reading, int *predicted)
{
    recorded_input = *input;
    memcpy(context, grey, shape_area(shape));
    reading[0] = 0.25;
    *predicted = 0;
    return true;
}

/* What is simulated must be what the bitmap makes: chrome, or the half-turn etch. */
START_TEST(test_objects_are_simulated_as_made)
{
    static const uint8_t grey[] = {0, 50, 100, 140, 200, 255};
    static const uint8_t made[3][6] = {
        {0, 0, 0, 255, 255, 255}, {0, 0, 85, 85, 170, 170}, {0, 0, 0, 170, 170, 170}};
    static const uint16_t drawn[3][6] = {
        {255, 255, 255, 0, 0, 0}, {255, 255, 255, 255, 0, 0}, {255, 255, 255, 0, 0, 0}};
    struct fixture fixture = fixture_silica(4, 4);
    struct detector detector = {.sign = 1, .size = {1e-4, 1e-4}};
    fixture.design.detectors = (struct detectors_spec){.count = 1, .list = &detector};
    fixture.design.input = (struct input_spec){{3e-4, 1e-4},
                                               _i ? ENCODING_PHASE : ENCODING_AMPLITUDE,
                                               _i == 2 ? 0.8 * M_PI : M_PI,
                                               _i == 2 ? 0.5 : -1,
                                               0};
    fixture.design.levels = 4;
    start(&fixture);
    uint8_t simulated[6];
    struct kit_objects objects = {
        .images = {.count = 1, .shape = {3, 2}, .grey = grey, .label = (uint16_t[]){0}},
        .class_names = (const char *[]){"shirt"},
        .simulate = record_object,
        .context = simulated};
    struct stack stack = fixture_stack(&fixture);
    struct folder *folder = folder_open(scratch("out"), test_diag());
    ck_assert(litho_emitter.kit(&stack, &objects, folder, test_diag()));
    folder_close(folder);
    ck_assert_mem_eq(simulated, made[_i], 6);
    ck_assert(!_i || fabs(recorded_input.phase_range - 1.5 * M_PI) < 1e-9);
    ck_assert(recorded_input.threshold < 0);
    struct image image;
    ck_assert(image_read_png(scratch(_i ? "out/kit/object_01_mask_2.png" : "out/kit/object_01.png"),
                             &image, test_diag()));
    ck_assert_mem_eq(image.sample, drawn[_i], sizeof drawn[_i]);
    struct strbuf signals = contents("out/kit/expected_signals.csv");
    ck_assert(strstr(signals.data, _i ? "object_01.gds,shirt,shirt,0,shirt,1,2.33"
                                      : "object_01.gds,shirt,shirt,0,shirt,1,2.5"));
    strbuf_free(&signals);
    image_free(&image);
    fixture_free(&fixture);
}

START_TEST(cells_of_an_object_are_no_finer_than_the_process)
{
    static const uint8_t grey[] = {0, 200, 255, 255, 200, 0, 255, 255};
    struct fixture fixture = fixture_silica(4, 4);
    struct detector detector = {.sign = 1, .size = {1e-4, 1e-4}};
    fixture.design.detectors = (struct detectors_spec){.count = 1, .list = &detector};
    fixture.design.input = (struct input_spec){.size = {16e-6, 8e-6}, .threshold = -1};
    fixture.design.litho.min_feature = 8e-6;
    start(&fixture);
    uint8_t simulated[8] = {0};
    struct kit_objects objects = {
        .images = {.count = 1, .shape = {4, 2}, .grey = grey, .label = (uint16_t[]){0}},
        .simulate = record_object,
        .context = simulated};
    struct stack stack = fixture_stack(&fixture);
    struct folder *folder = folder_open(scratch("out"), test_diag());
    ck_assert(litho_emitter.kit(&stack, &objects, folder, test_diag()));
    folder_close(folder);
    ck_assert_mem_eq(simulated, ((uint8_t[8]){0, 255}), 8);
    struct image image;
    ck_assert(image_read_png(scratch("out/kit/object_01.png"), &image, test_diag()));
    ck_assert(image.columns == 2 && image.rows == 1);
    image_free(&image);
    fixture_free(&fixture);
}

void add_tests(TCase *tests)
{
    add_curve_tests(tests);
    tcase_add_test(tests, reals_have_their_known_bytes);
    tcase_add_test(tests, silica_takes_three_etches);
    tcase_add_test(tests, broken_rules_come_in_one_run);
    tcase_add_test(tests, what_cannot_be_made_is_refused);
    tcase_add_loop_test(tests, binary_layers_read_back, 0, 16);
    tcase_add_loop_test(tests, sixteen_bit_greys_read_back, 0, 2);
    tcase_add_loop_test(tests, the_same_levels_give_the_same_bytes, 0, 2);
    tcase_add_loop_test(tests, cells_merge_up_to_the_limit_on_points, 0, 2);
    tcase_add_loop_test(tests, a_bad_layout_is_refused, 0, COUNT_OF(bad_records));
    tcase_add_test(tests, an_edited_layout_is_what_gets_read);
    tcase_add_loop_test(tests, the_bitmap_that_disagrees_is_named, 0, 2);
    tcase_add_test(tests, greys_that_overlap_may_not_go_through_the_wafer);
    tcase_add_test(tests, cells_have_legal_names_that_differ_between_designs);
    tcase_add_test(tests, bitmaps_stand_in_for_a_missing_layout);
    tcase_add_loop_test(tests, any_allocation_may_fail, 0, 2);
    tcase_add_loop_test(tests, the_run_sheet_lists_each_mask, 0, 2);
    tcase_add_test(tests, cells_of_an_object_are_no_finer_than_the_process);
    tcase_add_loop_test(tests, test_objects_are_simulated_as_made, 0, 3);
}
