/* Reads a layer's relief back from its GDS or its bitmaps, by etching a flat wafer with them. */
#include "export/litho/litho.h"

#include "base/image.h"
#include "base/paths.h"
#include "base/units.h"
#include "export/litho/curve.h"
#include "export/litho/gds.h"
#include "export/litho/scan.h"

#include <math.h>

/* Polygons may pass over each point this many times, which bounds the time that a file takes. */
enum { MAX_OVERDRAW = 1024 };

struct wafer {
    const struct stack *stack;
    const struct layer *layer;
    const char *directory;
    struct file_name stem;
    struct shape shape;
    int samples;
    float *height;
    struct diag *diag;
};

struct layout {
    const struct wafer *wafer;
    const char *path;
    struct scan scan;
    uint8_t *drawn; /* a bit for each [mask][row][column], since a mask etches a point only once */
    int mask;
    float change; /* of height, where this mask draws */
};

static char *path_of(const struct wafer *wafer, struct file_name name)
{
    return mem_printf("%s/%s", wafer->directory, name.text);
}

static bool is_protected(const struct stack *stack)
{
    return stack->design->litho.tone == TONE_PROTECTED;
}

/* The height where nothing is drawn: the wafer's face, or the floor that all the etches reach. */
static void start_flat(const struct wafer *wafer)
{
    float height = is_protected(wafer->stack) ? 0 : (float)litho_level_depth(wafer->stack, 0);
    for (size_t point = 0; point < shape_area(wafer->shape); point++)
        wafer->height[point] = height;
}

static float drawn_change(const struct stack *stack, int mask)
{
    return (float)((is_protected(stack) ? 1 : -1) * litho_mask_depth(stack, mask));
}

static void draw_span(void *context, int row, int left, int right)
{
    struct layout *layout = context;
    const struct wafer *wafer = layout->wafer;
    size_t start = (size_t)row * wafer->shape.columns;
    size_t plane = layout->mask * shape_area(wafer->shape);
    for (size_t point = start + left; point < start + right; point++) {
        uint8_t *byte = &layout->drawn[(plane + point) / 8], bit = 1 << (plane + point) % 8;
        if (!(*byte & bit))
            wafer->height[point] += layout->change;
        *byte |= bit;
    }
}

static bool draw_polygon(void *context, int layer, const struct vec2 *points, size_t count)
{
    struct layout *layout = context;
    const struct wafer *wafer = layout->wafer;
    layout->mask = layer - 1;
    layout->change = drawn_change(wafer->stack, layout->mask);
    scan_polygon(&layout->scan, points, count);
    return layout->scan.work / MAX_OVERDRAW <= shape_area(wafer->shape) + wafer->shape.rows ||
           diag_error(wafer->diag, IN_FILE(layout->path), "merge each layer in a layout editor",
                      "the polygons pass over each point more than %d times", MAX_OVERDRAW);
}

static bool read_gds(const struct wafer *wafer, const char *path)
{
    const struct design *design = wafer->stack->design;
    int masks = litho_masks(wafer->stack->medium);
    double step = wafer->layer->pitch / wafer->samples;
    struct layout layout = {.wafer = wafer, .path = path};
    layout.scan = (struct scan){.shape = wafer->shape,
                                .step = {design->litho.mirror ? -step : step, -step},
                                .span = draw_span,
                                .context = &layout};
    layout.drawn = mem_alloc(masks, shape_area(wafer->shape) / 8 + 1);
    bool ok = (layout.drawn && scan_start(&layout.scan)) || diag_no_memory(wafer->diag);
    start_flat(wafer);
    ok = ok && gds_read(path, &(struct gds_visitor){masks, draw_polygon, &layout}, wafer->diag);
    scan_free(&layout.scan);
    mem_free(layout.drawn);
    return ok;
}

static bool check_bitmap(const struct wafer *wafer, const struct image *image, const char *path)
{
    const struct medium *medium = wafer->stack->medium;
    struct shape pixels = wafer->layer->pixels;
    int scale = image->columns / pixels.columns;
    if (image->columns != scale * pixels.columns || image->rows != scale * pixels.rows)
        return diag_error(wafer->diag, IN_FILE(path), "enlarge a mask only by repeating its pixels",
                          "the bitmap is %d x %d, not %d x %d or a whole multiple of that",
                          image->columns, image->rows, pixels.columns, pixels.rows);
    if (!medium->etch_masks && image->bits != medium->code_bits)
        return diag_error(wafer->diag, IN_FILE(path), "save it without changing its bit depth",
                          "the bitmap has %d bits, and the contrast curve's greys have %d",
                          image->bits, medium->code_bits);
    return true;
}

static int grey_at(const struct wafer *wafer, const struct image *image, int row, int column)
{
    if (wafer->stack->design->litho.mirror)
        column = wafer->shape.columns - 1 - column;
    size_t y = (2 * (size_t)row + 1) * image->rows / (2 * (size_t)wafer->shape.rows);
    size_t x = (2 * (size_t)column + 1) * image->columns / (2 * (size_t)wafer->shape.columns);
    return image->sample[y * image->columns + x];
}

/* `curve` is NULL for a binary mask. */
static bool etch_bitmap(const struct wafer *wafer, const struct image *image, int mask,
                        const struct curve *curve, const char *path)
{
    float *height = wafer->height, change = drawn_change(wafer->stack, mask);
    for (int row = 0; row < wafer->shape.rows; row++)
        for (int column = 0; column < wafer->shape.columns; column++, height++) {
            int grey = grey_at(wafer, image, row, column);
            if (curve && grey >= curve->first && grey < curve->first + curve->count)
                *height -= (float)curve->depth[grey - curve->first];
            else if (curve)
                return diag_error(wafer->diag, IN_FILE(path), "use only greys that were measured",
                                  "the grey %d is outside the contrast curve", grey);
            else if (grey == (1 << image->bits) - 1)
                *height += change;
            else if (grey != 0)
                return diag_error(wafer->diag, IN_FILE(path),
                                  "enlarge a mask by repeating its pixels, with no smoothing",
                                  "a mask is black and white, but this has the grey %d", grey);
        }
    return true;
}

static bool read_bitmap(const struct wafer *wafer, int mask, const struct curve *curve)
{
    char *path = path_of(wafer, litho_png_name(wafer->stack->medium, wafer->stem.text, mask));
    struct image image = {0};
    bool ok = path ? image_read_png(path, &image, wafer->diag) : diag_no_memory(wafer->diag);
    if (ok) {
        image_make_grey(&image);
        ok = check_bitmap(wafer, &image, path) && etch_bitmap(wafer, &image, mask, curve, path);
    }
    image_free(&image);
    mem_free(path);
    return ok;
}

static bool read_bitmaps(const struct wafer *wafer)
{
    const struct medium *medium = wafer->stack->medium;
    struct curve curve = {0};
    bool ok = medium->etch_masks || curve_read(wafer->stack->design, &curve, wafer->diag);
    start_flat(wafer);
    for (int mask = 0; ok && mask < litho_bitmaps(medium); mask++)
        ok = read_bitmap(wafer, mask, medium->etch_masks ? NULL : &curve);
    curve_free(&curve);
    return ok;
}

static bool has_file(const struct wafer *wafer, struct file_name name, bool *found)
{
    char *path = path_of(wafer, name);
    if (!path)
        return diag_no_memory(wafer->diag);
    *found |= path_is_file(path);
    mem_free(path);
    return true;
}

/* The first bitmap that makes two heights differ. Binary depths are a sum of powers of two. */
static int differing_bitmap(const struct stack *stack, double difference)
{
    int mask = 0;
    long steps = stack->medium->etch_masks ? lround(difference / litho_mask_depth(stack, 0)) : 1;
    while (mask + 1 < stack->medium->etch_masks && !(steps >> mask & 1))
        mask++;
    return mask;
}

static bool compare_heights(const struct wafer *wafer, const float *other, const char *gds_path)
{
    const struct stack *stack = wafer->stack;
    double slack = 1e-5 * litho_level_depth(stack, 0);
    size_t columns = (size_t)wafer->shape.columns;
    for (size_t point = 0; point < shape_area(wafer->shape); point++) {
        double difference = fabsf(other[point] - wafer->height[point]);
        if (difference <= slack)
            continue;
        struct file_name bitmap =
            litho_png_name(stack->medium, wafer->stem.text, differing_bitmap(stack, difference));
        return diag_error(wafer->diag, IN_FILE(gds_path),
                          "remove the GDS or all of the layer's bitmaps, whichever will not be "
                          "made, or compile the design again",
                          "%s and %s are different masks: their depths at row %zu, column %zu of "
                          "the wafer are %s apart",
                          path_base(gds_path), path_base(bitmap.text),
                          point / columns / wafer->samples, point % columns / wafer->samples,
                          units_show(UNIT_LENGTH, difference).text);
    }
    return true;
}

static bool compare_bitmaps(const struct wafer *wafer, const char *gds_path)
{
    const struct medium *medium = wafer->stack->medium;
    bool found = false;
    for (int mask = 0; mask < litho_bitmaps(medium); mask++)
        if (!has_file(wafer, litho_png_name(medium, wafer->stem.text, mask), &found))
            return false;
    if (!found)
        return true;
    struct wafer other = *wafer;
    other.height = MEM_NEW(float, shape_area(wafer->shape));
    bool ok = other.height ? read_bitmaps(&other) && compare_heights(wafer, other.height, gds_path)
                           : diag_no_memory(wafer->diag);
    mem_free(other.height);
    return ok;
}

static bool read_files(const struct wafer *wafer, const char *gds_path)
{
    unsigned formats = wafer->stack->design->formats;
    if (!(formats & FORMAT_PNG))
        return read_gds(wafer, gds_path);
    if (!(formats & FORMAT_GDS))
        return read_bitmaps(wafer);
    if (path_is_file(gds_path))
        return read_gds(wafer, gds_path) && compare_bitmaps(wafer, gds_path);
    diag_warning(wafer->diag, IN_FILE(gds_path), "compile again to get it back",
                 "this file is missing, so the layer's bitmaps are simulated");
    return read_bitmaps(wafer);
}

/* Less than no material would simulate as gain. Only greys that overlap in a GDS go so deep. */
static bool check_depth(const struct wafer *wafer, const char *gds_path)
{
    for (size_t point = 0; point < shape_area(wafer->shape); point++)
        if (wafer->height[point] < -wafer->stack->medium->base)
            return diag_error(wafer->diag, IN_FILE(gds_path), "let no two greys overlap",
                              "the depths of this layer add up to more than the wafer's thickness");
    return true;
}

bool litho_read(const struct stack *stack, const char *directory, int layer, int samples,
                struct surface *surface, struct diag *diag)
{
    const struct layer *own = &stack->design->layers.list[layer];
    struct shape shape = {own->pixels.columns * samples, own->pixels.rows * samples};
    *surface = (struct surface){.shape = shape, .height = MEM_NEW(float, shape_area(shape))};
    struct wafer wafer = {stack, own,     directory,       litho_layer_stem(stack, layer),
                          shape, samples, surface->height, diag};
    char *gds_path = path_of(&wafer, litho_gds_name(wafer.stem.text));
    bool ok = surface->height && gds_path
                  ? read_files(&wafer, gds_path) && check_depth(&wafer, gds_path)
                  : diag_no_memory(diag);
    mem_free(gds_path);
    if (!ok)
        surface_free(surface);
    return ok;
}
