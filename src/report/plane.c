/* The output plane as the detectors see it: x runs right, y up, and row 0 is at the top. */
#include "report/plane.h"

#include "base/numeric.h"
#include "report/page.h"
#include "report/picture.h"

#include <string.h>

enum { LEAST_SIDE = 512 };

/* 1 for a dark plane, so that it can be divided by. */
static double peak_of(const float *plane, struct shape shape)
{
    double peak = 0;
    for (size_t i = 0; i < shape_area(shape); i++)
        peak = fmax(peak, plane[i]);
    return peak > 0 ? peak : 1;
}

static void dot(struct image *image, long column, long row, const uint16_t ink[3])
{
    if (column >= 0 && column < image->columns && row >= 0 && row < image->rows)
        memcpy(image->sample + 3 * (row * image->columns + column), ink, 3 * sizeof *ink);
}

static void outline(struct image *image, struct vec2 window, struct vec2 centre, struct vec2 size,
                    const uint16_t ink[3])
{
    long left = lround(image->columns * (0.5 + (centre.x - size.x / 2) / window.x)) - 1;
    long right = lround(image->columns * (0.5 + (centre.x + size.x / 2) / window.x));
    long top = lround(image->rows * (0.5 - (centre.y + size.y / 2) / window.y)) - 1;
    long bottom = lround(image->rows * (0.5 - (centre.y - size.y / 2) / window.y));
    for (long column = left; column <= right; column++) {
        dot(image, column, top, ink);
        dot(image, column, bottom, ink);
    }
    for (long row = top; row <= bottom; row++) {
        dot(image, left, row, ink);
        dot(image, right, row, ink);
    }
}

static void outline_readings(const struct design *design, const struct trace *trace,
                             struct image *image)
{
    static const uint16_t plain[3] = {200, 200, 200}, chosen[3] = {79, 227, 154};
    struct vec2 window = window_size(trace->planes[design->layers.count].window);
    if (shape_area(design->sensor.pixels))
        outline(image, window, (struct vec2){0, 0}, design->sensor.size, plain);
    for (int i = 0; i < design->detectors.count; i++) {
        const struct detector *detector = &design->detectors.list[i];
        outline(image, window, detector->centre, detector->size,
                detector->class_index == trace->predicted ? chosen : plain);
    }
}

bool plane_picture(const struct design *design, const struct trace *trace, struct image *image)
{
    struct shape shape = trace->planes[design->layers.count].window.shape;
    const float *plane = trace->planes[design->layers.count].share;
    double peak = peak_of(plane, shape);
    int zoom = 1 + (LEAST_SIDE - 1) / MAX(shape.columns, shape.rows);
    if (!image_new(image, zoom * shape.columns, zoom * shape.rows, 3, 8))
        return false;
    uint16_t *rgb = image->sample;
    for (int row = 0; row < image->rows; row++)
        for (int column = 0; column < image->columns; column++, rgb += 3)
            picture_paint(rgb, PALETTE_LIGHT,
                          sqrt(plane[(size_t)(row / zoom) * shape.columns + column / zoom] / peak));
    outline_readings(design, trace, image);
    return true;
}
