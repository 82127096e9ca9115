/* Parameterizations and Adam. Phases are radians, or a turn times a sigmoid; amplitudes are held
 * between 0 and 1, or are a sigmoid; the channels' weights are a softmax. */
#include "engine/optimiser.h"

#include "base/numeric.h"
#include "optics/mask.h"
#include "optics/planner.h"

#include <string.h>

#define FIRST_DECAY 0.9
#define SECOND_DECAY 0.99
/* Rates, as shares of the rate of the phases. */
#define AMPLITUDE_RATE 0.3
#define BIAS_RATE 0.02
#define WEIGHT_RATE 0.1
#define SIGMOID_EDGE 0.02
/* Above this share of the pitch, blur spoils the neurons on either side of a wrap. */
#define TELLING_BLUR 0.05

enum { MOST_LEVELS_FOR_CHORDS = 16, HEAD_PARTS = 16 };

struct span optimiser_span(const struct network *network, int stack)
{
    const struct medium *medium = &network->media[stack];
    if (!medium->levels)
        return (struct span){false, 0, TWO_PI};
    struct span span = {false, medium->delay[0], medium->delay[medium->levels - 1]};
    double missing = TWO_PI - (span.high - span.low),
           step = (span.high - span.low) / (medium->levels - 1);
    bool shared = network->source.channel_count > source_stacks(&network->source);
    bool blurred = network->blur > TELLING_BLUR * layers_finest_pitch(&network->layers);
    span.bounded =
        shared || blurred || layout_is_tall(network, stack) || missing > fmax(0.5, 2 * step);
    return span;
}

static float flat_phase(const struct network *network, int stack, const struct layer *layer)
{
    const struct medium *medium = &network->media[stack];
    struct span span = optimiser_span(network, stack);
    if (layer->modulation == MODULATION_AMPLITUDE)
        return 0;
    if (layer->fixed || (layer->surround == SURROUND_OPEN && !span.bounded))
        return medium->levels ? (float)medium->delay[SURROUND_LEVEL] : 0;
    return (float)((span.low + span.high) / 2);
}

void optimiser_flatten(const struct network *network, struct model *model)
{
    for (int mask = 0; mask < model->stacks * model->layers; mask++) {
        int stack = mask / model->layers, layer = mask % model->layers;
        float phase = flat_phase(network, stack, &network->layers.list[layer]);
        for (size_t i = model_offset(model, stack, layer);
             i < model_offset(model, stack, layer + 1); i++) {
            if (model->phase)
                model->phase[i] = phase;
            if (model->amplitude)
                model->amplitude[i] = 1;
        }
    }
    for (int channel = 0; channel < model->channels; channel++)
        model->weight[channel] = 1.0F / (float)model->channels;
}

/* One mask's part of the vectors. */
struct part {
    size_t start, end;
    const struct medium *medium;
    struct span span; /* with a sigmoid, what it spans */
    bool sigmoid;
    bool phase, amplitude, bias; /* are trained */
};

static size_t masks_of(const struct optimiser *optimiser)
{
    return (size_t)optimiser->raw.stacks * optimiser->raw.layers;
}

static struct part part_of(const struct optimiser *optimiser, size_t mask)
{
    const struct fit *fit = &optimiser->fit;
    const struct network *network = fit->plan.network;
    const struct model *raw = &optimiser->raw;
    int stack = (int)mask / raw->layers, index = (int)mask % raw->layers;
    const struct layer *layer = &network->layers.list[index];
    struct part part = {.start = model_offset(raw, stack, index),
                        .end = model_offset(raw, stack, index + 1),
                        .medium = &network->media[stack],
                        .span = optimiser_span(network, stack),
                        .sigmoid = fit->parameterization == PARAMETERIZATION_SIGMOID,
                        .phase = !layer->fixed && layer->modulation != MODULATION_AMPLITUDE,
                        .amplitude = !layer->fixed && layer->modulation != MODULATION_PHASE,
                        .bias = !layer->fixed && raw->bias};
    if (fit->as_given)
        part.sigmoid = part.span.bounded = false;
    if (part.sigmoid && !part.span.bounded) {
        part.span.low = mask_wrap_start(part.medium);
        part.span.high = part.span.low + TWO_PI;
    }
    return part;
}

static const struct span unit_span = {true, 0, 1};

struct trained_array optimiser_array(const struct optimiser *optimiser, size_t mask,
                                     enum mask_array kind)
{
    const struct model *raw = &optimiser->raw;
    struct part part = part_of(optimiser, mask);
    size_t count = part.end - part.start;
    double rate = optimiser->fit.rate;
    double steep = part.sigmoid ? 4 * rate : rate; /* a sigmoid's steepest slope is a quarter */
    if (kind == ARRAY_PHASE && part.phase)
        return (struct trained_array){raw->phase - raw->values + part.start, count, part.span,
                                      part.sigmoid, part.sigmoid ? steep / TWO_PI : rate};
    if (kind == ARRAY_AMPLITUDE && part.amplitude)
        return (struct trained_array){raw->amplitude - raw->values + part.start, count, unit_span,
                                      part.sigmoid, AMPLITUDE_RATE * steep};
    if (kind == ARRAY_BIAS && part.bias)
        return (struct trained_array){raw->bias - raw->values + 2 * part.start, 2 * count,
                                      .rate = BIAS_RATE * rate};
    return (struct trained_array){0};
}

static double sigmoid(double x)
{
    return 1 / (1 + exp(-x));
}

static float logit(double share)
{
    share = clamp(share, SIGMOID_EDGE, 1 - SIGMOID_EDGE);
    return (float)log(share / (1 - share));
}

static void encode(struct optimiser *optimiser, struct part part)
{
    struct model *raw = &optimiser->raw;
    double start = mask_wrap_start(part.medium);
    for (size_t i = part.start; part.phase && (part.sigmoid || part.span.bounded) && i < part.end;
         i++) {
        double phase = start + wrap_phase(raw->phase[i] - start);
        raw->phase[i] = part.sigmoid
                            ? logit((phase - part.span.low) / (part.span.high - part.span.low))
                            : (float)phase;
    }
    for (size_t i = part.start; part.amplitude && part.sigmoid && i < part.end; i++)
        raw->amplitude[i] = logit(raw->amplitude[i]);
}

static void hold(float *values, size_t count, float low, float high)
{
    for (size_t i = 0; i < count; i++) {
        float value = values[i] < low ? low : values[i];
        values[i] = value > high ? high : value;
    }
}

float optimiser_aim(const struct medium *medium, struct span span, int level, bool above)
{
    int last = medium->levels - 1;
    if (span.bounded && (level == 0 || level == last))
        above = level == 0;
    int next = above ? (level + 1) % medium->levels : (level + last) % medium->levels;
    double step = wrap_phase((above ? 1 : -1) * (medium->delay[next] - medium->delay[level]));
    return (float)(above ? step / 2 : -step / 2);
}

static void round_to_levels(struct optimiser *optimiser, struct part part)
{
    struct model *model = &optimiser->model;
    for (size_t i = part.start; i < part.end; i++) {
        int level = medium_nearest(part.medium, model->phase[i]);
        if (optimiser->aim)
            optimiser->aim[i] =
                optimiser_aim(part.medium, part.span, level,
                              wrap_phase(model->phase[i] - part.medium->delay[level]) < M_PI);
        model->level[i] = (uint16_t)level;
        model->phase[i] = (float)part.medium->delay[level];
    }
}

static void decode_array(struct optimiser *optimiser, struct trained_array array)
{
    float *raw = optimiser->raw.values + array.at, *values = optimiser->model.values + array.at;
    struct span span = array.span;
    if (span.bounded && !array.sigmoid)
        hold(raw, array.count, (float)span.low, (float)span.high);
    memcpy(values, raw, array.count * sizeof *raw);
    for (size_t i = 0; array.sigmoid && i < array.count; i++)
        values[i] = (float)(span.low + (span.high - span.low) * sigmoid(raw[i]));
}

static bool decode_mask(void *context, size_t mask, int worker)
{
    struct optimiser *optimiser = context;
    (void)worker;
    for (int kind = 0; kind < MASK_ARRAYS; kind++)
        decode_array(optimiser, optimiser_array(optimiser, mask, kind));
    if (optimiser->model.level)
        round_to_levels(optimiser, part_of(optimiser, mask));
    return true;
}

static void decode_weights(struct optimiser *optimiser)
{
    double sum = 0;
    for (int i = 0; i < optimiser->raw.channels; i++)
        sum += expf(optimiser->raw.weight[i]);
    for (int i = 0; i < optimiser->raw.channels; i++)
        optimiser->model.weight[i] = (float)(expf(optimiser->raw.weight[i]) / sum);
}

void optimiser_decode(struct optimiser *optimiser)
{
    pool_run(optimiser->pool, masks_of(optimiser), decode_mask, optimiser);
    decode_weights(optimiser);
}

bool optimiser_new(struct optimiser *optimiser, const struct fit *fit, const struct model *start,
                   const struct head *head, struct pool *pool)
{
    *optimiser = (struct optimiser){.fit = *fit, .pool = pool, .head = head};
    struct model_shape shape = model_shape_of(start);
    int levels = fit->on_levels ? media_least_levels(fit->plan.network->media, start->stacks) : 0;
    if (!model_new(&optimiser->raw, shape) || !model_new(&optimiser->first, shape) ||
        !model_new(&optimiser->second, shape) || !model_new(&optimiser->gradient, shape) ||
        !model_new(&optimiser->model, shape) || (levels && !model_add_levels(&optimiser->model)))
        return false;
    if (levels && levels <= MOST_LEVELS_FOR_CHORDS &&
        !(optimiser->aim = MEM_NEW(float, model_neurons(start))))
        return false;
    memcpy(optimiser->raw.values, start->values, start->count * sizeof(float));
    memcpy(optimiser->model.values, start->values, start->count * sizeof(float));
    for (size_t mask = 0; mask < masks_of(optimiser); mask++)
        encode(optimiser, part_of(optimiser, mask));
    for (int i = 0; i < start->channels; i++)
        optimiser->raw.weight[i] = logf(fmaxf(start->weight[i], 1e-9F));
    optimiser_decode(optimiser);
    return true;
}

void optimiser_free(struct optimiser *optimiser)
{
    model_free(&optimiser->raw);
    model_free(&optimiser->first);
    model_free(&optimiser->second);
    model_free(&optimiser->gradient);
    model_free(&optimiser->model);
    mem_free(optimiser->aim);
}

static void chain_array(struct optimiser *optimiser, struct trained_array array)
{
    const float *raw = optimiser->raw.values + array.at;
    float *gradient = optimiser->gradient.values + array.at;
    double width = array.span.high - array.span.low;
    for (size_t i = 0; array.sigmoid && i < array.count; i++)
        gradient[i] *= (float)(width * sigmoid(raw[i]) * sigmoid(-raw[i]));
}

void optimiser_chain(struct optimiser *optimiser)
{
    struct model *gradient = &optimiser->gradient;
    for (size_t mask = 0; mask < masks_of(optimiser); mask++)
        for (int kind = 0; kind < MASK_ARRAYS; kind++)
            chain_array(optimiser, optimiser_array(optimiser, mask, kind));
    const float *weight = optimiser->model.weight;
    double mean = 0;
    for (int i = 0; i < gradient->channels; i++)
        mean += weight[i] * gradient->weight[i];
    for (int i = 0; i < gradient->channels; i++)
        gradient->weight[i] = weight[i] * (float)(gradient->weight[i] - mean);
}

double optimiser_head_rate(const struct optimiser *optimiser)
{
    return optimiser->head ? optimiser->fit.head_pace * head_rate(optimiser->head) : 0;
}

double optimiser_weight_rate(const struct optimiser *optimiser)
{
    bool learned = optimiser->fit.plan.network->source.weights == WEIGHTS_LEARNED;
    return learned && optimiser->raw.channels > 1 ? WEIGHT_RATE * optimiser->fit.rate : 0;
}

struct adam optimiser_adam(uint64_t number)
{
    return (struct adam){(float)FIRST_DECAY, (float)SECOND_DECAY,
                         (float)(1 / (1 - pow(FIRST_DECAY, (double)number + 1))),
                         (float)(1 / (1 - pow(SECOND_DECAY, (double)number + 1)))};
}

struct stride {
    struct optimiser *optimiser;
    double pace;
    struct adam adam;
};

/* Turns `count` gradients, starting at `gradient`, into Adam's steps at a rate of 1. */
static void adam(const struct stride *stride, float *restrict gradient, size_t count,
                 double damping)
{
    const struct optimiser *optimiser = stride->optimiser;
    size_t at = gradient - optimiser->gradient.values;
    float *restrict first = optimiser->first.values + at, *restrict second =
                                                              optimiser->second.values + at;
    float keep_first = stride->adam.keep_first, keep_second = stride->adam.keep_second;
    float first_bias = stride->adam.first_bias, second_bias = stride->adam.second_bias;
    double sum = 0;
    for (size_t i = 0; i < count; i++) {
        first[i] = keep_first * first[i] + (1 - keep_first) * gradient[i];
        second[i] = keep_second * second[i] + (1 - keep_second) * gradient[i] * gradient[i];
    }
    for (size_t i = 0; damping > 0 && i < count; i += DAMPING_STRIDE)
        sum += second[i];
    float floor =
        (float)(damping * sqrt(DAMPING_STRIDE * sum / (double)count * second_bias)) + ADAM_EPSILON;
    for (size_t i = 0; i < count; i++)
        gradient[i] = first_bias * first[i] / (sqrtf(second_bias * second[i]) + floor);
}

static void descend(float *restrict values, const float *restrict steps, size_t count, double rate)
{
    for (size_t i = 0; i < count; i++)
        values[i] -= (float)rate * steps[i];
}

static bool step_mask(void *context, size_t mask, int worker)
{
    const struct stride *stride = context;
    struct optimiser *optimiser = stride->optimiser;
    for (int kind = 0; kind < MASK_ARRAYS; kind++) {
        struct trained_array array = optimiser_array(optimiser, mask, kind);
        float *gradient = optimiser->gradient.values + array.at;
        if (!array.count)
            continue;
        adam(stride, gradient, array.count, DAMPING);
        descend(optimiser->raw.values + array.at, gradient, array.count, stride->pace * array.rate);
    }
    return decode_mask(optimiser, mask, worker);
}

/* The head is trained as it stands in `model`, where its running statistics are too. */
static bool step_head(void *context, size_t part, int worker)
{
    const struct stride *stride = context;
    struct optimiser *optimiser = stride->optimiser;
    size_t trained = head_trained(optimiser->head);
    size_t start = trained * part / HEAD_PARTS, count = trained * (part + 1) / HEAD_PARTS - start;
    (void)worker;
    if (!count)
        return true;
    adam(stride, optimiser->gradient.head + start, count, 0);
    descend(optimiser->model.head + start, optimiser->gradient.head + start, count,
            stride->pace * optimiser_head_rate(optimiser));
    return true;
}

void optimiser_step(struct optimiser *optimiser, uint64_t number, double pace)
{
    struct stride stride = {optimiser, pace, optimiser_adam(number)};
    optimiser_chain(optimiser);
    if (optimiser->head)
        pool_run(optimiser->pool, HEAD_PARTS, step_head, &stride);
    int channels = optimiser->raw.channels;
    if (optimiser_weight_rate(optimiser) > 0) {
        adam(&stride, optimiser->gradient.weight, channels, 0);
        descend(optimiser->raw.weight, optimiser->gradient.weight, channels,
                pace * optimiser_weight_rate(optimiser));
        decode_weights(optimiser);
    }
    pool_run(optimiser->pool, masks_of(optimiser), step_mask, &stride);
}
