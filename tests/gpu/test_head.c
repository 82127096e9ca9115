/* Heads on a card, against the processor's. */
#include "base/numeric.h"
#include "nn/card_head.h"
#include "tests/nn/fixture.h"

#include <stdio.h>
#include <string.h>

#define TOLERANCE 1e-4
#define UNREAD 7.0F /* what lies between the images' readings */

#define CONVOLUTION(count, size, step, margin)                                                     \
    {                                                                                              \
        STEP_CONVOLUTION, .features = (count), .kernel = (size), .stride = (step),                 \
                          .padding = (margin)                                                      \
    }
#define POOL(how, size, step, margin)                                                              \
    {                                                                                              \
        STEP_POOL, .pooling = (how), .kernel = (size), .stride = (step), .padding = (margin)       \
    }
#define NORMALIZE                                                                                  \
    {                                                                                              \
        .kind = STEP_NORMALIZE                                                                     \
    }
#define BECOMES_SUM POOL(POOLING_MEAN, 1, 1, 0)

enum { GAP = 3 };

struct example {
    const char *name;
    struct head_case head;
    double scale, pedestal; /* of the readings */
    void (*rewire)(struct operation *operations);
    int launches; /* there and back; or 0, not to count them */
};

/* Only ResNet-50 has sums, so small residual blocks are made from chains. */
static void make_sum(struct operation *sum, int addend)
{
    sum[-1].rectified = false;
    sum->kind = OPERATION_SUM;
    sum->addend = addend;
    sum->rectified = true;
}

static void make_identity_block(struct operation *operations)
{
    make_sum(&operations[4], 1);
}

static void make_halving_block(struct operation *operations)
{
    operations[3].rectified = false;
    operations[4].input = 1;
    operations[4].in = operations[1].out;
    operations[4].stride = 2;
    make_sum(&operations[6], 3);
}

/* Besides the processor's own cases. */
static const struct example examples[] = {
    {"fc", {HEAD_FC, {10, 10}, 32, 0, {{0}}}, 1e-9, .launches = 7},
    {"very faint readings", {HEAD_FC, {3, 3}, 5, 0, {{0}}}, .scale = 1e-20},
    {"camera counts", {HEAD_FC, {3, 3}, 5, 0, {{0}}}, .scale = 65535},
    {"a bright background", {HEAD_FC, {3, 3}, 300, 0, {{0}}}, .scale = 1e-9, .pedestal = 1e-7},
    {"a large sensor", {HEAD_FC, {130, 127}, 5, 0, {{0}}}, .scale = 1e-9},
    {"an identity block",
     {HEAD_CUSTOM,
      {6, 5},
      4,
      4,
      {CONVOLUTION(4, 3, 1, 1), CONVOLUTION(4, 3, 1, 1), NORMALIZE, BECOMES_SUM}},
     1,
     .rewire = make_identity_block},
    {"a halving block",
     {HEAD_CUSTOM,
      {7, 6},
      4,
      6,
      {CONVOLUTION(4, 3, 1, 1), CONVOLUTION(4, 1, 2, 0), NORMALIZE, CONVOLUTION(4, 3, 1, 1),
       NORMALIZE, BECOMES_SUM}},
     1,
     .rewire = make_halving_block},
    {"long strides",
     {HEAD_CUSTOM, {14, 11}, 4, 2, {CONVOLUTION(5, 2, 3, 1), CONVOLUTION(6, 3, 64, 1)}},
     .scale = 1},
    {"skipping pools",
     {HEAD_CUSTOM, {14, 11}, 4, 2, {POOL(POOLING_MEAN, 2, 3, 0), POOL(POOLING_MAX, 2, 3, 1)}},
     .scale = 1},
    /* Upsampling repeats the edge, so these windows hold equal values. */
    {"large windows",
     {HEAD_CUSTOM, {3, 2}, 4, 2, {{STEP_RESIZE, .pixels = {24, 16}}, POOL(POOLING_MAX, 7, 3, 2)}},
     .scale = 1},
    {"many rows to normalise",
     {HEAD_CUSTOM,
      {16, 15},
      4,
      3,
      {CONVOLUTION(33, 2, 1, 0), NORMALIZE, POOL(POOLING_MEAN, 14, 1, 0)}},
     .scale = 1},
};

/* The card's side of a comparison. */
struct trial {
    const char *name, *stage;
    struct fixture fixture;
    struct gpu_arena buffers;
    struct card_head *head;
    struct gpu_buffer *values, *gradient, *readings, *scores;
    int width, stride;
    float *spaced; /* [image][stride] */
};

static float *fetch(struct trial *trial, const struct gpu_buffer *buffer, size_t count)
{
    float *copy = ARENA_NEW(&trial->fixture.design.arena, float, count);
    ck_assert_msg(gpu_read(trial->buffers.gpu, buffer, 0, copy, count * sizeof *copy), "%s: %s",
                  trial->name, gpu_failure(trial->buffers.gpu));
    return copy;
}

static void compare(const struct trial *trial, const char *what, const float *found,
                    const float *expected, size_t count)
{
    double largest = 0, error = 0;
    for (size_t i = 0; i < count; i++) {
        largest = fmax(largest, fabsf(expected[i]));
        double gap = fabsf(found[i] - expected[i]);
        error = isnan(gap) ? INFINITY : fmax(error, gap);
    }
    ck_assert_msg(error <= TOLERANCE * largest, "%s, %s: %s off by %g of %g", trial->name,
                  trial->stage, what, error, largest);
}

static void send_readings(struct trial *trial, const float *readings, int count)
{
    for (int i = 0; i < count * trial->stride; i++) {
        int image = i / trial->stride, cell = i % trial->stride;
        trial->spaced[i] = cell < trial->width ? readings[image * trial->width + cell] : UNREAD;
    }
    gpu_write(trial->buffers.gpu, trial->readings, 0, trial->spaced,
              (size_t)count * trial->stride * sizeof(float));
}

static void compare_scores(struct trial *trial, int count)
{
    size_t scores = (size_t)count * FIXTURE_CLASSES;
    compare(trial, "scores", fetch(trial, trial->scores, scores), trial->fixture.scores, scores);
}

static void compare_slopes(struct trial *trial, int count)
{
    float *found = fetch(trial, trial->readings, (size_t)count * trial->stride), *packed = found;
    for (int i = 0; i < count * trial->stride; i++) {
        if (i % trial->stride < trial->width)
            *packed++ = found[i];
        else
            ck_assert_msg(found[i] == UNREAD, "%s wrote between the images", trial->name);
    }
    compare(trial, "slopes", found, trial->fixture.by_reading, (size_t)count * trial->width);
}

/* Each layer on its own scale. */
static void compare_layers(struct trial *trial)
{
    const struct fixture *fixture = &trial->fixture;
    const float *gradient = fetch(trial, trial->gradient, fixture->plan.parameters);
    const float *values = fetch(trial, trial->values, fixture->plan.values);
    for (int i = 0; i < fixture->plan.count; i++) {
        const struct operation *operation = &fixture->plan.operations[i];
        size_t start = operation->weights.start, features = operation->statistics.count / 2;
        compare(trial, "gradient", gradient + start, fixture->gradient + start,
                operation->weights.count + operation->biases.count);
        if (!features)
            continue;
        start = operation->statistics.start;
        compare(trial, "statistics", values + start, fixture->values + start, 2 * features);
        start += features;
        compare(trial, "deviations", values + start, fixture->values + start, features);
        compare(trial, "batches", values + start + features, fixture->values + start + features, 1);
    }
}

/* The gradient is never cleared, and slopes overwrite the readings and the scores. */
static void train(struct trial *trial, const char *stage, const float *readings, int count,
                  bool to_readings)
{
    struct fixture *fixture = &trial->fixture;
    trial->stage = stage;
    send_readings(trial, readings, count);
    head_forward(fixture->head, fixture->values, readings, count, fixture->scores);
    card_head_forward(trial->head, trial->values, trial->readings, trial->stride, count,
                      trial->scores);
    compare_scores(trial, count);
    gpu_write(trial->buffers.gpu, trial->scores, 0, fixture->by_score,
              fixture->score_count * sizeof(float));
    head_backward(fixture->head, fixture->values, fixture->by_score, fixture->gradient,
                  fixture->by_reading);
    card_head_backward(trial->head, trial->values, trial->scores, trial->gradient,
                       to_readings ? trial->readings : NULL);
    compare_layers(trial);
    if (to_readings)
        compare_slopes(trial, count);
}

static void predict(struct trial *trial, const char *stage, struct card_head *head)
{
    struct fixture *fixture = &trial->fixture;
    trial->stage = stage;
    ck_assert_ptr_nonnull(head);
    send_readings(trial, fixture->readings, fixture->count);
    head_predict(fixture->head, fixture->values, fixture->readings, fixture->count,
                 fixture->scores);
    card_head_predict(head, trial->values, trial->readings, trial->stride, fixture->count,
                      trial->scores);
    compare_scores(trial, fixture->count);
}

static void trial_open(struct trial *trial, struct gpu *gpu, const struct example *example)
{
    struct fixture *fixture = &trial->fixture;
    struct gpu_arena *buffers = &trial->buffers;
    *trial = (struct trial){.name = example->name, .buffers.gpu = gpu};
    fixture_open(fixture, &example->head, example->scale, NULL);
    for (size_t i = 0; i < fixture->reading_count; i++)
        fixture->readings[i] =
            (float)(fixture->readings[i] * (i % 3 || example->pedestal ? 1 : 0.03) +
                    example->pedestal);
    if (example->rewire) {
        example->rewire(fixture->plan.operations);
        head_free(fixture->head);
        fixture->head = head_new(&fixture->plan, fixture->count, NULL);
    }
    trial->width = (int)fixture->reading_count / fixture->count;
    trial->stride = trial->width + GAP;
    trial->spaced =
        ARENA_NEW(&fixture->design.arena, float, (size_t)fixture->count * trial->stride);
    trial->values = gpu_copy_of(buffers, fixture->values, fixture->plan.values * sizeof(float));
    trial->gradient = GPU_NEW(buffers, float, fixture->plan.parameters);
    trial->readings = GPU_NEW(buffers, float, (size_t)fixture->count * trial->stride);
    trial->scores = GPU_NEW(buffers, float, fixture->score_count);
    trial->head =
        card_head_new(buffers, &fixture->design.arena, &fixture->plan, fixture->count, true);
    ck_assert_msg(trial->head, "%s: no head", trial->name);
}

static void trial_close(struct trial *trial)
{
    gpu_arena_free(&trial->buffers);
    fixture_close(&trial->fixture);
}

static void check_example(struct gpu *gpu, const struct example *example)
{
    struct trial trial;
    struct fixture *fixture = &trial.fixture;
    trial_open(&trial, gpu, example);
    double before = gpu_counts(gpu)->launches;
    train(&trial, "the first batch", fixture->readings, fixture->count, true);
    if (example->launches)
        ck_assert_int_eq((int)(gpu_counts(gpu)->launches - before), example->launches);
    train(&trial, "a shorter batch", fixture->readings + trial.width, fixture->count - 1, false);
    train(&trial, "one image", fixture->readings, 1, true);
    predict(&trial, "predicting", trial.head);
    predict(&trial, "predicting in parts",
            card_head_new(&trial.buffers, &fixture->design.arena, &fixture->plan,
                          fixture->count - 1, false));
    trial_close(&trial);
}

/* The running statistics outlast a batch with no spread, and their memory has an end. */
static void check_long_run(struct gpu *gpu)
{
    struct trial trial;
    struct fixture *fixture = &trial.fixture;
    trial_open(&trial, gpu, &(struct example){"a long run", head_cases[1], .scale = 1e-9});
    float *dark = ARENA_NEW(&fixture->design.arena, float, fixture->reading_count);
    train(&trial, "a dark first batch", dark, fixture->count, true);
    for (size_t step = 0; step < 12; step++)
        train(&trial, "later", fixture->readings + step % 3 * trial.width, 3, true);
    for (size_t i = 0; i < fixture->reading_count; i++)
        fixture->readings[i] = fixture->readings[i % trial.width];
    train(&trial, "equal images", fixture->readings, fixture->count, true);
    trial_close(&trial);
}

static void check_failed_allocations(struct gpu *gpu)
{
    struct fixture fixture;
    fixture_open(&fixture, &head_cases[10], 1, NULL);
    for (long count = 0, done = false; !done; count++) {
        struct gpu_arena buffers = {.gpu = gpu};
        struct arena arena = {0};
        mem_fail_after(count);
        done = card_head_new(&buffers, &arena, &fixture.plan, 2, true) != NULL;
        ck_assert_int_eq(done, mem_failure_pending());
        mem_fail_after(-1);
        gpu_arena_free(&buffers);
        arena_free(&arena);
    }
    fixture_close(&fixture);
    ck_assert(gpu_ok(gpu));
}

static void check_too_many_images(struct gpu *gpu)
{
    struct trial trial;
    trial_open(&trial, gpu, &examples[0]);
    card_head_forward(trial.head, trial.values, trial.readings, trial.stride, 33, trial.scores);
    ck_assert_pstr_eq(gpu_failure(gpu), "its head was not made to train on 33 images");
    trial_close(&trial);
}

START_TEST(heads_match_the_processor)
{
    const struct gpu_info *list;
    if (gpu_list(&list) <= 0) {
        skip("there is no OpenCL device");
        return;
    }
    struct gpu *gpu = gpu_open(0);
    for (int i = 0; i < RESNET_CASE; i++) {
        char name[32];
        (void)snprintf(name, sizeof name, "head_cases[%d]", i);
        check_example(gpu, &(struct example){name, head_cases[i], .scale = i % 2 ? 1e-9 : 1});
    }
    for (size_t i = 0; i < COUNT_OF(examples); i++)
        check_example(gpu, &examples[i]);
    check_long_run(gpu);
    check_failed_allocations(gpu);
    check_too_many_images(gpu);
    gpu_close(gpu);
}

void add_tests(TCase *tests)
{
    tcase_add_test(tests, heads_match_the_processor);
}
