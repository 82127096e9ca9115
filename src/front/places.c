/* Gives each layer on an SLM its place. What the design leaves out is centred, and has a frame of
 * its own; but when every layer has a position, they share the first frame. */
#include "front/reader.h"

#include "base/numeric.h"

/* Sorts the design's places by layer. A layer that has none gets one that says nothing. */
static bool sort_places(struct reader *reader, struct slm_place *sorted)
{
    const struct design *design = &reader->draft.design;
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

static int centred(int panel, int neurons, double bin)
{
    return (int)fmax(floor((panel - neurons * bin) / 2), 0);
}

void places_complete(struct reader *reader)
{
    struct design *design = &reader->draft.design;
    struct slm_spec *slm = &design->slm;
    struct slm_place sorted[MAX_LAYERS];
    if (slm->place_count == 0 || !reader_sound(reader, "slm") || !reader_sound(reader, "layers"))
        return;
    if (!sort_places(reader, sorted)) {
        reader_break(reader, "slm");
        return;
    }
    choose_frames(sorted, design->layers.count);
    double bin = round(design->layers.pitch / slm->pitch);
    slm->place_count = design->layers.count;
    for (int i = 0; i < slm->place_count; i++) {
        if (sorted[i].x < 0)
            sorted[i].x = centred(slm->pixels.columns, design->layers.pixels.columns, bin);
        if (sorted[i].y < 0)
            sorted[i].y = centred(slm->pixels.rows, design->layers.pixels.rows, bin);
        slm->places[i] = sorted[i];
    }
}
