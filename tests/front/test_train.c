/* Reading <optics>, and the planes that are chosen for it. */
#include "tests/front/fixture.h"

#include "base/numeric.h"

#define RED "<source wavelength='633 nm'/>\n" DATA
#define OPTICS(children) RED "<optics>\n" children "</optics>\n"
#define GAP(length) "<gap length='" length "'/>"
#define FOURIER(length) GAP(length) "<lens focal-length='" length "' diameter='25 mm'/>" GAP(length)
#define LAYER "<layer pixels='128' pitch='16 um'/>"
#define FILTER OPTICS(FOURIER("100 mm") LAYER FOURIER("50 mm"))
#define RELAY(middle)                                                                              \
    OPTICS(GAP("20 mm") LAYER FOURIER("100 mm") middle FOURIER("100 mm") LAYER GAP("30 mm"))

#define ASSERT_NEAR(a, b) ck_assert_double_eq_tol((a), (b), 1e-12 * fabs(b))

START_TEST(components_keep_their_order_and_values)
{
    struct design design =
        load(OPTICS("<gap length='1 cm' n='1.5'/><aperture size='3 mm x 2 mm'/>" LAYER GAP(
                 "3 cm") "<mirror reflectance='90%'/><lens focal-length='-2 m'/>"
                         "<layer pixels='64x48' pitch='24 um' fixed='yes' surround='open'/>" GAP(
                             "2 cm")),
             NULL);
    const struct component *list = design.optics.list;
    const struct layer *second = &design.layers.list[1];
    ck_assert(design.optics.count == 8 && design.layers.count == 2 && !design.optics.abridged);
    ck_assert(list[0].material->n[0] == 1.5 && !list[3].material);
    ck_assert(list[1].kind == COMPONENT_APERTURE && list[1].size.y == 2e-3);
    ck_assert(list[4].reflectance == 0.9 && list[5].focal_length == -2);
    ck_assert(second->component == 6 && second->pixels.rows == 48 && second->pitch == 24e-6);
    ck_assert(second->fixed && second->surround == SURROUND_OPEN && !design.layers.list[0].fixed);
    ASSERT_NEAR(design_z(&design, 1), 0.04);
    ASSERT_NEAR(design_z(&design, 2), 0.06);
    design_free(&design);
}
END_TEST

START_TEST(layers_are_the_short_form)
{
#define PLATE "<layer pixels='60x50' pitch='0.4 mm'/>"
    struct design brief = load(SOURCE DATA "<layers count='2' pixels='60x50' pitch='0.4 mm' "
                                           "first='1 cm' spacing='2 cm' last='3 cm'/>",
                               NULL);
    struct design full = load(
        SOURCE DATA "<optics>" GAP("1 cm") PLATE GAP("2 cm") PLATE GAP("3 cm") "</optics>", NULL);
    assert_same_train(&brief, &full);
    ck_assert(brief.input.size.x == full.input.size.x);
    ck_assert(brief.detectors.list[9].centre.x == full.detectors.list[9].centre.x);
    design_free(&brief);
    design_free(&full);
}
END_TEST

START_TEST(a_setting_counts_among_its_own_kind)
{
    struct design set = load(FILTER, "lens[2].focal-length=60 mm;gap[3].length=60 mm;"
                                     "gap[4].length=60 mm;layer.pixels=96");
    struct design written =
        load(OPTICS(FOURIER("100 mm") "<layer pixels='96' pitch='16 um'/>" FOURIER("60 mm")), NULL);
    assert_same_design(&set, &written);
    design_free(&set);
    design_free(&written);
}
END_TEST

START_TEST(a_setting_adds_no_component)
{
    static const char *const settings[] = {"lens[3].focal-length=5 mm", "mirror.size=1 cm",
                                           "lens.focal-length=5 mm"};
    struct design design;
    ck_assert(!load_file(design_file(FILTER), settings[_i], 10, &design));
    assert_message("name one that <optics> lists");
    design_free(&design);
}
END_TEST

/* The far field of 16 um neurons is 633 nm x f / 16 um wide. */
START_TEST(default_sizes_follow_the_lenses)
{
    struct design design = load(FILTER, NULL);
    ck_assert_str_eq(test_messages(), "");
    ck_assert_double_eq_tol(design.input.size.x, 0.42 * 3.956e-3, 0.04e-3);
    ck_assert_double_eq_tol(design.detectors.span, 0.4 * 1.978e-3, 0.04e-3);
    design_free(&design);
}
END_TEST

static const char *const mistakes[][3] = {
    {OPTICS(""), NULL, ":4: error: <optics> is empty"},
    {FILTER LAYERS, NULL, "the design has both"},
    {FILTER, "layers.pitch=8 um", "layer[2].pitch"},
    {RED LAYER, NULL, "<optics>"},
    {OPTICS("<gap/>" LAYER), NULL, ":5: error: <gap> needs length"},
    {OPTICS(GAP("-1 mm") LAYER), NULL, "length"},
    {OPTICS("<gap length='1 mm' k='0.1'/>" LAYER), NULL, "but no n"},
    {OPTICS("<gap length='1 mm' n='1.5, 1.6'/>" LAYER), NULL, "lists 2 values"},
    {OPTICS("<gap length='1 mm' material='fused-silicia'/>" LAYER), NULL, "fused-silica"},
    {OPTICS("<layer pixels='8'/>"), NULL, "<layer> needs pitch"},
    {OPTICS(LAYER "\n<lens focal-length='0 mm'/>"), NULL, ":6: error: a focal length cannot be 0"},
    {OPTICS(LAYER "<aperture/>"), NULL, "needs diameter or size"},
    {OPTICS(LAYER "<aperture diameter='1 mm' size='1 mm'/>"), NULL, "not both"},
    {OPTICS(LAYER "<prism/>"), NULL, "unknown element <prism>"},
    {OPTICS(FOURIER("100 mm")), NULL, "needs the size of its object"},
    {FILTER, "tolerances.mirror-tilt=1 mrad", "mirror"},
    {LEAST, "tolerances.lens-shift=1 mm", "lens"},
    {FILTER, "detectors.span=1 m", "the output plane cannot be sampled"},
    {FILTER, "input.size=1 m;lens[1].diameter=", "layer 1 cannot be sampled"},
};

START_TEST(mistakes_are_refused)
{
    assert_refused(mistakes[_i][0], mistakes[_i][1], mistakes[_i][2]);
}
END_TEST

/* Trains from optical benches, with their planes and the most samples across any of them. */
static const struct {
    const char *body;
    int planes, samples;
} benches[] = {
    {FILTER, 3, 200},
    {RELAY(""), 4, 128},
    {RELAY("<aperture diameter='10 mm'/>"), 4, 128},
    {RELAY("<aperture diameter='2 mm'/>"), 5, 200},
    {RELAY("<mirror size='25 mm'/>"), 4, 128},
    /* The rim takes only the corners of the beam. */
    {OPTICS(GAP("5 cm") "<layer pixels='512' pitch='8 um'/>" FOURIER("200 mm")), 3, 800},
    /* A wide object, reduced. */
    {"<input size='20 mm'/>" OPTICS(
         GAP("1.1 m") "<lens focal-length='0.1 m' diameter='25 mm'/>" GAP("0.11 m") LAYER),
     4, 200},
    {OPTICS(
         FOURIER("100 mm") "<layer pixels='128' pitch='16 um' surround='open'/>" FOURIER("100 mm")),
     3, 600},
};

START_TEST(benches_get_modest_grids)
{
    struct design design = load(benches[_i].body, NULL);
    ck_assert_int_eq(design.optics.plane_count, benches[_i].planes);
    for (int i = 0; i < design.optics.plane_count; i++)
        ck_assert_int_le(design.optics.planes[i].window.shape.columns, benches[_i].samples);
    design_free(&design);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, components_keep_their_order_and_values);
    tcase_add_test(tests, layers_are_the_short_form);
    tcase_add_test(tests, a_setting_counts_among_its_own_kind);
    tcase_add_loop_test(tests, a_setting_adds_no_component, 0, 3);
    tcase_add_test(tests, default_sizes_follow_the_lenses);
    tcase_add_loop_test(tests, mistakes_are_refused, 0, COUNT_OF(mistakes));
    tcase_add_loop_test(tests, benches_get_modest_grids, 0, COUNT_OF(benches));
}
