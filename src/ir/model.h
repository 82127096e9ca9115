/* What was learnt. */
#ifndef IR_MODEL_H
#define IR_MODEL_H

#include "ir/optics.h"

#include <stdint.h>

/* Masks are [stack][layer][row][column]. All numbers lie in one vector, `values`; the pointers
 * after it are views of it, and NULL for what no layer has. A layer that does not set its phase, or
 * its amplitude, holds 0 or 1 there. */
struct model {
    int stacks, layers, channels;
    struct shape pixels[MAX_LAYERS];
    size_t start[MAX_LAYERS + 1]; /* of each layer's neurons, within a stack's */
    size_t count, head_count;
    float *values;
    float *phase;     /* delay in radians at the stack's own channel; not wrapped */
    float *amplitude; /* 0 to 1 */
    float *bias;      /* [mask][re, im] for each neuron */
    float *head;      /* [head_count], laid out by nn/head.h */
    float *weight;    /* [channel], summing to 1 */
    /* Once quantized, each neuron's level in its stack's medium; `phase` then holds that level's
     * delay. NULL before, and for ideal masks. */
    uint16_t *level;
};

struct model_shape {
    int stacks, layers, channels;
    struct shape pixels[MAX_LAYERS];
    bool phase, amplitude, bias;
    size_t head;
};

struct model_shape model_shape_for_layers(const struct source_spec *source,
                                          const struct layers_spec *layers, size_t head);
/* Gives every layer of a shape the same pixels. */
void model_shape_fill(struct model_shape *shape, struct shape pixels);
struct model_shape model_shape_of(const struct model *model);
bool model_shapes_equal(struct model_shape a, struct model_shape b);

/* These return false when memory runs out. A new model is zeroed. */
bool model_new(struct model *model, struct model_shape shape);
bool model_add_levels(struct model *model);
bool model_copy(struct model *copy, const struct model *model);
void model_free(struct model *model);

/* Neurons in all masks, and the index of a mask's first one. */
size_t model_neurons(const struct model *model);
size_t model_offset(const struct model *model, int stack, int layer);

#endif
