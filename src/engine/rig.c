/* Working space for a system. */
#include "engine/rig.h"

#include "base/numeric.h"

#include <string.h>

static size_t hop_room_for(const struct layout *layout, int threads)
{
    struct shape margin = {MAX(layout->layer.columns, 32), MAX(layout->layer.rows, 32)};
    size_t room = MAX(hop_space_between(layout->object, layout->layer, threads),
                      hop_space_between(layout->layer, layout->window, threads));
    room = MAX(room, hop_space_between(layout->layer, layout->layer, threads));
    /* The short steps of relief and tilt pad a small layer by more than its own size. */
    return MAX(room, hop_space_between(margin, margin, threads));
}

static struct room room_new(struct rig *rig, struct pool *sharing, bool tilted)
{
    const struct system *system = &rig->system;
    const struct layout *layout = &system->layout;
    struct arena *arena = &rig->arena;
    int slots = rig->staffing.slots, layers = system->plan.design->layers.count;
    return (struct room){
        .hop = {ARENA_NEW(arena, struct lanes, hop_room_for(layout, pool_threads(sharing))),
                sharing},
        .field = field_new(arena, layout->layer),
        .spare = {layout->thick || tilted ? field_new(arena, layout->layer) : NULL,
                  tilted ? field_new(arena, layout->layer) : NULL},
        .replay = slots && slots < layers ? field_new(arena, layout->layer) : NULL,
        .values =
            ARENA_NEW(arena, float,
                      2 * (layers ? system->detection.point_count : shape_area(layout->window))),
        .object = ARENA_NEW(arena, struct lanes, object_scratch(&system->channels->object))};
}

static struct flight flight_new(struct rig *rig)
{
    const struct system *system = &rig->system;
    struct arena *arena = &rig->arena;
    struct flight flight = {
        ARENA_NEW(arena, float complex, shape_area(system->plan.image)),
        ARENA_NEW(arena, struct tape, system->channel_count),
        ARENA_NEW(arena, float, (size_t)system->channel_count * system->detection.readings)};
    for (int channel = 0; flight.tapes && channel < system->channel_count; channel++) {
        struct tape *tape = &flight.tapes[channel];
        tape->object = field_new(arena, system->layout.object);
        tape->output = field_new(arena, system->layout.window);
        for (; tape->slots < rig->staffing.slots; tape->slots++)
            tape->saved[tape->slots] = field_new(arena, system->layout.layer);
    }
    return flight;
}

static void sums_new(struct rig *rig)
{
    const struct layers_spec *layers = &rig->system.plan.design->layers;
    int count = rig->staffing.shards * rig->system.channel_count;
    rig->sums = ARENA_NEW(&rig->arena, struct sums, count);
    for (int i = 0; rig->sums && i < count; i++) {
        for (int layer = 0; layer < layers->count; layer++) {
            rig->sums[i].screen[layer] = field_new(&rig->arena, rig->system.layout.layer);
            if (layers->bias)
                rig->sums[i].bias[layer] = field_new(&rig->arena, rig->system.layout.layer);
        }
    }
}

bool rig_new(struct rig *rig, struct engine *engine, const struct plan *plan,
             struct staffing staffing, const struct unit *unit)
{
    *rig = (struct rig){.arena.for_fields = staffing.slots > 0,
                        .staffing = staffing,
                        .pool = staffing.shards > 1 ? engine->pool : NULL};
    if (!system_new(&rig->system, plan, &engine->store) || !system_place(&rig->system, unit))
        return false;
    rig->rooms = ARENA_NEW(&rig->arena, struct room, staffing.shards);
    rig->flights = ARENA_NEW(&rig->arena, struct flight, staffing.flights);
    for (int i = 0; rig->rooms && i < staffing.shards; i++)
        rig->rooms[i] = room_new(rig, rig->pool ? NULL : engine->pool,
                                 unit && unit->errors.size[ERROR_TILT] > 0);
    for (int i = 0; rig->flights && i < staffing.flights; i++)
        rig->flights[i] = flight_new(rig);
    if (staffing.slots)
        sums_new(rig);
    return !rig->arena.failed;
}

bool rig_for_following(struct rig *rig, struct engine *engine, const struct build *build,
                       struct shape image)
{
    struct plan plan = {.design = engine->design,
                        .media = engine->media,
                        .image = image,
                        .samples = engine->design->layers.count ? build->samples : 1,
                        .thick = build->thick,
                        .view = VIEW_TOTAL};
    return rig_new(rig, engine, &plan, (struct staffing){.shards = 1, .flights = 1}, NULL) &&
           system_set(&rig->system, (struct masks_view){build->model, NULL, build->surfaces}, NULL);
}

void rig_free(struct rig *rig)
{
    system_free(&rig->system);
    arena_free(&rig->arena);
}

struct pull {
    const struct rig *rig;
    struct masks_view masks;
    const struct model *gradient;
};

/* Moves one shard's sum to `total`; with no total, clears it. */
static void move_sum(const struct system *system, struct lanes *total, struct lanes *sum)
{
    size_t size = field_size(system->layout.layer);
    if (total && sum)
        system->store->kernels->add(total, sum, size);
    if (sum)
        memset(sum, 0, size * sizeof *sum);
}

static void move_sums(const struct rig *rig, int shard, int stack, int layer)
{
    const struct system *system = &rig->system;
    for (int channel = 0; channel < system->channel_count; channel++) {
        if (design_stack_of(system->plan.design, channel) != stack)
            continue;
        const struct sums *total = &rig->sums[channel],
                          *own = total + shard * system->channel_count;
        move_sum(system, shard ? total->screen[layer] : NULL, own->screen[layer]);
        move_sum(system, shard ? total->bias[layer] : NULL, own->bias[layer]);
    }
}

static bool pull_mask(void *context, size_t task, int worker)
{
    const struct pull *pull = context;
    int stack = (int)task / pull->gradient->layers, layer = (int)task % pull->gradient->layers;
    (void)worker;
    for (int shard = 1; shard < pull->rig->staffing.shards; shard++)
        move_sums(pull->rig, shard, stack, layer);
    bool ok =
        system_pull(&pull->rig->system, pull->masks, stack, layer, pull->rig->sums, pull->gradient);
    move_sums(pull->rig, 0, stack, layer);
    return ok;
}

bool rig_pull(struct rig *rig, struct masks_view masks, const struct model *gradient)
{
    struct pull pull = {rig, masks, gradient};
    return pool_run(rig->system.store->pool, (size_t)gradient->stacks * gradient->layers, pull_mask,
                    &pull);
}
