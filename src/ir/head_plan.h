/* The plan of an electronic head: its operations, their shapes, and where their numbers lie. */
#ifndef IR_HEAD_PLAN_H
#define IR_HEAD_PLAN_H

#include <stdbool.h>
#include <stddef.h>

enum { MAX_HEAD_OPERATIONS = 160 };

enum pooling { POOLING_MAX, POOLING_MEAN };

/* The numbers of one image, stored as [row][column][feature]. */
struct volume {
    int rows, columns, features;
};

static inline size_t volume_size(struct volume volume)
{
    return (size_t)volume.rows * (size_t)volume.columns * (size_t)volume.features;
}

enum operation_kind {
    OPERATION_STANDARDIZE, /* each reading to mean 0 and variance 1; it has no weights */
    OPERATION_DENSE,
    OPERATION_CONVOLUTION,
    OPERATION_POOL,
    OPERATION_NORMALIZE, /* batch normalisation of each feature */
    OPERATION_RESIZE,
    OPERATION_SUM,
    OPERATION_KINDS
};

/* A run of the model's head values. */
struct value_range {
    size_t start, count;
};

struct operation {
    enum operation_kind kind;
    int input;  /* the operation whose output this takes; -1 for the readings */
    int addend; /* likewise, for the second term of a sum */
    struct volume in, out;
    int kernel, stride, padding; /* convolution, pool */
    enum pooling pooling;
    bool rectified;                /* a ReLU follows */
    struct value_range weights;    /* [feature out][row][column][feature in], or a gain each */
    struct value_range biases;     /* [feature out] */
    struct value_range statistics; /* means, standard deviations, then the batches averaged */
};

struct head_plan {
    int count;
    struct operation operations[MAX_HEAD_OPERATIONS];
    size_t parameters; /* all that is trained: the first so many values */
    size_t weights;    /* of dense layers and convolutions, without biases, as papers count */
    size_t values;     /* the parameters, then the running statistics */
    /* For each image. A multiply-accumulate of a dense layer or convolution is two FLOPs. */
    double flops;
    double energy;         /* joules, at HEAD_JOULES_PER_MULTIPLY */
    double training_bytes; /* kept between the forward and the backward pass */
};

#define HEAD_JOULES_PER_MULTIPLY 1.5e-12

/* The largest batch whose layers fit in about 1.5 GB, and at least 2: a cap for a batch that the
 * user left open. */
int head_batch_limit(const struct head_plan *plan);

#endif
