/* A plate crossed slice by slice, after a thin screen for any slivers that etch masks leave. */
#include "optics/plate.h"

static int slices_of(const struct stage *stage)
{
    return relief_slices_of(stage->plan->network, stage->channel, stage->element->layer);
}

static bool open_stage(struct stage *stage, struct arena *arena)
{
    struct plated *plated = stage->state;
    struct shape shape = stage->element->in.shape;
    plated->plate.relief = relief_new(arena, shape, slices_of(stage));
    if (stage->plan->slivers)
        plated->plate.screen = field_new(arena, shape);
    return plated_open(plated, stage, 1, arena);
}

static void close_stage(struct stage *stage)
{
    relief_release(&((struct plated *)stage->state)->plate.relief);
}

static bool place(struct stage *stage, struct placing placing)
{
    struct plated *plated = stage->state;
    plated_place(plated, stage, placing.unit);
    return relief_place(&plated->plate.relief, stage->store->kernels,
                        leg_plate(stage->plan->network, stage->channel, placing.unit),
                        medium_relief(plated->screen.medium), stage->element->in.pitch);
}

static void cross_slivers(const struct flow *flow, bool back)
{
    const struct plate *plate = &((const struct plated *)flow->stage->state)->plate;
    if (plate->screen)
        flow->stage->store->kernels->multiply(flow->out, plate->screen, flow->out,
                                              field_size(plate->relief.shape), back);
}

static void forward(const struct flow *flow)
{
    const struct plated *plated = flow->stage->state;
    flow_copy(flow);
    cross_slivers(flow, false);
    relief_forward(&plated->plate.relief, flow->out, flow->kept, flow->space);
}

static void adjoint(const struct flow *flow)
{
    const struct plated *plated = flow->stage->state;
    flow_copy(flow);
    relief_adjoint(&plated->plate.relief, flow->out, flow->kept, flow->sum, flow->space);
    cross_slivers(flow, true);
}

static struct element_cost cost(const struct stage *stage)
{
    struct element_cost cost = plated_cost(stage, 4.7);
    cost.forward += slices_of(stage) * slice_seconds(stage->element->in.shape);
    cost.working = field_bytes(stage->element->in.shape);
    return cost;
}

static struct needs needs(const struct stage *stage, int threads)
{
    const struct element *element = stage->element;
    return (struct needs){hop_space_filtering(element->in.shape, threads),
                          .spare = {field_size(element->in.shape)}};
}

const struct element_row sliced_relief_row = {
    "sliced relief",      sizeof(struct plated), .open = open_stage,
    .close = close_stage, .place = place,        .forward = forward,
    .adjoint = adjoint,   .set = plated_set,     .gradient = plated_gradient,
    .cost = cost,         .needs = needs};
