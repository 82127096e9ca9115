/* A paraxial leg that is all but a Fourier transform, by Bluestein's identity. Its matrix along an
 * axis is then after(j) exp(-2 pi i rate i j) before(i), and -2 i j = (j - i)^2 - i^2 - j^2 turns
 * the middle into a convolution with a chirp. So it lands on any pitch at the cost of a hop. */
#include "optics/elements/states.h"

#include "base/numeric.h"

/* Cycles a sample by which the bands of an end's samples may differ across it. */
#define BAND_SKEW 0.02

/* The matrices must factor, which needs the same band all across both ends. */
static bool serves(const struct stage *stage)
{
    struct collins axes[2];
    stage_collins(stage, (struct placing){0}, axes);
    for (const struct collins *axis = axes; axis < axes + 2; axis++) {
        double skew = fmax(fabs(axis->a) * axis->from.count * square(axis->from.pitch),
                           fabs(axis->d) * axis->to.count * square(axis->to.pitch));
        if (!axis->far || skew > BAND_SKEW * axis->wavelength * fabs(axis->b))
            return false;
    }
    return true;
}

static bool open_stage(struct stage *stage, struct arena *arena)
{
    struct chirp_z *state = stage->state;
    state->before = field_new(arena, stage->element->in.shape);
    state->after = field_new(arena, stage->element->out.shape);
    return !arena->failed;
}

static void close_stage(struct stage *stage)
{
    struct chirp_z *state = stage->state;
    hop_free(state->hop);
    state->hop = NULL;
}

static double rate_of(const struct collins *axis)
{
    return axis->sign * axis->from.pitch * axis->to.pitch / (axis->wavelength * axis->b);
}

/* exp(i pi rate n^2), with n counted from the middle. */
static double complex chirp(double rate, int index, int count)
{
    return cexp(M_PI * rate * square(index - 0.5 * (count - 1)) * I);
}

/* A row and a column of the matrix, through its middle, less their chirps. */
static void factor(const struct collins *axis, double complex *before, double complex *after)
{
    double from = 0.5 * (axis->from.count - 1), to = 0.5 * (axis->to.count - 1);
    double complex middle = collins_at(axis, to, from);
    for (int i = 0; i < axis->from.count; i++)
        before[i] = collins_at(axis, to, i) * chirp(-rate_of(axis), i, axis->from.count);
    for (int j = 0; j < axis->to.count; j++)
        after[j] = middle == 0 ? 0
                               : collins_at(axis, j, from) / middle *
                                     chirp(-rate_of(axis), j, axis->to.count);
}

static void outer_product(struct lanes *field, struct shape shape, const double complex *across,
                          const double complex *down)
{
    for (int column = 0; column < shape.columns; column++)
        for (int row = 0; row < shape.rows; row++)
            field_set(field, field_index(shape, column, row), across[column] * down[row]);
}

static bool make_hop(struct stage *stage, struct vec2 rate, struct arena *arena)
{
    struct chirp_z *state = stage->state;
    struct shape in = stage->element->in.shape, out = stage->element->out.shape;
    struct shape count = {in.columns + out.columns - 1, in.rows + out.rows - 1};
    float complex *down = ARENA_NEW(arena, float complex, (size_t)count.rows);
    float complex *across = ARENA_NEW(arena, float complex, (size_t)count.columns);
    close_stage(stage);
    if (!down || !across)
        return false;
    for (int column = 0; column < count.columns; column++)
        across[column] = chirp(rate.x, column, count.columns);
    for (int row = 0; row < count.rows; row++)
        down[row] = chirp(rate.y, row, count.rows);
    state->rate = rate;
    return (state->hop = hop_within_reach(stage->store->kernels, in, out,
                                          (struct hop_response){NULL, across, down}, 0));
}

static bool place(struct stage *stage, struct placing placing)
{
    struct chirp_z *state = stage->state;
    struct arena arena = {0};
    struct collins axes[2];
    double complex *before[2], *after[2];
    stage_collins(stage, placing, axes);
    for (int axis = 0; axis < 2; axis++) {
        before[axis] = ARENA_NEW(&arena, double complex, (size_t)axes[axis].from.count);
        after[axis] = ARENA_NEW(&arena, double complex, (size_t)axes[axis].to.count);
    }
    struct vec2 rate = {rate_of(&axes[0]), rate_of(&axes[1])};
    bool made = state->hop && state->rate.x == rate.x && state->rate.y == rate.y;
    bool ok = !arena.failed && (made || make_hop(stage, rate, &arena));
    if (ok) {
        factor(&axes[0], before[0], after[0]);
        factor(&axes[1], before[1], after[1]);
        outer_product(state->before, stage->element->in.shape, before[0], before[1]);
        outer_product(state->after, stage->element->out.shape, after[0], after[1]);
    }
    arena_free(&arena);
    return ok;
}

static void cross(const struct flow *flow, bool back)
{
    const struct chirp_z *state = flow->stage->state;
    const struct element *element = flow->stage->element;
    const struct kernels *kernels = flow->stage->store->kernels;
    struct lanes *chirped = flow->space->spare[0];
    kernels->multiply(chirped, back ? state->after : state->before, flow->in,
                      field_size((back ? element->out : element->in).shape), back);
    hop_apply(state->hop, chirped, flow->out, NO_SHIFT, back, flow->space->hop);
    kernels->multiply(flow->out, back ? state->before : state->after, flow->out,
                      field_size((back ? element->in : element->out).shape), back);
}

static void forward(const struct flow *flow)
{
    cross(flow, false);
}

static void adjoint(const struct flow *flow)
{
    cross(flow, true);
}

static struct element_cost cost(const struct stage *stage)
{
    struct shape in = stage->element->in.shape, out = stage->element->out.shape;
    double seconds = hop_seconds(in, out, hop_least_size(in, out, 0), true) +
                     SECONDS_PER_POINT * (double)(shape_area(in) + shape_area(out)) / 2;
    return (struct element_cost){
        .forward = seconds, .placing = 4 * seconds, .bytes = field_bytes(in) + field_bytes(out)};
}

static struct needs needs(const struct stage *stage, int threads)
{
    const struct element *element = stage->element;
    return (struct needs){
        hop_space_between(element->in.shape, element->out.shape, threads),
        .spare = {MAX(field_size(element->in.shape), field_size(element->out.shape))}};
}

const struct element_row chirp_z_row = {"chirp-z transform",
                                        sizeof(struct chirp_z),
                                        .open = open_stage,
                                        .close = close_stage,
                                        .place = place,
                                        .placed_by_offsets = true,
                                        .forward = forward,
                                        .adjoint = adjoint,
                                        .cost = cost,
                                        .needs = needs,
                                        .stands_for = &collins_row,
                                        .serves = serves};
