/* The layout of a model's vector of values. */
#include "ir/model.h"

#include "base/mem.h"

#include <string.h>

struct model_shape model_shape_for_layers(const struct source_spec *source,
                                          const struct layers_spec *layers, size_t head)
{
    struct model_shape shape = {.stacks = source_stacks(source),
                                .layers = layers->count,
                                .channels = source->channel_count,
                                .bias = layers->bias,
                                .head = head};
    for (int i = 0; i < layers->count; i++) {
        shape.pixels[i] = layers->list[i].pixels;
        shape.phase |= layers->list[i].modulation != MODULATION_AMPLITUDE;
        shape.amplitude |= layers->list[i].modulation != MODULATION_PHASE;
    }
    return shape;
}

void model_shape_fill(struct model_shape *shape, struct shape pixels)
{
    for (int i = 0; i < MAX_LAYERS; i++)
        shape->pixels[i] = pixels;
}

struct model_shape model_shape_of(const struct model *model)
{
    struct model_shape shape = {.stacks = model->stacks,
                                .layers = model->layers,
                                .channels = model->channels,
                                .phase = model->phase,
                                .amplitude = model->amplitude,
                                .bias = model->bias,
                                .head = model->head_count};
    memcpy(shape.pixels, model->pixels, sizeof shape.pixels);
    return shape;
}

bool model_shapes_equal(struct model_shape a, struct model_shape b)
{
    bool same = a.stacks == b.stacks && a.layers == b.layers && a.channels == b.channels &&
                a.head == b.head;
    for (int i = 0; same && i < a.layers; i++)
        same = shapes_equal(a.pixels[i], b.pixels[i]) && a.phase == b.phase &&
               a.amplitude == b.amplitude && a.bias == b.bias;
    return same;
}

size_t model_offset(const struct model *model, int stack, int layer)
{
    return (size_t)stack * model->start[model->layers] + model->start[layer];
}

size_t model_neurons(const struct model *model)
{
    return model_offset(model, model->stacks, 0);
}

static float *take(float **next, bool wanted, size_t count)
{
    if (!wanted)
        return NULL;
    *next += count;
    return *next - count;
}

bool model_new(struct model *model, struct model_shape shape)
{
    *model = (struct model){.stacks = shape.stacks,
                            .layers = shape.layers,
                            .channels = shape.channels,
                            .head_count = shape.head};
    memcpy(model->pixels, shape.pixels, sizeof shape.pixels);
    for (int i = 0; i < shape.layers; i++)
        model->start[i + 1] = model->start[i] + shape_area(shape.pixels[i]);
    size_t neurons = model_neurons(model);
    model->count =
        neurons * (shape.phase + shape.amplitude + 2 * shape.bias) + shape.head + shape.channels;
    float *next = model->values = MEM_NEW(float, model->count);
    if (!next)
        return false;
    model->phase = take(&next, shape.phase, neurons);
    model->amplitude = take(&next, shape.amplitude, neurons);
    model->bias = take(&next, shape.bias, 2 * neurons);
    model->head = take(&next, shape.head > 0, shape.head);
    model->weight = next;
    return true;
}

bool model_add_levels(struct model *model)
{
    if (!model->level)
        model->level = MEM_NEW(uint16_t, model_neurons(model));
    return model->level;
}

bool model_copy(struct model *copy, const struct model *model)
{
    if (!model_new(copy, model_shape_of(model)) || (model->level && !model_add_levels(copy))) {
        model_free(copy);
        return false;
    }
    memcpy(copy->values, model->values, model->count * sizeof *model->values);
    if (model->level)
        memcpy(copy->level, model->level, model_neurons(model) * sizeof *model->level);
    return true;
}

void model_free(struct model *model)
{
    mem_free(model->values);
    mem_free(model->level);
    *model = (struct model){0};
}
