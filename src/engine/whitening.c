/* Sending the principal axes through a simulator. */
#include "engine/whitening.h"

#include "base/numeric.h"
#include "engine/distribute.h"

#include <string.h>

/* An axis keeps (the power along the first axis left out / its own)^STRENGTH of its part, and no
 * less than LEAST_KEPT. */
#define STRENGTH 0.7
#define LEAST_KEPT 0.02

double whitening_kept(double power, double first_left_out)
{
    return power > 0 ? clamp(pow(first_left_out / power, STRENGTH), LEAST_KEPT, 1) : 1;
}

static size_t cells_of(const struct whitening *whitening)
{
    return shape_area(whitening->simulator->system.plan.image);
}

/* The floats that one axis has with one worker. */
static size_t axis_size(const struct whitening *whitening)
{
    const struct system *system = &whitening->simulator->system;
    return system->channel_count * system_values(system);
}

bool whitening_new(struct whitening *whitening, struct simulator *simulator, int count,
                   struct arena *arena)
{
    *whitening = (struct whitening){simulator, .count = count};
    if (count) {
        whitening->axes = ARENA_NEW(arena, float complex, (count + 1) * cells_of(whitening));
        whitening->adjoints =
            ARENA_NEW(arena, float, axis_size(whitening) * count * simulator->workers);
    }
    return !arena->failed;
}

bool whitening_learn(struct whitening *whitening, struct diag *diag, const struct images *images)
{
    int count = whitening->count;
    double power[MOST_AXES + 1] = {0};
    if (!count)
        return true;
    if (!distribute_agree(diag, ranks_own() || axes_find(images, &whitening->simulator->system,
                                                         count + 1, whitening->axes, power)))
        return false;
    for (int axis = 0; axis < count && power[axis] > 0; axis++)
        whitening->excess[axis] = (float)(1 - whitening_kept(power[axis], power[count]));
    ranks_broadcast(0, whitening->axes, count * cells_of(whitening) * sizeof *whitening->axes);
    ranks_broadcast(0, whitening->excess, sizeof whitening->excess);
    return true;
}

/* Both are [re, im][point]. */
static void add_scaled(float *restrict sum, const float *restrict values, size_t points,
                       float complex by)
{
    float re = crealf(by), im = cimagf(by);
    for (size_t i = 0; i < points; i++) {
        sum[i] += re * values[i] - im * values[points + i];
        sum[points + i] += re * values[points + i] + im * values[i];
    }
}

void whitening_note(const struct whitening *whitening, int worker, const float complex *cells,
                    const float *adjoint)
{
    size_t count = cells_of(whitening), values = system_values(&whitening->simulator->system);
    for (int axis = 0; axis < whitening->count; axis++) {
        float *sum =
            whitening->adjoints + (size_t)(worker * whitening->count + axis) * axis_size(whitening);
        float complex held = axes_component(whitening->axes + axis * count, cells, count);
        for (size_t at = 0; at < axis_size(whitening); at += values)
            add_scaled(sum + at, adjoint + at, values / 2, -whitening->excess[axis] * conjf(held));
    }
}

struct sending {
    const struct whitening *whitening;
    size_t first; /* of this rank's axes */
};

static void show_axis(void *context, int sample, int worker, float complex *cells,
                      struct unit *moved)
{
    const struct sending *sending = context;
    size_t count = cells_of(sending->whitening);
    (void)worker;
    (void)moved;
    memcpy(cells, sending->whitening->axes + (sending->first + sample) * count,
           count * sizeof *cells);
}

static void give_adjoint(void *context, int sample, int worker, const float complex *cells,
                         float *values)
{
    const struct sending *sending = context;
    size_t size = axis_size(sending->whitening);
    (void)worker;
    (void)cells;
    memcpy(values, sending->whitening->adjoints + (sending->first + sample) * size,
           size * sizeof *values);
}

bool whitening_apply(const struct whitening *whitening)
{
    struct simulator *simulator = whitening->simulator;
    size_t size = whitening->count * axis_size(whitening);
    float *total = whitening->adjoints;
    if (!size)
        return true;
    for (size_t worker = 1; worker < (size_t)simulator->workers; worker++)
        for (size_t i = 0; i < size; i++)
            total[i] += total[worker * size + i];
    ranks_add_floats(total, size);
    ranks_broadcast(0, total, size * sizeof *total);
    struct portion own = ranks_portion(ranks_own(), whitening->count, 1);
    struct sending sending = {whitening, own.first};
    struct batch_io io = {(int)own.count, &sending, show_axis, give_adjoint, NULL};
    bool ok = simulator_ops(simulator)->run(simulator, &io, RUN_GRADIENT);
    memset(total, 0, simulator->workers * size * sizeof *total);
    return ok;
}
