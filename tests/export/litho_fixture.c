/* A one-layer lithography stack, for the tests and the benchmark. */
#include "tests/export/litho_fixture.h"

#include "base/random.h"

#include <stdlib.h>
#include <string.h>

struct fixture fixture_silica(int columns, int rows)
{
    return (struct fixture){
        .design = {.path = "design.xml",
                   .name = "main-demo",
                   .source = {.channel_count = 1, .wavelength = {632.8e-9}},
                   .optics.abridged = true,
                   .layers = {.count = 1, .list = {{.pixels = {columns, rows}, .pitch = 8e-6}}},
                   .process = PROCESS_LITHOGRAPHY,
                   .material = {.n = {1.457018}},
                   .formats = FORMAT_GDS | FORMAT_PNG,
                   .litho = {.thickness = 1e-3}}};
}

bool fixture_start(struct fixture *fixture, struct diag *diag)
{
    if (!litho_emitter.describe(&fixture->design, 0, &fixture->medium, diag))
        return false;
    if (!model_new(&fixture->model, model_shape_for(&fixture->design)) ||
        !model_add_levels(&fixture->model))
        return diag_no_memory(diag);
    struct random random = random_stream(1, "levels", 0);
    for (size_t i = 0; i < model_neurons(&fixture->model); i++)
        fixture->model.level[i] = (uint16_t)random_below(&random, fixture->medium.levels);
    return true;
}

struct stack fixture_stack(const struct fixture *fixture)
{
    return (struct stack){&fixture->design, &fixture->medium, &fixture->model, 0, ""};
}

bool fixture_write(const struct fixture *fixture, const char *directory, struct diag *diag)
{
    struct stack stack = fixture_stack(fixture);
    struct folder *folder = folder_open(directory, diag);
    if (!folder)
        return false;
    bool failed = false;
    struct json_cursor layer = {json_object(), &failed};
    json_add_number(layer, "pitch", fixture->design.layers.list[0].pitch);
    struct json_cursor pixels = json_add_array(layer, "pixels");
    json_add_integer(pixels, NULL, fixture->model.pixels[0].columns);
    json_add_integer(pixels, NULL, fixture->model.pixels[0].rows);
    bool ok = litho_emitter.write(&stack, folder, &layer, diag);
    char *text = ok && !failed ? json_dumps(layer.node, JSON_INDENT(1)) : NULL;
    ok = ok &&
         (text ? folder_write(folder, "layer.json", text, strlen(text)) : diag_no_memory(diag));
    free(text);
    json_decref(layer.node);
    folder_close(folder);
    return ok;
}

void fixture_free(struct fixture *fixture)
{
    model_free(&fixture->model);
    medium_free(&fixture->medium);
}
