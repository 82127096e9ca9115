/* Running a head's plan forward and backward on a card. */
#include "nn/card_head.h"

#include "base/numeric.h"
#include "nn/card_layers.h"

extern const char card_head_kernels[];

struct card_head {
    struct head_plan plan;
    int batch;
    struct gpu_multiplier multiplier;
    struct card_layer layers[MAX_HEAD_OPERATIONS];
    int last_user[MAX_HEAD_OPERATIONS]; /* of each output */
};

static int output_size(const struct card_layer *layer)
{
    return layer->count * (int)volume_size(layer->operation->out);
}

static void sum_forward(const struct card_layer *layer)
{
    GPU_RUN(layer->gpu, card_head_kernels, "sum_forward", output_size(layer), output_size(layer),
            layer->input, layer->addend, layer->output, layer->operation->rectified);
}

static void sum_backward(const struct card_layer *layer)
{
    struct card_slope first = layer->by_input, second = layer->by_addend;
    GPU_RUN(layer->gpu, card_head_kernels, "sum_backward", output_size(layer), output_size(layer),
            layer->by_output, layer->input, first.buffer, first.gated, first.added, layer->addend,
            second.buffer, second.gated, second.added);
}

static const struct {
    void (*forward)(const struct card_layer *layer);
    void (*backward)(const struct card_layer *layer);
    void *(*prepare)(const struct operation *operation, const struct card_setting *setting);
} kinds[OPERATION_KINDS] = {
    [OPERATION_STANDARDIZE] = {card_normalize_forward, card_normalize_backward,
                               card_normalize_prepare},
    [OPERATION_DENSE] = {card_linear_forward, card_linear_backward, NULL},
    [OPERATION_CONVOLUTION] = {card_linear_forward, card_linear_backward, NULL},
    [OPERATION_POOL] = {card_resample_forward, card_resample_backward, card_resample_prepare},
    [OPERATION_NORMALIZE] = {card_normalize_forward, card_normalize_backward,
                             card_normalize_prepare},
    [OPERATION_RESIZE] = {card_resample_forward, card_resample_backward, card_resample_prepare},
    [OPERATION_SUM] = {sum_forward, sum_backward, NULL},
};

static void find_last_users(struct card_head *head)
{
    for (int i = 1; i < head->plan.count; i++) {
        const struct operation *operation = &head->plan.operations[i];
        head->last_user[operation->input] = i;
        if (operation->kind == OPERATION_SUM)
            head->last_user[operation->addend] = i;
    }
}

/* A buffer for each output but the scores, shared between those that are not alive together. An
 * output is alive until its last user, and so is its gradient. */
static void share_buffers(const struct card_head *head, struct gpu_arena *buffers,
                          struct gpu_buffer **shared)
{
    int slot_of[MAX_HEAD_OPERATIONS] = {0}, free_from[MAX_HEAD_OPERATIONS] = {0};
    size_t sizes[MAX_HEAD_OPERATIONS] = {0};
    struct gpu_buffer *slots[MAX_HEAD_OPERATIONS] = {0};
    for (int i = 0; i < head->plan.count - 1; i++) {
        while (free_from[slot_of[i]] > i)
            slot_of[i]++;
        free_from[slot_of[i]] = head->last_user[i] + 1;
        sizes[slot_of[i]] = MAX(sizes[slot_of[i]], volume_size(head->plan.operations[i].out));
    }
    for (int i = 0; i < head->plan.count - 1; i++) {
        if (!slots[slot_of[i]])
            slots[slot_of[i]] = GPU_NEW(buffers, float, sizes[slot_of[i]] * head->batch);
        shared[i] = slots[slot_of[i]];
    }
}

/* A sum may overwrite its first term, if nothing needs that on the way back. */
static bool works_in_place(const struct card_head *head, int index)
{
    const struct operation *operation = &head->plan.operations[index];
    return operation->kind == OPERATION_SUM && operation->input == index - 1 &&
           head->last_user[index - 1] == index && !operation[-1].rectified;
}

static void keep_outputs(const struct card_head *head, struct gpu_arena *buffers,
                         struct gpu_buffer **outputs)
{
    for (int i = 0; i < head->plan.count - 1; i++) {
        size_t size = volume_size(head->plan.operations[i].out) * head->batch;
        outputs[i] = works_in_place(head, i) ? outputs[i - 1] : GPU_NEW(buffers, float, size);
    }
}

static struct card_slope slope_by(const struct card_head *head, struct gpu_buffer *const *slopes,
                                  int output, int user)
{
    return (struct card_slope){slopes[output], head->plan.operations[output].rectified,
                               head->last_user[output] != user};
}

static void connect_layers(struct card_head *head, const struct card_setting *setting)
{
    struct gpu_buffer *outputs[MAX_HEAD_OPERATIONS] = {0}, *slopes[MAX_HEAD_OPERATIONS] = {0};
    if (setting->training)
        keep_outputs(head, setting->buffers, outputs);
    share_buffers(head, setting->buffers, setting->training ? slopes : outputs);
    for (int i = 0; i < head->plan.count; i++) {
        const struct operation *operation = &head->plan.operations[i];
        struct card_layer *layer = &head->layers[i];
        *layer = (struct card_layer){.operation = operation,
                                     .gpu = setting->buffers->gpu,
                                     .multiplier = &head->multiplier,
                                     .output = outputs[i],
                                     .by_output = slopes[i]};
        if (i) {
            layer->input = outputs[operation->input];
            layer->by_input = slope_by(head, slopes, operation->input, i);
        }
        if (operation->kind == OPERATION_SUM) {
            layer->addend = outputs[operation->addend];
            layer->by_addend = slope_by(head, slopes, operation->addend, i);
        }
        if (kinds[operation->kind].prepare)
            layer->own = kinds[operation->kind].prepare(operation, setting);
    }
}

struct card_head *card_head_new(struct gpu_arena *buffers, struct arena *arena,
                                const struct head_plan *plan, int batch, bool training)
{
    struct card_head *head = ARENA_NEW(arena, struct card_head, 1);
    if (!head)
        return NULL;
    head->plan = *plan;
    head->batch = MAX(batch, 1);
    head->multiplier = gpu_multiplier_new(buffers);
    find_last_users(head);
    connect_layers(head, &(struct card_setting){buffers, arena, head->batch, training});
    return buffers->failed || arena->failed ? NULL : head;
}

/* The images from `first`, which are at most a batch. */
static void run_forward(struct card_head *head, const struct gpu_buffer *values, int first,
                        int count, bool training)
{
    struct card_layer *last = &head->layers[head->plan.count - 1];
    head->layers[0].input_offset = first * head->layers[0].input_stride;
    last->output_offset = first * last->operation->out.features;
    for (struct card_layer *layer = head->layers; layer <= last; layer++) {
        layer->count = count;
        layer->values = values;
        layer->training = training;
        kinds[layer->operation->kind].forward(layer);
    }
}

static void connect_ends(struct card_head *head, const struct gpu_buffer *readings, int stride,
                         struct gpu_buffer *scores)
{
    head->layers[0].input = readings;
    head->layers[0].input_stride = stride;
    head->layers[head->plan.count - 1].output = scores;
}

void card_head_predict(struct card_head *head, const struct gpu_buffer *values,
                       const struct gpu_buffer *readings, int stride, int count,
                       struct gpu_buffer *scores)
{
    connect_ends(head, readings, stride, scores);
    for (int done = 0; done < count; done += head->batch)
        run_forward(head, values, done, MIN(head->batch, count - done), false);
}

void card_head_forward(struct card_head *head, struct gpu_buffer *values,
                       const struct gpu_buffer *readings, int stride, int count,
                       struct gpu_buffer *scores)
{
    /* A card would read and write out of bounds without a word. */
    if (count > head->batch || !head->layers[0].by_output)
        gpu_fail(head->multiplier.gpu, "its head was not made to train on %d images", count);
    connect_ends(head, readings, stride, scores);
    run_forward(head, values, 0, count, true);
}

void card_head_backward(struct card_head *head, const struct gpu_buffer *values,
                        const struct gpu_buffer *by_score, struct gpu_buffer *gradient,
                        struct gpu_buffer *by_reading)
{
    head->layers[head->plan.count - 1].by_output = by_score;
    head->layers[0].by_input.buffer = by_reading;
    for (int i = head->plan.count - 1; i >= (by_reading ? 0 : 1); i--) {
        struct card_layer *layer = &head->layers[i];
        layer->values = values;
        layer->gradient = gradient;
        kinds[layer->operation->kind].backward(layer);
    }
}
