/* Lets the outside judges drive the emitter on phases of their own.
 *
 *   litho_tool write|read FOLDER COLUMNS ROWS PITCH_NM LEVELS TONE MIRROR [CURVE]
 *
 * "write" takes phases on standard input, and "read" reads the GDS. Both give the layer's depths
 * below the wafer's face on standard output. Arrays are native doubles, [row][column]. */
#include "tests/export/litho_fixture.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void complain(void *user, const d2nnc_diagnostic *diagnostic)
{
    (void)user;
    fprintf(stderr, "%s\n", diagnostic->message);
}

static bool put_depth(const struct fixture *fixture, double height)
{
    double depth = fixture->design.litho.thickness - fixture->medium.base - height;
    return fwrite(&depth, sizeof depth, 1, stdout) == 1;
}

static bool write_layer(struct fixture *fixture, const char *directory, struct diag *diag)
{
    for (size_t i = 0; i < model_neurons(&fixture->model); i++) {
        double phase;
        if (fread(&phase, sizeof phase, 1, stdin) != 1)
            return false;
        fixture->model.level[i] = (uint16_t)medium_nearest(&fixture->medium, phase);
        if (!put_depth(fixture, fixture->medium.height[fixture->model.level[i]]))
            return false;
    }
    return fixture_write(fixture, directory, diag);
}

static bool read_layer(struct fixture *fixture, const char *directory, struct diag *diag)
{
    fixture->design.formats = FORMAT_GDS;
    struct stack stack = fixture_stack(fixture);
    struct surface surface;
    bool ok = litho_emitter.read(&stack, directory, 0, 1, &surface, diag);
    for (size_t i = 0; ok && i < shape_area(surface.shape); i++)
        ok = put_depth(fixture, surface.height[i]);
    surface_free(&surface);
    return ok;
}

int main(int argc, char **argv)
{
    if (argc < 9)
        return EXIT_FAILURE;
    struct diag diag = {.callbacks.diagnostic = complain};
    struct fixture fixture =
        fixture_silica((int)strtol(argv[3], NULL, 10), (int)strtol(argv[4], NULL, 10));
    fixture.design.layers.list[0].pitch = strtod(argv[5], NULL) * 1e-9;
    fixture.design.levels = (int)strtol(argv[6], NULL, 10);
    fixture.design.litho.tone = strcmp(argv[7], "protected") == 0 ? TONE_PROTECTED : TONE_ETCHED;
    fixture.design.litho.mirror = strcmp(argv[8], "yes") == 0;
    fixture.design.litho.curve = argv[9];
    fixture.design.litho.method = argv[9] ? LITHO_GREYSCALE : LITHO_BINARY;
    bool ok = fixture_start(&fixture, &diag) &&
              (strcmp(argv[1], "write") == 0 ? write_layer : read_layer)(&fixture, argv[2], &diag);
    fixture_free(&fixture);
    diag_free(&diag);
    return ok ? EXIT_SUCCESS : EXIT_FAILURE;
}
