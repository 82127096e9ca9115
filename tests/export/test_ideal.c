/* Ideal masks: what is written, as NumPy and as the emitter read it. */
#include "tests/support/support.h"

#include "base/image.h"
#include "base/npy.h"
#include "base/numeric.h"
#include "export/emitter.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { COLUMNS = 3, ROWS = 2, AREA = COLUMNS * ROWS, LAYERS = 2 };

static const struct design design = {
    .source.channel_count = 1,
    .layers = {.count = LAYERS,
               .list = {{.pixels = {COLUMNS, ROWS}, .modulation = MODULATION_COMPLEX},
                        {.pixels = {COLUMNS, ROWS}, .modulation = MODULATION_COMPLEX}},
               .bias = true}};
static const struct stack reading = {.design = &design, .prefix = ""};

/* Neuron i has the phase i - 4, the amplitude i / 12 and the bias i - 2ij. */
static void write_masks(void)
{
    struct model model;
    ck_assert(model_new(&model, model_shape_for(&design)));
    for (int i = 0; i < LAYERS * AREA; i++) {
        model.phase[i] = (float)i - 4;
        model.amplitude[i] = (float)i / 12;
        model.bias[2 * i] = (float)i;
        model.bias[2 * i + 1] = -2 * (float)i;
    }
    bool failed = false;
    struct json_cursor root = json_start(&failed);
    struct json_cursor layers[LAYERS] = {json_add_object(root, "1"), json_add_object(root, "2")};
    struct folder *folder = folder_open(scratch("out"), test_diag());
    struct stack stack = {.design = &design, .model = &model, .prefix = ""};
    ck_assert(ideal_emitter.write(&stack, folder, layers, test_diag()));
    struct strbuf manifest = {0};
    json_finish(root, &manifest);
    ck_assert(strstr(strbuf_text(&manifest), "\"file\": \"layer_02.npy\""));
    ck_assert(strstr(strbuf_text(&manifest), "\"bias_file\": \"layer_02_bias.npy\""));
    strbuf_free(&manifest);
    folder_close(folder);
    model_free(&model);
}

static void assert_second_layer(int samples)
{
    struct surface surface;
    ck_assert(ideal_emitter.read(&reading, scratch("out"), 1, samples, &surface, test_diag()));
    ck_assert(surface.shape.columns == COLUMNS * samples && surface.shape.rows == ROWS * samples);
    for (int row = 0, point = 0; row < ROWS * samples; row++) {
        for (int column = 0; column < COLUMNS * samples; column++, point++) {
            int i = AREA + row / samples * COLUMNS + column / samples;
            ck_assert(cabs(surface.transmission[point] - i / 12.0 * cexp(I * (i - 4.0))) < 1e-6);
            ck_assert(surface.bias[point] == i - 2 * i * I);
        }
    }
    surface_free(&surface);
}

START_TEST(masks_read_back_at_any_sampling)
{
    write_masks();
    assert_second_layer(_i);
}
END_TEST

START_TEST(previews_show_phase_and_amplitude)
{
    write_masks();
    struct image phase, amplitude;
    ck_assert(image_read_png(scratch("out/layer_01_phase.png"), &phase, test_diag()));
    ck_assert(image_read_png(scratch("out/layer_01_amplitude.png"), &amplitude, test_diag()));
    ck_assert(phase.columns == COLUMNS && phase.rows == ROWS);
    ck_assert(phase.sample[3] == 215 && phase.sample[4] == 0 && phase.sample[5] == 41);
    ck_assert(amplitude.sample[0] == 0 && amplitude.sample[4] == 85);
    image_free(&phase);
    image_free(&amplitude);
}
END_TEST

START_TEST(numpy_reads_a_mask_and_may_save_it_in_another_form)
{
    if (system("/usr/bin/python3 -c 'import numpy' 2>/dev/null") != 0) {
        puts("skipped: needs python3 with numpy");
        return;
    }
    write_masks();
    char *command =
        mem_printf("/usr/bin/python3 -c 'import sys, numpy as n; t = n.load(sys.argv[1]);"
                   "i = n.arange(6, 12).reshape(2, 3);"
                   "assert t.dtype == n.complex64 and n.allclose(t, i / 12 * n.exp(1j * (i - 4)));"
                   "n.save(sys.argv[1], n.asfortranarray(t.astype(\">c16\")))' '%s'",
                   scratch("out/layer_02.npy"));
    ck_assert_int_eq(system(command), 0);
    mem_free(command);
    assert_second_layer(1);
}
END_TEST

START_TEST(altered_files_are_refused)
{
    write_masks();
    struct folder *folder = folder_open(scratch("out"), test_diag());
    float complex values[AREA] = {[4] = NAN};
    static const char *const message[] = {"shape (3, 2), not (2, 3)", "[1, 1] is not finite",
                                          "ends after 2 of 6", "layer_01_bias.npy"};
    if (_i < 2)
        ck_assert(npy_write_complex(folder, "layer_01.npy", 3 - _i, 2 + _i, values));
    else if (_i == 2)
        ck_assert_int_eq(truncate(scratch("out/layer_01.npy"), 128 + 20), 0);
    else
        ck_assert_int_eq(unlink(scratch("out/layer_01_bias.npy")), 0);
    folder_close(folder);
    struct surface surface;
    ck_assert(!ideal_emitter.read(&reading, scratch("out"), 0, 1, &surface, test_diag()));
    ck_assert_int_eq(test_diag()->status, D2NNC_BAD_INPUT);
    assert_message(message[_i]);
}
END_TEST

START_TEST(a_mask_with_gain_is_refused)
{
    write_masks();
    struct folder *folder = folder_open(scratch("out"), test_diag());
    float complex values[AREA] = {[4] = (_i ? 1.001F : 1) * cexpf(0.7F * I)};
    ck_assert(npy_write_complex(folder, "layer_01.npy", ROWS, COLUMNS, values));
    folder_close(folder);
    struct surface surface;
    ck_assert_int_eq(ideal_emitter.read(&reading, scratch("out"), 0, 2, &surface, test_diag()),
                     !_i);
    if (_i)
        assert_message(
            "layer_01.npy:0: error: the mask has gain: [1, 1] has an amplitude of 1.001");
    surface_free(&surface);
}
END_TEST

START_TEST(each_layer_has_its_own_shape_and_modulation)
{
    struct design mixed = {
        .source.channel_count = 1,
        .layers = {.count = LAYERS,
                   .list = {{.pixels = {1, 2}, .modulation = MODULATION_AMPLITUDE},
                            {.pixels = {5, 3}, .modulation = MODULATION_PHASE}}}};
    struct model model;
    ck_assert(model_new(&model, model_shape_for(&mixed)));
    for (size_t i = 0; i < model_neurons(&model); i++)
        model.phase[i] = model.amplitude[i] = 0.05F * (float)(i + 1);
    bool failed = false;
    struct json_cursor root = json_start(&failed);
    struct json_cursor layers[LAYERS] = {json_add_object(root, "1"), json_add_object(root, "2")};
    struct folder *folder = folder_open(scratch("out"), test_diag());
    struct stack stack = {.design = &mixed, .model = &model, .prefix = ""};
    ck_assert(ideal_emitter.write(&stack, folder, layers, test_diag()));
    json_finish(root, NULL);
    folder_close(folder);
    model_free(&model);
    struct surface first, second;
    ck_assert(ideal_emitter.read(&stack, scratch("out"), 0, 1, &first, test_diag()));
    ck_assert(ideal_emitter.read(&stack, scratch("out"), 1, 1, &second, test_diag()));
    ck_assert(shapes_equal(second.shape, (struct shape){5, 3}));
    ck_assert(cabs(first.transmission[1] - 0.1) < 1e-6);
    ck_assert(cabs(second.transmission[14] - cexp(0.85 * I)) < 1e-6);
    ck_assert(access(scratch("out/layer_01_phase.png"), F_OK) != 0);
    ck_assert(access(scratch("out/layer_02_amplitude.png"), F_OK) != 0);
    surface_free(&first);
    surface_free(&second);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, masks_read_back_at_any_sampling, 1, 4);
    tcase_add_test(tests, each_layer_has_its_own_shape_and_modulation);
    tcase_add_test(tests, previews_show_phase_and_amplitude);
    tcase_add_test(tests, numpy_reads_a_mask_and_may_save_it_in_another_form);
    tcase_add_loop_test(tests, a_mask_with_gain_is_refused, 0, 2);
    tcase_add_loop_test(tests, altered_files_are_refused, 0, 4);
}
