/* A card behind the seam of device.h: masks and batches are carried over the bus, and back. */
#include "device/card_simulator.h"

#include "base/machine.h"
#include "base/numeric.h"

struct card_device {
    struct device device;
    struct gpu *gpu;
    struct card_lines lines;
    struct hop_store store;
    struct device *processor; /* for what the card cannot hold */
};

/* A simulator with the host's side of its batches. */
struct bridged {
    struct card_simulator own;
    float complex *cells, *by_cells;
    float *values;
    struct unit *moved;
    /* Made when they are first needed: */
    struct card_masks masks, gradient;
    struct model fetched;
};

static const struct device_ops card_ops;

struct card *card_of(struct simulator *simulator)
{
    return simulator_ops(simulator) == &card_ops ? (struct card *)simulator : NULL;
}

struct gpu *card_gpu(const struct device *device)
{
    return device->ops == &card_ops ? ((const struct card_device *)device)->gpu : NULL;
}

static struct bridged *bridged_of(struct simulator *simulator)
{
    return (struct bridged *)simulator;
}

/* Where even one sample does not fit, it is the card that has failed, and not the host. */
static bool checked(struct bridged *bridged, bool ok)
{
    struct card_simulator *own = &bridged->own;
    if (!ok && gpu_was_short(own->card.gpu))
        gpu_fail(own->card.gpu, "its memory ran out, even for one sample at a time");
    return ok && gpu_ok(own->card.gpu);
}

static void close_bridged(struct simulator *simulator)
{
    struct bridged *bridged = bridged_of(simulator);
    card_close(&bridged->own);
    model_free(&bridged->fetched);
    system_free(&simulator->system);
    mem_free(bridged);
}

static struct simulator *open_bridged(struct device *device, const struct plan *plan,
                                      struct load load)
{
    struct card_device *card = (struct card_device *)device;
    struct bridged *bridged = MEM_NEW(struct bridged, 1);
    if (!bridged)
        return NULL;
    struct card_simulator *own = &bridged->own;
    struct simulator *simulator = &own->card.simulator;
    simulator->device = device;
    simulator->workers = pool_threads(device->pool);
    own->card.gpu = card->gpu;
    own->load = load;
    own->store = &card->store;
    bool ok = system_new(&simulator->system, plan);
    bool suits = ok && card_suits(card->gpu, &simulator->system, load);
    double bytes = gpu_info_of(card->gpu)->shares_memory ? device->memory : INFINITY;
    if (ok && suits && checked(bridged, card_open(own, &card->lines, bytes)))
        return simulator;
    close_bridged(simulator);
    card->processor->memory = device->memory;
    return ok && !suits ? card->processor->ops->open(card->processor, plan, load) : NULL;
}

static bool move(struct simulator *simulator, const struct unit *moved)
{
    return checked(bridged_of(simulator), card_place(&bridged_of(simulator)->own, moved));
}

static bool place(struct simulator *simulator, const struct unit *unit)
{
    bridged_of(simulator)->own.unit = unit ? *unit : (struct unit){0};
    return move(simulator, NULL);
}

static bool make_masks(struct card_simulator *own, struct card_masks *masks, bool levels, bool aims)
{
    if (!masks->list ||
        (masks->layers && (!masks->list->level != !levels || !masks->list->aim != !aims)))
        *masks = card_masks_new(&own->buffers, &own->arena, own->card.simulator.system.plan.network,
                                levels, aims);
    return !own->buffers.failed && !own->arena.failed;
}

static bool set(struct simulator *simulator, struct masks_view masks, const struct unit *unit)
{
    struct bridged *bridged = bridged_of(simulator);
    struct card_simulator *own = &bridged->own;
    if (masks.surfaces)
        return checked(bridged, card_set_on_host(own, masks, unit));
    if (!checked(bridged, make_masks(own, &bridged->masks, masks.model->level, masks.aim)))
        return false;
    card_masks_send(own->card.gpu, &bridged->masks, masks.model, masks.aim);
    return checked(bridged, card_set(&own->card, &bridged->masks, unit));
}

static bool pull(struct simulator *simulator, struct masks_view masks, const struct model *gradient)
{
    struct bridged *bridged = bridged_of(simulator);
    struct card_simulator *own = &bridged->own;
    struct model *fetched = &bridged->fetched;
    (void)masks; /* which the card has had since they were set */
    if (!checked(bridged, make_masks(own, &bridged->gradient, false, false) &&
                              (fetched->values || model_new(fetched, model_shape_of(gradient))) &&
                              card_pull(&own->card, &bridged->masks, &bridged->gradient) &&
                              card_masks_fetch(own->card.gpu, &bridged->gradient, fetched)))
        return false;
    for (size_t i = 0; i < gradient->count - gradient->head_count - gradient->channels; i++)
        gradient->values[i] += fetched->values[i];
    card_masks_clear(own->card.gpu, &bridged->gradient);
    return true;
}

enum call { CALL_INPUT, CALL_OUTPUT, CALL_INPUT_ADJOINT };

struct calling {
    const struct bridged *bridged;
    const struct batch_io *io;
    enum call call;
    int first, count;
};

static bool call_share(void *context, size_t share, int worker)
{
    const struct calling *calling = context;
    const struct bridged *bridged = calling->bridged;
    const struct batch_io *io = calling->io;
    const struct simulator *simulator = &bridged->own.card.simulator;
    size_t cells = shape_area(simulator->system.plan.image);
    size_t values = simulator->system.channel_count * system_values(&simulator->system);
    (void)worker;
    for (size_t i = share; i < (size_t)calling->count; i += simulator->workers) {
        int sample = calling->first + (int)i;
        if (calling->call == CALL_INPUT) {
            bridged->moved[i] = (struct unit){0};
            io->input(io->context, sample, (int)share, bridged->cells + i * cells,
                      &bridged->moved[i]);
        } else if (calling->call == CALL_OUTPUT) {
            io->output(io->context, sample, (int)share, bridged->cells + i * cells,
                       bridged->values + i * values);
        } else {
            io->input_adjoint(io->context, sample, (int)share, bridged->by_cells + i * cells);
        }
    }
    return true;
}

static void call(struct calling calling, enum call which)
{
    const struct simulator *simulator = &calling.bridged->own.card.simulator;
    calling.call = which;
    pool_run(simulator->device->pool, (size_t)MIN(simulator->workers, calling.count), call_share,
             &calling);
}

static bool run_chunk(struct bridged *bridged, struct calling calling, bool forward, bool back)
{
    struct card *card = &bridged->own.card;
    const struct system *system = &card->simulator.system;
    size_t cells = calling.count * shape_area(system->plan.image) * sizeof(float complex);
    size_t values =
        (size_t)calling.count * system->channel_count * system_values(system) * sizeof(float);
    if (forward) {
        call(calling, CALL_INPUT);
        gpu_write(card->gpu, card->cells, 0, bridged->cells, cells);
        card_shift(card, bridged->moved, calling.count);
        card_forward(card, calling.count);
    }
    if (!gpu_read(card->gpu, card->values, 0, bridged->values, values))
        return false;
    call(calling, CALL_OUTPUT);
    if (!back)
        return true;
    gpu_write(card->gpu, card->values, 0, bridged->values, values);
    card_backward(card, calling.count, calling.io->input_adjoint);
    if (calling.io->input_adjoint &&
        gpu_read(card->gpu, card->by_cells, 0, bridged->by_cells, cells))
        call(calling, CALL_INPUT_ADJOINT);
    return gpu_ok(card->gpu);
}

static bool make_room(struct bridged *bridged)
{
    struct card_simulator *own = &bridged->own;
    const struct system *system = &own->card.simulator.system;
    size_t chunk = (size_t)own->card.chunk, cells = chunk * shape_area(system->plan.image);
    if (!bridged->cells) {
        bridged->cells = ARENA_NEW(&own->arena, float complex, cells);
        bridged->by_cells = ARENA_NEW(&own->arena, float complex, own->load.training ? cells : 0);
        bridged->values =
            ARENA_NEW(&own->arena, float, chunk * system->channel_count * system_values(system));
        bridged->moved = ARENA_NEW(&own->arena, struct unit, chunk);
    }
    return !own->arena.failed;
}

static bool run(struct simulator *simulator, const struct batch_io *io, enum run how)
{
    struct bridged *bridged = bridged_of(simulator);
    int chunk = bridged->own.card.chunk;
    bool ok = make_room(bridged);
    for (int first = 0; ok && first < io->count; first += chunk)
        ok = run_chunk(
            bridged,
            (struct calling){bridged, io, CALL_INPUT, first, MIN(chunk, io->count - first)},
            how != RUN_BACK || io->count > chunk, how != RUN_FORWARD);
    return ok;
}

static bool carry(struct simulator *simulator, int channel, int first, int end,
                  const float complex *from, float complex *to)
{
    return card_carry(&bridged_of(simulator)->own, channel, first, end, from, to);
}

static void free_card(struct device *device)
{
    struct card_device *card = (struct card_device *)device;
    card_lines_free(&card->lines);
    gpu_close(card->gpu);
    device_free(card->processor);
    mem_free(card);
}

static const struct device_ops card_ops = {"opencl", free_card, open_bridged, close_bridged, place,
                                           move,     set,       run,          pull,          carry};

struct device *device_card(struct pool *pool, int index)
{
    struct card_device *card = MEM_NEW(struct card_device, 1);
    if (!card)
        return NULL;
    *card = (struct card_device){{&card_ops, pool, .memory = machine_memory()},
                                 gpu_open(index),
                                 .store = {.kernels = kernels_best(), .pool = pool},
                                 .processor = device_processor(pool)};
    card->lines.buffers.gpu = card->gpu;
    if (card->gpu && card->processor)
        return &card->device;
    free_card(&card->device);
    return NULL;
}
