/* The design rules, and the automatic layout of detectors. */
#include "tests/front/fixture.h"

#include "base/numeric.h"
#include "front/rules.h"

#include <stdio.h>

#define LITHO "lithography.n=1.5;"
#define ONE_DETECTOR "head.type=fc;detector.class=0;detector.x=0 mm;detector.y=0 mm;"

static const char *const errors[][2] = {
    {"input.size=81 mm", "the object does not fit"},
    {"input.size=80 mm;slm.device=pluto;slm.incidence=30 deg", "the layers are 69.28 mm x 80 mm"},
    {"input.size=33 um", "less than one neuron"},
    {"input.threshold=1", "every object would be the same"},
    {"sensor.pixels=10;sensor.size=9 cm;head.type=fc", "the sensor does not fit"},
    {"detectors.span=81 mm", "the detectors do not fit"},
    {"detectors.size=21 mm", "10 detectors of 21 mm overlap"},
    {"detectors.size=9 mm;detectors.span=32 mm", "use a size of 8 mm or less"},
    {ONE_DETECTOR "detector.x=38 mm", "does not fit the output plane"},
    {ONE_DETECTOR "detector[2].class=1;detector[2].x=4 mm;detector[2].y=-4 mm", "overlaps"},
    {ONE_DETECTOR "detector.class=10", "there is no class 10"},
    {ONE_DETECTOR "detector.sign=-1", "no negative detectors"},
    {ONE_DETECTOR "detectors.span=3 cm", "placed by hand"},
    {"detector.class=0;detector.x=0 mm;detector.y=0 mm", "class 1 has no detector (9 of"},
    {"detector.class=0;detector.x=0 mm;detector.y=0 mm;detectors.readout=differential",
     "class 0 has no negative detector"},
    {LITHO "lithography.thickness=30 mm", "the plates collide"},
    {LITHO "layers.last=0.4 mm", "the output plane is 0.4 mm away"},
    {"tolerances.axial=15 mm", "could collide"},
    {"layers.spacing=5000 m", "too large"},
    {"design.name=caf\xE9", "not plain text"},
    {"design.name=\x01", "not plain text"},
    {"data.path=\xEF\xBF\xBF", "not plain text"},
    {"layers.pixels=20;layers.spacing=300 m", "the light is lost"},
    {LITHO "layers.modulation=complex", "lithography sets only each neuron's height"},
    {"print.n=1.5;layers.modulation=amplitude", "printing sets only"},
    {"slm.device=pluto;layers.bias=yes", "a passive layer"},
    {"train.basis=yes;layers.bias=yes", "cannot train on a basis: with a bias"},
    {"train.basis=yes;train.loss=mse", "cannot train on a basis: the mse loss"},
    {"verify.model=thick", "ideal masks have none"},
    {"tolerances.height=1 um", "ideal masks have no relief"},
    {"slm.device=pluto;tolerances.index=0.01", "an SLM has no relief"},
    {"print.n=1.5;tolerances.overlay=1 um", "only binary lithography"},
    {LITHO "lithography.method=greyscale;tolerances.etch-depth=1%", "only binary lithography"},
    {LITHO "tolerances.cd-bias=0.3 mm", "more than half a neuron"},
    {"tolerances.lateral=0.3 m", "more than half a layer"},
    {"tolerances.wavelength=0.7 mm", "more than half of the wavelength"},
};

START_TEST(what_cannot_be_built_is_an_error)
{
    assert_refused(LEAST, errors[_i][0], errors[_i][1]);
}
END_TEST

static const char *const warnings[][2] = {
    {"layers.spacing=2 mm", "too close for the layers to be well connected"},
    {"layers.spacing=3 m", "so far that light is lost"},
    {"layers.first=3 m", "--set layers.first=3 m:0: warning"},
    {"layers.pitch=50 um;layers.spacing=5 mm", "cannot resolve neurons"},
    {"source.waist=2 mm", "lights only the middle"},
    {"detectors.size=0.2 mm", "smaller than"},
    {"input.size=30 mm x 15 mm", "stretched"},
    {"print.n=1.5;print.k=0", "is a stencil"},
    {"print.n=1.5;input.encoding=phase", "absorb nothing"},
    {"input.phase-range=2 pi", "phase-range in <input> has no effect without"},
    {"source.masks=separate", "no effect with one channel"},
    {"head.type=fc;train.loss=mse", "no effect with a head"},
    {"train.coarse=no;train.exact=10%", "no effect where training has no coarse start"},
    {"quantize.epochs=1", "no effect on ideal masks"},
    {"harden.epochs=1", "no effect without errors"},
};

START_TEST(what_is_unwise_is_one_warning)
{
    struct design design = load(LEAST, warnings[_i][0]);
    assert_message(warnings[_i][1]);
    ck_assert_uint_eq(test_diag()->warning_count, 1);
    design_free(&design);
}
END_TEST

START_TEST(an_exact_fit_is_a_fit)
{
    struct design design =
        load(LEAST, "input.size=80 mm;detectors.span=80 mm;detectors.size=20 mm;" LITHO
                    "tolerances.overlay=1 um;tolerances.height=1 um");
    ck_assert_str_eq(test_messages(), "");
    design_free(&design);
}
END_TEST

START_TEST(the_relief_counts_in_a_collision)
{
    struct design design = load(LEAST PRINT STENCIL, "layers.last=1.2 mm");
    struct medium medium = {.levels = 2, .height = (double[]){0, 1e-3}, .base = 0.5e-3};
    ck_assert(!front_finish(&design, NULL, &medium, test_diag()));
    assert_message("layer 5 is 1.5 mm thick");
    design_free(&design);
}
END_TEST

START_TEST(ten_classes_stand_three_four_three_from_the_top_left)
{
    static const struct vec2 millimetres[] = {
        {-13.6, 13.6}, {0, 13.6}, {13.6, 13.6},   {-13.6, 0}, {-4.4, 0},
        {4.4, 0},      {13.6, 0}, {-13.6, -13.6}, {0, -13.6}, {13.6, -13.6}};
    struct design design = load(LEAST, NULL);
    ck_assert_int_eq(design.detectors.count, 10);
    for (int i = 0; i < 10; i++) {
        const struct detector *detector = &design.detectors.list[i];
        ck_assert(detector->class_index == i && detector->sign == 1);
        ck_assert_double_eq_tol(detector->centre.x, millimetres[i].x / 1000, 1e-12);
        ck_assert_double_eq_tol(detector->centre.y, millimetres[i].y / 1000, 1e-12);
    }
    design_free(&design);
}
END_TEST

/* An automatic layout must pass the rules for one made by hand, and stay within its span. */
START_TEST(any_number_of_classes_has_a_layout)
{
    static const char *const pixels[] = {"200", "33", "56x97", "12"};
    char settings[120];
    (void)snprintf(settings, sizeof settings, "layers.pixels=%s;detectors.readout=%s",
                   pixels[_i / 2], _i % 2 ? "differential" : "single");
    const char *path = design_file(LEAST);
    for (int classes = 2; classes <= MAX_CLASSES; classes += classes < 50 ? 1 : 103) {
        struct design design;
        bool loaded = load_file(path, settings, classes, &design);
        rules_check_detectors(&design, test_diag());
        ck_assert_msg(loaded && !test_diag()->errors, "%d: %.900s", classes, test_messages());
        ck_assert_int_eq(design.detectors.count, classes * (1 + _i % 2));
        double reach = 0;
        for (int i = 0; i < design.detectors.count; i++) {
            struct vec2 centre = design.detectors.list[i].centre;
            reach = fmax(reach, fmax(fabs(centre.x), fabs(centre.y)));
        }
        ck_assert(2 * reach + design.detectors.size.x <= design.detectors.span * (1 + 1e-9));
        design_free(&design);
    }
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, what_cannot_be_built_is_an_error, 0, COUNT_OF(errors));
    tcase_add_loop_test(tests, what_is_unwise_is_one_warning, 0, COUNT_OF(warnings));
    tcase_add_test(tests, an_exact_fit_is_a_fit);
    tcase_add_test(tests, the_relief_counts_in_a_collision);
    tcase_add_test(tests, ten_classes_stand_three_four_three_from_the_top_left);
    tcase_add_loop_test(tests, any_number_of_classes_has_a_layout, 0, 8);
}
