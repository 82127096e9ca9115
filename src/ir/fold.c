/* The beam's path over an SLM that faces a parallel mirror. Neither reflection changes a
 * direction's cosines along the panel, and a carrier of period P pixels adds wavelength / (P pitch)
 * to them. So over a path of L the beam moves L times those cosines along the panel, and the mirror
 * stands at L / 2 times the cosine along the normal. In a medium the cosines along the panel are
 * over its index. */
#include "ir/fold.h"

#include "ir/rays.h"

#include <math.h>

static int place_of(const struct design *design, int layer)
{
    return design->layers.list[layer].component;
}

int fold_listed_mirror(const struct design *design, int layer)
{
    for (int place = place_of(design, layer - 1) + 1; place < place_of(design, layer); place++)
        if (design->optics.list[place].kind == COMPONENT_MIRROR)
            return place;
    return -1;
}

bool fold_returns(const struct design *design, int layer)
{
    const struct slm_spec *slm = &design->slm;
    if (slm->fold != FOLD_MIRROR || layer < 1 || layer >= slm->place_count ||
        slm->places[layer].frame != slm->places[layer - 1].frame)
        return false;
    int from = place_of(design, layer - 1), to = place_of(design, layer);
    int others = to - from - 1 - optics_count(&design->optics, COMPONENT_GAP, from, to);
    return others == (fold_listed_mirror(design, layer) >= 0);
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

double fold_path(const struct design *design, int layer)
{
    return rays_between(&design->optics, 0, place_of(design, layer - 1), place_of(design, layer))
               .b /
           design->slm.pitch;
}

/* The panel pixels by which the centre of `layer` is further from its top left than `other`'s. */
static struct vec2 growth(const struct design *design, int layer, int other)
{
    const struct layer *own = &design->layers.list[layer], *base = &design->layers.list[other];
    double bin = round(own->pitch / design->slm.pitch);
    double base_bin = round(base->pitch / design->slm.pitch);
    return (struct vec2){(bin * own->pixels.columns - base_bin * base->pixels.columns) / 2,
                         (bin * own->pixels.rows - base_bin * base->pixels.rows) / 2};
}

struct vec2 fold_crossing(const struct design *design, int layer)
{
    const struct slm_place *to = &design->slm.places[layer], *from = to - 1;
    struct vec2 grown = growth(design, layer, layer - 1);
    double path = fold_path(design, layer);
    return (struct vec2){(grown.x + to->x - from->x) / path, (from->y - grown.y - to->y) / path};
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
    struct vec2 reach = growth(design, fold_first(design, layer), layer);
    for (; fold_returns(design, layer); layer--) {
        struct vec2 direction = fold_arrival(design, layer);
        reach.x += direction.x * fold_path(design, layer);
        reach.y -= direction.y * fold_path(design, layer);
    }
    return reach;
}

double fold_mirror_distance(const struct design *design, int layer)
{
    struct vec2 direction = fold_arrival(design, layer);
    double along = direction.x * direction.x + direction.y * direction.y, distance = 0;
    for (int place = place_of(design, layer - 1) + 1; place < place_of(design, layer); place++) {
        const struct component *gap = &design->optics.list[place];
        double index = creal(material_index(gap->material, 0, 0));
        distance += gap->length * sqrt(1 - along / (index * index)) / 2;
    }
    return along < 1 ? distance : NAN;
}
