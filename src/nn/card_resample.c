/* Pooling and resizing on a card, as in pooling.c and resize.c. Both ways, a pixel gathers from a
 * rectangle of the other picture, weighted by row and by column, so tables for each axis say all.
 */
#include "base/numeric.h"
#include "nn/card_layers.h"

extern const char card_resample_kernels[];

enum { EASY_AREA = 16, MOST_LANES = 64 }; /* the pixels of one item, and the items of one result */

/* These three are the kernel's too. */
enum method { METHOD_WEIGH, METHOD_FIND_LARGEST, METHOD_RETURN_TO_LARGEST };

struct span {
    int first, count;
};

struct gathering {
    struct volume to, from;
    int high, wide; /* the longest spans */
    int size, lanes, method;
    int keep_choice, rectify, gated, added;
};

/* Along one axis: for each pixel its span, and [pixel][longest] weights. */
struct table {
    struct gpu_buffer *spans, *weights;
    int longest;
};

struct resampler {
    struct table rows[2], columns[2]; /* forward, and adjoint */
    struct gpu_buffer *choices;       /* of ints: where in the input each largest value was */
};

/* The input pixels under one output pixel, and the weights of the first and of each other. */
struct taps {
    struct span span;
    float weights[2];
};

static bool finds_largest(const struct operation *operation)
{
    return operation->kind == OPERATION_POOL && operation->pooling == POOLING_MAX;
}

static struct taps taps_of(const struct operation *operation, int pixel, int in, int out)
{
    if (operation->kind == OPERATION_POOL) {
        int start = pixel * operation->stride - operation->padding;
        int count = MIN(start + operation->kernel, in) - MAX(start, 0);
        return (struct taps){{MAX(start, 0), count}, {1.0F / (float)count, 1.0F / (float)count}};
    }
    double position = clamp((pixel + 0.5) * in / out - 0.5, 0, in - 1);
    int before = (int)position;
    float share = (float)(position - before);
    return (struct taps){{before, MIN(2, in - before)}, {1 - share, share}};
}

/* Widens the spans to hold every tap, and sets their weights if there is an array for them. */
static void enter_taps(const struct operation *operation, int in, int out, bool adjoint,
                       struct span *spans, float *weights, int *longest)
{
    for (int pixel = 0; pixel < out; pixel++) {
        struct taps taps = taps_of(operation, pixel, in, out);
        for (int i = 0; i < taps.span.count; i++) {
            int to = adjoint ? taps.span.first + i : pixel;
            int from = adjoint ? pixel : taps.span.first + i;
            struct span *span = &spans[to];
            span->first = span->count ? span->first : from;
            span->count = MAX(span->count, from - span->first + 1);
            *longest = MAX(*longest, span->count);
            if (weights)
                weights[(size_t)to * *longest + from - span->first] = taps.weights[i > 0];
        }
    }
}

static struct table table_new(const struct operation *operation, int in, int out, bool adjoint,
                              const struct card_setting *setting)
{
    struct table table = {.longest = 1};
    size_t pixels = adjoint ? in : out;
    struct span *spans = ARENA_NEW(setting->arena, struct span, pixels);
    if (!spans)
        return table;
    enter_taps(operation, in, out, adjoint, spans, NULL, &table.longest);
    float *weights = ARENA_NEW(setting->arena, float, pixels *table.longest);
    if (!weights)
        return table;
    enter_taps(operation, in, out, adjoint, spans, weights, &table.longest);
    table.spans = gpu_copy_of(setting->buffers, spans, pixels * sizeof *spans);
    table.weights =
        gpu_copy_of(setting->buffers, weights, pixels * table.longest * sizeof *weights);
    return table;
}

void *card_resample_prepare(const struct operation *operation, const struct card_setting *setting)
{
    struct volume in = operation->in, out = operation->out;
    struct resampler *own = ARENA_NEW(setting->arena, struct resampler, 1);
    for (int adjoint = 0; own && adjoint <= setting->training; adjoint++) {
        own->rows[adjoint] = table_new(operation, in.rows, out.rows, adjoint, setting);
        own->columns[adjoint] = table_new(operation, in.columns, out.columns, adjoint, setting);
    }
    if (own && setting->training && finds_largest(operation))
        own->choices = GPU_NEW(setting->buffers, int, volume_size(out) * setting->batch);
    return own;
}

static void gather(const struct card_layer *layer, struct gathering gathering, bool adjoint)
{
    const struct resampler *own = layer->own;
    const struct table *rows = &own->rows[adjoint], *columns = &own->columns[adjoint];
    int most = MIN(MOST_LANES, gpu_group(layer->gpu));
    gathering.high = rows->longest;
    gathering.wide = columns->longest;
    gathering.size = layer->count * (int)volume_size(gathering.to);
    gathering.lanes = 1;
    while (gathering.lanes < most && gathering.lanes * EASY_AREA < gathering.high * gathering.wide)
        gathering.lanes *= 2;
    GPU_RUN(layer->gpu, card_resample_kernels, "gather", (size_t)gathering.size * gathering.lanes,
            GPU_VALUE(gathering), rows->spans, rows->weights, columns->spans, columns->weights,
            adjoint ? layer->by_output : layer->input,
            adjoint ? layer->by_input.buffer : layer->output, own->choices, layer->input);
}

void card_resample_forward(const struct card_layer *layer)
{
    const struct operation *operation = layer->operation;
    bool largest = finds_largest(operation);
    struct gathering gathering = {.to = operation->out,
                                  .from = operation->in,
                                  .method = largest ? METHOD_FIND_LARGEST : METHOD_WEIGH,
                                  .keep_choice = largest && layer->training,
                                  .rectify = operation->rectified};
    gather(layer, gathering, false);
}

void card_resample_backward(const struct card_layer *layer)
{
    const struct operation *operation = layer->operation;
    bool largest = finds_largest(operation);
    struct gathering gathering = {.to = operation->in,
                                  .from = operation->out,
                                  .method = largest ? METHOD_RETURN_TO_LARGEST : METHOD_WEIGH,
                                  .gated = layer->by_input.gated,
                                  .added = layer->by_input.added};
    gather(layer, gathering, true);
}
