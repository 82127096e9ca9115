/* Electronic heads: from raw readings, through batch normalisation, to a score for each class. */
#ifndef NN_HEAD_H
#define NN_HEAD_H

#include "base/pool.h"
#include "base/random.h"
#include "ir/head_plan.h"

/* A head's layers, with room for one batch. Its numbers live in the model. */
struct head;

/* For batches of up to `batch`. `pool` is borrowed, and may be NULL. NULL when memory runs out. */
struct head *head_new(const struct head_plan *plan, int batch, struct pool *pool);
void head_free(struct head *head);

/* The first so many of the model's head values have gradients; running statistics follow. */
size_t head_trained(const struct head *head);
/* A rate at which Adam trains this head well. */
double head_rate(const struct head *head);
void head_start(const struct head *head, struct random random, float *values);

/* `readings` is [count][reading], as shares of the light falling on the object, so they
 * may be as small as 1e-9. `scores` is [count][class], before any softmax. Any count will do. */
void head_predict(struct head *head, const float *values, const float *readings, int count,
                  float *scores);
/* The same, normalised by the batch's own statistics, which update the running ones. A batch
 * with no spread, such as a single image, uses the running ones. */
void head_forward(struct head *head, float *values, const float *readings, int count,
                  float *scores);
/* After head_forward: adds to `gradient` [trained], and sets `by_reading` unless it is NULL. */
void head_backward(struct head *head, const float *values, const float *by_score, float *gradient,
                   float *by_reading);
/* Sets the first normalisation's running statistics to those of any number of readings. */
void head_settle(const struct head *head, float *values, const float *readings, size_t count);

#endif
