/* Taking a layer out of a model, and laying its open surround round it. */
#include "optics/mask.h"

#include "base/numeric.h"

#include <string.h>

double mask_wrap_start(const struct medium *medium)
{
    return medium->levels ? (medium->delay[0] + medium->delay[medium->levels - 1] - TWO_PI) / 2 : 0;
}

static struct mask_slope parts_of(const struct model *model, const struct layer *layer, size_t at)
{
    return (struct mask_slope){
        model->phase && layer->modulation != MODULATION_AMPLITUDE ? model->phase + at : NULL,
        model->amplitude && layer->modulation != MODULATION_PHASE ? model->amplitude + at : NULL,
        model->bias ? model->bias + 2 * at : NULL};
}

static struct mask mask_of(struct masks_view masks, const struct layer *own, int stack, int layer)
{
    const struct model *model = masks.model;
    if (masks.surfaces)
        return (struct mask){.surface = &masks.surfaces[stack * model->layers + layer]};
    size_t at = model_offset(model, stack, layer);
    struct mask_slope parts = parts_of(model, own, at);
    return (struct mask){parts.phase,
                         parts.amplitude,
                         parts.bias,
                         model->level ? model->level + at : NULL,
                         masks.aim ? masks.aim + at : NULL,
                         .surface = NULL};
}

/* A copy of `inner`, at `samples` across a neuron, amid items that are all `round`. */
static void *widened(struct wide_mask *wide, const void *inner, int samples, const void *round,
                     size_t size)
{
    const struct layer *layer = wide->layer;
    size_t count = shape_area(layer_cells(layer)) * samples * samples;
    size_t stride = size * samples * layer_cells(layer).columns;
    size_t width = size * samples * layer->pixels.columns;
    char *all = inner ? arena_alloc(&wide->arena, count, size) : NULL;
    for (size_t i = 0; all && i < count; i++)
        memcpy(all + i * size, round, size);
    for (size_t row = 0; all && row < (size_t)samples * layer->pixels.rows; row++)
        memcpy(all + (row + (size_t)samples * layer->margin.rows) * stride + (stride - width) / 2,
               (const char *)inner + row * width, width);
    return all;
}

static void add_surround(struct wide_mask *wide, const struct medium *medium)
{
    static const float complex none = 0;
    struct mask *mask = &wide->mask;
    uint16_t level = (uint16_t)SURROUND_LEVEL;
    float delay = medium->levels ? (float)medium->delay[level] : 0, clear = 1;
    mask->phase = widened(wide, mask->phase, 1, &delay, sizeof delay);
    mask->amplitude = widened(wide, mask->amplitude, 1, &clear, sizeof clear);
    mask->bias = widened(wide, mask->bias, 1, &none, sizeof none);
    mask->level = widened(wide, mask->level, 1, &level, sizeof level);
    mask->aim = widened(wide, mask->aim, 1, &none, sizeof *mask->aim);
    if (!mask->surface)
        return;
    const struct surface *read = mask->surface;
    int samples = read->shape.columns / wide->layer->pixels.columns;
    float height = medium->height ? (float)medium->height[level] : 0;
    float complex passed = (medium->amplitude ? medium->amplitude[level] : 1) * cexp(delay * I) +
                           read->surround_change[0] + read->surround_change[1] * I;
    wide->surface = (struct surface){
        window_refined((struct window){.shape = layer_cells(wide->layer)}, samples).shape,
        widened(wide, read->height, samples, &height, sizeof height),
        widened(wide, read->transmission, samples, &passed, sizeof passed),
        widened(wide, read->bias, samples, &none, sizeof none), .blurred = read->blurred};
    mask->surface = &wide->surface;
}

static float *room_for(struct wide_mask *wide, const float *inner, size_t floats)
{
    return inner ? ARENA_NEW(&wide->arena, float, floats *shape_area(layer_cells(wide->layer)))
                 : NULL;
}

bool wide_mask_open(struct wide_mask *wide, const struct network *network, struct masks_view masks,
                    const struct model *gradient, int stack, int layer)
{
    const struct layer *own = &network->layers.list[layer];
    *wide = (struct wide_mask){.mask = mask_of(masks, own, stack, layer), .layer = own};
    if (gradient)
        wide->slope = parts_of(gradient, own, model_offset(gradient, stack, layer));
    if (shapes_equal(layer_cells(own), own->pixels))
        return true;
    add_surround(wide, &network->media[stack]);
    wide->inner = wide->slope;
    wide->slope = (struct mask_slope){room_for(wide, wide->inner.phase, 1),
                                      room_for(wide, wide->inner.amplitude, 1),
                                      room_for(wide, wide->inner.bias, 2)};
    return !wide->arena.failed;
}

static void add_inside(const struct layer *layer, const float *all, float *inner, size_t floats)
{
    size_t stride = floats * layer_cells(layer).columns, width = floats * layer->pixels.columns;
    for (size_t row = 0; all && inner && row < (size_t)layer->pixels.rows; row++)
        for (size_t i = 0; i < width; i++)
            inner[row * width + i] +=
                all[(row + layer->margin.rows) * stride + (stride - width) / 2 + i];
}

void wide_mask_close(struct wide_mask *wide)
{
    add_inside(wide->layer, wide->slope.phase, wide->inner.phase, 1);
    add_inside(wide->layer, wide->slope.amplitude, wide->inner.amplitude, 1);
    add_inside(wide->layer, wide->slope.bias, wide->inner.bias, 2);
    arena_free(&wide->arena);
}
