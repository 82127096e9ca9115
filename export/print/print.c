/* The printing back end: each layer's files, written and read back. */
#include "export/print/print.h"

#include "base/numeric.h"
#include "base/paths.h"
#include "export/print/heightmap.h"
#include "export/print/raster.h"
#include "export/print/stl.h"
#include "export/print/threemf.h"
#include "export/print/zgrid.h"

#include <stdio.h>

/* In the order in which they are looked for. */
static const struct file_format {
    enum format format;
    const char *extension;
    mesh_reader *read_mesh; /* NULL for the height map */
} formats[] = {
    {FORMAT_STL, ".stl", stl_read},
    {FORMAT_3MF, ".3mf", threemf_read},
    {FORMAT_PNG, ".png", NULL},
};

static bool write_meshes(const struct stack *stack, int layer, struct folder *folder,
                         struct diag *diag)
{
    unsigned wanted = stack->design->formats;
    struct relief relief;
    if (!plate_relief(stack, layer, &relief))
        return diag_no_memory(diag);
    bool ok = true;
    if (wanted & FORMAT_STL)
        ok = stl_write(&relief, folder, backend_layer_name(stack, layer, ".stl").text);
    if (ok && wanted & FORMAT_3MF)
        ok = threemf_write(&relief, folder, backend_layer_name(stack, layer, ".3mf").text, diag);
    relief_free(&relief);
    return ok;
}

static void add_manifest_keys(const struct stack *stack, int layer, struct json_cursor entry)
{
    const struct file_format *first = formats;
    while (first + 1 < formats + COUNT_OF(formats) && !(stack->design->formats & first->format))
        first++;
    json_add_string(entry, "file", backend_layer_name(stack, layer, first->extension).text);
    json_add_number(entry, "base", stack->medium->base);
    json_add_number(entry, "png_range", medium_relief(stack->medium));
    json_add_number(entry, "frame", stack->design->print.frame);
    if (stack->design->print.layer_height > 0) {
        json_add_number(entry, "layer_height", stack->design->print.layer_height);
        json_add_number(entry, "first_layer", zgrid_first(&stack->design->print));
    }
}

static bool print_write(const struct stack *stack, struct folder *folder,
                        const struct json_cursor *layers, struct diag *diag)
{
    unsigned wanted = stack->design->formats;
    for (int layer = 0; layer < stack->design->layers.count; layer++) {
        if (diag_interrupted(diag))
            return false;
        if (wanted & (FORMAT_STL | FORMAT_3MF) && !write_meshes(stack, layer, folder, diag))
            return false;
        if (wanted & FORMAT_PNG &&
            !heightmap_write(stack, layer, folder, backend_layer_name(stack, layer, ".png").text,
                             diag))
            return false;
        add_manifest_keys(stack, layer, layers[layer]);
    }
    return true;
}

static bool read_file(const struct stack *stack, const struct file_format *format, const char *path,
                      struct surface *surface, struct diag *diag)
{
    surface->height = MEM_NEW(float, shape_area(surface->shape));
    if (!surface->height)
        return diag_no_memory(diag);
    if (!format->read_mesh)
        return heightmap_read(stack, path, surface, diag);
    struct plate plate = plate_of(stack->design, stack->medium);
    if (!raster_read(format->read_mesh, path, &plate, surface->shape, surface->height, diag))
        return false;
    /* In floats, as written, so that the lowest level reads as exactly 0. */
    float base = (float)(MILLIMETRES * stack->medium->base);
    for (size_t i = 0; i < shape_area(surface->shape); i++)
        surface->height[i] = (float)((surface->height[i] - base) / MILLIMETRES);
    return true;
}

static bool compare_heights(const struct stack *stack, const struct surface *surface,
                            const char *name, const struct surface *other, const char *other_path,
                            struct diag *diag)
{
    /* A height map that was saved again with 8 bits still agrees. */
    double slack = medium_relief(stack->medium) / 250, base = stack->medium->base;
    size_t columns = (size_t)surface->shape.columns;
    size_t samples = columns / (size_t)stack->design->layers.pixels.columns;
    for (size_t i = 0; i < shape_area(surface->shape); i++)
        if (fabsf(surface->height[i] - other->height[i]) > slack)
            return diag_error(diag, IN_FILE(other_path),
                              "remove the one that will not be made, or compile the design again",
                              "%s and %s are different plates: row %zu, column %zu is %s thick in "
                              "the one, and %s in the other",
                              name, path_base(other_path), i / columns / samples,
                              i % columns / samples, LENGTH_TEXT(base + surface->height[i]),
                              LENGTH_TEXT(base + other->height[i]));
    return true;
}

struct reading {
    const struct stack *stack;
    const char *directory;
    int layer;
    struct surface *surface; /* has no heights until a file is found */
    struct file_name first;  /* the file that they came from */
    struct diag *diag;
};

/* A file that is not there is passed over. */
static bool read_or_compare(struct reading *reading, const struct file_format *format)
{
    const struct stack *stack = reading->stack;
    struct file_name name = backend_layer_name(stack, reading->layer, format->extension);
    char *path = path_join(reading->directory, name.text);
    if (!path)
        return diag_no_memory(reading->diag);
    bool ok = true;
    if (path_is_file(path) && !reading->surface->height) {
        reading->first = name;
        ok = read_file(stack, format, path, reading->surface, reading->diag);
    } else if (path_is_file(path)) {
        struct surface other = {.shape = reading->surface->shape};
        ok = read_file(stack, format, path, &other, reading->diag) &&
             compare_heights(stack, reading->surface, path_base(reading->first.text), &other, path,
                             reading->diag);
        surface_free(&other);
    }
    mem_free(path);
    return ok;
}

/* All of the design's formats must agree. Another is read only in their place, since an earlier
 * compile may have left it behind. */
static bool read_formats(struct reading *reading)
{
    const struct file_format *end = formats + COUNT_OF(formats);
    for (const struct file_format *format = formats; format < end; format++)
        if (reading->stack->design->formats & format->format && !read_or_compare(reading, format))
            return false;
    for (const struct file_format *format = formats; format < end; format++)
        if (!reading->surface->height && !read_or_compare(reading, format))
            return false;
    return reading->surface->height ||
           diag_error(reading->diag, IN_FILE(reading->directory),
                      "compile the design again to restore it",
                      "%s is missing, and there is no .3mf or .png in its place",
                      backend_layer_name(reading->stack, reading->layer, ".stl").text);
}

static bool print_read(const struct stack *stack, const char *directory, int layer, int samples,
                       struct surface *surface, struct diag *diag)
{
    struct shape pixels = stack->design->layers.pixels;
    *surface = (struct surface){.shape = {pixels.columns * samples, pixels.rows * samples}};
    struct reading reading = {
        .stack = stack, .directory = directory, .layer = layer, .surface = surface, .diag = diag};
    bool ok = read_formats(&reading);
    if (!ok)
        surface_free(surface);
    return ok;
}

const struct backend print_backend = {
    .name = "print",
    .describe = print_describe,
    .write = print_write,
    .read = print_read,
    .sheet = print_sheet,
    .kit = print_kit,
};
