/* Where layers lie on the panel, and where their light goes. A frame is the panel seen from the
 * front. At a positive incidence the plain reflection leaves towards the frame's right, and a
 * grating of period P adds wavelength / P to the direction's cosine along the panel. */
#include "export/slm/layout.h"

#include "base/numeric.h"
#include "ir/orientation.h"
#include "ir/rays.h"

int layout_bin(const struct design *design, int layer)
{
    return (int)lround(design->layers.list[layer].pitch / design->slm.pitch);
}

struct shape layout_size(const struct design *design, int layer)
{
    struct shape neurons = design->layers.list[layer].pixels;
    int bin = layout_bin(design, layer);
    return (struct shape){neurons.columns * bin, neurons.rows * bin};
}

struct region layout_region(const struct design *design, int layer)
{
    struct slm_place place = layout_place(design, layer);
    return (struct region){place.x, place.y, layout_size(design, layer)};
}

struct region layout_extent(const struct design *design, int layer)
{
    const struct layer *own = &design->layers.list[layer];
    struct slm_place place = layout_place(design, layer);
    struct shape cells = layer_cells(own);
    int bin = layout_bin(design, layer);
    return (struct region){place.x - bin * own->margin.columns,
                           place.y - bin * own->margin.rows,
                           {bin * cells.columns, bin * cells.rows}};
}

struct slm_place layout_place(const struct design *design, int layer)
{
    if (design->slm.place_count)
        return design->slm.places[layer];
    struct shape size = layout_size(design, layer);
    return (struct slm_place){.layer = layer,
                              .frame = layer,
                              .x = (design->slm.pixels.columns - size.columns) / 2,
                              .y = (design->slm.pixels.rows - size.rows) / 2,
                              .flip = orientation_of_layer(design, layer)};
}

bool layout_opens_frame(const struct design *design, int layer)
{
    for (int earlier = 0; earlier < layer; earlier++)
        if (layout_place(design, earlier).frame == layout_place(design, layer).frame)
            return false;
    return true;
}

size_t layout_index(const struct design *design, const struct slm_place *place, int column, int row)
{
    struct shape size = layout_size(design, place->layer);
    if (place->flip & FLIP_X)
        column = size.columns - 1 - column;
    if (place->flip & FLIP_Y)
        row = size.rows - 1 - row;
    return (size_t)(place->y + row) * design->slm.pixels.columns + place->x + column;
}

double layout_cone(const struct design *design, int stack, int layer)
{
    return fmin(design->source.wavelength[stack] / (2 * design->layers.list[layer].pitch), 1);
}

double layout_spread(const struct design *design, int stack, int layer)
{
    const struct optics *optics = &design->optics;
    return rays_between(optics, stack, optics_place(optics, &design->layers, layer - 1),
                        optics_place(optics, &design->layers, layer))
        .b;
}

static double frequency(double period)
{
    return period != 0 ? 1 / period : 0;
}

bool grating_present(struct vec2 periods)
{
    return periods.x != 0 || periods.y != 0;
}

double grating_finest(struct vec2 periods)
{
    return fmin(periods.x != 0 ? fabs(periods.x) : INFINITY,
                periods.y != 0 ? fabs(periods.y) : INFINITY);
}

bool grating_leaves_the_band(const struct design *design, int layer, struct vec2 periods)
{
    return grating_finest(periods) < 2 * layout_bin(design, layer);
}

struct vec2 grating_step(struct vec2 periods)
{
    return (struct vec2){TWO_PI * frequency(periods.x), TWO_PI * frequency(-periods.y)};
}

static double staircase(double period)
{
    return period != 0 ? sin(M_PI / period) / (M_PI / period) : 1;
}

double grating_amplitude(struct vec2 periods)
{
    return staircase(periods.x) * staircase(periods.y);
}

struct vec2 grating_deflection(const struct design *design, int stack, struct vec2 periods)
{
    double incidence = design->slm.incidence;
    double ratio = design->source.wavelength[stack] / design->slm.pitch;
    double x = sin(incidence) + ratio * frequency(periods.x), y = ratio * frequency(periods.y);
    if (x * x + y * y >= 1)
        return (struct vec2){NAN, NAN};
    double turn = atan2(x, sqrt(1 - x * x - y * y)) - incidence;
    return (struct vec2){fabs(turn) < 1e-14 ? 0 : turn, asin(y)};
}

int layout_carriers(const struct design *design)
{
    int count = 0;
    for (int layer = 0; layer < design->slm.place_count; layer++)
        count += grating_present(design->slm.places[layer].carrier);
    return count;
}
