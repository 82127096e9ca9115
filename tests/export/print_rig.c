/* A small printed design that tests change, write and read back. */
#include "tests/export/print_rig.h"

#include "base/random.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

static struct rig only_rig;

void rig_free(void)
{
    model_free(&only_rig.model);
    medium_free(&only_rig.medium);
    design_free(&only_rig.design);
}

struct rig *rig_new(void)
{
    struct rig *rig = &only_rig;
    rig_free();
    rig->design =
        (struct design){.path = "design.xml",
                        .source = {.channel_count = 1, .wavelength = {0.75e-3}},
                        .input = {.size = {14e-3, 14e-3}, .phase_range = M_PI, .threshold = -1},
                        .layers.count = 2,
                        .detectors = {.count = 3, .list = rig->detectors},
                        .process = PROCESS_PRINT,
                        .material = {.n = {1.75}, .k = {0.03}},
                        .formats = FORMAT_STL,
                        .print = {.layer_height = 0.05e-3,
                                  .first_layer = 0.2e-3,
                                  .base = 0.5e-3,
                                  .frame = 4e-3,
                                  .bed = {0.25, 0.21}}};
    rig->layer = (struct layer){.pixels = {24, 20}, .pitch = 1e-3};
    memcpy(rig->gaps, (double[]){0.02, 0.015, 0.025}, sizeof rig->gaps);
    static const struct vec2 centres[] = {{-6e-3, 5e-3}, {4e-3, 5e-3}, {-6e-3, -3e-3}};
    for (int i = 0; i < 3; i++)
        rig->detectors[i] = (struct detector){i, 1, centres[i], {3e-3, 2e-3}, NOWHERE};
    rig->stack = (struct stack){&rig->design, &rig->medium, &rig->model, 0, ""};
    return rig;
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

void rig_arrange(struct rig *rig)
{
    struct design *design = &rig->design;
    ck_assert(
        optics_of_stack(&design->optics, &design->layers, rig->layer, rig->gaps, &design->arena));
}

bool rig_describe(struct rig *rig)
{
    medium_free(&rig->medium);
    rig_arrange(rig);
    return print_backend.describe(&rig->design, rig->stack.index, &rig->medium, test_diag());
}

void rig_quantize(struct rig *rig, level_pattern *pattern)
{
    ck_assert_msg(rig_describe(rig), "%s", test_messages());
    struct model *model = &rig->model;
    model_free(model);
    ck_assert(model_new(model, model_shape_for(&rig->design)) && model_add_levels(model));
    uint16_t *level = model->level + model_offset(model, rig->stack.index, 0);
    for (int layer = 0; layer < model->layers; layer++)
        for (int row = 0; row < model->pixels[0].rows; row++)
            for (int column = 0; column < model->pixels[0].columns; column++)
                *level++ = (uint16_t)(pattern(layer, column, row) % rig->medium.levels);
}

bool rig_write_files(const struct rig *rig, struct strbuf *manifest)
{
    bool failed = false;
    struct json_cursor root = json_start(&failed), list = json_add_array(root, "layers");
    struct json_cursor layers[MAX_LAYERS];
    for (int layer = 0; layer < rig->design.layers.count; layer++)
        layers[layer] = json_add_object(list, NULL);
    struct folder *folder = folder_open(scratch("out"), test_diag());
    ck_assert_ptr_nonnull(folder);
    bool written = print_backend.write(&rig->stack, folder, layers, test_diag());
    folder_close(folder);
    json_finish(root, manifest);
    return written;
}

void rig_write(struct rig *rig, level_pattern *pattern)
{
    rig_quantize(rig, pattern);
    ck_assert_msg(rig_write_files(rig, NULL), "%s", test_messages());
}

bool rig_read(const struct rig *rig, int layer, int samples, struct surface *surface)
{
    return print_backend.read(&rig->stack, scratch("out"), layer, samples, surface, test_diag());
}

double rig_height(const struct rig *rig, int layer, int column, int row)
{
    const uint16_t *level = rig->model.level + model_offset(&rig->model, rig->stack.index, layer);
    return rig->medium.height[level[row * rig->model.pixels[0].columns + column]];
}

void assert_reads_back(const struct rig *rig, int layer, int samples, double slack)
{
    struct surface surface;
    ck_assert_msg(rig_read(rig, layer, samples, &surface), "%s", test_messages());
    ck_assert_int_eq(surface.shape.columns, samples * rig->model.pixels[0].columns);
    ck_assert_int_eq(surface.shape.rows, samples * rig->model.pixels[0].rows);
    const float *height = surface.height;
    for (int row = 0; row < surface.shape.rows; row++)
        for (int column = 0; column < surface.shape.columns; column++, height++) {
            double wanted = rig_height(rig, layer, column / samples, row / samples);
            if (!(fabs(*height - wanted) <= slack))
                ck_abort_msg("(%d, %d) reads %g, not %g", column, row, *height, wanted);
        }
    surface_free(&surface);
}

void assert_unreadable(const struct rig *rig, const char *message)
{
    struct surface surface;
    size_t earlier = strlen(test_messages());
    ck_assert(!rig_read(rig, 0, 2, &surface));
    ck_assert_ptr_null(surface.height);
    ck_assert_int_eq(test_diag()->status, D2NNC_BAD_INPUT);
    assert_holds(test_messages() + earlier, message);
}

char *file_bytes(const char *path, size_t *count)
{
    FILE *file = fopen(path, "rb");
    ck_assert_msg(file && fseek(file, 0, SEEK_END) == 0, "no %s", path);
    size_t size = (size_t)ftell(file);
    char *bytes = ARENA_NEW(&only_rig.design.arena, char, size + 1);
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
