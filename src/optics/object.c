/* The field just after the object. Each point of the grid takes the mean of the cells over it. */
#include "optics/object.h"

#include "base/numeric.h"

#include <string.h>

struct shape object_grid(struct vec2 size, struct vec2 pitch)
{
    return (struct shape){overlap_cover(size.x, pitch.x), overlap_cover(size.y, pitch.y)};
}

struct object object_new(struct arena *arena, struct vec2 size, struct shape image,
                         struct vec2 pitch)
{
    struct shape grid = object_grid(size, pitch);
    struct object object = {.image = image, .grid = grid, .pitch = pitch};
    object.x = overlaps_new(arena, (struct ruler){image.columns, size.x, 0},
                            (struct ruler){grid.columns, grid.columns * pitch.x, 0});
    object.y = overlaps_new(arena, (struct ruler){image.rows, size.y, 0},
                            (struct ruler){grid.rows, grid.rows * pitch.y, 0});
    object.light = field_new(arena, grid);
    object.cell_power = ARENA_NEW(arena, float, shape_area(image));
    return object;
}

/* The beam at a place, and the slope of its phase there. */
static double complex beam_at(const struct source_spec *source, double k,
                              const struct unit_flaws *flaws, struct vec2 at, struct vec2 *slope)
{
    struct vec2 tilt = flaws->source_tilt;
    double curvature = flaws->source_curvature;
    double r2 = square(at.x) + square(at.y), amplitude = 1;
    double phase = k * (sin(tilt.x) * at.x + sin(tilt.y) * at.y + curvature * r2 / 2);
    *slope =
        (struct vec2){k * (sin(tilt.x) + curvature * at.x), k * (sin(tilt.y) + curvature * at.y)};
    if (source->waist > 0)
        amplitude = exp(-r2 / square(source->waist));
    if (source->distance > 0) {
        double range = sqrt(r2 + square(source->distance));
        amplitude *= source->distance / range;
        phase += k * r2 / (range + source->distance);
        *slope = (struct vec2){slope->x + k * at.x / range, slope->y + k * at.y / range};
    }
    return amplitude * cexp(phase * I);
}

/* Fills in the beam, as it is at each point or as its mean over the point's square. */
static void fill_light(struct object *object, const struct source_spec *source, double k,
                       const struct unit_flaws *flaws, bool mean, double scale)
{
    for (int row = 0; row < object->grid.rows; row++) {
        for (int column = 0; column < object->grid.columns; column++) {
            struct vec2 at = {field_x(object->grid, column) * object->pitch.x +
                                  flaws->input_shift.x,
                              field_y(object->grid, row) * object->pitch.y + flaws->input_shift.y},
                        slope;
            double complex beam = scale * beam_at(source, k, flaws, at, &slope);
            if (mean)
                beam *= sinc(slope.x * object->pitch.x / 2) * sinc(slope.y * object->pitch.y / 2);
            field_set(object->light, field_index(object->grid, column, row), beam);
        }
    }
}

void object_illuminate(struct object *object, const struct source_spec *source, double wavelength,
                       const struct unit_flaws *flaws)
{
    size_t cells = shape_area(object->image);
    double total = 0;
    fill_light(object, source, TWO_PI / wavelength, flaws, false, 1);
    memset(object->cell_power, 0, cells * sizeof *object->cell_power);
    for (const struct overlap *y = object->y.list; y < object->y.list + object->y.count; y++) {
        for (const struct overlap *x = object->x.list; x < object->x.list + object->x.count; x++) {
            float power =
                x->share * y->share *
                power_of(field_get(object->light, field_index(object->grid, x->point, y->point)));
            object->cell_power[(size_t)y->cell * object->image.columns + x->cell] += power;
            total += power;
        }
    }
    total = fmax(total, 1e-30);
    for (size_t i = 0; i < cells; i++)
        object->cell_power[i] /= (float)total;
    fill_light(object, source, TWO_PI / wavelength, flaws, true, 1 / sqrt(total));
}

/* Halfway: the grid's columns, and the image's rows. */
static struct shape halfway(const struct object *object)
{
    return (struct shape){object->grid.columns, object->image.rows};
}

size_t object_scratch(const struct object *object)
{
    return field_size(halfway(object));
}

static void add_share(struct lanes *restrict to, const struct lanes *restrict from, float share)
{
    for (int lane = 0; lane < LANES; lane++) {
        to->re[lane] += share * from->re[lane];
        to->im[lane] += share * from->im[lane];
    }
}

void object_forward(const struct object *object, const struct kernels *kernels,
                    const float complex *cells, struct lanes *field, struct lanes *scratch)
{
    struct shape half = halfway(object);
    memset(scratch, 0, field_size(half) * sizeof *scratch);
    memset(field, 0, field_size(object->grid) * sizeof *field);
    for (const struct overlap *x = object->x.list; x < object->x.list + object->x.count; x++) {
        for (int row = 0; row < half.rows; row++) {
            size_t at = field_index(half, x->point, row);
            field_set(scratch, at,
                      field_get(scratch, at) +
                          x->share * cells[(size_t)row * object->image.columns + x->cell]);
        }
    }
    for (size_t strip = 0; strip < (size_t)field_strips(half.columns); strip++)
        for (const struct overlap *y = object->y.list; y < object->y.list + object->y.count; y++)
            add_share(field + strip * object->grid.rows + y->point,
                      scratch + strip * half.rows + y->cell, y->share);
    kernels->multiply(field, object->light, field, field_size(object->grid), false);
}

void object_adjoint(const struct object *object, const struct kernels *kernels, struct lanes *field,
                    float complex *cells, struct lanes *scratch)
{
    struct shape half = halfway(object);
    memset(scratch, 0, field_size(half) * sizeof *scratch);
    kernels->multiply(field, object->light, field, field_size(object->grid), true);
    for (size_t strip = 0; strip < (size_t)field_strips(half.columns); strip++)
        for (const struct overlap *y = object->y.list; y < object->y.list + object->y.count; y++)
            add_share(scratch + strip * half.rows + y->cell,
                      field + strip * object->grid.rows + y->point, y->share);
    for (const struct overlap *x = object->x.list; x < object->x.list + object->x.count; x++)
        for (int row = 0; row < half.rows; row++)
            cells[(size_t)row * object->image.columns + x->cell] +=
                x->share * field_get(scratch, field_index(half, x->point, row));
}
