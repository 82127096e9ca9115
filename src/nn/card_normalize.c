/* Normalisation over the batch on a card, as in normalize.c. Each way is two launches: one sums
 * parts of the rows, and the other joins the parts and sweeps over the rows again. */
#include "base/numeric.h"
#include "nn/card_layers.h"

extern const char card_normalize_kernels[];

/* Faint readings are magnified while they are squared, so that a float holds the variance of any
 * spread from 1e-23 to 1e5. A power of two changes no digit. */
#define READING_MAGNIFICATION 0x1p32F

enum {
    USUAL_WIDTH = 32, /* features side by side in a group: whole cache lines */
    BUSY_GROUPS = 512,
    MOST_PARTS = 128,
    LEAST_ROWS = 8 /* for an item, before the rows are cut into parts */
};

/* As in the kernels. */
struct sweep {
    int rows, features, offset, stride;
    int width, blocks, parts, part_rows;
    int takes_readings, gains, biases, statistics;
    float magnification;
};

struct normalizer {
    struct gpu_buffer *moments; /* means, 1 / deviations, and whether they are the running ones */
    struct gpu_buffer *sums;    /* of pairs, [part][feature] */
    struct gpu_buffer *totals;  /* [block], then the batches averaged so far */
};

static int pieces(int length, int piece)
{
    return (length + piece - 1) / piece;
}

static struct sweep sweep_of(const struct operation *operation, int count, int group)
{
    bool takes_readings = operation->kind == OPERATION_STANDARDIZE;
    int features = (int)(operation->statistics.count / 2), width = 1;
    int widest = features >= USUAL_WIDTH * BUSY_GROUPS ? group : MIN(USUAL_WIDTH, group);
    while (width < MIN(features, widest))
        width *= 2;
    struct sweep sweep = {.rows = count * (int)(volume_size(operation->in) / features),
                          .features = features,
                          .stride = features,
                          .width = width,
                          .blocks = pieces(features, width),
                          .takes_readings = takes_readings,
                          .gains = (int)operation->weights.start,
                          .biases = (int)operation->biases.start,
                          .statistics = (int)operation->statistics.start,
                          .magnification = takes_readings ? READING_MAGNIFICATION : 1};
    int parts = MIN(BUSY_GROUPS / sweep.blocks, sweep.rows / (LEAST_ROWS * (group / width)));
    /* The readings' floor needs every cell's whole variance from the first launch. */
    sweep.parts = takes_readings ? 1 : (int)clamp(parts, 1, MOST_PARTS);
    sweep.part_rows = pieces(sweep.rows, sweep.parts);
    return sweep;
}

static struct sweep sweep_for(const struct card_layer *layer)
{
    struct sweep sweep = sweep_of(layer->operation, layer->count, gpu_group(layer->gpu));
    if (sweep.takes_readings) {
        sweep.offset = layer->input_offset;
        sweep.stride = layer->input_stride;
    }
    return sweep;
}

void *card_normalize_prepare(const struct operation *operation, const struct card_setting *setting)
{
    struct gpu_arena *buffers = setting->buffers;
    struct normalizer *own = ARENA_NEW(setting->arena, struct normalizer, 1);
    if (!own || !setting->training || buffers->failed)
        return own;
    struct sweep sweep = sweep_of(operation, setting->batch, gpu_group(buffers->gpu));
    own->moments = GPU_NEW(buffers, float, 2 * (size_t)sweep.features + 1);
    own->sums = GPU_NEW(buffers, float complex, (size_t)sweep.parts *sweep.features);
    own->totals = GPU_NEW(buffers, float, sweep.blocks + 1);
    return own;
}

void card_normalize_forward(const struct card_layer *layer)
{
    const struct normalizer *own = layer->own;
    struct sweep sweep = sweep_for(layer);
    int groups = sweep.blocks * sweep.parts;
    bool measured = layer->training && sweep.rows > 1;
    if (measured)
        GPU_RUN_GROUPS(layer->gpu, card_normalize_kernels, "measure", groups, GPU_VALUE(sweep),
                       layer->input, layer->values, own->sums, own->totals);
    GPU_RUN_GROUPS(layer->gpu, card_normalize_kernels, "normalize_forward", groups,
                   GPU_VALUE(sweep), layer->input, layer->values, own->sums, own->totals,
                   own->moments, layer->output, layer->training, measured,
                   layer->operation->rectified);
}

void card_normalize_backward(const struct card_layer *layer)
{
    const struct normalizer *own = layer->own;
    struct sweep sweep = sweep_for(layer);
    int groups = sweep.blocks * sweep.parts;
    GPU_RUN_GROUPS(layer->gpu, card_normalize_kernels, "sum_slopes", groups, GPU_VALUE(sweep),
                   layer->input, layer->by_output, own->moments, own->sums, own->totals);
    GPU_RUN_GROUPS(layer->gpu, card_normalize_kernels, "normalize_backward", groups,
                   GPU_VALUE(sweep), layer->input, layer->by_output, layer->values, own->moments,
                   own->sums, own->totals, layer->gradient, layer->by_input.buffer,
                   layer->by_input.gated, layer->by_input.added);
}
