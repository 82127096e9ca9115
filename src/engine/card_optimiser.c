/* Adam on a card: two launches for each array of a mask, one for the head, one for the weights. */
#include "engine/card_optimiser.h"

#include "base/numeric.h"
#include "engine/card_launch.h"

extern const char card_optimiser_kernels[];

static struct gpu_buffer *send_levels(struct gpu_arena *buffers, struct arena *arena,
                                      const struct optimiser *host, int stack)
{
    const struct network *network = host->fit.plan.network;
    const struct medium *medium = &network->media[stack];
    struct span span = optimiser_span(network, stack);
    struct listed_level *list = ARENA_NEW(arena, struct listed_level, medium->levels);
    span.bounded &= !host->fit.as_given;
    for (int i = 0; list && i < medium->levels; i++) {
        double delay = medium->delay[i];
        double next = i + 1 < medium->levels ? medium->delay[i + 1] : medium->delay[0] + TWO_PI;
        list[i] = (struct listed_level){
            (float)delay, (float)(delay - (float)delay), float_below((delay + next) / 2),
            optimiser_aim(medium, span, i, true), optimiser_aim(medium, span, i, false)};
    }
    return list ? gpu_copy_of(buffers, list, medium->levels * sizeof *list) : NULL;
}

struct card_optimiser card_optimiser_new(struct gpu_arena *buffers, struct arena *arena,
                                         struct optimiser *host)
{
    const struct network *network = host->fit.plan.network;
    const struct model *model = &host->model;
    struct card_optimiser own = {buffers->gpu, .host = host};
    own.masks = card_masks_new(buffers, arena, network, model->level, host->aim);
    own.gradient = card_masks_new(buffers, arena, network, false, false);
    own.weight = GPU_NEW(buffers, float, model->channels);
    own.by_weight = GPU_NEW(buffers, float, model->channels);
    own.head = GPU_NEW(buffers, float, model->head_count);
    own.by_head = GPU_NEW(buffers, float, host->head ? head_trained(host->head) : 0);
    own.raw = GPU_NEW(buffers, float, model->count);
    own.first = GPU_NEW(buffers, float, model->count);
    own.second = GPU_NEW(buffers, float, model->count);
    own.sums = GPU_NEW(buffers, float, gpu_group(own.gpu));
    for (int stack = 0; model->level && stack < model->stacks; stack++)
        own.levels[stack] = send_levels(buffers, arena, host, stack);
    return own;
}

/* With no step, values are only decoded. */
struct stride {
    bool steps;
    struct adam adam;
    double pace;
};

static struct gpu_buffer *array_of(const struct card_mask *mask, enum mask_array kind)
{
    return kind == ARRAY_PHASE       ? mask->phase
           : kind == ARRAY_AMPLITUDE ? mask->amplitude
                                     : mask->bias;
}

static void step_array(const struct card_optimiser *own, struct stride stride, int index,
                       enum mask_array kind)
{
    struct trained_array array = optimiser_array(own->host, index, kind);
    const struct card_mask *mask = &own->masks.list[index];
    struct gpu_buffer *gradient = array_of(&own->gradient.list[index], kind);
    int stack = index / own->masks.layers, group = gpu_group(own->gpu);
    bool rounded = kind == ARRAY_PHASE && mask->level;
    struct array_terms terms = {(int)array.count,
                                (int)array.at,
                                (int)array.at,
                                array.sigmoid,
                                .held = array.span.bounded && !array.sigmoid,
                                .low = (float)array.span.low,
                                .high = (float)array.span.high,
                                .decoded = true,
                                .levels =
                                    rounded ? own->host->fit.plan.network->media[stack].levels : 0,
                                .aimed = rounded && mask->aim};
    int sums = stride.steps ? MIN((terms.count - 1) / (DAMPING_STRIDE * group) + 1, group) : 0;
    if (!array.count)
        return;
    GPU_RUN_GROUPS(own->gpu, card_optimiser_kernels, "sum_moments", sums, GPU_VALUE(terms),
                   GPU_VALUE(stride.adam), sums, own->raw, gradient, own->second, own->sums);
    GPU_RUN(own->gpu, card_optimiser_kernels, "descend", array.count, GPU_VALUE(terms),
            GPU_VALUE(stride.adam), stride.steps, stride.pace * array.rate, sums, own->sums,
            own->raw, gradient, own->first, own->second, array_of(mask, kind), own->levels[stack],
            mask->level, mask->aim);
    card_tally(own->gpu, 0, 0, (11.0 + array.sigmoid + 0.5 * rounded + terms.aimed) * terms.count);
}

static void step_head(const struct card_optimiser *own, struct stride stride)
{
    const struct optimiser *host = own->host;
    struct array_terms terms = {(int)head_trained(host->head),
                                .at = (int)(host->raw.head - host->raw.values)};
    GPU_RUN(own->gpu, card_optimiser_kernels, "descend", terms.count, GPU_VALUE(terms),
            GPU_VALUE(stride.adam), true, stride.pace * optimiser_head_rate(host), 0, own->sums,
            own->head, own->by_head, own->first, own->second, GPU_NONE, GPU_NONE, GPU_NONE,
            GPU_NONE);
    card_tally(own->gpu, 0, 0, 8.0 * terms.count);
}

static void step_all(const struct card_optimiser *own, struct stride stride)
{
    const struct optimiser *host = own->host;
    double weight_rate = optimiser_weight_rate(host);
    for (int mask = 0; mask < own->masks.stacks * own->masks.layers; mask++)
        for (int kind = 0; kind < MASK_ARRAYS; kind++)
            step_array(own, stride, mask, kind);
    if (host->head && stride.steps)
        step_head(own, stride);
    if (weight_rate > 0)
        GPU_RUN(own->gpu, card_optimiser_kernels, "step_weights", 1, host->raw.channels,
                (int)(host->raw.weight - host->raw.values), GPU_VALUE(stride.adam), stride.steps,
                stride.pace * weight_rate, own->raw, own->by_weight, own->first, own->second,
                own->weight);
}

void card_optimiser_step(const struct card_optimiser *optimiser, uint64_t number, double pace)
{
    step_all(optimiser, (struct stride){true, optimiser_adam(number), pace});
}

void card_optimiser_send(const struct card_optimiser *optimiser)
{
    const struct optimiser *host = optimiser->host;
    const struct model *model = &host->model;
    struct gpu *gpu = optimiser->gpu;
    gpu_write(gpu, optimiser->raw, 0, host->raw.values, model->count * sizeof(float));
    gpu_write(gpu, optimiser->first, 0, host->first.values, model->count * sizeof(float));
    gpu_write(gpu, optimiser->second, 0, host->second.values, model->count * sizeof(float));
    gpu_write(gpu, optimiser->head, 0, model->head, model->head_count * sizeof(float));
    gpu_write(gpu, optimiser->weight, 0, model->weight, model->channels * sizeof(float));
    card_masks_send(gpu, &optimiser->masks, model, host->aim);
    /* With the card's own rounding, so that a resumed run ends in the same model. */
    step_all(optimiser, (struct stride){0});
}

bool card_optimiser_fetch(const struct card_optimiser *optimiser)
{
    struct optimiser *host = optimiser->host;
    struct gpu *gpu = optimiser->gpu;
    size_t bytes = host->raw.count * sizeof(float);
    if (!gpu_read(gpu, optimiser->raw, 0, host->raw.values, bytes) ||
        !gpu_read(gpu, optimiser->first, 0, host->first.values, bytes) ||
        !gpu_read(gpu, optimiser->second, 0, host->second.values, bytes) ||
        !gpu_read(gpu, optimiser->head, 0, host->model.head, host->raw.head_count * sizeof(float)))
        return false;
    optimiser_decode(host);
    return true;
}
