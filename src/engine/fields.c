/* Keeping the fields of one picture. They are exp(i(kz - wt)), less the phase of the axial ray. */
#include "engine/fields.h"

#include "engine/rig.h"

#include <math.h>

/* The simulation applies what the plates absorb and reflect only to the readings. */
static void keep(const struct system *system, int channel, int crossed, const struct lanes *field,
                 const struct plane_field *plane)
{
    float gain = (float)sqrt(pow(system->channels[channel].passing, crossed));
    float complex *value = plane->values + channel * shape_area(plane->shape);
    for (int row = 0; row < plane->shape.rows; row++)
        for (int column = 0; column < plane->shape.columns; column++)
            *value++ = gain * field_get(field, field_index(plane->shape, column, row));
}

/* A chain's own hop runs on into the plate, so the flat face needs another. */
static bool reach_face(const struct rig *rig, struct crossing crossing, const struct lanes *from,
                       struct lanes *to)
{
    const struct hop *hop;
    crossing.passage.slab = 0;
    bool ok = hop_store_take(rig->system.store, &crossing, 1, &hop);
    if (ok)
        hop_apply(hop, from, to, NO_SHIFT, false, rig->rooms->hop);
    hop_store_give_back(rig->system.store, hop);
    return ok;
}

static bool follow(const struct rig *rig, int index, struct lanes *face,
                   const struct plane_field *planes)
{
    const struct system *system = &rig->system;
    const struct channel *channel = &system->channels[index];
    const struct chain *chain = &channel->chain;
    const struct room *room = rig->rooms;
    const struct tape *tape = &rig->flights->tapes[index];
    struct crossing crossings[MAX_LAYERS + 1];
    layout_crossings(&system->plan, index, NULL, crossings);
    object_forward(&channel->object, chain->kernels, rig->flights->cells, tape->object,
                   room->object);
    const struct lanes *field = tape->object;
    for (int layer = 0; layer < chain->layers; layer++) {
        if (!reach_face(rig, crossings[layer], field, face))
            return false;
        keep(system, index, layer, face, &planes[layer]);
        hop_apply(chain->hop[layer], field, room->field, NO_SHIFT, false, room->hop);
        chain_cross(chain, layer, room->field, room);
        field = room->field;
    }
    if (chain->layers)
        hop_apply(chain->hop[chain->layers], field, tape->output, NO_SHIFT, false, room->hop);
    keep(system, index, chain->layers, chain->layers ? tape->output : field,
         &planes[chain->layers]);
    return true;
}

static bool make_planes(const struct system *system, struct arena *arena,
                        struct plane_field *planes)
{
    int layers = system->plan.design->layers.count;
    for (int i = 0; i <= layers; i++) {
        struct shape shape = i < layers ? system->layout.layer : system->layout.window;
        planes[i] = (struct plane_field){
            shape, system->layout.pitch,
            ARENA_NEW(arena, float complex, system->channel_count *shape_area(shape))};
    }
    return !arena->failed;
}

bool engine_fields(struct engine *engine, const struct build *build, const struct images *images,
                   struct arena *arena, struct plane_field *planes)
{
    struct rig rig;
    bool ok = rig_for_following(&rig, engine, build, images->shape) &&
              make_planes(&rig.system, arena, planes);
    struct lanes *face = ok ? field_new(&rig.arena, rig.system.layout.layer) : NULL;
    if (face)
        system_encode(&rig.system, images->grey, rig.flights->cells);
    ok = face;
    for (int channel = 0; ok && channel < rig.system.channel_count; channel++)
        ok = follow(&rig, channel, face, planes);
    rig_free(&rig);
    return ok || diag_no_memory(engine->diag);
}
