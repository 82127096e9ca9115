/* The layout of a model's vector of values. */
#include "ir/model.h"

#include <string.h>

struct model_shape model_shape_for(const struct design *design)
{
    const struct layers_spec *layers = &design->layers;
    return (struct model_shape){.stacks = design_stacks(design),
                                .layers = layers->count,
                                .channels = design->source.channel_count,
                                .pixels = layers->pixels,
                                .phase = layers->modulation != MODULATION_AMPLITUDE,
                                .amplitude = layers->modulation != MODULATION_PHASE,
                                .bias = layers->bias,
                                .head = design->head.values};
}

struct model_shape model_shape_of(const struct model *model)
{
    return (struct model_shape){model->stacks, model->layers,    model->channels,
                                model->pixels, model->phase,     model->amplitude,
                                model->bias,   model->head_count};
}

bool model_shapes_equal(struct model_shape a, struct model_shape b)
{
    return a.stacks == b.stacks && a.layers == b.layers && a.channels == b.channels &&
           a.pixels.columns == b.pixels.columns && a.pixels.rows == b.pixels.rows &&
           a.phase == b.phase && a.amplitude == b.amplitude && a.bias == b.bias && a.head == b.head;
}

size_t model_offset(const struct model *model, int stack, int layer)
{
    return ((size_t)stack * model->layers + layer) * shape_area(model->pixels);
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
                            .pixels = shape.pixels,
                            .head_count = shape.head};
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
