/* The layers of a head, each a forward step beside its adjoint. None includes its ReLU. */
#ifndef NN_LAYERS_H
#define NN_LAYERS_H

#include "ir/head_plan.h"
#include "nn/spread.h"

/* What a normalisation keeps of one feature between its forward and backward steps. */
struct moments {
    double mean, variance;
    double by_shift, by_gain; /* the gradient summed over the batch: plain, and times the output */
};

/* One operation applied to `count` images. Arrays are [image] of the operation's volumes. */
struct head_layer {
    const struct operation *operation;
    int count;
    const float *values; /* all of the head's */
    const float *input, *addend;
    float *output; /* for a sum, the input itself */

    /* Training forward: the head's values again, for the running statistics. Otherwise NULL. */
    float *running;
    /* Backward steps add to all but the first of these. `by_input` may be NULL for a
     * standardisation. */
    const float *by_output;
    float *by_input, *by_addend, *gradient;

    struct pool *pool;
    float *scratch;          /* as its kind asks; shared between layers */
    struct moments *moments; /* [normalize_features] */
    bool frozen;             /* a normalisation used its running statistics */
};

/* Dense layers and convolutions. */
size_t linear_scratch(const struct operation *operation, int batch);
void linear_forward(struct head_layer *layer);
void linear_backward(struct head_layer *layer);

/* Standardisation and batch normalisation. */
size_t normalize_features(const struct operation *operation);
size_t normalize_scratch(const struct operation *operation, int batch);
void normalize_forward(struct head_layer *layer);
void normalize_backward(struct head_layer *layer);
/* Sets the running statistics to those of `rows` rows of the input. */
void normalize_settle(struct head_layer *layer, size_t rows);

void pooling_forward(struct head_layer *layer);
void pooling_backward(struct head_layer *layer);

void resize_forward(struct head_layer *layer);
void resize_backward(struct head_layer *layer);

#endif
