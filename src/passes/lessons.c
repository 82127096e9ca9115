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
#define TUNING_SECONDS 200.0
/* Reviews may take this share of the time of the steps. */
#define REVIEW_SHARE 0.12

/* Drafts follow rays up to this tangent, and leave at least this share of the samples. */
#define STEEPEST_DRAFT 4.5
#define EXACT_SHARE 0.04
#define EXACT_SHARE_HARDENING 0.12
#define DRAFT_END_PACE 0.2
#define AFTER_DRAFT_PACE 0.25
#define FINE_PACE 0.4
/* Samples: masks take so many to settle under errors, however short their training was. */
#define LEAST_HARDENING 20000.0

enum {
    LEAST_COARSE_PIXELS = 48,
    LEAST_DRAFT_STEPS = 200,
    RECOVERY_STEPS = 600,
    VALIDATION_UNITS = 4
};
enum { BATCH = 32, AXES = 8, USUAL_SAMPLES = 165000, LEAST_SAMPLES = 4000, MOST_REVIEWS = 60 };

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

/* A bias is not linear in the object. Efficiency, which the squared error seeks too, is won along
 * the very axes that are scaled down. */
static int axes_for(struct subject subject)
{
    const struct design *design = subject.design;
    bool suits = design->train.whiten && design->task == TASK_CLASSIFY && design->layers.count &&
                 !design->layers.bias && design->train.efficiency <= 0 &&
                 design->train.loss == LOSS_SCE;
    return suits ? MIN(batch_for(subject) / 4, AXES) : 0;
}

static struct plan plan_for(struct subject subject)
{
    return (struct plan){.design = subject.design,
                         .media = subject.media,
                         .image = subject.data->train.shape,
                         .shadows = true};
}

static double sample_seconds(const struct plan *plan)
{
    return cost_gradient(plan) + cost_step(plan) / BATCH;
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

/* How many times longer the training is than one of 2,500 steps of the usual batch. */
static double relative_length(struct subject subject)
{
    double epochs = subject.design->train.epochs;
    return (epochs > 0 ? samples_for(subject, epochs, 0) : usual_samples(subject)) / (2500 * BATCH);
}

/* Longer training can afford a sharper softmax, and wants a lower rate. */
static double scale_for(struct subject subject)
{
    double given = subject.design->train.scale;
    return given > 0 ? given : clamp(14 * pow(relative_length(subject), 0.3), 8, 20);
}

static double rate_for(struct subject subject)
{
    double given = subject.design->train.rate;
    return given > 0 ? given : clamp(0.065 * pow(relative_length(subject), -0.3), 0.035, 0.1);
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
                           .axes = axes_for(subject),
                           .rate = pace * rate_for(subject),
                           .head_pace = pace,
                           .scale = scale_for(subject),
                           .sampling = by_doubt ? design->train.sampling : SAMPLING_UNIFORM,
                           .parameterization = design->train.parameterization};
}

static struct lesson *add_lesson(struct syllabus *syllabus, struct subject subject,
                                 const char *name, double samples, double pace)
{
    struct lesson *lesson = &syllabus->lessons[syllabus->count];
    *lesson = usual_lesson(subject, name, samples, pace);
    lesson->stage = syllabus->count++;
    return lesson;
}

static bool in_two_stages(const struct design *design)
{
    enum head_type type = design->head.type;
    bool strong = type == HEAD_LENET || type == HEAD_2C2F_64 || type == HEAD_RESNET_50;
    return type != HEAD_NONE && design->layers.count &&
           (design->head.stages ? design->head.stages == 2 : strong);
}

/* Whether half the neurons each way still resolve the detectors, and send light far enough sideways
 * between layers. */
static bool suits_coarse(const struct design *design)
{
    const struct layers_spec *layers = &design->layers;
    struct shape pixels = layers->pixels;
    double finest = INFINITY;
    if (!design->train.coarse || design->task != TASK_CLASSIFY || layers->bias || !layers->count ||
        pixels.columns % 2 || pixels.rows % 2 ||
        MIN(pixels.columns, pixels.rows) < LEAST_COARSE_PIXELS)
        return false;
    for (int i = 0; i < design->detectors.count; i++)
        finest =
            fmin(finest, fmin(design->detectors.list[i].size.x, design->detectors.list[i].size.y));
    if (shape_area(design->sensor.pixels))
        finest = design->sensor.size.x / design->sensor.pixels.columns;
    double reach =
        design_least_wavelength(design) * layout_least_gap(design) / square(2 * layers->pitch);
    return finest >= 3.9 * layers->pitch && reach >= 0.12 * MAX(pixels.columns, pixels.rows);
}

static struct subject coarsened(struct syllabus *syllabus, struct subject subject)
{
    struct layers_spec *layers = &syllabus->coarse.layers;
    syllabus->coarse = *subject.design;
    layers->pixels = (struct shape){layers->pixels.columns / 2, layers->pixels.rows / 2};
    layers->pitch *= 2;
    layers->model = NEURON_PIXEL;
    subject.design = &syllabus->coarse;
    struct plan plan = plan_for(subject);
    if (layout_of(&plan).spill == 0) /* averaging over such wide squares would dim the light */
        layers->model = NEURON_POINT;
    return subject;
}

static struct plan draft_plan(struct subject subject)
{
    struct plan plan = plan_for(subject);
    plan.steepest = STEEPEST_DRAFT;
    plan.shadows = false;
    return plan;
}

/* The samples of a run that go to a draft: none if the rest could not make up for it, or if it
 * would save little. */
static double draft_samples(struct subject subject, double samples, double least_exact)
{
    const struct design *design = subject.design;
    struct plan exact = plan_for(subject), draft = draft_plan(subject);
    if (!design->train.coarse || design->task != TASK_CLASSIFY ||
        samples < LEAST_DRAFT_STEPS * batch_for(subject) ||
        (!suits_coarse(design) && sample_seconds(&draft) > 0.75 * sample_seconds(&exact)))
        return 0;
    return samples - fmin(0.2 * samples, 125 * batch_for(subject) + least_exact * samples);
}

/* A draft only prepares the next lesson, which takes up its schedule. */
static struct lesson *add_draft(struct syllabus *syllabus, struct subject subject, const char *name,
                                double samples, double pace)
{
    struct lesson *lesson = add_lesson(syllabus, subject, name, samples, pace);
    lesson->plan = draft_plan(subject);
    lesson->final_pace = DRAFT_END_PACE;
    return lesson;
}

void lessons_for_training(struct syllabus *syllabus, struct subject subject, bool fresh)
{
    const struct design *design = subject.design;
    double samples =
        samples_for(subject, design->train.epochs, usual_samples(subject) / (fresh ? 1 : 4));
    double draft = fresh ? draft_samples(subject, samples, EXACT_SHARE) : 0;
    if (draft > 0 && design->train.exact > 0)
        draft = samples * (1 - design->train.exact);
    bool coarse = draft > 0 && suits_coarse(design);
    struct subject first = coarse ? coarsened(syllabus, subject) : subject;
    double relayed = fresh && in_two_stages(design) ? samples / 3 : 0;
    syllabus->count = 0;
    if (draft > 0) /* which the first stage is part of */
        relayed = fmin(relayed, draft / 2);
    if (relayed > 0) {
        syllabus->headless = *first.design;
        syllabus->headless.head.type = HEAD_NONE;
        struct lesson *lesson =
            add_lesson(syllabus, (struct subject){&syllabus->headless, subject.media, subject.data},
                       "train", relayed, 1);
        lesson->plan.steepest = draft > 0 ? STEEPEST_DRAFT : 0;
        lesson->plan.shadows = false;
        if (!design->detectors.count) /* a relay's doubts are not scored */
            lesson->sampling = SAMPLING_UNIFORM;
    }
    if (draft > 0)
        add_draft(syllabus, first, "train", draft - relayed, 1);
    for (int i = 0; i < syllabus->count; i++)
        syllabus->lessons[i].plan.blocks = coarse && design->layers.model == NEURON_POINT;
    double pace = fresh ? 1 : FINE_PACE;
    add_lesson(syllabus, subject, "train", samples - fmax(draft, relayed),
               draft > 0 ? AFTER_DRAFT_PACE : pace);
    for (int i = 0; i < syllabus->count; i++)
        plan_reviews(&syllabus->lessons[i], subject);
}

/* The fewer the levels, the more there is to win back. */
struct lesson lesson_for_quantizing(struct subject subject)
{
    int levels = media_least_levels(subject.design, subject.media);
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

/* A short training leaves few steps for quantizing, and few levels may need many. */
struct lesson lesson_for_recovering(struct subject subject)
{
    struct lesson lesson = lesson_for_quantizing(subject);
    lesson.stage++;
    lesson.rate = rate_for(subject);
    lesson.samples = fmax(lesson.samples, fmin(RECOVERY_STEPS * (double)lesson.batch,
                                               TUNING_SECONDS / cost_gradient(&lesson.plan)));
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

/* A tilted plate takes over twice as long to cross, and a preset's slight tilt teaches nothing. */
static struct error_sizes errors_to_train_for(const struct design *design)
{
    struct error_sizes errors = design->tolerances.errors;
    if (design->tolerances.assumed[ERROR_TILT] &&
        layout_tilt_steps(design, errors.size[ERROR_TILT]) == 1)
        errors.size[ERROR_TILT] = 0;
    return errors;
}

/* Errors of a neuron or more leave little use for fine detail, so most of the work is coarse. */
void lessons_for_hardening(struct syllabus *syllabus, struct subject subject)
{
    static const enum error_kind sideways[] = {ERROR_LATERAL, ERROR_ROTATION, ERROR_INPUT_SHIFT,
                                               ERROR_DETECTOR_SHIFT};
    const struct design *design = subject.design;
    double neurons = severity(design), pace = clamp(0.3 + 0.4 * neurons, 0.3, 0.7);
    double share = neurons < 0.9 ? 0.1 + 0.15 * neurons : 2;
    share = fmax(share, fmin(0.6, LEAST_HARDENING / main_samples(subject)));
    if (design_moves_any_wrap(design)) { /* which training has not met */
        share = fmax(share, 1);
        pace = 0.7;
    }
    double samples = samples_for(subject, design->harden_epochs, share * main_samples(subject));
    double coarse = neurons >= 0.9 && suits_coarse(design)
                        ? draft_samples(subject, samples, EXACT_SHARE_HARDENING)
                        : 0;
    syllabus->count = 0;
    if (coarse > 0) {
        struct lesson *lesson =
            add_draft(syllabus, coarsened(syllabus, subject), "harden", coarse, pace);
        lesson->plan.blocks = design->layers.model == NEURON_POINT;
        for (size_t i = 0; i < COUNT_OF(sideways); i++)
            lesson->errors.size[sideways[i]] = design->tolerances.errors.size[sideways[i]];
    }
    struct lesson *last =
        add_lesson(syllabus, subject, "harden", samples - coarse, coarse > 0 ? FINE_PACE : pace);
    last->on_levels = true;
    last->errors = errors_to_train_for(design);
    last->units = VALIDATION_UNITS;
    for (int i = 0; i < syllabus->count; i++) {
        syllabus->lessons[i].parameterization = PARAMETERIZATION_PERIODIC;
        syllabus->lessons[i].axes = 0; /* each sample meets optics of its own */
        if (design->train.scale == 0)  /* signals that wander call for a softer softmax */
            syllabus->lessons[i].scale = fmax(8, syllabus->lessons[i].scale / (1 + 0.3 * neurons));
        plan_reviews(&syllabus->lessons[i], subject);
    }
}

struct lesson lesson_for_refining(const struct lesson *last)
{
    struct lesson lesson = *last;
    lesson.stage++;
    lesson.plan.thick = layout_any_tall(last->plan.design, last->plan.media);
    lesson.plan.samples = pass_verify_samples(last->plan.design);
    lesson.batch = MIN(lesson.batch, BATCH / 4);
    lesson.samples = fmin(fmax(last->samples, 100.0 * lesson.batch),
                          TUNING_SECONDS / cost_gradient(&lesson.plan));
    lesson.axes = 0;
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
    plan.thick = design->verify_model == OPTICS_AUTOMATIC ? layout_any_tall(design, subject.media)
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
