/* Gives each layer on an SLM its place. What the design leaves out is centred, and has a frame of
 * its own; but when every layer has a position, they share the first frame. Layers that a
 * mirror joins lie where the beam takes them. On a listed bench, flips are those that it needs. */
#include "front/reader.h"

#include "base/numeric.h"
#include "ir/fold.h"
#include "ir/orientation.h"

/* Sorts the design's places by layer. A layer that has none gets one that says nothing. */
static bool sort_places(struct reader *reader, struct slm_place *sorted)
{
    const struct design *design = &reader->syntax.design;
    bool placed[MAX_LAYERS] = {false}, sound = true;
    for (int layer = 0; layer < design->layers.count; layer++)
        sorted[layer] = (struct slm_place){
            .layer = layer, .frame = -1, .x = -1, .y = -1, .place = design_place(design, "slm")};
    for (int i = 0; i < design->slm.place_count; i++) {
        const struct slm_place *place = &design->slm.places[i];
        if (place->layer >= design->layers.count)
            sound = diag_error(reader->diag, place->place, "layers count from 1",
                               "there is no layer %d: the design has %d", place->layer + 1,
                               design->layers.count);
        else if (placed[place->layer])
            sound = diag_error(reader->diag, place->place, "remove one of the two",
                               "layer %d is placed twice", place->layer + 1);
        placed[place->layer] = true;
        sorted[place->layer] = *place;
    }
    return sound;
}

static void choose_frames(struct slm_place *places, int count)
{
    bool taken[MAX_LAYERS] = {false}, positioned = true;
    for (int i = 0; i < count; i++) {
        positioned &= places[i].x >= 0 || places[i].y >= 0;
        if (places[i].frame >= 0)
            taken[places[i].frame] = true;
    }
    for (int i = 0; i < count; i++)
        if (places[i].frame < 0 && (positioned || !taken[i])) {
            places[i].frame = positioned ? 0 : i;
            taken[places[i].frame] = true;
        }
    for (int i = 0, spare = 0; i < count; i++) {
        while (spare < MAX_LAYERS - 1 && taken[spare])
            spare++;
        if (places[i].frame < 0)
            taken[places[i].frame = spare] = true;
    }
}

static int *position(struct slm_place *place, bool down)
{
    return down ? &place->y : &place->x;
}

static double spare_pixels(const struct design *design, int layer, bool down)
{
    const struct slm_spec *slm = &design->slm;
    const struct layer *own = &design->layers.list[layer];
    int panel = down ? slm->pixels.rows : slm->pixels.columns;
    int neurons = down ? own->pixels.rows : own->pixels.columns;
    return panel - neurons * round(own->pitch / slm->pitch);
}

/* From the top left of the fold's first layer to that of this one. */
static double reach(const struct design *design, int layer, bool down)
{
    if (design->slm.incidence == 0)
        return (spare_pixels(design, layer, down) -
                spare_pixels(design, fold_first(design, layer), down)) /
               2;
    struct vec2 both = fold_reach(design, layer);
    return down ? both.y : both.x;
}

/* Where the first layer of a fold lies: by the first position given, or to centre them all. */
static double origin_of(const struct design *design, int first, bool down)
{
    const struct slm_spec *slm = &design->slm;
    int last = fold_last(design, first);
    for (int layer = first; layer <= last; layer++)
        if (*position(&slm->places[layer], down) >= 0)
            return *position(&slm->places[layer], down) - reach(design, layer, down);
    double spare = (spare_pixels(design, first, down) + spare_pixels(design, last, down)) / 2;
    return floor((spare - reach(design, last, down)) / 2);
}

/* What the design leaves out follows from the last position that it gives. */
static void follow_the_beam(struct design *design, int first, bool down)
{
    double origin = origin_of(design, first, down);
    for (int layer = first; layer <= fold_last(design, first); layer++) {
        int *at = position(&design->slm.places[layer], down);
        if (*at >= 0)
            origin = *at - reach(design, layer, down);
        else
            *at = (int)clamp(round(origin + reach(design, layer, down)), 0, UINT16_MAX);
    }
}

/* Notes the layers whose places, still in the order written, give a flip. */
static void find_given_flips(const struct reader *reader, bool *given)
{
    const struct slm_spec *slm = &reader->syntax.design.slm;
    const struct node *parent = node_child(reader->root, "slm", 0);
    for (int i = 0; i < slm->place_count; i++)
        given[slm->places[i].layer] = node_entry(node_child(parent, "place", i), "flip");
}

/* Each flip that is left out follows the next one given, or else the last. With none given, the
 * detectors stand as they are listed. */
static void follow_the_flips(struct design *design, const bool *given)
{
    struct slm_place *places = design->slm.places;
    int count = design->slm.place_count, anchor = count - 1;
    for (int layer = 0; layer < count; layer++)
        anchor = given[layer] ? layer : anchor;
    for (int layer = anchor + 1; layer < count; layer++)
        places[layer].flip = places[layer - 1].flip ^ orientation_step(design, layer);
    for (int layer = anchor - 1; layer >= 0; layer--)
        if (!given[layer])
            places[layer].flip = places[layer + 1].flip ^ orientation_step(design, layer + 1);
}

void places_complete(struct reader *reader)
{
    struct design *design = &reader->syntax.design;
    struct slm_spec *slm = &design->slm;
    struct slm_place sorted[MAX_LAYERS];
    if (slm->place_count == 0 || !reader_sound(reader, "slm") || !reader_sound(reader, "layers"))
        return;
    if (!sort_places(reader, sorted)) {
        reader_break(reader, "slm");
        return;
    }
    bool flip_given[MAX_LAYERS] = {false};
    find_given_flips(reader, flip_given);
    choose_frames(sorted, design->layers.count);
    slm->place_count = design->layers.count;
    for (int i = 0; i < slm->place_count; i++)
        slm->places[i] = sorted[i];
    for (int first = 0; first < slm->place_count; first = fold_last(design, first) + 1) {
        follow_the_beam(design, first, false);
        follow_the_beam(design, first, true);
    }
    if (orientation_is_listed(design))
        follow_the_flips(design, flip_given);
}
