/* Writes a printed plate of random heights, the worst case for merging, reads it back at 2 x 2
 * samples a pixel, and compares. Usage: plate_export FOLDER stl|3mf|png PIXELS */
#include "base/numeric.h"
#include "base/random.h"
#include "export/emitter.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <time.h>

static void print_cost(const char *step)
{
    static clock_t last;
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    printf("%s: %.1f s of CPU, peak memory %ld MiB\n", step,
           (double)(clock() - last) / CLOCKS_PER_SEC, usage.ru_maxrss / 1024);
    last = clock();
}

static bool write_plate(const struct stack *stack, const char *directory, struct diag *diag)
{
    bool unused = false;
    struct folder *folder = folder_open(directory, diag);
    if (!folder)
        return false;
    bool ok = print_emitter.write(stack, folder, &(struct json_cursor){NULL, &unused}, diag);
    folder_close(folder);
    print_cost("write");
    return ok;
}

static bool read_plate(const struct stack *stack, const char *directory, struct diag *diag)
{
    struct surface surface;
    if (!print_emitter.read(stack, directory, 0, 2, &surface, diag))
        return false;
    print_cost("read");
    size_t side = (size_t)surface.shape.columns;
    double worst = 0;
    for (size_t i = 0; i < side * side; i++) {
        int level = stack->model->level[i / side / 2 * (side / 2) + i % side / 2];
        worst = fmax(worst, fabs(surface.height[i] - stack->medium->height[level]));
    }
    printf("largest error: %.2g nm\n", 1e9 * worst);
    surface_free(&surface);
    return true;
}

static bool measure(const struct design *design, const char *directory, struct diag *diag)
{
    struct medium medium;
    struct model model = {0};
    struct stack stack = {design, &medium, &model, 0, ""};
    bool ok = print_emitter.describe(design, 0, &medium, diag) &&
              model_new(&model, model_shape_for(design)) && model_add_levels(&model);
    struct random random = random_stream(1, "levels", 0);
    for (size_t i = 0; ok && i < model_neurons(&model); i++)
        model.level[i] = (uint16_t)random_below(&random, medium.levels);
    ok = ok && write_plate(&stack, directory, diag) && read_plate(&stack, directory, diag);
    model_free(&model);
    medium_free(&medium);
    return ok;
}

static unsigned format_named(const char *name)
{
    if (strcmp(name, "stl") == 0)
        return FORMAT_STL;
    return strcmp(name, "3mf") == 0 ? FORMAT_3MF : strcmp(name, "png") == 0 ? FORMAT_PNG : 0;
}

int main(int argc, char **argv)
{
    int side = argc == 4 ? (int)clamp(strtod(argv[3], NULL), 0, MAX_PIXELS) : 0;
    struct design design = {
        .source = {.channel_count = 1, .wavelength = {SPEED_OF_LIGHT / 0.4e12}},
        .optics.abridged = true,
        .layers = {.count = 1, .list = {{.pixels = {side, side}, .pitch = 0.4e-3}}},
        .process = PROCESS_PRINT,
        .material = {.n = {1.7227}},
        .formats = side > 0 ? format_named(argv[2]) : 0,
        .print = {.layer_height = 28e-6, .base = 0.5e-3, .frame = 5e-3}};
    struct diag diag = {0};
    bool ok = design.formats && measure(&design, argv[1], &diag);
    if (!ok)
        fputs("usage: plate_export FOLDER stl|3mf|png PIXELS (to 2048, which needs 2 GB)\n",
              stderr);
    diag_free(&diag);
    return ok ? EXIT_SUCCESS : EXIT_FAILURE;
}
