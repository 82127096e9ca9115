/* The layers of a head on a card, each a forward step beside its adjoint. A ReLU costs no pass of
 * its own: a forward step applies the one that follows it, and a backward step goes back through
 * the one before it. */
#ifndef NN_CARD_LAYERS_H
#define NN_CARD_LAYERS_H

#include "gpu/multiply.h"
#include "ir/head_plan.h"

/* Where a backward step leaves the gradient by something that the layer took. */
struct card_slope {
    struct gpu_buffer *buffer;
    bool gated; /* what it took came from a ReLU */
    bool added; /* another layer has been here first */
};

/* One operation applied to `count` images. Buffers are [image] of the operation's volumes. */
struct card_layer {
    const struct operation *operation;
    struct gpu *gpu;
    const struct gpu_multiplier *multiplier;
    int count;
    const struct gpu_buffer *values; /* all of the head's */
    const struct gpu_buffer *input, *addend;
    struct gpu_buffer *output;
    int input_offset, input_stride; /* of the readings, for a standardisation */
    int output_offset;              /* of the scores, for a dense layer */

    bool training; /* a forward step may write to the running statistics in `values` */
    const struct gpu_buffer *by_output;
    struct card_slope by_input, by_addend;
    struct gpu_buffer *gradient; /* added to */

    void *own; /* what its kind prepared */
};

/* What preparing a layer needs. Failures are left in the arenas. */
struct card_setting {
    struct gpu_arena *buffers;
    struct arena *arena;
    int batch;
    bool training;
};

/* Dense layers and convolutions. */
void card_linear_forward(const struct card_layer *layer);
void card_linear_backward(const struct card_layer *layer);

/* Standardisation and batch normalisation. */
void *card_normalize_prepare(const struct operation *operation, const struct card_setting *setting);
void card_normalize_forward(const struct card_layer *layer);
void card_normalize_backward(const struct card_layer *layer);

/* Pooling and resizing. */
void *card_resample_prepare(const struct operation *operation, const struct card_setting *setting);
void card_resample_forward(const struct card_layer *layer);
void card_resample_backward(const struct card_layer *layer);

#endif
