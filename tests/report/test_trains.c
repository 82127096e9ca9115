/* report.html, for trains that are not stacks. */
#include "base/numeric.h"
#include "report/summary.h"
#include "tests/report/page.h"
#include "tests/support/support.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define VIEW "//svg[@aria-label='side view']"
#define GAP(metres)                                                                                \
    {                                                                                              \
        COMPONENT_GAP, .length = (metres)                                                          \
    }
#define LENS(metres)                                                                               \
    {                                                                                              \
        COMPONENT_LENS, .focal_length = (metres), .diameter = 0.5                                  \
    }
#define LAYER                                                                                      \
    {                                                                                              \
        .kind = COMPONENT_LAYER                                                                    \
    }

static const struct material_spec glass = {"<glass>", .n = {1.5}, .k = {0.01}};

static const struct component bench[] = {
    GAP(0.01),  {COMPONENT_GAP, .length = 0.005, .material = &glass},
    GAP(0.001), LAYER,
    GAP(0.1),   LENS(0.1),
    GAP(0.1),   {COMPONENT_APERTURE, .diameter = 0.004},
    GAP(0.001), {COMPONENT_MIRROR, .size = {0.5, 0.4}, .reflectance = 0.97},
    GAP(0.001), LENS(-0.05),
    GAP(0.02),  LAYER,
    GAP(0),     LAYER,
    GAP(0.03)};

static const struct layer unequal[] = {
    {{40, 30}, 4e-4, MODULATION_PHASE, SURROUND_OPEN, .margin = {5, 10}},
    {{12, 20}, 1e-3, MODULATION_AMPLITUDE, .fixed = true},
    {{24, 16}, 1e-5, .modulation = MODULATION_COMPLEX}};

static struct run *train_run(const struct component *parts, int count, const struct layer *own)
{
    struct run_shape shape = {PROCESS_IDEAL,      .classes = 4,        .channels = 1,
                              .pixels = {40, 30}, .part_count = count, .parts = parts,
                              .own = own};
    for (int i = 0; i < count; i++)
        shape.layers += parts[i].kind == COMPONENT_LAYER;
    return run_new(shape);
}

static double number(const char *format, int index)
{
    char path[200];
    snprintf(path, sizeof path, format, index);
    return strtod(ask(path), NULL);
}

/* Letters of 12 units are at most 7 wide, on average. */
static void expect_labels_apart(void)
{
    struct {
        double x, y, half;
    } labels[200];
    int count = (int)strtol(ask("count(" VIEW "/text)"), NULL, 10);
    ck_assert(count > 3 && count < (int)COUNT_OF(labels));
    for (int i = 0; i < count; i++) {
        labels[i].x = number(VIEW "/text[%d]/@x", i + 1);
        labels[i].y = number(VIEW "/text[%d]/@y", i + 1);
        labels[i].half = 3.5 * number("string-length(" VIEW "/text[%d])", i + 1);
        ck_assert(labels[i].x >= labels[i].half && labels[i].x + labels[i].half <= 950);
        for (int j = 0; j < i; j++)
            ck_assert_msg(fabs(labels[i].y - labels[j].y) >= 12 ||
                              fabs(labels[i].x - labels[j].x) >= labels[i].half + labels[j].half,
                          "labels %d and %d collide", j + 1, i + 1);
    }
}

START_TEST(every_part_is_drawn_and_listed)
{
    struct run *run = train_run(bench, COUNT_OF(bench), unequal);
    render(run);
    expect("count(" VIEW "/*[@class='layer'])", "3");
    expect("count(" VIEW "/*[@class='converging' or @class='diverging' or @class='mirror' or "
           "@class='medium'])",
           "4");
    expect_part(VIEW, "Lens 2");
    expect_part(VIEW, "268 mm in all");
    expect("count(" VIEW "/text[. = '1 mm'])", "3");
    expect_part(VIEW "/../figcaption", "or across it");
    expect_labels_apart();
    expect_part("//*[@id='setup']/div/dl", "3 layers, 2 lenses, 1 aperture and 1 mirror");
    expect("//*[@id='train']/tr[td='Gap 2']/td[3]", "5 mm of <glass>; n = 1.5, k = 0.01");
    expect("//*[@id='train']/tr[td='Gap 3']/td[2]", "15");
    expect("count(//*[@id='train']/tr[td='Gap 1' or td='Gap 4'])", "0");
    expect_part("//*[@id='train']/tr[td='Layer 1']", "open, clear over 20 mm × 20 mm");
    expect_part("//*[@id='train']/tr[td='Layer 2']", "amplitude modulation, fixed");
    expect_part("//*[@id='train']/tr[td='Lens 2']", "focal length -50 mm");
    expect_part("//*[@id='train']/tr[td='Mirror 1']", "reflectance 97%; swaps left and right");
    expect("//*[@id='stops']/tr[2]/td[1]", "Beyond the clear surround of layer 1");
    expect_part("//*[@id='stops']/tr[3]/td[1]", "Round layer 2, or an opening");
    expect("//*[@id='stops']/tr[4]/td[1]", "Round layer 3");
    expect_part("//*[@id='limits']", "every leg across one is paraxial");
    expect_part("//*[@id='limits']", "An open surround must be clear");
    finish(run);
}
END_TEST

START_TEST(each_layer_shows_what_it_sets_on_its_own_grid)
{
    struct run *run = train_run(bench, COUNT_OF(bench), unequal);
    memset(run->model.amplitude, 0, model_neurons(&run->model) * sizeof(float));
    run->model.amplitude[model_offset(&run->model, 0, 2) + 3 * 24 + 5] = 1;
    render(run);
    expect("//*[@id='masks']/div[1]", "\nLayer 1: 40 × 30 of 0.4 mm\nLayer 3: 24 × 16 of 10 µm\n");
    expect("//*[@id='masks']/div[2]",
           "\nLayer 2, fixed: 12 × 20 of 1 mm\nLayer 3: 24 × 16 of 10 µm\n");
    expect_part("//*[@id='masks']/p", "no mirror between");
    struct image mask = picture_at("(//*[@id='masks']//image)[4]/@href");
    ck_assert(mask.columns == 24 && mask.rows == 16);
    for (int i = 0; i < 24 * 16; i++)
        ck_assert_int_eq(mask.sample[i] > 128, i == 3 * 24 + 5);
    image_free(&mask);
    expect_part("//*[@id='samples']", "After layer 212 mm × 20 mm");
    finish(run);
}
END_TEST

START_TEST(parts_with_no_error_are_said_to_be_perfect)
{
    struct run *run = train_run(bench, COUNT_OF(bench), unequal);
    double *size = run->design.tolerances.errors.size;
    render(run);
    expect_part("//*[@id='perfect']", "every lens, aperture and mirror as perfect");
    expect_part("//*[@id='verdict']/p", "every lens, aperture and mirror as perfect");
    size[ERROR_LENS_SHIFT] = size[ERROR_APERTURE_SHIFT] = 1e-4;
    render(run);
    expect_part("//*[@id='perfect']", "every mirror as perfect");
    expect_part("//*[@id='zeros']", "lens-axial, focal-length, mirror-tilt");
    struct strbuf summary = {0};
    report_summary(&run->report, &summary);
    ck_assert_ptr_nonnull(strstr(strbuf_text(&summary), "every mirror as perfect"));
    strbuf_free(&summary);
    size[ERROR_MIRROR_TILT] = 1e-4;
    render(run);
    expect("contains(//body, 'as perfect')", "false");
    finish(run);
}
END_TEST

/* Four equal gaps put the Fourier plane in the middle of the view, and the image at its end. */
START_TEST(rays_cross_at_the_focus_and_at_the_image)
{
    static const struct component relay[] = {GAP(0.01), LENS(0.01), GAP(0.01), LAYER,
                                             GAP(0.01), LENS(0.01), GAP(0.01)};
    struct run *run = train_run(relay, COUNT_OF(relay), NULL);
    render(run);
    expect_part("(" VIEW "/*[@class='ray'])[1]/@d", "L512.5 100.0");
    expect("substring-after((" VIEW
           "/*[@class='ray'])[2]/@d, 'L895.0 100.0') = '' and contains((" VIEW
           "/*[@class='ray'])[2]/@d, 'L895.0 100.0')",
           "true");
    double start = strtod(ask("substring-after((" VIEW "/*[@class='ray'])[1]/@d, 'M130 ')"), NULL);
    double end = strtod(ask("substring-after((" VIEW "/*[@class='ray'])[1]/@d, 'L895.0 ')"), NULL);
    ck_assert(start > 105);
    ck_assert_double_eq_tol(end - 100, 100 - start, 0.11);
    finish(run);
}
END_TEST

START_TEST(a_train_of_no_layers_is_not_an_imager)
{
    static const struct component fourier[] = {GAP(0.1), LENS(0.1), GAP(0.1)};
    struct run *run = train_run(fourier, COUNT_OF(fourier), NULL);
    render(run);
    expect("contains(//body, 'perfect imager') or contains(//body, 'neuron')", "false");
    expect("count(//*[@id='masks'] | //*[@id='stops'])", "0");
    expect("count(" VIEW "/*[@class='converging'])", "1");
    expect("count(//svg[@aria-label='field'])", "7");
    expect("contains(//*[@id='zeros'], 'tilt, input-shift')", "false");
    finish(run);
}
END_TEST

START_TEST(labels_never_collide)
{
    static const struct component kinds[] = {LAYER, LENS(0.2), {COMPONENT_APERTURE, .diameter = 1}};
    struct component parts[MAX_COMPONENTS];
    int count = (int[]){1, 8, 14, 24, 60, MAX_COMPONENTS}[_i];
    for (int i = 0; i < count; i++)
        parts[i] =
            i % 2 || i % 10 == 0 ? kinds[i % 3] : (struct component)GAP(i % 8 ? 1e-3 * i : 1);
    struct run *run = train_run(parts, count, NULL);
    render(run);
    expect_labels_apart();
    finish(run);
}
END_TEST

START_TEST(a_failed_allocation_shows)
{
    static const struct component parts[] = {GAP(0.1), LENS(0.1), GAP(0.1)};
    struct run *run = train_run(parts, COUNT_OF(parts), NULL);
    run->results.trace_count = 0;
    for (long count = 0; count == 0 || html.failed; count++) {
        strbuf_free(&html);
        mem_fail_after(count);
        report_html(&run->report, &html);
        ck_assert(html.failed != mem_failure_pending());
    }
    mem_fail_after(-1);
    finish(run);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, every_part_is_drawn_and_listed);
    tcase_add_test(tests, each_layer_shows_what_it_sets_on_its_own_grid);
    tcase_add_test(tests, parts_with_no_error_are_said_to_be_perfect);
    tcase_add_test(tests, rays_cross_at_the_focus_and_at_the_image);
    tcase_add_test(tests, a_train_of_no_layers_is_not_an_imager);
    tcase_add_loop_test(tests, labels_never_collide, 0, 6);
    tcase_add_test(tests, a_failed_allocation_shows);
}
