/* A plate in which Maxwell's equations are solved, after a thin screen for any slivers that etch
 * masks leave. */
#include "optics/elements/states.h"

#include "base/numeric.h"
#include "optics/wave/grid.h"
#include "optics/wave/sheets.h"
#include "optics/wave/solve.h"

#include <string.h>

/* For the cost: the sweeps at a contrast in permittivity of 2, the pointwise passes over each field
 * in one, and the fields of the tables. */
#define USUAL_SWEEPS 9.0
#define SWEEP_PASSES 3.5
#define TABLE_FIELDS 26.0

static struct wave_grid grid_of(const struct stage *stage)
{
    return wave_grid_of(stage->plan->network, stage->element->in);
}

static bool open_stage(struct stage *stage, struct arena *arena)
{
    const struct optics *optics = &stage->plan->network->optics;
    struct full_wave *state = stage->state;
    struct shape shape = stage->element->in.shape;
    state->plated.plate.relief = relief_new(arena, shape, grid_of(stage).slices);
    state->mirrored =
        optics_count(optics, COMPONENT_MIRROR, 0, optics->planes[stage->element->plane].component) %
        2;
    if (stage->plan->slivers)
        state->plated.plate.screen = field_new(arena, shape);
    return plated_open(&state->plated, stage, 1, arena);
}

static void close_stage(struct stage *stage)
{
    wave_plate_free(&((struct full_wave *)stage->state)->plate);
}

static bool place(struct stage *stage, struct placing placing)
{
    struct full_wave *state = stage->state;
    struct relief *relief = &state->plated.plate.relief;
    struct wave_matter matter = wave_matter_of(stage->plan->network, stage->channel,
                                               stage->element->in.pitch.x, placing.unit);
    plated_place(&state->plated, stage, placing.unit);
    relief->gain = matter.relief / relief->slices * (matter.index - 1) * I;
    return wave_plate_place(&state->plate, stage->store->kernels, grid_of(stage), matter);
}

static bool set(struct stage *stage, const struct mask *mask, const struct unit *unit)
{
    struct full_wave *state = stage->state;
    return plated_set(stage, mask, unit) &&
           wave_sheets_set(&state->plate, state->plated.plate.relief.height);
}

/* A mirror flips the picture, and one part of the field against the other. */
static void unfold(const struct flow *flow)
{
    struct lanes *across = flow->out + flow->space->part;
    if (((const struct full_wave *)flow->stage->state)->mirrored)
        flow->stage->store->kernels->blend(across, -1, flow->out, 0,
                                           field_size(flow->stage->element->in.shape));
}

static void cross_slivers(const struct flow *flow, bool back)
{
    const struct plate *plate = &((const struct plated *)flow->stage->state)->plate;
    for (size_t i = 0; plate->screen && i < WAVE_PARTS; i++) {
        struct lanes *part = flow->out + i * flow->space->part;
        flow->stage->store->kernels->multiply(part, plate->screen, part,
                                              field_size(plate->relief.shape), back);
    }
}

static void forward(const struct flow *flow)
{
    const struct full_wave *state = flow->stage->state;
    size_t size = field_size(flow->stage->element->in.shape);
    flow_copy(flow);
    unfold(flow);
    cross_slivers(flow, false);
    for (size_t i = 0; flow->kept && i < WAVE_PARTS; i++)
        memcpy(flow->kept + i * size, flow->out + i * flow->space->part, size * sizeof *flow->out);
    wave_cross(&state->plate, flow->out, flow->out, NULL, flow->space);
    unfold(flow);
}

static void adjoint(const struct flow *flow)
{
    const struct full_wave *state = flow->stage->state;
    flow_copy(flow);
    unfold(flow);
    wave_cross_back(&state->plate, flow->out, flow->out, flow->kept, flow->sum, flow->space);
    cross_slivers(flow, true);
    unfold(flow);
}

static size_t sum_size(const struct stage *stage)
{
    struct wave_grid grid = grid_of(stage);
    return field_size(grid.size) * SHEET_PARTS * grid.slices;
}

static bool gradient(const struct stage *stage, const struct mask *mask, const struct lanes *sum,
                     struct mask_slope slope)
{
    const struct full_wave *state = stage->state;
    const struct plate *plate = &state->plated.plate;
    struct lanes *by_height = MEM_NEW(struct lanes, field_size(plate->relief.shape));
    bool ok = by_height && wave_sheets_pull(&state->plate, plate->relief.height, sum, by_height) &&
              screen_pull(&state->plated.screen, mask, plate, by_height, NULL, slope);
    mem_free(by_height);
    return ok;
}

static struct element_cost cost(const struct stage *stage)
{
    struct wave_grid grid = grid_of(stage);
    struct element_cost cost = plated_cost(stage, 3);
    double sheets = SHEET_PARTS * grid.slices;
    double pass = SECONDS_PER_POINT * (double)shape_area(grid.size);
    double contrast = square(leg_plate(stage->plan->network, stage->channel, NULL).n) - 1;
    cost.forward += USUAL_SWEEPS * fmax(1, square(contrast / 2)) * sheets *
                    (hop_seconds(grid.size, grid.size, grid.size, false) + SWEEP_PASSES * pass);
    cost.setting += 40 * sheets * pass;
    cost.placing += 20 * sheets * pass;
    cost.bytes += (sheets + TABLE_FIELDS) * field_bytes(grid.size);
    cost.working = (double)(wave_needs(grid, 1).spare[0] * sizeof(struct lanes));
    return cost;
}

static struct needs needs(const struct stage *stage, int threads)
{
    return wave_needs(grid_of(stage), threads);
}

const struct element_row full_wave_row = {
    "full wave",    sizeof(struct full_wave), .open = open_stage,   .close = close_stage,
    .place = place, .forward = forward,       .adjoint = adjoint,   .mixes_parts = true,
    .set = set,     .gradient = gradient,     .sum_size = sum_size, .cost = cost,
    .needs = needs};
