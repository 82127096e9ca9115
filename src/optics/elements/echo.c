/* Light that goes once back and forth across a gap, and joins the light at a plate:
 *
 *     before the plate   u <- u + gain H other H own u,
 *     after the last     u <- u + gain own H H u.
 *
 * Each place on a plate reflects as a slab of its thickness does. The echo is faint and its phase
 * is drawn, so it takes the gap as designed; and the gradient takes the reflections as they are. */
#include "optics/elements/states.h"

#include "base/numeric.h"

static bool is_before(const struct stage *stage)
{
    return stage->element->kind == ELEMENT_ECHO_BEFORE;
}

/* An end of the train is taken to be as wide as the plate. */
static struct reflector other_of(const struct stage *stage)
{
    const struct station *station = stage_station(stage);
    bool plate = is_before(stage) && station[-1].layer >= 0;
    return (struct reflector){plate ? station[-1].layer : -1, true,
                              .window = plate ? station[-1].window : station->window};
}

/* Foil, wherever the objects are not open. */
static void lay_foil(const struct network *network, const struct reflector *foil)
{
    struct shape shape = foil->window.shape;
    struct vec2 pitch = foil->window.pitch, size = network->input.size;
    for (int row = 0; row < shape.rows; row++) {
        double down = floor(OPENNESS_CELLS * (0.5 - shape_y(shape, row) * pitch.y / size.y));
        for (int column = 0; column < shape.columns; column++) {
            double across =
                floor(OPENNESS_CELLS * (0.5 + shape_x(shape, column) * pitch.x / size.x));
            bool inside = fmin(down, across) >= 0 && fmax(down, across) < OPENNESS_CELLS;
            field_set(foil->screen, field_index(shape, column, row),
                      inside ? 1 - network->openness[(int)(down * OPENNESS_CELLS + across)] : 1);
        }
    }
}

static bool open_stage(struct stage *stage, struct arena *arena)
{
    struct echo *echo = stage->state;
    struct window window = stage->element->in;
    echo->own = (struct reflector){stage_station(stage)->layer, !is_before(stage), window,
                                   field_new(arena, window.shape)};
    echo->other = other_of(stage);
    if (is_before(stage))
        echo->other.screen = field_new(arena, echo->other.window.shape);
    if (echo->other.screen && echo->other.layer < 0)
        lay_foil(stage->plan->network, &echo->other);
    return !arena->failed;
}

static void close_stage(struct stage *stage)
{
    struct echo *echo = stage->state;
    hop_store_give_back(stage->store, echo->away);
    hop_store_give_back(stage->store, echo->home);
    echo->away = echo->home = NULL;
}

static int leg_of_stage(const struct stage *stage)
{
    return stage->element->plane + !is_before(stage);
}

static struct crossing crossing_between(const struct stage *stage, struct window from,
                                        struct window to)
{
    struct stage leg = *stage;
    leg.element = &(struct element){ELEMENT_DIFFRACTION, leg_of_stage(stage), from, to, -1};
    return stage_crossing(&leg, NULL);
}

static bool reserve(struct stage *stage, const struct unit *unit)
{
    const struct network *network = stage->plan->network;
    struct echo *echo = stage->state;
    echo->gain =
        flaws_of_echo(unit, source_stack_of(&network->source, stage->channel),
                      echo->own.layer + !is_before(stage), network->layers.count) *
        leg_of(stage->plan, stage->layout, leg_of_stage(stage), stage->channel, (struct placing){0})
            .passing;
    stage->idle = echo->gain == 0;
    if (stage->idle || echo->home)
        return true;
    struct crossing away = crossing_between(stage, echo->own.window, echo->other.window);
    struct crossing home = crossing_between(stage, echo->other.window, echo->own.window);
    return (echo->away = hop_store_ask(stage->store, &away)) &&
           (echo->home = hop_store_ask(stage->store, &home));
}

static bool place(struct stage *stage, struct placing placing)
{
    const struct network *network = stage->plan->network;
    const struct medium *medium = network_medium(network, stage->channel);
    struct plate_index plate = leg_plate(network, stage->channel, placing.unit);
    struct plate_index designed =
        leg_plate(network, source_stack_of(&network->source, stage->channel), NULL);
    double complex index = plate.n + fmax(plate.k, 0) * I,
                   twice = 2 * TWO_PI / plate.wavelength * I;
    double per_metre = TWO_PI * (designed.n - 1) / designed.wavelength;
    ((struct echo *)stage->state)->reflecting = (struct reflecting){
        (1 - index) / (1 + index), cexp(twice * index * medium->base), twice * index / per_metre,
        -twice / per_metre,        (float)mask_wrap_start(medium),     (float)per_metre};
    return true;
}

static void find_delays(const struct stage *stage, const struct reflector *reflector,
                        const struct mask *mask, int row, float *delays)
{
    const struct reflecting *reflecting = &((const struct echo *)stage->state)->reflecting;
    size_t columns = reflector->window.shape.columns;
    size_t cells = layer_cells(&stage->plan->network->layers.list[reflector->layer]).columns;
    size_t samples = columns / cells;
    for (size_t i = 0; i < columns; i++)
        delays[i] = mask->surface
                        ? reflecting->per_metre * mask->surface->height[row * columns + i]
                        : reflecting->start +
                              (float)wrap_phase(mask->phase[row / samples * cells + i / samples] -
                                                reflecting->start);
}

static bool see(struct stage *stage, int layer, const struct mask *mask)
{
    const struct echo *echo = stage->state;
    const struct reflector *reflector = layer == echo->own.layer ? &echo->own : &echo->other;
    if (layer != reflector->layer)
        return true;
    struct reflecting terms = echo->reflecting;
    struct shape shape = reflector->window.shape;
    size_t columns = shape.columns;
    float *delays = MEM_NEW(float, 5 * columns);
    for (int row = 0; delays && row < shape.rows; row++) {
        struct planes inside = {delays + columns, delays + 2 * columns};
        struct planes nearer = {delays + 3 * columns, delays + 4 * columns};
        find_delays(stage, reflector, mask, row, delays);
        stage->store->kernels->exponential(inside, delays, terms.inside, columns);
        stage->store->kernels->exponential(nearer, delays, reflector->by_relief ? terms.nearer : 0,
                                           columns);
        for (int i = 0; i < shape.columns; i++) {
            float complex round = terms.base * CMPLXF(inside.re[i], inside.im[i]);
            float complex below = 1 - terms.face * terms.face * round;
            field_set(reflector->screen, field_index(shape, i, row),
                      CMPLXF(nearer.re[i], nearer.im[i]) * terms.face * (1 - round) * conjf(below) *
                          (1 / power_of(below)));
        }
    }
    bool ok = delays;
    mem_free(delays);
    return ok;
}

static void cross(const struct flow *flow, bool back)
{
    const struct echo *echo = flow->stage->state;
    const struct kernels *kernels = flow->stage->store->kernels;
    struct lanes *ghost = flow->space->spare[0];
    size_t size = field_size(echo->own.window.shape);
    bool reflects_first = is_before(flow->stage) != back;
    flow_copy(flow);
    if (reflects_first)
        kernels->multiply(ghost, echo->own.screen, flow->out, size, back);
    hop_apply((back ? echo->home : echo->away)->hop, reflects_first ? ghost : flow->out, ghost,
              NO_SHIFT, back, flow->space->hop);
    if (echo->other.screen)
        kernels->multiply(ghost, echo->other.screen, ghost, field_size(echo->other.window.shape),
                          back);
    hop_apply((back ? echo->away : echo->home)->hop, ghost, ghost, NO_SHIFT, back,
              flow->space->hop);
    if (!reflects_first)
        kernels->multiply(ghost, echo->own.screen, ghost, size, back);
    kernels->blend(flow->out, 1, ghost, back ? conjf(echo->gain) : echo->gain, size);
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
    struct shape own = stage->element->in.shape, other = other_of(stage).window.shape;
    struct crossing crossing = crossing_between(stage, stage->element->in, other_of(stage).window);
    struct shape least = hop_least_size(own, other, response_reach(&crossing, HOP_SHIFT_ROOM));
    struct element_cost cost = plated_cost(stage, 2);
    cost.placing = cost.setting;
    cost.forward += 2 * hop_seconds(own, other, least, response_is_separable(&crossing));
    cost.working = field_bytes(own);
    return cost;
}

static struct needs needs(const struct stage *stage, int threads)
{
    struct shape own = stage->element->in.shape, other = other_of(stage).window.shape;
    return (struct needs){hop_space_between(own, other, threads),
                          .spare = {MAX(field_size(own), field_size(other))}};
}

#define ECHO_ROW                                                                                   \
    sizeof(struct echo), .open = open_stage, .close = close_stage, .reserve = reserve,             \
                         .place = place, .forward = forward, .adjoint = adjoint, .see = see,       \
                         .cost = cost, .needs = needs

const struct element_row echo_before_row = {"echo before", ECHO_ROW};
const struct element_row echo_after_row = {"echo after", ECHO_ROW};
