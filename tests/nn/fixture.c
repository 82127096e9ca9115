/* Heads with random values and readings, for the tests. */
#include "tests/nn/fixture.h"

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

void fixture_design(struct design *design, const struct head_case *head_case)
{
    *design =
        (struct design){.path = "design.xml",
                        .class_count = FIXTURE_CLASSES,
                        .sensor.pixels = head_case->sensor,
                        .detectors.count = shape_area(head_case->sensor) ? 0 : FIXTURE_CLASSES,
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

void fixture_open(struct fixture *fixture, const struct head_case *head_case, double scale,
                  struct pool *pool)
{
    fixture_design(&fixture->design, head_case);
    ck_assert(head_finish(&fixture->design, test_diag()));
    fixture->plan = *fixture->design.head.plan;
    fixture->count = head_case->count;
    fixture->reading_count = (size_t)fixture->count * design_readings(&fixture->design);
    fixture->score_count = (size_t)fixture->count * FIXTURE_CLASSES;
    struct arena *arena = &fixture->design.arena;
    fixture->values = ARENA_NEW(arena, float, fixture->plan.values);
    fixture->gradient = ARENA_NEW(arena, float, fixture->plan.parameters);
    fixture->readings = ARENA_NEW(arena, float, fixture->reading_count);
    fixture->by_reading = ARENA_NEW(arena, float, fixture->reading_count);
    fixture->scores = ARENA_NEW(arena, float, fixture->score_count);
    fixture->by_score = ARENA_NEW(arena, float, fixture->score_count);
    fixture->head = head_new(&fixture->plan, fixture->count, pool);
    ck_assert(fixture->head && !arena->failed);

    struct random random = random_stream(1, "rig", 0);
    head_start(fixture->head, random, fixture->values);
    for (int i = 0; i < fixture->plan.count; i++) {
        const struct operation *operation = &fixture->plan.operations[i];
        stir(fixture->values, operation->biases, 0.2, &random);
        if (operation->kind == OPERATION_NORMALIZE)
            stir(fixture->values, operation->weights, 0.3, &random);
    }
    for (size_t i = 0; i < fixture->reading_count; i++)
        fixture->readings[i] = (float)(scale * random_uniform(&random));
    stir(fixture->by_score, (struct value_range){0, fixture->score_count}, 1, &random);
}

void fixture_close(struct fixture *fixture)
{
    head_free(fixture->head);
    design_free(&fixture->design);
}

double fixture_loss(struct fixture *fixture)
{
    head_forward(fixture->head, fixture->values, fixture->readings, fixture->count,
                 fixture->scores);
    double loss = 0;
    for (size_t i = 0; i < fixture->score_count; i++)
        loss += (double)fixture->scores[i] * fixture->by_score[i];
    return loss;
}

void fixture_differentiate(struct fixture *fixture)
{
    fixture_loss(fixture);
    memset(fixture->gradient, 0, fixture->plan.parameters * sizeof *fixture->gradient);
    head_backward(fixture->head, fixture->values, fixture->by_score, fixture->gradient,
                  fixture->by_reading);
}
