/* Height maps. */
#include "export/print/heightmap.h"

#include "base/image.h"
#include "base/numeric.h"

bool heightmap_write(const struct stack *stack, int layer, struct folder *folder, const char *name,
                     struct diag *diag)
{
    struct shape pixels = stack->design->layers.list[layer].pixels;
    struct image image;
    if (!image_new(&image, pixels.columns, pixels.rows, 1, 16))
        return diag_no_memory(diag);
    const uint16_t *level = stack->model->level + model_offset(stack->model, stack->index, layer);
    double scale = UINT16_MAX / medium_relief(stack->medium);
    for (size_t i = 0; i < shape_area(pixels); i++)
        image.sample[i] = (uint16_t)lround(scale * stack->medium->height[level[i]]);
    bool ok = image_write_png(&image, folder, name, diag);
    image_free(&image);
    return ok;
}

static void sample_image(const struct image *image, double range, struct surface *surface)
{
    double scale = range / ((1 << image->bits) - 1);
    struct shape shape = surface->shape;
    float *height = surface->height;
    for (int row = 0; row < shape.rows; row++) {
        size_t line = (size_t)((row + 0.5) * image->rows / shape.rows) * (size_t)image->columns;
        for (int column = 0; column < shape.columns; column++) {
            size_t across = (size_t)((column + 0.5) * image->columns / shape.columns);
            *height++ = (float)(scale * image->sample[line + across]);
        }
    }
}

bool heightmap_read(const struct stack *stack, int layer, const char *path, struct surface *surface,
                    struct diag *diag)
{
    struct image image;
    if (!image_read_png(path, &image, diag))
        return false;
    struct shape pixels = stack->design->layers.list[layer].pixels;
    int repeat = image.columns / pixels.columns;
    bool ok = image.columns == repeat * pixels.columns && image.rows == repeat * pixels.rows;
    if (ok) {
        image_make_grey(&image);
        sample_image(&image, medium_relief(stack->medium), surface);
    } else {
        diag_fail(diag, D2NNC_BAD_INPUT, IN_FILE(path),
                  "keep the map's size, or enlarge it by a whole factor",
                  "the height map is %d x %d pixels, and the layer is %d x %d", image.columns,
                  image.rows, pixels.columns, pixels.rows);
    }
    image_free(&image);
    return ok;
}
