/* Two elements that are a matrix along each axis: a whole paraxial leg, and the change of grid,
 * with any flip, at either end of an exact one. */
#include "optics/element.h"

#include "base/numeric.h"
#include "optics/separable.h"

#define SECONDS_PER_ENTRY 5e-8
/* The passes over a field that turning it over and back takes. */
enum { TURNING_PASSES = 3 };

/* The leg's diffraction has its offset, which leaves the mirrors to what comes after it. */
static void resampling_axes(const struct stage *stage, struct placing placing,
                            struct collins axes[2])
{
    const struct element *element = stage->element;
    struct station station = *stage_station(stage);
    struct leg leg = stage_leg(stage, placing);
    struct rays rays = RAYS_UNCHANGED;
    if (element + 1 == stage->layout->elements + station.own) {
        rays.flipped = leg.rays.flipped;
        rays.turn = leg.rays.turn;
    }
    if (fabs(element->in.pitch.y / element->out.pitch.y - 1) < 1e-9)
        station.from = station.to = SAMPLE_SQUARE;
    station.far = false;
    collins_axes(element, &station, &rays, leg.wavelength, 0, axes);
}

static void axes_of(const struct stage *stage, struct placing placing, struct collins axes[2])
{
    (stage->element->kind == ELEMENT_RESAMPLING ? resampling_axes : stage_collins)(stage, placing,
                                                                                   axes);
}

static bool place(struct stage *stage, struct placing placing)
{
    struct collins axes[2];
    axes_of(stage, placing, axes);
    return separable_make(stage->state, stage->store->kernels, axes);
}

static void close_stage(struct stage *stage)
{
    separable_free(stage->state);
}

static void forward(const struct flow *flow)
{
    separable_apply(flow->stage->state, flow->in, flow->out, false, flow->space);
}

static void adjoint(const struct flow *flow)
{
    separable_apply(flow->stage->state, flow->in, flow->out, true, flow->space);
}

static struct element_cost cost(const struct stage *stage)
{
    struct collins axes[2];
    axes_of(stage, (struct placing){0}, axes);
    struct separable_size size = separable_size(axes);
    return (struct element_cost){.forward = SECONDS_PER_FLOP * size.flops +
                                            SECONDS_PER_POINT * TURNING_PASSES *
                                                (double)shape_area(stage->element->out.shape),
                                 .placing = SECONDS_PER_ENTRY * size.entries,
                                 .bytes = 2 * sizeof(float complex) * size.entries};
}

static struct needs needs(const struct stage *stage, int threads)
{
    const struct element *element = stage->element;
    (void)threads;
    return separable_needs(element->in.shape, element->out.shape);
}

const struct element_row collins_row = {"Collins transform",
                                        sizeof(struct separable),
                                        .close = close_stage,
                                        .place = place,
                                        .placed_by_offsets = true,
                                        .forward = forward,
                                        .adjoint = adjoint,
                                        .cost = cost,
                                        .needs = needs};

const struct element_row resampling_row = {
    "resampling",       sizeof(struct separable), .close = close_stage, .place = place,
    .forward = forward, .adjoint = adjoint,       .cost = cost,         .needs = needs};
