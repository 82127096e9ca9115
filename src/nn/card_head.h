/* An electronic head on a graphics card: nn/head.h with buffers of floats in place of arrays. The
 * values and their gradient are laid out as on the processor, so head_start and head_settle serve
 * before the values are sent. Nothing here waits, reads back or tells of a failure: ask gpu_ok. */
#ifndef NN_CARD_HEAD_H
#define NN_CARD_HEAD_H

#include "gpu/gpu.h"
#include "ir/head_plan.h"

/* A head's layers, with room for one batch. It is freed with its arenas. */
struct card_head;

/* For batches of up to `batch`. One that is not for training can only predict, and needs less
 * memory. NULL when memory runs out, the host's or the card's. */
struct card_head *card_head_new(struct gpu_arena *buffers, struct arena *arena,
                                const struct head_plan *plan, int batch, bool training);

/* `readings` is [count][stride], and the head takes the first of each row. They may be as small as
 * 1e-9. `scores` is [count][class], before any softmax. Any count will do. */
void card_head_predict(struct card_head *head, const struct gpu_buffer *values,
                       const struct gpu_buffer *readings, int stride, int count,
                       struct gpu_buffer *scores);
/* The same for one batch, normalised by its own statistics, which update the running ones in
 * `values`. A batch with no spread, such as a single image, uses the running ones. */
void card_head_forward(struct card_head *head, struct gpu_buffer *values,
                       const struct gpu_buffer *readings, int stride, int count,
                       struct gpu_buffer *scores);
/* After card_head_forward, whose readings must still be as they were: adds to `gradient`
 * [plan->parameters], and sets `by_reading` unless it is NULL. That has the readings' stride, and
 * the rest of each row is left alone. It may be the readings' own buffer, and `by_score`, which is
 * not changed, may be the scores'. */
void card_head_backward(struct card_head *head, const struct gpu_buffer *values,
                        const struct gpu_buffer *by_score, struct gpu_buffer *gradient,
                        struct gpu_buffer *by_reading);

#endif
