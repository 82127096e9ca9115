/* Signs and mirrors, for every process and format. A lens and a letter F are written, and then read
 * both by the emitter and by other people's programs. Fields are exp(i(kz - wt)). */
#include "base/numeric.h"
#include "export/emitter.h"
#include "optics/hop.h"
#include "optics/response.h"
#include "tests/export/programs.h"

#include <stdlib.h>

enum { COLUMNS = 40, ROWS = 32, NEURONS = COLUMNS * ROWS, LENS = 0, LETTER = 1 };
/* The lens is off the axis, so that a mirror would move its focus. */
enum { FOCUS_COLUMN = 24, FOCUS_ROW = 13 };
enum { LETTER_COLUMNS = 8, LETTER_ROWS = 8 };
static const char letter[LETTER_ROWS][LETTER_COLUMNS + 1] = {
    "........", ".####...", ".#......", ".###....", ".#......", ".#......", "........", "........"};

static const struct target {
    const struct emitter *emitter;
    enum process process;
    enum format format;
    bool contrary; /* every setting that mirrors or inverts the file is on */
} targets[] = {
    {&print_emitter, PROCESS_PRINT, FORMAT_STL, false},
    {&print_emitter, PROCESS_PRINT, FORMAT_3MF, false},
    {&print_emitter, PROCESS_PRINT, FORMAT_PNG, false},
    {&litho_emitter, PROCESS_LITHOGRAPHY, FORMAT_GDS, false},
    {&litho_emitter, PROCESS_LITHOGRAPHY, FORMAT_GDS, true},
    {&litho_emitter, PROCESS_LITHOGRAPHY, FORMAT_PNG, false},
    {&litho_emitter, PROCESS_LITHOGRAPHY, FORMAT_PNG, true},
    {&slm_emitter, PROCESS_SLM, FORMAT_BMP, false},
    {&slm_emitter, PROCESS_SLM, FORMAT_PNG, false},
    {&slm_emitter, PROCESS_SLM, FORMAT_PNG, true},
    {&ideal_emitter, PROCESS_IDEAL, FORMAT_PNG, false},
};

static struct design design;
static struct medium medium;
static struct model model;
static const struct stack stack = {&design, &medium, &model, 0, ""};

static void tear_down(void)
{
    model_free(&model);
    medium_free(&medium);
    design_free(&design);
}

static double focal_length(void)
{
    return 64 * square(design.layers.list[0].pitch) / design.source.wavelength[0];
}

static void set_design(const struct target *target)
{
    static struct slm_place flipped[] = {{.layer = 0, .frame = 0, .x = 3, .y = 5, .flip = FLIP_X},
                                         {.layer = 1, .frame = 1, .x = 8, .y = 1, .flip = FLIP_Y}};
    bool printed = target->process == PROCESS_PRINT, contrary = target->contrary;
    design =
        (struct design){.path = "design.xml",
                        .source = {.channel_count = 1, .wavelength = {printed ? 0.75e-3 : 633e-9}},
                        .input = {.threshold = -1},
                        .layers.count = 2,
                        .process = target->process,
                        .material = {.n = {1.6}},
                        .formats = target->format,
                        .print = {.layer_height = 0.05e-3, .base = 0.5e-3, .frame = 4e-3},
                        .litho = {.thickness = 1e-3,
                                  .tone = contrary ? TONE_PROTECTED : TONE_ETCHED,
                                  .mirror = contrary},
                        .slm = {.pixels = {101, 80},
                                .pitch = 8e-6,
                                .bits = 8,
                                .grey_2pi = 210,
                                .sign = contrary ? SIGN_FALLING : SIGN_RISING,
                                .place_count = contrary ? 2 : 0,
                                .places = flipped}};
    struct layer layer = {.pixels = {COLUMNS, ROWS}, .pitch = printed ? 1.5e-3 : 16e-6};
    ck_assert(optics_of_stack(&design.optics, &design.layers, layer, (double[]){0.03, 0.03, 0.03},
                              &design.arena));
}

static bool in_letter(int column, int row)
{
    return letter[row * LETTER_ROWS / ROWS][column * LETTER_COLUMNS / COLUMNS] == '#';
}

/* A lens delays most where the path to its focus is shortest. The letter delays a quarter turn. */
static double wanted_delay(int layer, int column, int row)
{
    if (layer == LETTER)
        return in_letter(column, row) ? M_PI / 2 : 0;
    double aside = design.layers.list[0].pitch * hypot(column - FOCUS_COLUMN, row - FOCUS_ROW);
    return -TWO_PI * (hypot(aside, focal_length()) - focal_length()) / design.source.wavelength[0];
}

static void set_model(void)
{
    ck_assert(model_new(&model, model_shape_for(&design)));
    ck_assert(medium.levels == 0 || model_add_levels(&model));
    for (int i = 0; i < 2 * NEURONS; i++) {
        double delay = wanted_delay(i / NEURONS, i % COLUMNS, i % NEURONS / COLUMNS);
        if (model.level) {
            model.level[i] = (uint16_t)medium_nearest(&medium, delay);
            delay = medium.delay[model.level[i]];
        }
        model.phase[i] = (float)delay;
    }
}

static void write_files(const struct target *target)
{
    set_design(target);
    ck_assert_msg(target->emitter->describe(&design, 0, &medium, test_diag()), "%s",
                  test_messages());
    set_model();
    bool failed = false;
    struct json_cursor root = json_start(&failed), list = json_add_array(root, "layers");
    json_add_string(root, "process", target->emitter->name);
    json_add_number(root, "wavelength", design.source.wavelength[0]);
    json_add_number(root, "n", design.material.n[0]);
    json_add_number(root, "pitch", design.layers.list[0].pitch);
    json_add_integer(root, "columns", COLUMNS);
    json_add_integer(root, "rows", ROWS);
    struct json_cursor layers[2];
    for (int layer = 0; layer < 2; layer++)
        layers[layer] = json_add_object(list, NULL);
    struct folder *folder = folder_open(scratch("out"), test_diag());
    ck_assert_msg(folder && target->emitter->write(&stack, folder, layers, test_diag()), "%s",
                  test_messages());
    folder_close(folder);
    struct strbuf text = {0};
    json_finish(root, &text);
    scratch_text("out/layers.json", strbuf_text(&text));
    strbuf_free(&text);
}

/* The intensity `distance` behind a mask that a plane wave of intensity 1 lights. */
static void propagate(const double delay[NEURONS], double distance, double intensity[NEURONS])
{
    struct shape shape = design.layers.list[0].pixels;
    struct crossing crossing = {
        .passage = {.wavelength = design.source.wavelength[0], .air = distance},
        .pitch = {design.layers.list[0].pitch, design.layers.list[0].pitch},
        .between = BETWEEN_SQUARES,
        .in = shape,
        .out = shape};
    float complex *response = arena_adopt(&design.arena, response_new(&crossing));
    ck_assert_ptr_nonnull(response);
    struct hop *hop = hop_from_response(kernels_best(), shape, shape, response);
    ck_assert_ptr_nonnull(hop);
    struct lanes *field = field_new(&design.arena, shape);
    struct lanes *space = ARENA_NEW(&design.arena, struct lanes, hop_space_shared(hop, 1));
    ck_assert(field && space);
    for (int i = 0; i < NEURONS; i++)
        field_set(field, field_index(shape, i % COLUMNS, i / COLUMNS),
                  (float complex)cexp(I * delay[i]));
    hop_apply(hop, field, field, (struct vec2){0, 0}, false, (struct hop_space){space, NULL});
    for (int i = 0; i < NEURONS; i++)
        intensity[i] = power_of(field_get(field, field_index(shape, i % COLUMNS, i / COLUMNS)));
    hop_free(hop);
}

/* Of all points from 0.6 f to 1.4 f, the focus is the brightest. A perfect paraxial lens of area A
 * gives (A / (wavelength f))^2 there, of which flat neurons and a few levels lose under half. */
static void assert_focuses(const double delay[NEURONS])
{
    double intensity[NEURONS], brightest = 0;
    int best_step = 0, best_point = 0;
    for (int step = 3; step <= 7; step++) {
        propagate(delay, focal_length() * step / 5, intensity);
        for (int i = 0; i < NEURONS; i++)
            if (intensity[i] > brightest) {
                brightest = intensity[i];
                best_step = step;
                best_point = i;
            }
    }
    ck_assert_int_eq(best_step, 5);
    ck_assert_int_eq(best_point, FOCUS_ROW * COLUMNS + FOCUS_COLUMN);
    double share = brightest / square(NEURONS / 64.0);
    ck_assert_msg(share > 0.5 && share < 1, "the focus has %g of a perfect lens's intensity",
                  share);
}

static void assert_shows_letter(const double delay[NEURONS])
{
    for (int i = 0; i < NEURONS; i++) {
        double wanted = in_letter(i % COLUMNS, i / COLUMNS) ? M_PI / 2 : 0;
        ck_assert_double_eq_tol(remainder(delay[i] - delay[0], TWO_PI), wanted, 0.1);
    }
}

static void read_delays(const struct target *target, int layer, double delay[NEURONS])
{
    struct surface surface;
    ck_assert_msg(target->emitter->read(&stack, scratch("out"), layer, 1, &surface, test_diag()),
                  "%s", test_messages());
    double per_metre = TWO_PI * (design.material.n[0] - 1) / design.source.wavelength[0];
    for (int i = 0; i < NEURONS; i++)
        delay[i] = surface.height ? per_metre * surface.height[i] : cargf(surface.transmission[i]);
    surface_free(&surface);
}

START_TEST(as_read_back_the_lens_focuses_and_the_letter_is_upright)
{
    double delay[NEURONS];
    write_files(&targets[_i]);
    read_delays(&targets[_i], LENS, delay);
    assert_focuses(delay);
    read_delays(&targets[_i], LETTER, delay);
    assert_shows_letter(delay);
}
END_TEST

START_TEST(as_others_read_them_the_lens_focuses_and_the_letter_is_upright)
{
    if (!program_works("NumPy, Pillow and gdspy", PYTHON " -c 'import numpy, PIL, gdspy'") ||
        (targets[_i].format & (FORMAT_STL | FORMAT_3MF) &&
         !program_works("PrusaSlicer", "command -v prusa-slicer")))
        return;
    write_files(&targets[_i]);
    struct strbuf output = {0};
    program_run(&output, PYTHON " -B -W ignore '%s' '%s'",
                SOURCEDIR "/tests/export/optics_judge.py", scratch("out"));
    double delay[2 * NEURONS];
    const char *next = strbuf_text(&output);
    for (int i = 0; i < 2 * NEURONS; i++) {
        char *end;
        delay[i] = strtod(next, &end);
        ck_assert_msg(end > next, "%.1000s", next);
        next = end;
    }
    strbuf_free(&output);
    assert_focuses(delay);
    assert_shows_letter(delay + NEURONS);
}
END_TEST

START_TEST(a_lens_of_the_wrong_sign_has_no_focus)
{
    set_design(&targets[0]);
    double delay[NEURONS], intensity[NEURONS];
    for (int i = 0; i < NEURONS; i++)
        delay[i] = -wanted_delay(LENS, i % COLUMNS, i / COLUMNS);
    propagate(delay, focal_length(), intensity);
    for (int i = 0; i < NEURONS; i++)
        ck_assert_double_lt(intensity[i], 2);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, NULL, tear_down);
    tcase_add_loop_test(tests, as_read_back_the_lens_focuses_and_the_letter_is_upright, 0,
                        COUNT_OF(targets));
    tcase_add_loop_test(tests, as_others_read_them_the_lens_focuses_and_the_letter_is_upright, 0,
                        COUNT_OF(targets));
    tcase_add_test(tests, a_lens_of_the_wrong_sign_has_no_focus);
}
