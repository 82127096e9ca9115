/* Heads with random values and readings, for the tests. */
#ifndef TESTS_NN_FIXTURE_H
#define TESTS_NN_FIXTURE_H

#include "ir/head.h"
#include "nn/head.h"
#include "tests/support/support.h"

struct head_case {
    enum head_type type;
    struct shape sensor; /* 0 x 0 for ten detectors */
    int count;           /* images in the batch */
    int step_count;
    struct head_step steps[6];
};

/* Each layer alone, chains of them, and the named heads. ResNet-50 is the last. */
enum { HEAD_CASES = 17, RESNET_CASE = HEAD_CASES - 1, FIXTURE_CLASSES = 10 };
extern const struct head_case head_cases[HEAD_CASES];

struct fixture {
    struct design design; /* its arena owns the arrays */
    struct head_plan plan;
    struct head *head;
    int count;
    size_t reading_count, score_count; /* in the batch */
    float *values, *readings, *scores, *by_score, *gradient, *by_reading;
};

/* The design alone, not yet finished. Step i is on line i + 2. */
void fixture_design(struct design *design, const struct head_case *head_case);
/* No value is left at a neutral 0 or 1. Readings are about `scale`. */
void fixture_open(struct fixture *fixture, const struct head_case *head_case, double scale,
                  struct pool *pool);
void fixture_close(struct fixture *fixture);

/* A training pass forward: the scores' inner product with `by_score`. */
double fixture_loss(struct fixture *fixture);
/* Sets `gradient` and `by_reading` for that loss. */
void fixture_differentiate(struct fixture *fixture);

#endif
