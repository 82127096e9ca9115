/* Assembling object, chains and detection for a design. */
#include "optics/system.h"

#include "base/numeric.h"

static void plate_new(struct system *system, int index, int layer)
{
    const struct design *design = system->plan.design;
    const struct layout *layout = &system->layout;
    int stack = design_stack_of(design, index);
    const struct medium *medium = &system->plan.media[stack];
    struct plate *plate = &system->channels[index].chain.plate[layer];
    plate->relief =
        (struct relief){.shape = layout->layer, .slices = layout_slices(&system->plan, index)};
    plate->tilt.shape = layout->layer;
    if (layout->thick) {
        plate->relief.height = field_new(&system->arena, layout->layer);
        plate->relief.thin = field_new(&system->arena, layout->layer);
    } else {
        plate->screen = field_new(&system->arena, layout->layer);
    }
    if (design->layers.bias)
        plate->bias = field_new(&system->arena, layout->layer);
    double contrast = medium->height ? design->material.n[stack] - 1 : 1;
    system->channels[index].screen[layer] = (struct screen){
        .kernels = system->store->kernels,
        .medium = medium,
        .neurons = design->layers.pixels,
        .points = layout->layer,
        .samples = layout->samples,
        .spill = layout->spill,
        .pitch = design->layers.pitch / layout->samples,
        .per_metre = TWO_PI * contrast / design->source.wavelength[stack],
        .blur = design->tolerances.errors.size[ERROR_BLUR] * layout->samples / design->layers.pitch,
        .bias_unit =
            sqrt(layout->pitch.x * layout->pitch.y / (design->input.size.x * design->input.size.y)),
        .delay = ARENA_NEW(&system->arena, float, shape_area(layout->layer))};
}

static bool detect_at(struct system *system, struct vec2 shift)
{
    const struct layout *layout = &system->layout;
    arena_free(&system->detection_arena);
    system->detection = detection_new(&system->detection_arena, system->plan.design, layout->window,
                                      layout->layer, layout->pitch, system->plan.view, shift);
    return !system->detection_arena.failed;
}

bool system_new(struct system *system, const struct plan *plan, struct hop_store *store)
{
    const struct design *design = plan->design;
    *system = (struct system){
        .arena.for_fields = true, .plan = *plan, .layout = layout_of(plan), .store = store};
    input_transmission(&design->input, system->encoding);
    system->channels = ARENA_NEW(&system->arena, struct channel, design->source.channel_count);
    if (!system->channels)
        return false;
    system->channel_count = design->source.channel_count;
    for (int index = 0; index < system->channel_count; index++) {
        struct channel *channel = &system->channels[index];
        channel->object =
            object_new(&system->arena, design->input.size, plan->image, system->layout.pitch);
        channel->chain = (struct chain){.kernels = store->kernels,
                                        .layers = design->layers.count,
                                        .object = system->layout.object,
                                        .layer = system->layout.layer};
        for (int layer = 0; layer < design->layers.count; layer++)
            plate_new(system, index, layer);
        int slices = system->layout.shadow_slices;
        if (slices &&
            !(channel->shadows = shadows_new(channel->screen, design->layers.count, slices)))
            return false;
    }
    return !system->arena.failed && detect_at(system, NO_SHIFT);
}

void system_free(struct system *system)
{
    for (int index = 0; index < system->channel_count; index++) {
        struct chain *chain = &system->channels[index].chain;
        for (int hop = 0; hop <= chain->layers; hop++)
            hop_store_give_back(system->store, chain->hop[hop]);
        for (int layer = 0; layer < chain->layers; layer++) {
            relief_release(&chain->plate[layer].relief);
            tilt_release(&chain->plate[layer].tilt);
        }
        shadows_free(system->channels[index].shadows);
    }
    arena_free(&system->arena);
    arena_free(&system->detection_arena);
    *system = (struct system){0};
}

static bool place_hops(struct system *system, int index, const struct unit *unit)
{
    struct chain *chain = &system->channels[index].chain;
    struct crossing crossings[MAX_LAYERS + 1];
    const struct hop *hops[MAX_LAYERS + 1];
    layout_crossings(&system->plan, index, unit, crossings);
    if (!chain->layers)
        return detect_at(system, crossings[0].shift);
    bool ok = hop_store_take(system->store, crossings, chain->layers + 1, hops);
    for (int hop = 0; hop <= chain->layers; hop++) {
        hop_store_give_back(system->store, chain->hop[hop]);
        chain->hop[hop] = hops[hop];
    }
    return ok;
}

/* Ideal masks are the same at any wavelength. A panel keeps its optical path. */
static float complex gain_of(const struct design *design, const struct screen *screen,
                             struct passage passage)
{
    if (design->process == PROCESS_IDEAL)
        return I;
    double complex index = screen->medium->height ? (passage.n - 1) * I - passage.k : I;
    return TWO_PI / passage.wavelength * index / screen->per_metre;
}

/* What the threads that work on the plates share. */
struct errand {
    struct system *system;
    const struct unit *unit;
    struct masks_view masks;
};

static bool place_plate(void *context, size_t task, int worker)
{
    const struct errand *errand = context;
    const struct system *system = errand->system;
    const struct design *design = system->plan.design;
    int index = (int)task / design->layers.count, layer = (int)task % design->layers.count;
    struct screen *screen = &system->channels[index].screen[layer];
    struct plate *plate = &system->channels[index].chain.plate[layer];
    struct unit_flaws flaws = flaws_of_unit(errand->unit);
    struct passage passage = layout_passage(design, index, &flaws);
    struct vec2 tilt = flaws_of_placement(errand->unit, design_stack_of(design, index), layer).tilt;
    struct vec2 pitch = system->layout.pitch;
    (void)worker;
    screen->gain = gain_of(design, screen, passage);
    if (design->process == PROCESS_SLM) { /* a mirror turns the beam by twice its tilt */
        double k = TWO_PI / passage.wavelength;
        screen->wrap_moves = design_moves_wraps(design, layer);
        screen->gain *= (float)design_panel_dispersion(design, index);
        screen->ramp = (struct vec2){k * sin(2 * tilt.x) * pitch.x,
                                     k * sin(2 * tilt.y) * cos(design->slm.incidence) * pitch.y};
        return true;
    }
    if (plate->relief.slices) {
        passage.slab = medium_relief(screen->medium) / plate->relief.slices;
        if (!relief_place(&plate->relief, screen->kernels, passage, pitch))
            return false;
    }
    return tilt_place(&plate->tilt, screen->kernels, tilt, passage.wavelength, design->layers.pitch,
                      pitch);
}

static size_t plates_of(const struct system *system)
{
    return (size_t)system->channel_count * system->plan.design->layers.count;
}

bool system_place(struct system *system, const struct unit *unit)
{
    const struct design *design = system->plan.design;
    struct unit_flaws flaws = flaws_of_unit(unit);
    for (int index = 0; index < system->channel_count; index++) {
        struct channel *channel = &system->channels[index];
        struct passage passage = layout_passage(design, index, &flaws);
        double base = system->plan.media[design_stack_of(design, index)].base;
        double reflected = (square(passage.n - 1) + square(passage.k)) /
                           (square(passage.n + 1) + square(passage.k));
        double leak = design->slm.zero_order;
        /* Where a panel's two parts add in phase they pass all the light, and no more. */
        double brightest = square(sqrt(1 - leak) + sqrt(leak));
        channel->passing = square(1 - reflected) / brightest *
                           exp(-2 * TWO_PI * passage.k * base / passage.wavelength);
        object_illuminate(&channel->object, &design->source, passage.wavelength, &flaws);
        if (!place_hops(system, index, unit) ||
            (channel->shadows &&
             !shadows_place(channel->shadows, passage, gain_of(design, channel->screen, passage))))
            return false;
    }
    struct errand errand = {.system = system, .unit = unit};
    return pool_run(system->store->pool, plates_of(system), place_plate, &errand);
}

static struct mask mask_of(struct masks_view masks, int stack, int layer)
{
    const struct model *model = masks.model;
    if (masks.surfaces)
        return (struct mask){.surface = &masks.surfaces[stack * model->layers + layer]};
    size_t at = model_offset(model, stack, layer);
    return (struct mask){.phase = model->phase ? model->phase + at : NULL,
                         .amplitude = model->amplitude ? model->amplitude + at : NULL,
                         .bias = model->bias ? model->bias + 2 * at : NULL,
                         .level = model->level ? model->level + at : NULL,
                         .aim = masks.aim ? masks.aim + at : NULL};
}

static bool set_plate(void *context, size_t task, int worker)
{
    const struct errand *errand = context;
    const struct design *design = errand->system->plan.design;
    int index = (int)task / design->layers.count, layer = (int)task % design->layers.count;
    int stack = design_stack_of(design, index);
    struct channel *channel = &errand->system->channels[index];
    struct mask mask = mask_of(errand->masks, stack, layer);
    struct surface_flaws flaws = flaws_of_surface(errand->unit, stack, layer);
    (void)worker;
    double rotation = flaws_of_placement(errand->unit, stack, layer).rotation;
    struct plate *plate = &channel->chain.plate[layer];
    return channel->shadows
               ? shadows_set(channel->shadows, layer, &mask, &flaws, rotation, plate->screen)
               : screen_set(&channel->screen[layer], &mask, &flaws, rotation, plate);
}

static bool allow_slivers(struct system *system)
{
    for (int index = 0; index < system->channel_count; index++) {
        struct channel *channel = &system->channels[index];
        for (int layer = 0; layer < channel->chain.layers; layer++) {
            if (!channel->screen[layer].factor.re)
                channel->screen[layer].factor =
                    planes_new(&system->arena, shape_area(system->layout.layer));
            if (!channel->chain.plate[layer].screen)
                channel->chain.plate[layer].screen =
                    field_new(&system->arena, system->layout.layer);
        }
    }
    return !system->arena.failed;
}

bool system_set(struct system *system, struct masks_view masks, const struct unit *unit)
{
    bool slivers = unit && system->plan.media->etch_masks && masks.model->level &&
                   !masks.surfaces &&
                   (unit->errors.size[ERROR_OVERLAY] > 0 || unit->errors.size[ERROR_CD_BIAS] > 0);
    struct errand errand = {system, unit, masks};
    return (!slivers || allow_slivers(system)) &&
           pool_run(system->store->pool, plates_of(system), set_plate, &errand);
}

bool system_pull(const struct system *system, struct masks_view masks, int stack, int layer,
                 const struct sums *sums, const struct model *slope)
{
    size_t at = model_offset(slope, stack, layer);
    struct mask mask = mask_of(masks, stack, layer);
    struct mask_slope to = {slope->phase ? slope->phase + at : NULL,
                            slope->amplitude ? slope->amplitude + at : NULL,
                            slope->bias ? slope->bias + 2 * at : NULL};
    for (int index = 0; index < system->channel_count; index++) {
        const struct channel *channel = &system->channels[index];
        if (design_stack_of(system->plan.design, index) != stack)
            continue;
        const struct lanes *sum = sums[index].screen[layer];
        if (channel->shadows
                ? !shadows_pull(channel->shadows, layer, &mask, sum, to)
                : !screen_pull(&channel->screen[layer], &mask, &channel->chain.plate[layer], sum,
                               sums[index].bias[layer], to))
            return false;
    }
    return true;
}

void system_encode(const struct system *system, const uint8_t *grey, float complex *cells)
{
    for (size_t i = 0; i < shape_area(system->plan.image); i++)
        cells[i] = system->encoding[grey[i]];
}

double system_leaving(const struct system *system, const uint8_t *grey, const float *weight)
{
    double total = 0;
    for (int index = 0; index < system->channel_count; index++) {
        const float *falling = system->channels[index].object.cell_power;
        for (size_t i = 0; i < shape_area(system->plan.image); i++)
            total += weight[index] * falling[i] * power_of(system->encoding[grey[i]]);
    }
    return total;
}

void system_shift(const struct system *system, const struct unit *unit, const struct flight *flight)
{
    for (int index = 0; index < system->channel_count; index++) {
        struct vec2 *shift = flight->tapes[index].shift, pitch = system->layout.pitch;
        layout_shifts(&system->plan, index, unit, shift);
        for (int hop = 0; hop <= system->plan.design->layers.count; hop++)
            shift[hop] = (struct vec2){shift[hop].x / pitch.x, shift[hop].y / pitch.y};
    }
}

double system_throughput(const struct system *system, int channel)
{
    return pow(system->channels[channel].passing, system->plan.design->layers.count);
}

void system_propagate(const struct system *system, int channel, const struct flight *flight,
                      const struct room *room)
{
    const struct channel *own = &system->channels[channel];
    object_forward(&own->object, own->chain.kernels, flight->cells, flight->tapes[channel].object,
                   room->object);
    chain_forward(&own->chain, &flight->tapes[channel], room);
}

void system_forward(const struct system *system, const struct flight *flight,
                    const struct room *room)
{
    const struct detection *detection = &system->detection;
    for (int index = 0; index < system->channel_count; index++) {
        system_propagate(system, index, flight, room);
        detection_gather(detection, flight->tapes[index].output, room->values);
        detection_read(detection, room->values, system_throughput(system, index),
                       flight->power + (size_t)index * detection->readings);
    }
}

void system_adjoint(const struct system *system, const struct flight *flight, const float *by_power,
                    const struct sums *sums, float complex *by_cells, const struct room *room)
{
    const struct detection *detection = &system->detection;
    for (int index = 0; index < system->channel_count; index++) {
        const struct channel *channel = &system->channels[index];
        const struct tape *tape = &flight->tapes[index];
        detection_adjoint(detection, by_power + (size_t)index * detection->readings,
                          system_throughput(system, index), tape->output, room->values);
        chain_adjoint(&channel->chain, tape, &sums[index], by_cells, room);
        if (by_cells)
            object_adjoint(&channel->object, channel->chain.kernels, tape->object, by_cells,
                           room->object);
    }
}
