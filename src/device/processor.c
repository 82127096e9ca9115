/* The processor as a device. Each thread takes whole samples, forward and back while they are in
 * cache; or, where samples are few or memory is short, all threads share each one. */
#include "device/device.h"

#include "base/machine.h"
#include "base/numeric.h"
#include "optics/chain.h"

#include <string.h>

struct processor {
    struct device device;
    struct hop_store store;
};

/* A sample between its way forward and its way back. */
struct sample {
    float complex *cells;
    float *values;
    struct tape *tapes; /* [channel] */
};

struct worker {
    struct chain_space space;
    float complex *by_cells;
    struct lanes *(*sums)[MAX_LAYERS]; /* [channel][trained mask]; NULL when nothing is trained */
};

struct machine {
    struct simulator simulator;
    struct arena arena;
    struct sharing sharing;
    struct hop_store *store;
    struct chain chains[MAX_CHANNELS];
    size_t *points; /* [point]: where each that is read lies in the last field */
    struct worker *workers;
    struct sample *samples;
    struct unit unit; /* that it was placed for */
};

static struct machine *machine_of(struct simulator *simulator)
{
    return (struct machine *)simulator;
}

static int channels_of(const struct machine *machine)
{
    return machine->simulator.system.channel_count;
}

static void close_machine(struct simulator *simulator)
{
    struct machine *machine = machine_of(simulator);
    for (int channel = 0; channel < channels_of(machine); channel++)
        chain_close(&machine->chains[channel]);
    system_free(&simulator->system);
    arena_free(&machine->arena);
    mem_free(machine);
}

static void add_sums(struct machine *machine, struct worker *worker)
{
    worker->sums = arena_alloc(&machine->arena, (size_t)channels_of(machine), sizeof *worker->sums);
    for (int channel = 0; worker->sums && channel < channels_of(machine); channel++) {
        const struct chain *chain = &machine->chains[channel];
        for (int i = 0; i < chain->count; i++)
            if (chain_trains(chain, i))
                worker->sums[channel][chain->order[i]] =
                    ARENA_NEW(&machine->arena, struct lanes, stage_sum_size(&chain->stages[i]));
    }
}

static void add_workers(struct machine *machine)
{
    struct sharing sharing = machine->sharing;
    struct arena *arena = &machine->arena;
    machine->workers = ARENA_NEW(arena, struct worker, (size_t)sharing.workers);
    for (int i = 0; machine->workers && i < sharing.workers; i++) {
        struct worker *worker = &machine->workers[i];
        worker->space = chain_space(machine->chains, sharing.slots,
                                    sharing.workers > 1 ? NULL : machine->store->pool, arena);
        if (!sharing.slots)
            continue;
        worker->by_cells =
            ARENA_NEW(arena, float complex, shape_area(machine->simulator.system.plan.image));
        add_sums(machine, worker);
    }
}

static void add_samples(struct machine *machine)
{
    const struct system *system = &machine->simulator.system;
    struct arena *arena = &machine->arena;
    machine->samples = ARENA_NEW(arena, struct sample, (size_t)machine->sharing.tapes);
    for (int i = 0; machine->samples && i < machine->sharing.tapes; i++) {
        struct sample *sample = &machine->samples[i];
        *sample =
            (struct sample){ARENA_NEW(arena, float complex, shape_area(system->plan.image)),
                            ARENA_NEW(arena, float, system->channel_count *system_values(system)),
                            ARENA_NEW(arena, struct tape, (size_t)system->channel_count)};
        for (int channel = 0; sample->tapes && channel < system->channel_count; channel++) {
            sample->tapes[channel] =
                chain_tape(&machine->chains[channel], machine->sharing.slots, arena);
            sample->tapes[channel].cells = sample->cells;
        }
    }
}

static bool furnish(struct machine *machine)
{
    const struct system *system = &machine->simulator.system;
    const struct detection *detection = &system->detection;
    struct shape read = system->layout.read.shape;
    for (int channel = 0; channel < system->channel_count; channel++)
        if (!chain_open(&machine->chains[channel], &system->plan, &system->layout, channel,
                        machine->store, &machine->arena))
            return false;
    machine->points = ARENA_NEW(&machine->arena, size_t, detection->point_count);
    add_workers(machine);
    for (size_t i = 0; !machine->arena.failed && i < detection->point_count; i++) {
        int row = detection->index[i] / read.columns;
        machine->points[i] =
            field_index(read, detection->index[i] % read.columns, row % read.rows) +
            row / read.rows * machine->workers->space.work.part * LANES;
    }
    add_samples(machine);
    return !machine->arena.failed;
}

static struct simulator *open_machine(struct device *device, const struct plan *plan,
                                      struct load load)
{
    struct machine *machine = MEM_NEW(struct machine, 1);
    if (!machine)
        return NULL;
    machine->sharing = cost_sharing(plan, pool_threads(device->pool), load, device->memory);
    machine->arena.for_fields = true;
    machine->store = &((struct processor *)device)->store;
    machine->simulator.device = device;
    machine->simulator.workers = machine->sharing.workers;
    if (system_new(&machine->simulator.system, plan) && furnish(machine))
        return &machine->simulator;
    close_machine(&machine->simulator);
    return NULL;
}

static bool move(struct simulator *simulator, const struct unit *moved)
{
    struct machine *machine = machine_of(simulator);
    return chains_place(machine->chains, channels_of(machine),
                        (struct placing){&machine->unit, moved});
}

static bool place(struct simulator *simulator, const struct unit *unit)
{
    struct machine *machine = machine_of(simulator);
    machine->unit = unit ? *unit : (struct unit){0};
    for (int channel = 0; channel < channels_of(machine); channel++)
        object_illuminate(&machine->chains[channel].object, simulator->system.light[channel].beam);
    return move(simulator, NULL);
}

static bool set(struct simulator *simulator, struct masks_view masks, const struct unit *unit)
{
    return chains_set(machine_of(simulator)->chains, simulator->system.channel_count, masks, unit);
}

struct job {
    const struct machine *machine;
    struct masks_view masks;
    const struct model *gradient;
};

/* Adds the workers' sums for one stage, in their order, and takes that to the mask. */
static bool pull_stage(const struct machine *machine, int channel, int at,
                       const struct wide_mask *wide)
{
    const struct chain *chain = &machine->chains[channel];
    const struct stage *stage = &chain->stages[at];
    struct lanes *total = machine->workers->sums[channel][chain->order[at]];
    size_t size = stage_sum_size(stage);
    for (int worker = 1; worker < machine->sharing.workers; worker++) {
        struct lanes *sum = machine->workers[worker].sums[channel][chain->order[at]];
        machine->store->kernels->add(total, sum, size);
        memset(sum, 0, size * sizeof *sum);
    }
    bool ok = stage->row->gradient(stage, &wide->mask, total, wide->slope);
    memset(total, 0, size * sizeof *total);
    return ok;
}

static bool pull_mask(void *context, size_t task, int worker)
{
    const struct job *job = context;
    const struct network *network = job->machine->simulator.system.plan.network;
    int stack = (int)task / network->layers.count, layer = (int)task % network->layers.count;
    struct wide_mask wide;
    (void)worker;
    if (network->layers.list[layer].fixed)
        return true;
    bool ok = wide_mask_open(&wide, network, job->masks, job->gradient, stack, layer);
    for (int channel = 0; ok && channel < channels_of(job->machine); channel++)
        if (source_stack_of(&network->source, channel) == stack)
            ok = pull_stage(job->machine, channel, chain_stage_of(job->machine->chains, layer),
                            &wide);
    wide_mask_close(&wide);
    return ok;
}

static bool pull(struct simulator *simulator, struct masks_view masks, const struct model *gradient)
{
    struct job job = {machine_of(simulator), .masks = masks, .gradient = gradient};
    return pool_run(job.machine->store->pool, (size_t)gradient->stacks * gradient->layers,
                    pull_mask, &job);
}

struct running {
    const struct machine *machine;
    const struct batch_io *io;
    enum run run;
};

static void go_forward(const struct running *running, int index, int worker,
                       const struct sample *sample)
{
    const struct machine *machine = running->machine;
    const struct chain_space *space = &machine->workers[worker].space;
    size_t points = machine->simulator.system.detection.point_count;
    struct unit moved = {0};
    running->io->input(running->io->context, index, worker, sample->cells, &moved);
    for (int channel = 0; channel < channels_of(machine); channel++) {
        const struct chain *chain = &machine->chains[channel];
        chain_shift(chain, error_sizes_any(&moved.errors) ? &moved : NULL, &sample->tapes[channel]);
        chain_forward(chain, &sample->tapes[channel], space);
        field_gather(space->field, machine->points, points, sample->values + 2 * points * channel);
    }
}

static void go_back(const struct running *running, int index, int worker,
                    const struct sample *sample)
{
    const struct machine *machine = running->machine;
    const struct system *system = &machine->simulator.system;
    const struct worker *own = &machine->workers[worker];
    float complex *by_cells = running->io->input_adjoint ? own->by_cells : NULL;
    if (by_cells)
        memset(by_cells, 0, shape_area(system->plan.image) * sizeof *by_cells);
    for (int channel = 0; channel < channels_of(machine); channel++) {
        if (system->layout.parts > 1)
            memset(own->space.field + own->space.work.part, 0,
                   field_size(system->layout.read.shape) * sizeof(struct lanes));
        field_scatter(own->space.field, system->layout.read.shape, machine->points,
                      system->detection.point_count,
                      sample->values + channel * system_values(system));
        chain_adjoint(&machine->chains[channel], &sample->tapes[channel], own->sums[channel],
                      by_cells, &own->space);
    }
    if (by_cells)
        running->io->input_adjoint(running->io->context, index, worker, by_cells);
}

static bool run_sample(void *context, size_t index, int worker)
{
    const struct running *running = context;
    const struct machine *machine = running->machine;
    bool kept = machine->sharing.slots && machine->sharing.tapes >= running->io->count &&
                running->run != RUN_GRADIENT;
    const struct sample *sample = &machine->samples[kept ? index : (size_t)worker];
    if (!kept || running->run != RUN_BACK)
        go_forward(running, (int)index, worker, sample);
    running->io->output(running->io->context, (int)index, worker, sample->cells, sample->values);
    if (running->run != RUN_FORWARD)
        go_back(running, (int)index, worker, sample);
    return true;
}

static bool run_share(void *context, size_t share, int worker)
{
    const struct running *running = context;
    (void)worker;
    for (size_t i = share; i < (size_t)running->io->count; i += running->machine->sharing.workers)
        run_sample(context, i, (int)share);
    return true;
}

static bool run(struct simulator *simulator, const struct batch_io *io, enum run how)
{
    const struct machine *machine = machine_of(simulator);
    struct running running = {machine, io, how};
    struct pool *pool = machine->sharing.workers > 1 ? machine->store->pool : NULL;
    return machine->sharing.slots
               ? pool_run(pool, (size_t)machine->sharing.workers, run_share, &running)
               : pool_run(pool, (size_t)io->count, run_sample, &running);
}

static bool carry(struct simulator *simulator, int channel, int first, int end,
                  const float complex *from, float complex *to)
{
    const struct machine *machine = machine_of(simulator);
    const struct layout *layout = &simulator->system.layout;
    const struct chain_space *space = &machine->workers->space;
    struct shape in = (first > 0 ? layout->elements[first - 1].out : layout->object).shape;
    struct shape out = (end ? layout->elements[end - 1].out : layout->object).shape;
    if (first < 0)
        chain_light(&machine->chains[channel], from, space->field, space);
    for (size_t i = 0; first >= 0 && i < (size_t)layout->parts; i++)
        field_from_complex(space->field + i * space->work.part, from + i * shape_area(in), in);
    chain_carry(&machine->chains[channel], MAX(first, 0), end, space);
    for (size_t i = 0; i < (size_t)layout->parts; i++)
        field_to_complex(space->field + i * space->work.part, to + i * shape_area(out), out);
    return true;
}

static void free_processor(struct device *device)
{
    mem_free(device);
}

struct device *device_processor(struct pool *pool)
{
    static const struct device_ops ops = {
        "cpu", free_processor, open_machine, close_machine, place, move, set, run, pull, carry};
    struct processor *processor = MEM_NEW(struct processor, 1);
    if (processor)
        *processor = (struct processor){{&ops, pool, .memory = machine_memory()},
                                        {.kernels = kernels_best(), .pool = pool}};
    return processor ? &processor->device : NULL;
}
