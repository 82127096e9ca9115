/* Running a head's plan forward and backward. */
#include "nn/head.h"

#include "base/mem.h"
#include "base/numeric.h"
#include "nn/layers.h"

#include <string.h>

/* Gradients alive at once: a block's input, its shortcut, and both sides of a layer within. */
enum { GRADIENT_BUFFERS = 4 };

struct head {
    struct arena arena;
    struct head_plan plan;
    int batch;
    float *readings;
    struct head_layer layers[MAX_HEAD_OPERATIONS];
    float *by_output[MAX_HEAD_OPERATIONS]; /* shared between layers that are not alive together */
    int last_user[MAX_HEAD_OPERATIONS];    /* of each output */
};

/* Adds one array to another, or passes it through a ReLU, or back through one. */
struct pair {
    float *to;
    const float *from;
};

static void add_range(const void *context, size_t first, size_t end)
{
    const struct pair *pair = context;
    for (size_t i = first; i < end; i++)
        pair->to[i] += pair->from[i];
}

static void gate_range(const void *context, size_t first, size_t end)
{
    const struct pair *pair = context;
    for (size_t i = first; i < end; i++) {
        float value = pair->to[i];
        pair->to[i] = pair->from[i] <= 0 ? 0 : value;
    }
}

static void over_output(const struct head_layer *layer, spread_task *task, float *to,
                        const float *from)
{
    spread(layer->pool, layer->count * volume_size(layer->operation->out), 1, task,
           &(struct pair){to, from});
}

static void sum_forward(struct head_layer *layer)
{
    over_output(layer, add_range, layer->output, layer->addend);
}

static void sum_backward(struct head_layer *layer)
{
    over_output(layer, add_range, layer->by_input, layer->by_output);
    over_output(layer, add_range, layer->by_addend, layer->by_output);
}

static const struct {
    void (*forward)(struct head_layer *layer);
    void (*backward)(struct head_layer *layer);
    size_t (*scratch)(const struct operation *operation, int batch);
} kinds[OPERATION_KINDS] = {
    [OPERATION_STANDARDIZE] = {normalize_forward, normalize_backward, normalize_scratch},
    [OPERATION_DENSE] = {linear_forward, linear_backward, linear_scratch},
    [OPERATION_CONVOLUTION] = {linear_forward, linear_backward, linear_scratch},
    [OPERATION_POOL] = {pooling_forward, pooling_backward, NULL},
    [OPERATION_NORMALIZE] = {normalize_forward, normalize_backward, normalize_scratch},
    [OPERATION_RESIZE] = {resize_forward, resize_backward, NULL},
    [OPERATION_SUM] = {sum_forward, sum_backward, NULL},
};

static void connect_layers(struct head *head, struct pool *pool)
{
    size_t most = 0;
    for (int i = 0; i < head->plan.count; i++) {
        const struct operation *operation = &head->plan.operations[i];
        struct head_layer *layer = &head->layers[i];
        *layer = (struct head_layer){.operation = operation, .pool = pool};
        layer->input = i ? head->layers[operation->input].output : head->readings;
        layer->moments = ARENA_NEW(&head->arena, struct moments, normalize_features(operation));
        if (operation->kind == OPERATION_SUM) {
            layer->output = head->layers[operation->input].output;
            layer->addend = head->layers[operation->addend].output;
            head->last_user[operation->addend] = i;
        } else {
            layer->output =
                ARENA_NEW(&head->arena, float, volume_size(operation->out) * head->batch);
        }
        head->last_user[i] = i;
        if (i)
            head->last_user[operation->input] = i;
        if (kinds[operation->kind].scratch)
            most = MAX(most, kinds[operation->kind].scratch(operation, head->batch));
    }
    float *scratch = ARENA_NEW(&head->arena, float, most);
    for (int i = 0; i < head->plan.count; i++)
        head->layers[i].scratch = scratch;
}

/* An output's gradient is alive from its last user back to the operation that made it. */
static void share_gradient_buffers(struct head *head)
{
    int buffer_of[MAX_HEAD_OPERATIONS] = {0}, free_from[GRADIENT_BUFFERS] = {0};
    size_t sizes[GRADIENT_BUFFERS] = {0};
    for (int i = 0; i < head->plan.count; i++) {
        int buffer = 0;
        while (buffer < GRADIENT_BUFFERS - 1 && free_from[buffer] > i)
            buffer++;
        buffer_of[i] = buffer;
        free_from[buffer] = head->last_user[i] + 1;
        sizes[buffer] = MAX(sizes[buffer], volume_size(head->plan.operations[i].out));
    }
    for (int buffer = 0; buffer < GRADIENT_BUFFERS; buffer++) {
        float *memory = ARENA_NEW(&head->arena, float, sizes[buffer] * head->batch);
        for (int i = 0; i < head->plan.count; i++)
            if (buffer_of[i] == buffer)
                head->by_output[i] = memory;
    }
}

struct head *head_new(const struct head_plan *plan, int batch, struct pool *pool)
{
    struct head *head = MEM_NEW(struct head, 1);
    if (!head)
        return NULL;
    blas_init();
    head->plan = *plan;
    head->batch = MAX(batch, 1);
    head->readings =
        ARENA_NEW(&head->arena, float, volume_size(plan->operations->in) * (size_t)head->batch);
    connect_layers(head, pool);
    share_gradient_buffers(head);
    if (head->arena.failed) {
        head_free(head);
        return NULL;
    }
    return head;
}

void head_free(struct head *head)
{
    if (head)
        arena_free(&head->arena);
    mem_free(head);
}

size_t head_trained(const struct head *head)
{
    return head->plan.parameters;
}

double head_rate(const struct head *head)
{
    /* Adam moves every weight by about the rate, so wide heads need a lower one. */
    return clamp(1 / sqrt((double)head->plan.parameters), 1e-3, 1e-2);
}

static void fill(float *values, size_t start, size_t count, float value)
{
    for (size_t i = 0; i < count; i++)
        values[start + i] = value;
}

/* He et al.'s variance keeps the size of the signal through a ReLU. The scores start small. */
static void start_linear(const struct operation *operation, bool last, struct random random,
                         float *values)
{
    double fan_in = (double)operation->weights.count / operation->out.features;
    double deviation = sqrt((last ? 0.1 : 2) / fan_in);
    /* A layer of very few features is lost if they fall silent, so they start well above zero. A
     * lone filter learns fastest if it starts by passing the picture on. */
    bool narrow = !last && operation->out.features < 4;
    bool lone = operation->kind == OPERATION_CONVOLUTION && operation->out.features == 1;
    deviation *= lone ? 0.1 : narrow ? 0.5 : 1;
    float *weights = values + operation->weights.start;
    for (size_t i = 0; i < operation->weights.count; i++)
        weights[i] = (float)(deviation * sqrt(3) * random_signed(&random));
    size_t middle = operation->kernel / 2;
    if (lone)
        weights[(middle * operation->kernel + middle) * operation->in.features] += 1;
    fill(values, operation->biases.start, operation->biases.count, narrow ? 1 : 0);
}

void head_start(const struct head *head, struct random random, float *values)
{
    fill(values, 0, head->plan.values, 0);
    for (int i = 0; i < head->plan.count; i++) {
        const struct operation *operation = &head->plan.operations[i];
        size_t features = normalize_features(operation);
        if (features) {
            /* A residual block starts as the identity. */
            bool ends_block = head->plan.operations[i + 1].kind == OPERATION_SUM;
            fill(values, operation->weights.start, operation->weights.count, ends_block ? 0 : 1);
            fill(values, operation->statistics.start + features, features, 1);
        } else if (operation->weights.count) {
            start_linear(operation, i == head->plan.count - 1, random_branch(random, i), values);
        }
    }
}

static void run_forward(struct head *head, const float *values, float *running,
                        const float *readings, int count, float *scores)
{
    memcpy(head->readings, readings,
           count * volume_size(head->plan.operations[0].in) * sizeof *readings);
    for (int i = 0; i < head->plan.count; i++) {
        struct head_layer *layer = &head->layers[i];
        layer->count = count;
        layer->values = values;
        layer->running = running;
        kinds[layer->operation->kind].forward(layer);
        if (layer->operation->rectified)
            over_output(layer, gate_range, layer->output, layer->output);
    }
    const struct head_layer *last = &head->layers[head->plan.count - 1];
    memcpy(scores, last->output, count * volume_size(last->operation->out) * sizeof *scores);
}

void head_predict(struct head *head, const float *values, const float *readings, int count,
                  float *scores)
{
    size_t in = volume_size(head->plan.operations[0].in);
    size_t out = volume_size(head->plan.operations[head->plan.count - 1].out);
    for (int done = 0; done < count; done += head->batch)
        run_forward(head, values, NULL, readings + done * in, MIN(head->batch, count - done),
                    scores + done * out);
}

void head_forward(struct head *head, float *values, const float *readings, int count, float *scores)
{
    run_forward(head, values, values, readings, count, scores);
}

static size_t output_bytes(const struct head_layer *layer)
{
    return layer->count * volume_size(layer->operation->out) * sizeof(float);
}

/* Where `user` adds its share of the gradient by an output. The first to come clears it. */
static float *gradient_by(struct head *head, int output, int user)
{
    if (head->last_user[output] == user)
        memset(head->by_output[output], 0, output_bytes(&head->layers[output]));
    return head->by_output[output];
}

void head_backward(struct head *head, const float *values, const float *by_score, float *gradient,
                   float *by_reading)
{
    int last = head->plan.count - 1;
    memcpy(head->by_output[last], by_score, output_bytes(&head->layers[last]));
    if (by_reading)
        memset(by_reading, 0, output_bytes(&head->layers[0]));
    for (int i = last; i >= 0; i--) {
        struct head_layer *layer = &head->layers[i];
        const struct operation *operation = layer->operation;
        layer->values = values;
        layer->gradient = gradient;
        layer->by_output = head->by_output[i];
        layer->by_input = i ? gradient_by(head, operation->input, i) : by_reading;
        if (operation->kind == OPERATION_SUM)
            layer->by_addend = gradient_by(head, operation->addend, i);
        if (operation->rectified)
            over_output(layer, gate_range, head->by_output[i], layer->output);
        kinds[operation->kind].backward(layer);
    }
}

void head_settle(const struct head *head, float *values, const float *readings, size_t count)
{
    struct head_layer layer = head->layers[0];
    layer.input = readings;
    layer.running = values;
    normalize_settle(&layer, count);
}
