/* Heads with random values and readings, for the tests. */
#include "tests/nn/rig.h"

#include <string.h>

#define DENSE(count)                                                                               \
    {                                                                                              \
        .kind = STEP_DENSE, .features = (count)                                                    \
    }
#define CONVOLUTION(count, size, step, margin)                                                     \
    {                                                                                              \
        .kind = STEP_CONVOLUTION, .features = (count), .kernel = (size), .stride = (step),         \
        .padding = (margin)                                                                        \
    }
#define POOL(how, size, step, margin)                                                              \
    {                                                                                              \
        .kind = STEP_POOL, .pooling = (how), .kernel = (size), .stride = (step),                   \
        .padding = (margin)                                                                        \
    }
#define NORMALIZE                                                                                  \
    {                                                                                              \
        .kind = STEP_NORMALIZE                                                                     \
    }
#define RESIZE(columns, rows)                                                                      \
    {                                                                                              \
        .kind = STEP_RESIZE, .pixels = {(columns), (rows) }                                        \
    }

const struct head_case head_cases[HEAD_CASES] = {
    {HEAD_FC, {0, 0}, 5, 0, {{0}}},
    {HEAD_FC, {7, 5}, 5, 0, {{0}}},
    {HEAD_CUSTOM, {0, 0}, 6, 3, {DENSE(7), NORMALIZE, DENSE(5)}},
    {HEAD_CUSTOM, {7, 5}, 4, 2, {CONVOLUTION(3, 3, 1, 0), CONVOLUTION(4, 2, 1, 1)}},
    {HEAD_CUSTOM, {9, 8}, 4, 2, {CONVOLUTION(3, 4, 2, 3), CONVOLUTION(5, 1, 2, 0)}},
    {HEAD_CUSTOM, {5, 4}, 4, 3, {CONVOLUTION(35, 2, 1, 0), NORMALIZE, CONVOLUTION(2, 1, 1, 0)}},
    {HEAD_CUSTOM, {7, 6}, 4, 1, {POOL(POOLING_MAX, 3, 2, 1)}},
    {HEAD_CUSTOM, {7, 6}, 4, 2, {CONVOLUTION(3, 2, 1, 0), POOL(POOLING_MEAN, 3, 2, 1)}},
    {HEAD_CUSTOM, {5, 3}, 4, 2, {RESIZE(7, 11), NORMALIZE}},
    {HEAD_CUSTOM, {11, 9}, 4, 2, {CONVOLUTION(3, 2, 1, 0), RESIZE(3, 5)}},
    {HEAD_CUSTOM,
     {9, 7},
     4,
     6,
     {RESIZE(12, 10), CONVOLUTION(4, 3, 1, 1), NORMALIZE, POOL(POOLING_MAX, 2, 2, 0), DENSE(9),
      NORMALIZE}},
    {HEAD_2C2F_1, {10, 10}, 4, 0, {{0}}},
    {HEAD_2C2F_1, {25, 25}, 4, 0, {{0}}},
    {HEAD_LENET, {10, 10}, 3, 0, {{0}}},
    {HEAD_2C2F_64, {10, 10}, 3, 0, {{0}}},
    /* Enough patches to be unrolled in parts. */
    {HEAD_CUSTOM, {64, 64}, 5, 2, {CONVOLUTION(2, 13, 1, 6), POOL(POOLING_MEAN, 8, 8, 0)}},
    {HEAD_RESNET_50, {50, 50}, 3, 0, {{0}}},
};

void rig_design(struct design *design, const struct head_case *head_case)
{
    *design =
        (struct design){.path = "design.xml",
                        .class_count = RIG_CLASSES,
                        .sensor.pixels = head_case->sensor,
                        .detectors.count = shape_area(head_case->sensor) ? 0 : RIG_CLASSES,
                        .head = {.type = head_case->type, .step_count = head_case->step_count}};
    design->head.steps = ARENA_NEW(&design->arena, struct head_step, head_case->step_count);
    for (int i = 0; i < head_case->step_count; i++) {
        design->head.steps[i] = head_case->steps[i];
        design->head.steps[i].place = (struct place){design->path, i + 2};
    }
}

static void stir(float *values, struct value_range range, double size, struct random *random)
{
    for (size_t i = 0; i < range.count; i++)
        values[range.start + i] += (float)(size * random_signed(random));
}

void rig_open(struct rig *rig, const struct head_case *head_case, double scale, struct pool *pool)
{
    rig_design(&rig->design, head_case);
    ck_assert(head_finish(&rig->design, test_diag()));
    rig->plan = *rig->design.head.plan;
    rig->count = head_case->count;
    rig->reading_count = (size_t)rig->count * design_readings(&rig->design);
    rig->score_count = (size_t)rig->count * RIG_CLASSES;
    struct arena *arena = &rig->design.arena;
    rig->values = ARENA_NEW(arena, float, rig->plan.values);
    rig->gradient = ARENA_NEW(arena, float, rig->plan.parameters);
    rig->readings = ARENA_NEW(arena, float, rig->reading_count);
    rig->by_reading = ARENA_NEW(arena, float, rig->reading_count);
    rig->scores = ARENA_NEW(arena, float, rig->score_count);
    rig->by_score = ARENA_NEW(arena, float, rig->score_count);
    rig->head = head_new(&rig->plan, rig->count, pool);
    ck_assert(rig->head && !arena->failed);

    struct random random = random_stream(1, "rig", 0);
    head_start(rig->head, random, rig->values);
    for (int i = 0; i < rig->plan.count; i++) {
        const struct operation *operation = &rig->plan.operations[i];
        stir(rig->values, operation->biases, 0.2, &random);
        if (operation->kind == OPERATION_NORMALIZE)
            stir(rig->values, operation->weights, 0.3, &random);
    }
    for (size_t i = 0; i < rig->reading_count; i++)
        rig->readings[i] = (float)(scale * random_uniform(&random));
    stir(rig->by_score, (struct value_range){0, rig->score_count}, 1, &random);
}

void rig_close(struct rig *rig)
{
    head_free(rig->head);
    design_free(&rig->design);
}

double rig_loss(struct rig *rig)
{
    head_forward(rig->head, rig->values, rig->readings, rig->count, rig->scores);
    double loss = 0;
    for (size_t i = 0; i < rig->score_count; i++)
        loss += (double)rig->scores[i] * rig->by_score[i];
    return loss;
}

void rig_differentiate(struct rig *rig)
{
    rig_loss(rig);
    memset(rig->gradient, 0, rig->plan.parameters * sizeof *rig->gradient);
    head_backward(rig->head, rig->values, rig->by_score, rig->gradient, rig->by_reading);
}
