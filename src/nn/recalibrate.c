/* The old head is given the new readings' statistics, then trained on with Adam and cross-entropy.
 * The round with the best Brier score on validation is kept, be it the one before any training:
 * that score is bounded, so one confident mistake among few images does not decide. */
#include "nn/recalibrate.h"

#include "base/numeric.h"
#include "ir/head.h"
#include "nn/head.h"

#include <string.h>

enum { BATCH = 32, EPOCHS = 30, LEAST_STEPS = 3000, ROUNDS = 30, WANTED_VALIDATION = 20 };
/* Heavy heads stop short of those epochs: some minutes of a laptop. */
#define MOST_FLOPS 2e13

struct fit {
    const struct design *design;
    struct diag *diag;
    struct arena arena;
    struct head *head;
    struct random random;
    struct readings train, validation, held_out;
    size_t width;
    int batch;
    long step, steps;
    size_t next; /* in the training set */
    float *values, *gradient, *mean, *mean_square;
    float *scaled, *scores; /* for one batch */
};

static struct readings slice(const struct fit *fit, struct readings all, size_t first, size_t count)
{
    return (struct readings){count, all.value + first * fit->width, all.label + first};
}

static void shuffle(struct fit *fit, struct readings set)
{
    for (size_t i = set.count; i-- > 1;) {
        size_t other = random_below(&fit->random, i + 1);
        uint16_t label = set.label[i];
        set.label[i] = set.label[other];
        set.label[other] = label;
        for (size_t cell = 0; cell < fit->width; cell++) {
            float value = set.value[i * fit->width + cell];
            set.value[i * fit->width + cell] = set.value[other * fit->width + cell];
            set.value[other * fit->width + cell] = value;
        }
    }
}

static int largest(const float *scores, int count)
{
    int best = 0;
    for (int i = 1; i < count; i++)
        best = scores[i] > scores[best] ? i : best;
    return best;
}

/* Replaces the scores by the cross-entropy's gradient: each probability less its truth. Gives the
 * squared length of that, the Brier score. */
static double find_errors(float *scores, int classes, int label)
{
    double top = scores[largest(scores, classes)], sum = 0, brier = 0;
    for (int i = 0; i < classes; i++)
        sum += exp(scores[i] - top);
    for (int i = 0; i < classes; i++) {
        scores[i] = (float)(exp(scores[i] - top) / sum - (i == label));
        brier += square(scores[i]);
    }
    return brier;
}

struct score {
    double accuracy, loss;
};

static struct score score_set(struct fit *fit, const float *values, struct readings set,
                              double gain)
{
    int classes = fit->design->class_count;
    double correct = 0, loss = 0;
    for (size_t first = 0; first < set.count && !diag_interrupted(fit->diag); first += fit->batch) {
        struct readings batch = slice(fit, set, first, MIN(set.count - first, (size_t)fit->batch));
        for (size_t i = 0; i < batch.count * fit->width; i++)
            fit->scaled[i] = (float)(gain * batch.value[i]);
        head_predict(fit->head, values, fit->scaled, (int)batch.count, fit->scores);
        for (size_t i = 0; i < batch.count; i++) {
            correct += largest(fit->scores + i * classes, classes) == batch.label[i];
            loss += find_errors(fit->scores + i * classes, classes, batch.label[i]);
        }
    }
    return (struct score){correct / (double)set.count, loss / (double)set.count};
}

static void update(struct fit *fit)
{
    double done = (double)fit->step++;
    double rate = head_rate(fit->head) * (1 - done / (double)fit->steps);
    float size = (float)(rate * sqrt(1 - pow(0.999, done + 1)) / (1 - pow(0.9, done + 1)));
    size_t count = head_trained(fit->head);
    for (size_t i = 0; i < count; i++) {
        /* The offset keeps the means of idle weights out of the slow subnormal range. */
        float gradient = fit->gradient[i] + 1e-15F;
        fit->mean[i] += 0.1F * (gradient - fit->mean[i]);
        fit->mean_square[i] += 0.001F * (gradient * gradient - fit->mean_square[i]);
        fit->values[i] -= size * fit->mean[i] / (sqrtf(fit->mean_square[i]) + 1e-7F);
        fit->gradient[i] = 0;
    }
}

static void train_batch(struct fit *fit)
{
    if (fit->next + fit->batch > fit->train.count) {
        shuffle(fit, fit->train);
        fit->next = 0;
    }
    struct readings batch = slice(fit, fit->train, fit->next, fit->batch);
    int classes = fit->design->class_count;
    fit->next += batch.count;
    head_forward(fit->head, fit->values, batch.value, fit->batch, fit->scores);
    for (size_t i = 0; i < batch.count; i++)
        find_errors(fit->scores + i * classes, classes, batch.label[i]);
    head_backward(fit->head, fit->values, fit->scores, fit->gradient, NULL);
    update(fit);
}

static bool train(struct fit *fit, float *best)
{
    double least = INFINITY;
    for (long round = 0; round <= ROUNDS; round++) {
        while (fit->step < round * fit->steps / ROUNDS && !diag_interrupted(fit->diag)) {
            train_batch(fit);
            diag_progress(fit->diag, (d2nnc_progress){"recalibrate", "batches", (double)fit->step,
                                                      (double)fit->steps, NULL});
        }
        head_settle(fit->head, fit->values, fit->train.value, fit->train.count);
        double loss = score_set(fit, fit->values, fit->validation, 1).loss;
        if (diag_interrupted(fit->diag))
            return false;
        if (round == 0 || loss < least) {
            least = loss;
            memcpy(best, fit->values, fit->design->head.plan->values * sizeof *best);
        }
    }
    return true;
}

static double matching_gain(const struct fit *fit, const float *expected_means)
{
    double expected = 0, found = 0;
    for (size_t i = 0; i < fit->width; i++)
        expected += expected_means[i];
    for (size_t i = 0; i < fit->train.count * fit->width; i++)
        found += fit->train.value[i];
    return expected > 0 && found > 0 ? expected * (double)fit->train.count / found : 1;
}

static void split(struct fit *fit, struct readings all)
{
    shuffle(fit, all);
    size_t held_out = all.count / 5;
    size_t validation = MAX(all.count / 10, MIN(all.count / 4, WANTED_VALIDATION));
    fit->held_out = slice(fit, all, 0, held_out);
    fit->validation = slice(fit, all, held_out, validation);
    fit->train = slice(fit, all, held_out + validation, all.count - held_out - validation);
}

static bool prepare(struct fit *fit, const struct head_plan *plan, struct pool *pool)
{
    fit->batch =
        (int)MIN(fit->train.count, (size_t)MIN(BATCH, head_batch_limit(fit->design->head.plan)));
    double wanted = fmax(LEAST_STEPS, EPOCHS * (double)fit->train.count / fit->batch);
    fit->steps = lround(fmin(wanted, fmax(MOST_FLOPS / (3 * plan->flops * fit->batch), ROUNDS)));
    fit->head = head_new(fit->design->head.plan, fit->batch, pool);
    fit->values = ARENA_NEW(&fit->arena, float, plan->values);
    fit->gradient = ARENA_NEW(&fit->arena, float, plan->parameters);
    fit->mean = ARENA_NEW(&fit->arena, float, plan->parameters);
    fit->mean_square = ARENA_NEW(&fit->arena, float, plan->parameters);
    fit->scaled = ARENA_NEW(&fit->arena, float, (fit->width * fit->batch));
    fit->scores = ARENA_NEW(&fit->arena, float, ((size_t)fit->batch * fit->design->class_count));
    return fit->head && !fit->arena.failed;
}

bool head_recalibrate(const struct design *design, struct readings *readings, int threads,
                      float *values, struct recalibration *result, struct diag *diag)
{
    const struct head_plan *plan = design->head.plan;
    struct fit fit = {.design = design,
                      .diag = diag,
                      .random = random_stream(design->seed, "recalibrate", 0),
                      .width = design_readings(design)};
    split(&fit, *readings);
    struct pool *pool = pool_new(threads);
    bool ok = (pool && prepare(&fit, plan, pool)) || diag_no_memory(diag);
    if (ok) {
        double gain = matching_gain(&fit, values + plan->operations[0].statistics.start);
        *result = (struct recalibration){
            .trained = fit.train.count,
            .validated = fit.validation.count,
            .held_out = fit.held_out.count,
            .gain = gain,
            .before = score_set(&fit, values, fit.held_out, 1).accuracy,
            .before_with_gain = score_set(&fit, values, fit.held_out, gain).accuracy};
        memcpy(fit.values, values, plan->values * sizeof *values);
        ok = train(&fit, values);
        result->after = score_set(&fit, values, fit.held_out, 1).accuracy;
    }
    head_free(fit.head);
    arena_free(&fit.arena);
    pool_free(pool);
    return ok && !diag_interrupted(diag);
}
