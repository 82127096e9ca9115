/* Designs read as they were meant, however they were typed or saved. */
#include "tests/front/fixture.h"

#include "base/numeric.h"
#include "base/paths.h"

#include <locale.h>
#include <stdio.h>

#define ASSERT_NEAR(a, b) ck_assert_double_eq_tol((a), (b), 1e-12 * fabs(b))

START_TEST(the_first_example_reads_in_si_units)
{
    struct design design;
    ck_assert(load_file(SOURCEDIR "/examples/fashion-thz.xml", NULL, 10, &design));
    ck_assert_str_eq(design.name, "fashion-thz");
    ASSERT_NEAR(design.source.wavelength[0], 0.749481145e-3);
    ck_assert_str_eq(design.data.dataset, "fashion-mnist");
    ck_assert(design.input.size.x == 0.042 && design.input.size.y == 0.042);
    ck_assert(design.layers.count == 5 && design.layers.list[4].pixels.rows == 200);
    ASSERT_NEAR(design_z(&design, 5), 0.27);
    ck_assert(design.process == PROCESS_PRINT && design.formats == FORMAT_STL);
    ck_assert(design.material.n[0] == 1.7227 && design.material.k[0] == 0.0311);
    ck_assert(design.print.layer_height == 28e-6 && design.print.base == 0.5e-3);
    ck_assert(design.tolerances.errors.size[ERROR_HEIGHT] == 20e-6);
    ck_assert_int_eq(design_place(&design, "layers.pitch").line, 8);
    design_free(&design);
}
END_TEST

START_TEST(a_minimal_design_leaves_training_to_the_engine)
{
    struct design design = load(LEAST, NULL);
    ck_assert_str_eq(test_messages(), "");
    ck_assert_str_eq(design.name, "design");
    ck_assert(design.seed == 1 && design.class_count == 10);
    ck_assert(design.train.epochs < 0 && design.quantize_epochs < 0 && design.harden_epochs < 0);
    ck_assert(design.train.batch == 0 && design.train.rate == 0 && design.train.scale == 0);
    ck_assert(design.data.validation < 0 && design.data.validation_share < 0);
    ck_assert(design.data.transpose < 0 && design.input.threshold < 0);
    ck_assert(design.input.size.x == 0.0336 && design.input.phase_range == M_PI);
    ck_assert(design.detectors.size.x == 0.0048);
    ck_assert(design.process == PROCESS_IDEAL && design.material.n[0] == 1);
    ck_assert(!design.tolerances.present);
    design_free(&design);
}
END_TEST

static const char *const spellings[][2] = {
    {"layers.pitch=0.4 mm", "layers.pitch=400um"},
    {"layers.pitch=0.4 mm", "layers.pitch=400 \u00b5m"},
    {"layers.pitch=0.4 mm", "layers.pitch=400\u00a0\u03bcm"},
    {"layers.pitch=0.4 mm", "LAYERS.Pitch = 4E-4 M "},
    {"layers.pixels=200x120", "layers.pixels=200 \u00d7 120"},
    {"layers.spacing=30 mm", "layers.spacing=3cm,30 mm, 0.03 m,30mm;layers.first=3cm;"
                             "layers.last=3cm"},
    {"source.frequency=0.4 THz", "source.frequency=400 ghz"},
    {"input.encoding=intensity", "input.encoding=Intensity"},
    {"input.size=8 mm x 8 mm", "input.size=8 X 8mm"},
    {"input.encoding=phase", "input.encoding=phase;input.phase-range=pi"},
    {"data.invert=yes", "data.invert=True"},
    {"data.train-limit=10000", "data.train-limit=1e4"},
    {"data.validation=10%", "data.validation=10 %"},
    {"tolerances.lateral=0.3 mm", "tolerances.lateral=\u00b10.3 mm"},
    {"tolerances.tilt=0 deg", "tolerances.tilt=-0 deg;channel.frequency="},
    {"tolerances.tilt=1 deg", "tolerances.tilt=1\u00b0"},
    {"slm.device=pluto;slm.incidence=-5 deg", "slm.device=PLUTO;slm.incidence=\u22125 deg"},
    {"print.n=1.5;print.formats=stl 3mf", "print.n=1.5;print.formats=3MF, STL"},
};

START_TEST(spellings_of_one_value_agree)
{
    struct design a = load(LEAST, spellings[_i][0]), b = load(LEAST, spellings[_i][1]);
    assert_same_design(&a, &b);
    design_free(&a);
    design_free(&b);
}
END_TEST

/* `text` is Latin-1. */
static void encode(const char *text, int form, struct strbuf *out)
{
    enum { MARKED_CRLF, UTF16_LITTLE, UTF16_BIG, LATIN1, OLD_MAC };
    static const char *const marks[] = {"\xEF\xBB\xBF", "\xFF\xFE", "\xFE\xFF", "", "\r  "};
    strbuf_puts(out, marks[form]);
    for (const unsigned char *c = (const unsigned char *)text; *c; c++) {
        if (form == UTF16_LITTLE || form == UTF16_BIG)
            strbuf_append(out, (unsigned char[]){0, *c, 0} + (form == UTF16_LITTLE), 2);
        else if (*c == '\n')
            strbuf_puts(out, form == OLD_MAC ? "\r" : "\r\n");
        else if (*c >= 0x80 && form != LATIN1)
            strbuf_append(out, (unsigned char[]){0xC2, *c}, 2);
        else
            strbuf_append(out, c, 1);
    }
}

START_TEST(every_encoding_reads_alike)
{
    struct strbuf text = {0};
    encode("<?xml version='1.0' encoding='UTF-16'?>\n<Design>\n" SOURCE DATA "<Layers\xA0"
           "count='5' pixels='200' Pitch='400\xA0\xB5m' spacing='30 mm'/>\n</Design>",
           _i, &text);
    struct design saved;
    ck_assert(load_file(scratch_file("design.xml", text.data, text.length), NULL, 10, &saved));
    ck_assert_int_eq(design_place(&saved, "layers").line, _i == 4 ? 6 : 5);
    struct design clean = load(LEAST, NULL);
    assert_same_design(&saved, &clean);
    design_free(&saved);
    design_free(&clean);
    strbuf_free(&text);
}
END_TEST

START_TEST(a_locale_with_decimal_commas_changes_nothing)
{
    if (!use_decimal_commas())
        return;
    const char *body = LEAST PRINT "<tolerances typical='yes' accept='85.5%'/>";
    struct design local = load(body, NULL);
    struct strbuf before = {0}, after = {0};
    front_resolve(&local, ".", &after);
    (void)setlocale(LC_ALL, "C");
    struct design plain = load(body, NULL);
    front_resolve(&plain, ".", &before);
    assert_same_design(&plain, &local);
    ck_assert_str_eq(before.data, after.data);
    design_free(&plain);
    design_free(&local);
    strbuf_free(&before);
    strbuf_free(&after);
}
END_TEST

START_TEST(lambda_is_the_first_channel_wherever_the_source_stands)
{
    struct design design =
        load("<layers count='3' pixels='200' pitch='0.5 lambda' spacing='40\u03bb, 50 lambda'"
             " first='1 cm' last='20 lambda'/>" DATA
             "<source><channel wavelength='0.8 mm'/><channel frequency='0.3 THz'/></source>"
             "<print n='1.5, 1.6' k='0'/><tolerances wavelength='8 um'/>",
             NULL);
    const double gaps[] = {0.01, 0.032, 0.04, 0.016};
    for (size_t i = 0; i < COUNT_OF(gaps); i++)
        ASSERT_NEAR(design_gap(&design, (int)i), gaps[i]);
    ASSERT_NEAR(design.layers.list[2].pitch, 0.4e-3);
    ASSERT_NEAR(design.source.wavelength[1], SPEED_OF_LIGHT / 0.3e12);
    ASSERT_NEAR(design.tolerances.errors.size[ERROR_WAVELENGTH], 0.01);
    ck_assert(design.material.n[1] == 1.6);
    design_free(&design);
}
END_TEST

START_TEST(settings_add_replace_and_remove)
{
    struct design design = load(
        LEAST "<train epochs='3' batch='8'/>",
        "train.epochs=1;train.epochs=0.5;train.batch=;source.wavelength=0.8 mm;"
        "data.path=own.csv;design.seed=18446744073709551615;tolerances.lateral=1 mm;head.type=");
    ck_assert(design.train.epochs == 0.5 && design.train.batch == 0);
    ck_assert(design.source.wavelength[0] == 0.8e-3 && design.seed == UINT64_MAX);
    ck_assert(design.tolerances.present && design.head.type == HEAD_NONE && !design.data.dataset);
    char *path = path_absolute(scratch("own.csv"));
    ck_assert_str_eq(design.data.path, path);
    ck_assert_str_eq(design_place(&design, "train.epochs").file, "--set train.epochs=0.5");
    mem_free(path);
    design_free(&design);
}
END_TEST

START_TEST(attributes_override_presets_and_typical_fills_the_rest)
{
    struct design design =
        load(LEAST PRINT "<tolerances typical='yes' lateral='1 mm' blur='0 um'/>",
             "print.n=1.8;print.layer-height=16 um");
    const struct tolerances_spec *tolerances = &design.tolerances;
    ck_assert(design.material.n[0] == 1.8 && design.material.k[0] == 0.0311);
    ck_assert(design.print.first_layer == 16e-6 && design.print.least_pitch == 0.21e-3);
    ck_assert(tolerances->errors.size[ERROR_LATERAL] == 1e-3 &&
              !tolerances->assumed[ERROR_LATERAL]);
    ck_assert(tolerances->errors.size[ERROR_BLUR] == 0 && !tolerances->assumed[ERROR_BLUR]);
    ck_assert(tolerances->errors.size[ERROR_AXIAL] > 0 && tolerances->assumed[ERROR_AXIAL]);
    ck_assert(tolerances->errors.size[ERROR_INDEX] > 0 && tolerances->assumed[ERROR_INDEX]);
    design_free(&design);
}
END_TEST

#define PANEL(places)                                                                              \
    "<source wavelength='532 nm'/>" DATA                                                           \
    "<layers count='3' pixels='100' pitch='16 um' spacing='30 mm'/><slm device='pluto'>" places    \
    "</slm>"

START_TEST(layers_with_no_place_are_centred_in_frames_of_their_own)
{
    struct design design =
        load(PANEL("<place layer='3' frame='1' x='7' flip='xy' carrier='8,-4'/>"),
             "place[2].layer=2;place[2].y=9");
    const struct slm_place *places = design.slm.places;
    ck_assert_int_eq(design.slm.place_count, 3);
    ck_assert(places[0].layer == 0 && places[0].frame == 2 && places[0].x == 860);
    ck_assert(places[1].frame == 1 && places[1].x == 860 && places[1].y == 9);
    ck_assert(places[2].frame == 0 && places[2].x == 7 && places[2].y == 440);
    ck_assert(places[2].flip == FLIP_XY && places[2].carrier.x == 8 && places[2].carrier.y == -4);
    design_free(&design);
}
END_TEST

START_TEST(layers_that_all_have_positions_share_a_frame)
{
    struct design design =
        load(PANEL("<place layer='2' x='300'/><place layer='1' x='0'/><place layer='3' x='600'/>"),
             NULL);
    for (int i = 0; i < 3; i++)
        ck_assert(design.slm.places[i].frame == 0 && design.slm.places[i].x == 300 * i);
    design_free(&design);
}
END_TEST

START_TEST(a_head_of_ones_own_keeps_its_order)
{
    struct design design = load(LEAST "<sensor pixels='20x10'/><head><resize pixels='16'/>"
                                      "<convolution features='4' padding='1'/><normalize/>"
                                      "<pool kernel='4' kind='mean'/><dense features='9'/></head>",
                                NULL);
    const struct head_step *steps = design.head.steps;
    ck_assert(design.head.type == HEAD_CUSTOM && design.head.step_count == 5);
    ck_assert(steps[0].kind == STEP_RESIZE && steps[0].pixels.rows == 16);
    ck_assert(steps[1].kind == STEP_CONVOLUTION && steps[1].kernel == 3 && steps[1].stride == 1);
    ck_assert(steps[2].kind == STEP_NORMALIZE && steps[4].features == 9);
    ck_assert(steps[3].pooling == POOLING_MEAN && steps[3].stride == 4);
    ck_assert(design.sensor.size.x == 0.04 && design.sensor.size.y == 0.02);
    ck_assert(design.head.plan && design.detectors.count == 0);
    design_free(&design);
}
END_TEST

START_TEST(a_perfect_imager_sets_the_process_aside)
{
    struct design design =
        load(LEAST PRINT "<head type='fc'/><tolerances axial='1 mm' input-shift='1 mm'/>",
             "layers.count=0;tolerances.wavelength=1 um");
    assert_message("<print> has nothing to make");
    ck_assert(design.process == PROCESS_IDEAL && design_z(&design, 0) == 0);
    ck_assert(design.tolerances.errors.size[ERROR_AXIAL] == 0);
    ck_assert(design.tolerances.errors.size[ERROR_WAVELENGTH] == 0);
    ck_assert(design.tolerances.errors.size[ERROR_INPUT_SHIFT] == 1e-3);
    design_free(&design);
}
END_TEST

START_TEST(an_imager_takes_its_picture_from_the_data)
{
    const char *setting = "design.task=image";
    struct dataset data = {.class_count = 1, .test = {.shape = {40, 20}, .target_shape = {10, 5}}};
    struct design design;
    ck_assert(front_read(design_file(LEAST "<tolerances accept='15 dB'/>"), &setting, 1, &design,
                         test_diag()));
    ck_assert(front_finish(&design, &data, NULL, test_diag()));
    ck_assert(design.input.size.x == 0.0336 && design.input.size.y == 0.0168);
    ck_assert(design.sensor.size.y == 0.0168 && design.sensor.pixels.columns == 10);
    ck_assert(design.train.loss == LOSS_MSE && design.detectors.count == 0);
    ck_assert(design.tolerances.accept == 15);
    design_free(&design);
}
END_TEST

START_TEST(a_wide_target_is_not_stretched_over_a_square_object)
{
    struct design design = load(LEAST, "design.task=image;sensor.pixels=40x10");
    ck_assert(design.sensor.size.x == 0.0336 && design.sensor.size.y == 0.0084);
    design_free(&design);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, the_first_example_reads_in_si_units);
    tcase_add_test(tests, a_minimal_design_leaves_training_to_the_engine);
    tcase_add_loop_test(tests, spellings_of_one_value_agree, 0, COUNT_OF(spellings));
    tcase_add_loop_test(tests, every_encoding_reads_alike, 0, 5);
    tcase_add_test(tests, a_locale_with_decimal_commas_changes_nothing);
    tcase_add_test(tests, lambda_is_the_first_channel_wherever_the_source_stands);
    tcase_add_test(tests, settings_add_replace_and_remove);
    tcase_add_test(tests, attributes_override_presets_and_typical_fills_the_rest);
    tcase_add_test(tests, layers_with_no_place_are_centred_in_frames_of_their_own);
    tcase_add_test(tests, layers_that_all_have_positions_share_a_frame);
    tcase_add_test(tests, a_head_of_ones_own_keeps_its_order);
    tcase_add_test(tests, a_perfect_imager_sets_the_process_aside);
    tcase_add_test(tests, an_imager_takes_its_picture_from_the_data);
    tcase_add_test(tests, a_wide_target_is_not_stretched_over_a_square_object);
}
