/* Normalisation over the batch: y = gain (x - mean) / sqrt(variance + floor) + bias.
 *
 * Inside a head the floor is the customary constant. Raw readings have no natural scale, so their
 * floor is a share of the mean variance of all cells: the result is then the same in any unit,
 * and a dark cell is amplified at most 32 times as much as a typical one. */
#include "base/numeric.h"
#include "nn/layers.h"

#define INNER_FLOOR 1e-5
#define READING_FLOOR_SHARE 1e-3

enum {
    BATCHES_AVERAGED = 10, /* the memory of the running statistics */
    GROUP = 32             /* features that are summed together: whole cache lines */
};

/* The input as a matrix, and the coefficients [feature] of the sweep over it. */
struct sweep {
    const struct head_layer *layer;
    size_t rows, features;
    float *mean, *scale, *offset, *slope;
};

static bool takes_readings(const struct operation *operation)
{
    return operation->kind == OPERATION_STANDARDIZE;
}

size_t normalize_features(const struct operation *operation)
{
    return operation->statistics.count / 2;
}

size_t normalize_scratch(const struct operation *operation, int batch)
{
    (void)batch;
    return 4 * normalize_features(operation);
}

static struct sweep sweep_of(const struct head_layer *layer)
{
    size_t features = normalize_features(layer->operation);
    float *scratch = layer->scratch;
    return (struct sweep){.layer = layer,
                          .rows = layer->count * (volume_size(layer->operation->in) / features),
                          .features = features,
                          .mean = scratch,
                          .scale = scratch + features,
                          .offset = scratch + 2 * features,
                          .slope = scratch + 3 * features};
}

static void over_groups(const struct sweep *sweep, spread_task *task)
{
    spread(sweep->layer->pool, (sweep->features + GROUP - 1) / GROUP, sweep->rows * GROUP, task,
           sweep);
}

static void measure_groups(const void *context, size_t first, size_t end)
{
    const struct sweep *sweep = context;
    for (size_t start = first * GROUP; start < end * GROUP; start += GROUP) {
        size_t width = MIN(GROUP, sweep->features - start);
        /* Sums about the first row lose nothing to a large mean. */
        const float *origin = sweep->layer->input + start;
        double sums[GROUP] = {0}, squares[GROUP] = {0}, rows = (double)sweep->rows;
        for (size_t row = 0; row < sweep->rows; row++)
            for (size_t i = 0; i < width; i++) {
                double x = (double)origin[row * sweep->features + i] - origin[i];
                sums[i] += x;
                squares[i] += x * x;
            }
        for (size_t i = 0; i < width; i++)
            sweep->layer->moments[start + i] =
                (struct moments){.mean = origin[i] + sums[i] / rows,
                                 .variance = fmax(squares[i] / rows - square(sums[i] / rows), 0)};
    }
}

/* Sets the moments, floor included. False when the rows have no spread to measure. */
static bool measure(const struct sweep *sweep)
{
    if (sweep->rows < 2)
        return false;
    over_groups(sweep, measure_groups);
    struct moments *moments = sweep->layer->moments;
    double least = INNER_FLOOR;
    if (takes_readings(sweep->layer->operation)) {
        least = 0;
        for (size_t i = 0; i < sweep->features; i++)
            least += READING_FLOOR_SHARE * moments[i].variance / (double)sweep->features;
    }
    for (size_t i = 0; i < sweep->features; i++)
        moments[i].variance += least;
    return least > 1e-72; /* below which a float cannot hold the scale */
}

/* The first batch replaces the starting values outright, since they may be off by any factor. */
static void update_running(const struct sweep *sweep, double correction)
{
    const struct moments *moments = sweep->layer->moments;
    float *mean = sweep->layer->running + sweep->layer->operation->statistics.start;
    float *deviation = mean + sweep->features, *batches = deviation + sweep->features;
    *batches = fminf(*batches + 1, BATCHES_AVERAGED);
    double share = 1.0 / *batches;
    for (size_t i = 0; i < sweep->features; i++) {
        mean[i] = (float)((1 - share) * mean[i] + share * moments[i].mean);
        deviation[i] = (float)sqrt((1 - share) * square(deviation[i]) +
                                   share * correction * moments[i].variance);
    }
}

void normalize_settle(struct head_layer *layer, size_t rows)
{
    struct sweep sweep = sweep_of(layer);
    sweep.rows = rows;
    if (!measure(&sweep))
        return;
    float *batches = layer->running + layer->operation->statistics.start + 2 * sweep.features;
    *batches = 0;
    update_running(&sweep, 1);
    *batches = BATCHES_AVERAGED;
}

static void recall_running(const struct sweep *sweep)
{
    const float *mean = sweep->layer->values + sweep->layer->operation->statistics.start;
    for (size_t i = 0; i < sweep->features; i++)
        sweep->layer->moments[i] =
            (struct moments){.mean = mean[i], .variance = square(mean[sweep->features + i])};
}

static double gain_of(const struct head_layer *layer, size_t feature)
{
    struct value_range gains = layer->operation->weights;
    return gains.count ? layer->values[gains.start + feature] : 1;
}

static void set_scales(const struct sweep *sweep)
{
    const struct moments *moments = sweep->layer->moments;
    for (size_t i = 0; i < sweep->features; i++) {
        sweep->mean[i] = (float)moments[i].mean;
        sweep->scale[i] = (float)(gain_of(sweep->layer, i) / sqrt(moments[i].variance));
    }
}

static void forward_rows(const void *context, size_t first, size_t end)
{
    const struct sweep *sweep = context;
    for (size_t row = first; row < end; row++) {
        const float *x = sweep->layer->input + row * sweep->features;
        float *restrict y = sweep->layer->output + row * sweep->features;
        for (size_t i = 0; i < sweep->features; i++)
            y[i] = (x[i] - sweep->mean[i]) * sweep->scale[i] + sweep->offset[i];
    }
}

void normalize_forward(struct head_layer *layer)
{
    struct sweep sweep = sweep_of(layer);
    layer->frozen = !layer->running || !measure(&sweep);
    if (layer->frozen)
        recall_running(&sweep);
    else
        update_running(&sweep, (double)sweep.rows / (double)(sweep.rows - 1));
    set_scales(&sweep);
    struct value_range biases = layer->operation->biases;
    for (size_t i = 0; i < sweep.features; i++)
        sweep.offset[i] = biases.count ? layer->values[biases.start + i] : 0;
    spread(layer->pool, sweep.rows, sweep.features, forward_rows, &sweep);
}

static void sum_gradient_groups(const void *context, size_t first, size_t end)
{
    const struct sweep *sweep = context;
    const struct head_layer *layer = sweep->layer;
    for (size_t start = first * GROUP; start < end * GROUP; start += GROUP) {
        size_t width = MIN(GROUP, sweep->features - start);
        double sums[GROUP] = {0}, products[GROUP] = {0};
        for (size_t at = start; at < sweep->rows * sweep->features; at += sweep->features)
            for (size_t i = 0; i < width; i++) {
                double by_y = layer->by_output[at + i];
                sums[i] += by_y;
                products[i] += by_y * (layer->input[at + i] - sweep->mean[start + i]);
            }
        for (size_t i = 0; i < width; i++) {
            struct moments *moments = &layer->moments[start + i];
            moments->by_shift = sums[i];
            moments->by_gain = products[i] / sqrt(moments->variance);
        }
    }
}

/* What each input gives up through the batch's mean (offset) and variance (slope). */
static void set_corrections(const struct sweep *sweep)
{
    const struct head_layer *layer = sweep->layer;
    const struct moments *moments = layer->moments;
    double share = layer->frozen ? 0 : 1 / (double)sweep->rows, through_floor = 0;
    if (takes_readings(layer->operation))
        for (size_t i = 0; i < sweep->features; i++)
            through_floor += READING_FLOOR_SHARE * moments[i].by_gain / moments[i].variance /
                             (double)sweep->features;
    for (size_t i = 0; i < sweep->features; i++) {
        double by_spread = moments[i].by_gain + through_floor * moments[i].variance;
        sweep->offset[i] = (float)(share * moments[i].by_shift);
        sweep->slope[i] = (float)(share * by_spread / sqrt(moments[i].variance));
    }
}

static void backward_rows(const void *context, size_t first, size_t end)
{
    const struct sweep *sweep = context;
    for (size_t row = first; row < end; row++) {
        const float *x = sweep->layer->input + row * sweep->features;
        const float *by_y = sweep->layer->by_output + row * sweep->features;
        float *restrict by_x = sweep->layer->by_input + row * sweep->features;
        for (size_t i = 0; i < sweep->features; i++)
            by_x[i] += sweep->scale[i] *
                       (by_y[i] - sweep->offset[i] - sweep->slope[i] * (x[i] - sweep->mean[i]));
    }
}

void normalize_backward(struct head_layer *layer)
{
    const struct operation *operation = layer->operation;
    if (!layer->by_input)
        return;
    struct sweep sweep = sweep_of(layer);
    set_scales(&sweep);
    over_groups(&sweep, sum_gradient_groups);
    for (size_t i = 0; i < operation->weights.count; i++) {
        layer->gradient[operation->weights.start + i] += (float)layer->moments[i].by_gain;
        layer->gradient[operation->biases.start + i] += (float)layer->moments[i].by_shift;
    }
    set_corrections(&sweep);
    spread(layer->pool, sweep.rows, sweep.features, backward_rows, &sweep);
}
