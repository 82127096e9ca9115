/* Which way round the light is on an SLM bench. */
#include "ir/orientation.h"

#include "ir/fold.h"

bool orientation_is_listed(const struct design *design)
{
    const struct optics *optics = &design->optics;
    return optics_count(optics, COMPONENT_GAP, -1, optics->count) + design->layers.count <
           optics->count;
}

/* A facing mirror that is not listed is not simulated either, and so undoes the panel. */
enum flip orientation_step(const struct design *design, int layer)
{
    return fold_returns(design, layer) && fold_listed_mirror(design, layer) < 0 ? FLIP_NONE
                                                                                : FLIP_X;
}

enum flip orientation_of_layer(const struct design *design, int layer)
{
    if (design->slm.place_count)
        return design->slm.places[layer].flip;
    int later = design->layers.count - 1 - layer;
    return later % 2 && orientation_is_listed(design) ? FLIP_X : FLIP_NONE;
}

enum flip orientation_of_object(const struct design *design)
{
    return orientation_is_listed(design) ? orientation_of_layer(design, 0) ^ FLIP_X : FLIP_NONE;
}

enum flip orientation_of_output(const struct design *design)
{
    return orientation_is_listed(design) ? orientation_of_layer(design, design->layers.count - 1)
                                         : FLIP_NONE;
}

enum flip orientation_missing(const struct design *design, int layer)
{
    if (layer == 0 || !orientation_is_listed(design))
        return FLIP_NONE;
    return orientation_of_layer(design, layer - 1) ^ orientation_step(design, layer) ^
           orientation_of_layer(design, layer);
}
