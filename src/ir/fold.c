/* The beam's path over an SLM that faces a parallel mirror. Neither reflection changes a
 * direction's cosines along the panel, and a carrier of period P pixels adds wavelength / (P pitch)
 * to them. So over a path of L the beam moves L times those cosines along the panel, and the mirror
 * stands at L / 2 times the cosine along the normal. */
#include "ir/fold.h"

#include <math.h>

bool fold_returns(const struct design *design, int layer)
{
    const struct slm_spec *slm = &design->slm;
    return slm->fold == FOLD_MIRROR && layer > 0 && layer < slm->place_count &&
           slm->places[layer].frame == slm->places[layer - 1].frame;
}

int fold_first(const struct design *design, int layer)
{
    while (fold_returns(design, layer))
        layer--;
    return layer;
}

int fold_last(const struct design *design, int layer)
{
    while (fold_returns(design, layer + 1))
        layer++;
    return layer;
}

bool fold_is_aimed(const struct design *design)
{
    return design->slm.incidence != 0 || design_given(design, "slm.incidence");
}

/* Adds `times` the turn that a layer's carrier gives. */
static struct vec2 turned(const struct design *design, struct vec2 direction, int layer, int times)
{
    if (layer >= design->slm.place_count)
        return direction;
    struct vec2 periods = design->slm.places[layer].carrier;
    double ratio = times * design->source.wavelength[0] / design->slm.pitch;
    return (struct vec2){direction.x + (periods.x != 0 ? ratio / periods.x : 0),
                         direction.y + (periods.y != 0 ? ratio / periods.y : 0)};
}

struct vec2 fold_crossing(const struct design *design, int layer)
{
    const struct slm_place *to = &design->slm.places[layer], *from = to - 1;
    double scale = design->slm.pitch / design_gap(design, layer);
    return (struct vec2){scale * ((double)to->x - from->x), scale * ((double)from->y - to->y)};
}

struct vec2 fold_arrival(const struct design *design, int layer)
{
    int first = fold_first(design, layer);
    struct vec2 direction = {sin(design->slm.incidence), 0};
    if (!fold_is_aimed(design) && fold_returns(design, first + 1))
        direction = turned(design, fold_crossing(design, first + 1), first, -1);
    for (int earlier = first; earlier < layer; earlier++)
        direction = turned(design, direction, earlier, 1);
    return direction;
}

struct vec2 fold_departure(const struct design *design, int layer)
{
    return turned(design, fold_arrival(design, layer), layer, 1);
}

struct vec2 fold_reach(const struct design *design, int layer)
{
    struct vec2 reach = {0, 0};
    for (; fold_returns(design, layer); layer--) {
        struct vec2 direction = fold_arrival(design, layer);
        reach.x += direction.x * design_gap(design, layer) / design->slm.pitch;
        reach.y -= direction.y * design_gap(design, layer) / design->slm.pitch;
    }
    return reach;
}

double fold_mirror_distance(const struct design *design, int layer)
{
    struct vec2 direction = fold_arrival(design, layer);
    double normal = 1 - direction.x * direction.x - direction.y * direction.y;
    return normal > 0 ? design_gap(design, layer) * sqrt(normal) / 2 : NAN;
}
