/* Questions that emitters ask about the layers of a train. */
#include "export/layers.h"

#include "export/emitter.h"

bool layer_repeats_pitch(const struct design *design, int layer)
{
    for (int earlier = 0; earlier < layer; earlier++)
        if (design->layers.list[earlier].pitch == design->layers.list[layer].pitch)
            return true;
    return false;
}

bool layer_repeats_pixels(const struct design *design, int layer)
{
    for (int earlier = 0; earlier < layer; earlier++)
        if (shapes_equal(design->layers.list[earlier].pixels, design->layers.list[layer].pixels))
            return true;
    return false;
}

bool layer_is_open(const struct design *design, int layer)
{
    return design->layers.list[layer].surround == SURROUND_OPEN;
}

int layers_open(const struct design *design)
{
    int count = 0;
    for (int layer = 0; layer < design->layers.count; layer++)
        count += layer_is_open(design, layer);
    return count;
}

struct vec2 layer_used_size(const struct design *design, int layer)
{
    const struct layer *own = &design->layers.list[layer];
    return window_size((struct window){layer_cells(own), {own->pitch, own->pitch}});
}

int train_count(const struct design *design, enum component_kind kind)
{
    return optics_count(&design->optics, kind, -1, design->optics.count);
}

void train_sheet_mirrors(const struct design *design, struct strbuf *text)
{
    if (train_count(design, COMPONENT_MIRROR))
        emitter_paragraph(text, "Mirrors fold the beam, and z runs along it. See each part from "
                                "just after it, looking back up the beam, never in a mirror.");
}
