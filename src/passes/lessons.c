/* Default settings. They were tuned on validation sets; docs/training.md gives the reasons. Times
 * are those of engine/cost.h, for one core, so that no choice depends on the machine. */
#include "passes/lessons.h"

#include "base/numeric.h"
#include "engine/cost.h"
#include "ir/head.h"
#include "passes/passes.h"

#define MOST_TRAINING_SECONDS 1800.0
#define VERIFY_SECONDS 400.0
#define VALIDATION_SECONDS 20.0
#define SLICES_SECONDS 200.0
/* Reviews may take this share of the time of the steps. */
#define REVIEW_SHARE 0.12

enum { BATCH = 32, USUAL_SAMPLES = 165000, LEAST_SAMPLES = 4000, MOST_REVIEWS = 60 };

size_t lessons_affordable(const struct plan *plan, size_t available, double seconds, size_t least)
{
    size_t count = available;
    while (count > least && cost_scoring(plan, (double)count) > seconds + cost_placing(plan))
        count = MAX(least, count * 9 / 10);
    return count;
}

static int batch_for(struct subject subject)
{
    const struct design *design = subject.design;
    if (design->train.batch > 0)
        return design->train.batch;
    int batch = design->task == TASK_IMAGE ? BATCH / 4 : BATCH;
    if (design->head.type != HEAD_NONE)
        batch = MIN(batch, head_batch_limit(design));
    return (int)MIN((size_t)batch, subject.data->train.count);
}

static struct plan plan_for(struct subject subject)
{
    return (struct plan){
        .design = subject.design, .media = subject.media, .image = subject.data->train.shape};
}

/* Three epochs of a large set, or twelve of a small one; enough steps; and not too long. */
static double usual_samples(struct subject subject)
{
    struct plan plan = plan_for(subject);
    double images = (double)subject.data->train.count, batch = batch_for(subject);
    double samples =
        fmax(fmin(12 * images, fmax(30000, fmin(3 * images, USUAL_SAMPLES))), 400 * batch);
    if (subject.design->task == TASK_IMAGE)
        samples = fmin(samples, 2000 * batch);
    return fmin(samples, fmax(MOST_TRAINING_SECONDS / cost_gradient(&plan), LEAST_SAMPLES));
}

static double samples_for(struct subject subject, double epochs, double otherwise)
{
    return epochs >= 0 ? epochs * (double)subject.data->train.count : otherwise;
}

/* What later passes measure themselves against. */
static double main_samples(struct subject subject)
{
    double epochs = subject.design->train.epochs, usual = usual_samples(subject);
    return epochs > 0 ? fmin(samples_for(subject, epochs, 0), usual) : usual;
}

/* Longer training can afford a sharper softmax. */
static double scale_for(struct subject subject)
{
    const struct design *design = subject.design;
    if (design->train.scale > 0)
        return design->train.scale;
    double samples = design->train.epochs > 0 ? samples_for(subject, design->train.epochs, 0)
                                              : usual_samples(subject);
    return clamp(14 * pow(samples / 80000, 0.3), 8, 24);
}

static void plan_reviews(struct lesson *lesson, struct subject subject)
{
    const struct plan *plan = &lesson->plan;
    lesson->validation_limit =
        lessons_affordable(plan, subject.data->validation.count, VALIDATION_SECONDS, 64);
    double review = cost_scoring(plan, (double)lesson->validation_limit) * (lesson->units + 1);
    double affordable = REVIEW_SHARE * lesson->samples * cost_gradient(plan) / review;
    double most = lesson->sampling == SAMPLING_IMPORTANCE ? MOST_REVIEWS : 10;
    double useful = fmin(most, lesson->samples / lesson->batch / 50);
    lesson->reviews = (int)fmax(1, fmin(fmax(affordable, 2), useful));
}

static struct lesson usual_lesson(struct subject subject, const char *name, double samples,
                                  double pace)
{
    const struct design *design = subject.design;
    bool by_doubt = design->task == TASK_CLASSIFY &&
                    (design->train.loss == LOSS_SCE || design->head.type != HEAD_NONE);
    return (struct lesson){.name = name,
                           .plan = plan_for(subject),
                           .samples = samples,
                           .batch = batch_for(subject),
                           .rate = pace * (design->train.rate > 0 ? design->train.rate : 0.1),
                           .head_pace = pace,
                           .scale = scale_for(subject),
                           .smoothing = 0,
                           .sampling = by_doubt ? design->train.sampling : SAMPLING_UNIFORM,
                           .parameterization = design->train.parameterization};
}

static struct lesson *add_lesson(struct syllabus *syllabus, struct subject subject, double samples,
                                 double pace)
{
    struct lesson *lesson = &syllabus->lessons[syllabus->count];
    *lesson = usual_lesson(subject, "train", samples, pace);
    lesson->stage = syllabus->count++;
    plan_reviews(lesson, subject);
    return lesson;
}

static bool in_two_stages(const struct design *design)
{
    enum head_type type = design->head.type;
    bool strong = type == HEAD_LENET || type == HEAD_2C2F_64 || type == HEAD_RESNET_50;
    return type != HEAD_NONE && design->layers.count &&
           (design->head.stages ? design->head.stages == 2 : strong);
}

static double coarse_share(const struct design *design)
{
    (void)design;
    return 0;
}

void lessons_for_training(struct syllabus *syllabus, struct subject subject, bool fresh)
{
    const struct design *design = subject.design;
    double samples =
        samples_for(subject, design->train.epochs, usual_samples(subject) / (fresh ? 1 : 4));
    double pace = fresh ? 1 : 0.4;
    syllabus->count = 0;
    if (fresh && samples > 0 && in_two_stages(design)) {
        struct subject first = {&syllabus->headless, subject.media, subject.data};
        syllabus->headless = *design;
        syllabus->headless.head.type = HEAD_NONE;
        struct lesson *lesson = add_lesson(syllabus, first, samples / 3, 1);
        if (!design->detectors.count)
            lesson->sampling = SAMPLING_UNIFORM;
        samples -= lesson->samples;
    } else if (fresh && samples > 0 && coarse_share(design) > 0) {
        struct subject first = {&syllabus->coarse, subject.media, subject.data};
        syllabus->coarse = *design;
        syllabus->coarse.layers.pixels =
            (struct shape){design->layers.pixels.columns / 2, design->layers.pixels.rows / 2};
        syllabus->coarse.layers.pitch *= 2;
        struct lesson *lesson = add_lesson(syllabus, first, samples * coarse_share(design), 1);
        lesson->smoothing = 0;
        samples -= lesson->samples;
        pace = 0.5;
    }
    add_lesson(syllabus, subject, samples, pace);
}

/* The fewer the levels, the more there is to win back. */
struct lesson lesson_for_quantizing(struct subject subject)
{
    int levels = subject.media->levels;
    double share = levels <= 2 ? 0.4 : levels <= 4 ? 0.25 : levels <= 8 ? 0.12 : 0.04;
    double pace = levels <= 4 ? 0.5 : levels <= 8 ? 0.25 : 0.1;
    struct lesson lesson = usual_lesson(
        subject, "quantize",
        samples_for(subject, subject.design->quantize_epochs, share * main_samples(subject)), pace);
    lesson.parameterization = PARAMETERIZATION_PERIODIC;
    lesson.on_levels = true;
    plan_reviews(&lesson, subject);
    return lesson;
}

/* How far, in neurons, a layer's rim may be from its place. */
static double severity(const struct design *design)
{
    const double *size = design->tolerances.errors.size;
    double rim = MAX(design->layers.pixels.columns, design->layers.pixels.rows) / 4.0;
    if (!design->layers.count)
        return 0;
    return hypot(size[ERROR_LATERAL] / design->layers.pitch, size[ERROR_ROTATION] * rim);
}

struct lesson lesson_for_hardening(struct subject subject)
{
    const struct design *design = subject.design;
    double neurons = severity(design), share = clamp(0.2 + 0.5 * neurons, 0.2, 2);
    struct lesson lesson =
        usual_lesson(subject, "harden",
                     samples_for(subject, design->harden_epochs, share * main_samples(subject)),
                     clamp(0.25 + 0.35 * neurons, 0.25, 1));
    lesson.parameterization = PARAMETERIZATION_PERIODIC;
    lesson.on_levels = true;
    lesson.errors = design->tolerances.errors;
    lesson.units = 6;
    plan_reviews(&lesson, subject);
    return lesson;
}

struct lesson lesson_through_slices(const struct lesson *last)
{
    struct lesson lesson = *last;
    lesson.stage++;
    lesson.plan.thick = true;
    lesson.plan.samples = pass_verify_samples(last->plan.design);
    lesson.batch = MIN(lesson.batch, BATCH / 4);
    lesson.samples = fmin(fmax(last->samples, 100.0 * lesson.batch),
                          SLICES_SECONDS / cost_gradient(&lesson.plan));
    lesson.sampling = SAMPLING_UNIFORM;
    lesson.units = MIN(lesson.units, 2);
    lesson.reviews = 1;
    return lesson;
}

struct plan lessons_verify_plan(struct subject subject)
{
    const struct design *design = subject.design;
    struct plan plan = plan_for(subject);
    plan.samples = pass_verify_samples(design);
    plan.thick = design->verify_model == OPTICS_AUTOMATIC ? layout_is_tall(design, subject.media)
                                                          : design->verify_model == OPTICS_THICK;
    plan.thick = layout_of(&plan).thick;
    return plan;
}

size_t lessons_verify_count(struct subject subject)
{
    struct plan plan = lessons_verify_plan(subject);
    size_t available = subject.data->test.count;
    if (subject.design->verify_samples > 0)
        return MIN((size_t)subject.design->verify_samples, available);
    return lessons_affordable(&plan, available, VERIFY_SECONDS, 16);
}
