/* Sending the principal axes through a rig. */
#include "engine/whitening.h"

#include "base/numeric.h"
#include "engine/crew.h"

#include <string.h>

/* An axis keeps (the power along the first axis left out / its own)^STRENGTH of its part, and no
 * less than LEAST_KEPT. */
#define STRENGTH 0.7
#define LEAST_KEPT 0.02

static size_t cells_of(const struct rig *rig)
{
    return shape_area(rig->system.plan.image);
}

/* The lanes that one axis has in a shard. */
static size_t axis_size(const struct rig *rig)
{
    return rig->system.channel_count * field_size(rig->system.layout.window);
}

bool whitening_new(struct whitening *whitening, struct rig *rig, int count)
{
    *whitening = (struct whitening){.count = count};
    if (!count)
        return true;
    whitening->axes = ARENA_NEW(&rig->arena, float complex, (count + 1) * cells_of(rig));
    whitening->adjoints =
        ARENA_NEW(&rig->arena, struct lanes, axis_size(rig) * count * rig->staffing.shards);
    return !rig->arena.failed;
}

bool whitening_learn(struct whitening *whitening, const struct rig *rig, struct diag *diag,
                     const struct images *images)
{
    int count = whitening->count;
    double power[MOST_AXES + 1] = {0};
    if (!count)
        return true;
    if (!crew_agree(diag, ranks_own() || axes_find(images, rig->system.encoding, count + 1,
                                                   whitening->axes, power)))
        return false;
    for (int axis = 0; axis < count && power[axis] > 0; axis++)
        whitening->excess[axis] =
            (float)(1 - clamp(pow(power[count] / power[axis], STRENGTH), LEAST_KEPT, 1));
    ranks_broadcast(0, whitening->axes, count * cells_of(rig) * sizeof *whitening->axes);
    ranks_broadcast(0, whitening->excess, sizeof whitening->excess);
    return true;
}

static void add_scaled(struct lanes *restrict sum, const struct lanes *restrict field, size_t count,
                       float complex by)
{
    float re = crealf(by), im = cimagf(by);
    for (size_t i = 0; i < count; i++) {
        for (int lane = 0; lane < LANES; lane++) {
            sum[i].re[lane] += re * field[i].re[lane] - im * field[i].im[lane];
            sum[i].im[lane] += re * field[i].im[lane] + im * field[i].re[lane];
        }
    }
}

void whitening_note(const struct whitening *whitening, const struct rig *rig, int shard,
                    const struct flight *flight)
{
    size_t cells = cells_of(rig), size = field_size(rig->system.layout.window);
    for (int axis = 0; axis < whitening->count; axis++) {
        struct lanes *sum =
            whitening->adjoints + (size_t)(shard * whitening->count + axis) * axis_size(rig);
        float complex held = axes_component(whitening->axes + axis * cells, flight->cells, cells);
        for (int channel = 0; channel < rig->system.channel_count; channel++)
            add_scaled(sum + channel * size, flight->tapes[channel].output, size,
                       -whitening->excess[axis] * conjf(held));
    }
}

struct errand {
    const struct whitening *whitening;
    const struct rig *rig;
    struct portion axes;
};

static bool send_axes(void *context, size_t shard, int worker)
{
    const struct errand *errand = context;
    const struct rig *rig = errand->rig;
    const struct system *system = &rig->system;
    const struct flight *flight = &rig->flights[shard];
    size_t cells = cells_of(rig), size = field_size(system->layout.window);
    (void)worker;
    for (size_t i = shard; i < errand->axes.count; i += rig->staffing.shards) {
        size_t axis = errand->axes.first + i;
        const struct lanes *adjoint = errand->whitening->adjoints + axis * axis_size(rig);
        memcpy(flight->cells, errand->whitening->axes + axis * cells,
               cells * sizeof(float complex));
        for (int channel = 0; channel < system->channel_count; channel++) {
            const struct tape *tape = &flight->tapes[channel];
            system_propagate(system, channel, flight, &rig->rooms[shard]);
            memcpy(tape->output, adjoint + channel * size, size * sizeof *adjoint);
            chain_adjoint(&system->channels[channel].chain, tape,
                          &rig->sums[shard * system->channel_count + channel], false,
                          &rig->rooms[shard]);
        }
    }
    return true;
}

void whitening_apply(const struct whitening *whitening, const struct rig *rig)
{
    size_t size = whitening->count * axis_size(rig);
    struct lanes *total = whitening->adjoints;
    if (!size)
        return;
    for (int shard = 1; shard < rig->staffing.shards; shard++)
        rig->system.store->kernels->add(total, total + shard * size, size);
    ranks_add_floats((float *)total, size * 2 * LANES);
    ranks_broadcast(0, total, size * sizeof *total);
    struct errand errand = {whitening, rig, ranks_portion(ranks_own(), whitening->count, 1)};
    pool_run(rig->pool, rig->staffing.shards, send_axes, &errand);
    memset(total, 0, rig->staffing.shards * size * sizeof *total);
}
