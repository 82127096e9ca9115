/* What is wrong in a design is refused, with its place and a hint. */
#include "tests/front/fixture.h"

#include "base/numeric.h"

#include <string.h>

struct mistake {
    const char *body, *settings, *message;
};

static const struct mistake mistakes[] = {
    {SOURCE DATA "<layers count='5' pixels='200'\n pich='0.4 mm' spacing='30 mm'/>", NULL,
     "design.xml:5: error: unknown attribute \"pich\" in <layers> [did you mean \"pitch\"?]"},
    {SOURCE DATA "<layrs count='5'/>", NULL, ":4: error: unknown element <layrs> [did you mean <l"},
    {LEAST "<train lr='0.1'/>", NULL, "did you mean \"rate\"?"},
    {LEAST "<train threshold='0.1'/>", NULL, "it belongs to <input>"},
    {LEAST "<place layer='1'/>", NULL, "it belongs directly in <slm>"},
    {LEAST "<train><epochs/></train>", NULL, "takes only attributes"},
    {LEAST "<train>\n5</train>", NULL, ":6: error: stray text in <train>"},
    {LEAST "<train/><train/>", NULL, "a second <train>"},
    {LEAST "<train rate='1' Rate='2'/>", NULL, "\"rate\" twice"},
    {LEAST PRINT "<slm device='pluto'/>", NULL, ":6: error: <slm> is a second process"},
    {LEAST "<train epochs=3/>", NULL, ":5: error: this is not well-formed XML"},
    {LEAST "<train epochs=\u201c3\u201d/>", NULL, "not curly ones"},
    {LEAST "<train>\n", NULL, "ends in \"/>\""},
    {LEAST "<train loss='&x;'/>", NULL, "write & as &amp;"},
    {LEAST "<train epochs=' '/>", NULL, "there is no value"},
    {DATA LAYERS, NULL, "the design has no <source>"},
    {"<source/>" DATA LAYERS, NULL, "the light has no wavelength"},
    {"<source waist='9 lambda'/>" DATA LAYERS, NULL, "the light has no wavelength"},
    {"<source wavelength='1 mm' frequency='1 THz'/>" DATA LAYERS, NULL, "not both"},
    {LEAST, "channel.frequency=1 THz", "both a wavelength and channels"},
    {LEAST, "source.wavelength=633", "did you mean \"633 nm\"?"},
    {LEAST, "source.wavelength=2 lambda", "defines lambda"},
    {LEAST, "data.dataset=", "<data> names no data"},
    {LEAST, "data.validation=0.1", "or give a share"},
    {LEAST, "data.train-limit=10,000", "a comma between digits is ambiguous"},
    {LEAST, "data.targets=t.png", "not target pictures"},
    {LEAST, "design.version=2", "knows only 1"},
    {LEAST, "design.seed=-1", "a seed is a whole number"},
    {LEAST, "layers.pitch=0.4", "a length needs a unit [did you mean \"0.4 mm\"?"},
    {LEAST, "layers.pitch=0,4 mm", "write decimals with a point"},
    {LEAST, "layers.pitch=0.4 THz", "\"THz\" is not a unit of length"},
    {LEAST, "layers.pitch=nan mm", "does not start with a number"},
    {LEAST, "layers.pitch=1e999 mm", "does not start with a number"},
    {LEAST, "layers.pitch=", "<layers> needs pitch"},
    {LEAST, "layers.count=", "<layers> needs count"},
    {LEAST, "layers.count=2.5", "not a whole number"},
    {LEAST, "layers.count=65", "from 0 to 64"},
    {LEAST, "layers.pixels=100000", "too large"},
    {LEAST, "layers.spacing=-30 mm", "cannot be negative"},
    {LEAST, "layers.spacing=30,5 mm", "give each gap its unit"},
    {LEAST, "layers.spacing=3 cm, 4 cm", "lists 2 gaps, but 5 layers have 4"},
    {LEAST, "layers.spacing=3 cm, 4 cm;layers.count=3", "needs both first and last"},
    {LEAST, "layers.count=0", "cannot classify without a head"},
    {LEAST, "layers.count=0;design.task=image", "nothing to train"},
    {LEAST, "input.encoding=amplitud", "did you mean \"amplitude\"?"},
    {LEAST, "train.efficiency=0.2", "such as \"20%\""},
    {LEAST, "sensor.pixels=10", "a sensor needs a head"},
    {LEAST, "sensor.pixels=10;head.type=fc;detectors.size=4 mm", "in place of <detectors>"},
    {LEAST, "head.stages=2", "needs a type"},
    {LEAST, "head.type=fc;dense.features=3", "both a type and layers"},
    {LEAST, "head.type=lenet", "use a <sensor>"},
    {LEAST, "design.task=image;head.type=fc", "does not go with"},
    {LEAST, "design.task=image;train.loss=sce", "compares classes"},
    {LEAST, "design.task=image;tolerances.accept=90%", "the least PSNR"},
    {LEAST, "tolerances.accept=20 dB", "the least accuracy"},
    {LEAST, "tolerances.accept=0.9", "such as \"90%\""},
    {LEAST, "tolerances.typical=yes", "no typical errors are known for ideal masks"},
    {LEAST, "tolerances.detector-noise=1 nW", "needs the power of the source"},
    {LEAST, "print.printer=objet30", "<print> needs a material"},
    {LEAST, "print.n=1.5, 1.6", "lists 2 values, but the source has 1 channel"},
    {LEAST PRINT, "print.k=-0.1", "cannot be negative"},
    {LEAST PRINT, "print.material=veroblackpluss", "veroblackplus\""},
    {LEAST PRINT, "print.formats=gds", "it may be stl, 3mf, png or npy"},
    {LEAST PRINT, "source.frequency=3 THz", "design.xml:5: error"},
    {LEAST, "slm.bits=8", "the panel's size is not known"},
    {LEAST, "slm.device=pluto;place.layer=6", "there is no layer 6"},
    {LEAST, "slm.device=pluto;place[1].layer=2;place[2].layer=2", "layer 2 is placed twice"},
    {LEAST, "slm.device=pluto;place.layer=1;place.carrier=8", "not two numbers"},
};

START_TEST(each_mistake_is_named)
{
    assert_refused(mistakes[_i].body, mistakes[_i].settings, mistakes[_i].message);
}
END_TEST

START_TEST(all_errors_come_in_one_run_and_none_twice)
{
    assert_refused(SOURCE "<data datset='mnist'/>\n" LAYERS "<input size='90 mm'/>\n"
                          "<train epochs='-1'\n loss='mes'/>\n<print material='none-such'/>\n",
                   NULL, ":3: error");
    assert_message(":5: error: the object does not fit");
    assert_message(":6: error: epochs");
    assert_message(":7: error: loss");
    assert_message(":8: error");
    ck_assert_int_eq(test_diag()->errors, 5);
}
END_TEST

START_TEST(lengths_in_an_unknown_lambda_add_no_errors)
{
    assert_refused(LEAST, "source.frequency=0.4;layers.pitch=0.5 lambda", "needs a unit");
    ck_assert_int_eq(test_diag()->errors, 1);
}
END_TEST

static const char *const wrong_settings[][2] = {
    {"layers.count", "has the form"},
    {"count=3", "has the form"},
    {"place[0].x=3", "has the form"},
    {"place[2].x=3", "the design has 0 <place>"},
    {"layrs.count=3", "did you mean <layers>?"},
    {"layers.cont=3", "did you mean \"count\"?"},
};

START_TEST(a_wrong_setting_is_a_usage_error)
{
    struct design design;
    ck_assert(!load_file(design_file(LEAST), wrong_settings[_i][0], 10, &design));
    assert_message(wrong_settings[_i][1]);
    ck_assert_int_eq(test_diag()->status, D2NNC_BAD_USAGE);
    design_free(&design);
}
END_TEST

static void assert_file_refused(struct strbuf *text, const char *message)
{
    struct design design;
    ck_assert(!load_file(scratch_text("file.xml", strbuf_text(text)), NULL, 10, &design));
    assert_message(message);
    ck_assert_int_eq(test_diag()->status, D2NNC_BAD_INPUT);
    design_free(&design);
    strbuf_free(text);
}

START_TEST(entities_are_never_expanded)
{
    struct strbuf text = {0};
    strbuf_puts(&text, "<!DOCTYPE design [");
    if (_i == 0)
        strbuf_printf(&text, "<!ENTITY e9 SYSTEM '%s'>", scratch_text("outside", "<unseen/>"));
    else if (_i == 1)
        strbuf_printf(&text, "<!ENTITY %% p SYSTEM '%s'>%%p;", scratch_text("outside", "<unseen"));
    else
        strbuf_puts(&text, "<!ENTITY e0 'unseen'>");
    for (int i = 0; _i == 2 && i < 9; i++)
        strbuf_printf(&text, "<!ENTITY e%d '&e%d;&e%d;&e%d;&e%d;&e%d;'>", i + 1, i, i, i, i, i);
    strbuf_puts(&text, "]><design>" LEAST "&e9;</design>");
    assert_file_refused(&text, ":1: error: a design may not declare entities");
    ck_assert_int_eq(test_diag()->errors, 1);
    ck_assert_ptr_null(strstr(test_messages(), "unseen"));
}
END_TEST

START_TEST(an_outside_dtd_is_not_loaded)
{
    struct strbuf text = {0};
    struct design design;
    strbuf_printf(&text, "<!DOCTYPE design SYSTEM '%s'><design>" LEAST "</design>",
                  scratch_text("design.dtd", "<!ATTLIST design seed CDATA '7'>"));
    ck_assert(load_file(scratch_text("file.xml", text.data), NULL, 10, &design));
    ck_assert(design.seed == 1);
    design_free(&design);
    strbuf_free(&text);
}
END_TEST

static const struct flood {
    const char *before, *repeated, *after;
    int count;
    const char *message;
} floods[] = {
    {"", "", "", 0, "the file is empty"},
    {"<html>", "", "</html>", 0, "this is not a design"},
    {"<design>", "<a>", "", 10000, "nested at most 8 deep"},
    {"<design>", "<!-- a comment -->", "</design>", 20000, "too large"},
    {"<design>", "<a/>", "</design>", 10000, "stopped looking after 100 errors"},
    {"<design name='", "x", "'/>", 256, "the limit is 255 bytes"},
    {"<design><train epochs='", "1", "'/></design>", 5000, "at most 4096 bytes"},
    {"<design><layers spacing='", "1 mm, ", "'/></design>", 65, "a list holds at most 64"},
    {"<design><source>", "<channel frequency='1 THz'/>", "</source></design>", 17, "at most 16"},
};

START_TEST(limits_hold)
{
    struct strbuf text = {0};
    strbuf_puts(&text, floods[_i].before);
    for (int i = 0; i < floods[_i].count; i++)
        strbuf_puts(&text, floods[_i].repeated);
    strbuf_puts(&text, floods[_i].after);
    assert_file_refused(&text, floods[_i].message);
    ck_assert_int_le(test_diag()->errors, 110);
}
END_TEST

START_TEST(any_allocation_may_fail)
{
    const char *path = design_file(SOURCE "<data path='own'/>" LAYERS PRINT STENCIL
                                          "<head><dense features='5'/></head>"
                                          "<tolerances typical='yes'/>");
    struct design whole;
    ck_assert(load_file(path, "train.epochs=1", 10, &whole));
    const char *setting = "train.epochs=1";
    struct dataset data = {.class_count = 10};
    for (long count = 0, failed = true; failed; count++) {
        struct diag diag = {0};
        struct design design;
        mem_fail_after(count);
        bool read = front_read(path, &setting, 1, &design, &diag) &&
                    front_finish(&design, &data, NULL, &diag);
        failed = !mem_failure_pending();
        mem_fail_after(-1);
        if (read)
            assert_same_design(&design, &whole);
        else
            ck_assert_msg(failed && diag.status == D2NNC_SYSTEM_FAILURE, "allocation %ld", count);
        design_free(&design);
        diag_free(&diag);
    }
    design_free(&whole);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, each_mistake_is_named, 0, COUNT_OF(mistakes));
    tcase_add_test(tests, all_errors_come_in_one_run_and_none_twice);
    tcase_add_test(tests, lengths_in_an_unknown_lambda_add_no_errors);
    tcase_add_loop_test(tests, a_wrong_setting_is_a_usage_error, 0, COUNT_OF(wrong_settings));
    tcase_add_loop_test(tests, entities_are_never_expanded, 0, 3);
    tcase_add_test(tests, an_outside_dtd_is_not_loaded);
    tcase_add_loop_test(tests, limits_hold, 0, COUNT_OF(floods));
    tcase_add_test(tests, any_allocation_may_fail);
}
