/* A small printed design that tests change, write and read back. */
#include "tests/export/print_fixture.h"

#include "base/random.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

static struct fixture only_fixture;

void fixture_free(void)
{
    model_free(&only_fixture.model);
    medium_free(&only_fixture.medium);
    design_free(&only_fixture.design);
}

struct fixture *fixture_new(void)
{
    struct fixture *fixture = &only_fixture;
    fixture_free();
    fixture->design =
        (struct design){.path = "design.xml",
                        .source = {.channel_count = 1, .wavelength = {0.75e-3}},
                        .input = {.size = {14e-3, 14e-3}, .phase_range = M_PI, .threshold = -1},
                        .layers.count = 2,
                        .detectors = {.count = 3, .list = fixture->detectors},
                        .process = PROCESS_PRINT,
                        .material = {.n = {1.75}, .k = {0.03}},
                        .formats = FORMAT_STL,
                        .print = {.layer_height = 0.05e-3,
                                  .first_layer = 0.2e-3,
                                  .base = 0.5e-3,
                                  .frame = 4e-3,
                                  .bed = {0.25, 0.21}}};
    fixture->layer = (struct layer){.pixels = {24, 20}, .pitch = 1e-3};
    memcpy(fixture->gaps, (double[]){0.02, 0.015, 0.025}, sizeof fixture->gaps);
    static const struct vec2 centres[] = {{-6e-3, 5e-3}, {4e-3, 5e-3}, {-6e-3, -3e-3}};
    for (int i = 0; i < 3; i++)
        fixture->detectors[i] = (struct detector){i, 1, centres[i], {3e-3, 2e-3}, NOWHERE};
    fixture->stack = (struct stack){&fixture->design, &fixture->medium, &fixture->model, 0, ""};
    return fixture;
}

unsigned random_levels(int layer, int column, int row)
{
    struct random random = random_stream(layer, "levels", (uint64_t)row * MAX_PIXELS + column);
    return (unsigned)random_below(&random, MAX_LEVELS);
}

unsigned checkerboard(int layer, int column, int row)
{
    return (layer + column + row) % 2 ? 13 : 0;
}

void fixture_arrange(struct fixture *fixture)
{
    struct design *design = &fixture->design;
    ck_assert(optics_of_stack(&design->optics, &design->layers, fixture->layer, fixture->gaps,
                              &design->arena));
}

bool fixture_describe(struct fixture *fixture)
{
    medium_free(&fixture->medium);
    fixture_arrange(fixture);
    return print_emitter.describe(&fixture->design, fixture->stack.index, &fixture->medium,
                                  test_diag());
}

void fixture_quantize(struct fixture *fixture, level_pattern *pattern)
{
    ck_assert_msg(fixture_describe(fixture), "%s", test_messages());
    struct model *model = &fixture->model;
    model_free(model);
    ck_assert(model_new(model, model_shape_for(&fixture->design)) && model_add_levels(model));
    uint16_t *level = model->level + model_offset(model, fixture->stack.index, 0);
    for (int layer = 0; layer < model->layers; layer++)
        for (int row = 0; row < model->pixels[0].rows; row++)
            for (int column = 0; column < model->pixels[0].columns; column++)
                *level++ = (uint16_t)(pattern(layer, column, row) % fixture->medium.levels);
}

bool fixture_write_files(const struct fixture *fixture, struct strbuf *manifest)
{
    bool failed = false;
    struct json_cursor root = json_start(&failed), list = json_add_array(root, "layers");
    struct json_cursor layers[MAX_LAYERS];
    for (int layer = 0; layer < fixture->design.layers.count; layer++)
        layers[layer] = json_add_object(list, NULL);
    struct folder *folder = folder_open(scratch("out"), test_diag());
    ck_assert_ptr_nonnull(folder);
    bool written = print_emitter.write(&fixture->stack, folder, layers, test_diag());
    folder_close(folder);
    json_finish(root, manifest);
    return written;
}

void fixture_write(struct fixture *fixture, level_pattern *pattern)
{
    fixture_quantize(fixture, pattern);
    ck_assert_msg(fixture_write_files(fixture, NULL), "%s", test_messages());
}

bool fixture_read(const struct fixture *fixture, int layer, int samples, struct surface *surface)
{
    return print_emitter.read(&fixture->stack, scratch("out"), layer, samples, surface,
                              test_diag());
}

double fixture_height(const struct fixture *fixture, int layer, int column, int row)
{
    const uint16_t *level =
        fixture->model.level + model_offset(&fixture->model, fixture->stack.index, layer);
    return fixture->medium.height[level[row * fixture->model.pixels[0].columns + column]];
}

void assert_reads_back(const struct fixture *fixture, int layer, int samples, double slack)
{
    struct surface surface;
    ck_assert_msg(fixture_read(fixture, layer, samples, &surface), "%s", test_messages());
    ck_assert_int_eq(surface.shape.columns, samples * fixture->model.pixels[0].columns);
    ck_assert_int_eq(surface.shape.rows, samples * fixture->model.pixels[0].rows);
    const float *height = surface.height;
    for (int row = 0; row < surface.shape.rows; row++)
        for (int column = 0; column < surface.shape.columns; column++, height++) {
            double wanted = fixture_height(fixture, layer, column / samples, row / samples);
            if (!(fabs(*height - wanted) <= slack))
                ck_abort_msg("(%d, %d) reads %g, not %g", column, row, *height, wanted);
        }
    surface_free(&surface);
}

void assert_unreadable(const struct fixture *fixture, const char *message)
{
    struct surface surface;
    size_t earlier = strlen(test_messages());
    ck_assert(!fixture_read(fixture, 0, 2, &surface));
    ck_assert_ptr_null(surface.height);
    ck_assert_int_eq(test_diag()->status, D2NNC_BAD_INPUT);
    assert_holds(test_messages() + earlier, message);
}

char *file_bytes(const char *path, size_t *count)
{
    FILE *file = fopen(path, "rb");
    ck_assert_msg(file && fseek(file, 0, SEEK_END) == 0, "no %s", path);
    size_t size = (size_t)ftell(file);
    char *bytes = ARENA_NEW(&only_fixture.design.arena, char, size + 1);
    ck_assert(bytes && fseek(file, 0, SEEK_SET) == 0 && fread(bytes, 1, size, file) == size);
    fclose(file);
    if (count)
        *count = size;
    return bytes;
}

void assert_holds(const char *text, const char *part)
{
    ck_assert_msg(strstr(text, part), "no \"%s\" in:\n%.3000s", part, text);
}
