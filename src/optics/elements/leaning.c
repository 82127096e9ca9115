/* The two elements round a plate that leans: on to its plane, and back to one square to the axis.
 */
#include "optics/tilt.h"

#include "base/numeric.h"
#include "optics/element.h"

static bool is_first(const struct stage *stage)
{
    return stage->element->kind == ELEMENT_TILT_ON;
}

static bool place(struct stage *stage, struct placing placing)
{
    const struct network *network = stage->plan->network;
    struct tilt *tilt = stage->state;
    tilt->shape = stage->element->in.shape;
    bool ok = tilt_place(tilt, stage->store->kernels, stage_displacement(stage, placing.unit).tilt,
                         leg_plate(network, stage->channel, placing.unit).wavelength,
                         network->layers.list[stage_station(stage)->layer].pitch,
                         stage->element->in.pitch);
    stage->idle = !tilt->repeats;
    return ok;
}

static void close_stage(struct stage *stage)
{
    tilt_release(stage->state);
}

static void forward(const struct flow *flow)
{
    tilt_apply(flow->stage->state, flow->in, flow->out, !is_first(flow->stage), flow->space);
}

static void adjoint(const struct flow *flow)
{
    tilt_apply(flow->stage->state, flow->in, flow->out, is_first(flow->stage), flow->space);
}

/* For each step that the tilt takes. */
static struct element_cost cost(const struct stage *stage)
{
    struct shape shape = stage->element->in.shape;
    return (struct element_cost){.forward = slice_seconds(shape),
                                 .bytes = 1.3 * field_bytes(shape)};
}

static struct needs needs(const struct stage *stage, int threads)
{
    const struct element *element = stage->element;
    size_t size = field_size(element->in.shape);
    return (struct needs){hop_space_filtering(element->in.shape, threads),
                          .spare = {MAX(size, stencil_space(element->in.shape)), size}};
}

const struct element_row tilt_on_row = {"tilt on",      sizeof(struct tilt), .close = close_stage,
                                        .place = place, .forward = forward,  .adjoint = adjoint,
                                        .cost = cost,   .needs = needs};

const struct element_row tilt_off_row = {"tilt off",     sizeof(struct tilt), .close = close_stage,
                                         .place = place, .forward = forward,  .adjoint = adjoint,
                                         .cost = cost,   .needs = needs};
