/* Default settings. They were tuned on validation sets; docs/training.md gives the reasons. Times
 * are those of optics/cost.h, for one core, so that no choice depends on the machine. */
#include "passes/schedule.h"

#include "base/numeric.h"
#include "optics/cost.h"
#include "optics/planner.h"
#include "passes/passes.h"

#include "passes/coarse_grid.h"
#include "passes/leading_axes.h"
#include <string.h>

#define MOST_TRAINING_SECONDS 1800.0
#define VERIFY_SECONDS 400.0
#define VALIDATION_SECONDS 20.0
#define TUNING_SECONDS 200.0
/* Reviews may take this share of the time of the steps. */
#define REVIEW_SHARE 0.12

/* Coarse fits follow rays up to this tangent, and leave at least this share of the samples. */
#define STEEPEST_COARSE 4.5
#define EXACT_SHARE 0.04
#define EXACT_SHARE_HARDENING 0.12
#define COARSE_END_PACE 0.2
#define AFTER_COARSE_PACE 0.25
#define FINE_PACE 0.4
/* Samples: masks take so many to settle under errors, however short their training was. */
#define LEAST_HARDENING 20000.0

enum { LEAST_COARSE_STEPS = 200, RECOVERY_STEPS = 600, VALIDATION_UNITS = 4 };
enum { BATCH = 32, AXES = 8, USUAL_SAMPLES = 165000, LEAST_SAMPLES = 4000, MOST_REVIEWS = 60 };

/* On a basis. A step's gradient has little noise, so a few hundred steps are enough. Higher rates
 * lose light. */
#define BASIS_RATE 0.14
#define BASIS_FINE_PACE 0.5
#define BASIS_SCALE 14.0
#define BASIS_EXACT_SHARE 0.2
#define HARDENING_COARSE_PACE 0.43
#define HARDENING_PACE 0.3
/* Hardening that would take longer than this does most of its steps on the coarse grid. */
#define EXACT_HARDENING_SECONDS 70.0
enum { BASIS_STEPS = 360, BASIS_IMAGES = 2048, LEAST_BASIS_IMAGES = 512, BASIS_WHITENED = 10 };
enum {
    BASIS_FIELDS = 112,
    BASIS_EXACT_FIELDS = 80,
    LEAST_BASIS_FIELDS = 56,
    MOST_BASIS_FIELDS = 224
};
enum {
    DIRECT_ROUNDS = 3,
    HARDENING_COARSE_STEPS = 400,
    HARDENING_STEPS = 250,
    HARDENING_STEPS_AFTER_COARSE = 110,
    HARDENING_FIELDS = 96
};

size_t schedule_affordable(const struct plan *plan, size_t available, double seconds, size_t least)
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
    int batch = design_task(design)->has_pictures ? BATCH / 4 : BATCH;
    if (subject.network->head)
        batch = MIN(batch, head_batch_limit(subject.network->head));
    return (int)MIN((size_t)batch, subject.data->train.count);
}

/* A bias is not linear in the object. Efficiency, which the squared error seeks too, is won along
 * the very axes that are scaled down. */
static int axes_for(struct subject subject)
{
    const struct design *design = subject.design;
    bool suits = design->train.whiten && design_task(design)->has_classes &&
                 layers_any_trained(&design->layers) && !design->layers.bias &&
                 design->train.efficiency <= 0 && design->train.loss == LOSS_SCE;
    return suits ? MIN(batch_for(subject) / 4, AXES) : 0;
}

static struct plan plan_for(struct subject subject)
{
    return (struct plan){
        .network = subject.network, .image = subject.data->train.shape, .effective = true};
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
    if (design_task(subject.design)->has_pictures)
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

static void plan_reviews(struct fit *fit, struct subject subject)
{
    const struct plan *plan = &fit->plan;
    fit->validation_limit =
        schedule_affordable(plan, subject.data->validation.count, VALIDATION_SECONDS, 64);
    double review = cost_scoring(plan, (double)fit->validation_limit) * (fit->units + 1);
    double affordable = REVIEW_SHARE * fit->samples * cost_gradient(plan) / review;
    double most = fit->sampling == SAMPLING_IMPORTANCE ? MOST_REVIEWS : 10;
    double useful = fmin(most, fit->samples / fit->batch / 50);
    fit->reviews = (int)fmax(1, fmin(fmax(affordable, 2), useful));
}

static bool has_something_to_learn(const struct network *network)
{
    return layers_any_trained(&network->layers) || network->head ||
           (network->source.channel_count > 1 && network->source.weights == WEIGHTS_LEARNED);
}

static struct fit usual_fit(struct subject subject, const char *name, double samples, double pace)
{
    const struct design *design = subject.design;
    bool by_doubt = design_task(design)->has_classes &&
                    (design->train.loss == LOSS_SCE || subject.network->head);
    return (struct fit){.name = name,
                        .seed = design->seed,
                        .plan = plan_for(subject),
                        .samples = has_something_to_learn(subject.network) ? samples : 0,
                        .batch = batch_for(subject),
                        .axes = axes_for(subject),
                        .rate = pace * rate_for(subject),
                        .head_pace = pace,
                        .scale = scale_for(subject),
                        .decay = design->train.decay,
                        .loss = design->train.loss,
                        .efficiency = design->train.efficiency,
                        .augment = design->augment,
                        .sampling = by_doubt ? design->train.sampling : SAMPLING_UNIFORM,
                        .parameterization = design->train.parameterization};
}

static struct fit *add_fit(struct schedule *schedule, struct subject subject, const char *name,
                           double samples, double pace)
{
    struct fit *fit = &schedule->fits[schedule->count];
    *fit = usual_fit(subject, name, samples, pace);
    fit->stage = schedule->count++;
    return fit;
}

static bool in_two_stages(const struct design *design)
{
    enum head_type type = design->head.type;
    bool strong = type == HEAD_LENET || type == HEAD_2C2F_64 || type == HEAD_RESNET_50;
    return type != HEAD_NONE && layers_any_trained(&design->layers) &&
           (design->head.stages ? design->head.stages == 2 : strong);
}

static struct subject coarsened(struct schedule *schedule, struct subject subject)
{
    coarse_grid_of(subject.network, subject.data->train.shape, &schedule->coarse);
    subject.network = &schedule->coarse;
    return subject;
}

static struct plan coarse_plan(struct subject subject)
{
    struct plan plan = plan_for(subject);
    plan.steepest = STEEPEST_COARSE;
    plan.effective = false;
    return plan;
}

/* The samples of a run that go to a coarse fit: none if the rest could not make up for it, or if it
 * would save little. */
static double coarse_samples(struct subject subject, double samples, double least_exact)
{
    const struct design *design = subject.design;
    struct plan exact = plan_for(subject), coarse = coarse_plan(subject);
    if (!design->train.coarse || !design_task(design)->has_classes ||
        samples < LEAST_COARSE_STEPS * batch_for(subject) ||
        (!coarse_grid_suits(design) && sample_seconds(&coarse) > 0.75 * sample_seconds(&exact)))
        return 0;
    return samples - fmin(0.2 * samples, 125 * batch_for(subject) + least_exact * samples);
}

/* A coarse fit only prepares the next fit, which takes up its schedule. */
static struct fit *add_coarse(struct schedule *schedule, struct subject subject, const char *name,
                              double samples, double pace)
{
    struct fit *fit = add_fit(schedule, subject, name, samples, pace);
    fit->plan = coarse_plan(subject);
    fit->final_pace = COARSE_END_PACE;
    return fit;
}

/* Makes a fit's steps send so many fields, and take as many images as a part of that time allows.
 */
static void put_on_basis(struct fit *fit, struct subject subject, int fields)
{
    int probes = MIN(fields / 7, MOST_PROBES), cells = (int)shape_area(fit->plan.image);
    const struct network *network = subject.network;
    fit->batch = MIN(fields - probes, cells) + probes;
    double images =
        clamp(fit->batch * cost_gradient(&fit->plan) / cost_on_basis(&fit->plan, fit->batch) / 2,
              LEAST_BASIS_IMAGES, BASIS_IMAGES);
    images = fmin(images, network->head ? head_batch_limit(network->head) : images);
    fit->basis = (struct fit_basis){(int)fmin(images, (double)subject.data->train.count), probes,
                                    fit->axes ? MIN(BASIS_WHITENED, fit->batch - probes) : 0};
    fit->axes = 0;
    fit->sampling = SAMPLING_UNIFORM;
    fit->rate *= subject.design->train.rate > 0 ? 1 : BASIS_RATE / rate_for(subject);
    fit->scale = subject.design->train.scale > 0 ? fit->scale : BASIS_SCALE;
    fit->reviews = 1;
}

/* What the design has not settled itself, a basis may: where it saves a fair time. */
static bool basis_is_welcome(struct subject subject, double epochs)
{
    const struct design *design = subject.design;
    const struct train_spec *train = &design->train;
    struct plan plan = plan_for(subject);
    if (train->basis != BASIS_AUTOMATIC)
        return train->basis == BASIS_ALWAYS;
    return epochs < 0 && !train->batch && train->rate == 0 && train->exact == 0 && train->whiten &&
           train->sampling == SAMPLING_IMPORTANCE && train->loss == LOSS_SCE &&
           train->efficiency <= 0 && train->decay == DECAY_LINEAR && !subject.network->head &&
           layers_any_trained(&design->layers) && leading_axes_for(subject, plan) &&
           LEAST_BASIS_IMAGES * cost_on_basis(&plan, BASIS_FIELDS) <
               BASIS_FIELDS * cost_gradient(&plan) / 4;
}

/* The first fits of a pass are coarse, if the design allows and that saves time. */
static struct fit *add_first(struct schedule *schedule, struct subject subject, const char *name,
                             double samples, double pace)
{
    bool coarse = coarse_samples(subject, USUAL_SAMPLES, 0) > 0;
    bool halved = coarse && coarse_grid_suits(subject.design);
    struct subject first = halved ? coarsened(schedule, subject) : subject;
    struct fit *fit = (coarse ? add_coarse : add_fit)(schedule, first, name, samples, pace);
    fit->plan.blocks = halved && subject.design->layers.model == NEURON_POINT;
    fit->final_pace = COARSE_END_PACE;
    plan_reviews(fit, subject);
    return fit;
}

/* A basis cannot teach what its axes miss. So unless it was asked for, the images themselves
 * follow, in rounds that double for as long as they gain. */
static void train_on_basis(struct schedule *schedule, struct subject subject, bool fresh)
{
    const struct train_spec *train = &subject.design->train;
    double usual = BASIS_STEPS * BASIS_FIELDS, pace = fresh ? 1 : FINE_PACE;
    double samples = samples_for(subject, train->epochs, fresh ? usual : usual / 4);
    double exact = samples * (train->exact > 0 ? train->exact : BASIS_EXACT_SHARE);
    int fields = train->batch
                     ? train->batch
                     : (int)clamp(samples / BASIS_STEPS, LEAST_BASIS_FIELDS, MOST_BASIS_FIELDS);
    schedule->count = 0;
    if (fresh)
        put_on_basis(add_first(schedule, subject, "train", samples - exact, pace), subject, fields);
    for (int round = 0; train->basis == BASIS_AUTOMATIC && round < DIRECT_ROUNDS; round++) {
        struct fit *fit =
            add_first(schedule, subject, "train", ldexp(usual_samples(subject) / 12, round),
                      round ? 2 * FINE_PACE : FINE_PACE);
        fit->final_pace = 0; /* so that its best is kept, which may be its start */
        schedule->when[schedule->count - 1] = WHILE_GAINING;
    }
    struct fit *last =
        add_fit(schedule, subject, "train", fresh ? exact : samples, BASIS_FINE_PACE);
    plan_reviews(last, subject);
    put_on_basis(last, subject, fresh && !train->batch ? MIN(fields, BASIS_EXACT_FIELDS) : fields);
    if (train->basis == BASIS_ALWAYS)
        return;
    schedule->when[schedule->count - 1] = UNLESS_GAINED;
    exact = usual_samples(subject) - coarse_samples(subject, usual_samples(subject), EXACT_SHARE);
    plan_reviews(add_fit(schedule, subject, "train", fmin(exact, usual_samples(subject) / 5),
                         AFTER_COARSE_PACE),
                 subject);
    schedule->when[schedule->count - 1] = IF_GAINED;
}

static void train_on_images(struct schedule *schedule, struct subject subject, bool fresh)
{
    const struct design *design = subject.design;
    double samples =
        samples_for(subject, design->train.epochs, usual_samples(subject) / (fresh ? 1 : 4));
    double coarse = fresh ? coarse_samples(subject, samples, EXACT_SHARE) : 0;
    if (coarse > 0 && design->train.exact > 0)
        coarse = samples * (1 - design->train.exact);
    bool halved = coarse > 0 && coarse_grid_suits(design);
    struct subject first = halved ? coarsened(schedule, subject) : subject;
    double headless = fresh && in_two_stages(design) ? samples / 3 : 0;
    schedule->count = 0;
    if (coarse > 0) /* which the first stage is part of */
        headless = fmin(headless, coarse / 2);
    if (headless > 0) {
        schedule->headless = *first.network;
        schedule->headless.head = NULL;
        struct fit *fit =
            add_fit(schedule, (struct subject){design, &schedule->headless, subject.data}, "train",
                    headless, 1);
        fit->plan.steepest = coarse > 0 ? STEEPEST_COARSE : 0;
        fit->plan.effective = false;
        if (!design->detectors.count) /* a virtual layer's doubts are not scored */
            fit->sampling = SAMPLING_UNIFORM;
    }
    if (coarse > 0)
        add_coarse(schedule, first, "train", coarse - headless, 1);
    for (int i = 0; i < schedule->count; i++)
        schedule->fits[i].plan.blocks = halved && design->layers.model == NEURON_POINT;
    double pace = fresh ? 1 : FINE_PACE;
    add_fit(schedule, subject, "train", samples - fmax(coarse, headless),
            coarse > 0 ? AFTER_COARSE_PACE : pace);
    for (int i = 0; i < schedule->count; i++)
        plan_reviews(&schedule->fits[i], subject);
}

void schedule_for_training(struct schedule *schedule, struct subject subject, bool fresh)
{
    const struct train_spec *train = &subject.design->train;
    bool on_basis =
        (fresh || train->basis == BASIS_ALWAYS) && basis_is_welcome(subject, train->epochs);
    memset(schedule->when, 0, sizeof schedule->when);
    (on_basis && train->epochs != 0 ? train_on_basis : train_on_images)(schedule, subject, fresh);
}

/* The fewer the levels, the more there is to win back. */
struct fit fit_for_quantizing(struct subject subject)
{
    int levels = media_least_levels(subject.network->media, design_stacks(subject.design));
    double share = levels <= 2 ? 0.4 : levels <= 4 ? 0.25 : levels <= 8 ? 0.12 : 0.04;
    double pace = levels <= 4 ? 0.5 : levels <= 8 ? 0.25 : 0.1;
    struct fit fit = usual_fit(
        subject, "quantize",
        samples_for(subject, subject.design->quantize_epochs, share * main_samples(subject)), pace);
    fit.parameterization = PARAMETERIZATION_PERIODIC;
    fit.on_levels = true;
    plan_reviews(&fit, subject);
    return fit;
}

/* A short training leaves few steps for quantizing, and few levels may need many. */
struct fit fit_for_recovering(struct subject subject)
{
    struct fit fit = fit_for_quantizing(subject);
    fit.stage++;
    fit.rate = rate_for(subject);
    if (has_something_to_learn(subject.network))
        fit.samples = fmax(fit.samples, fmin(RECOVERY_STEPS * (double)fit.batch,
                                             TUNING_SECONDS / cost_gradient(&fit.plan)));
    plan_reviews(&fit, subject);
    return fit;
}

/* How far, in neurons, a layer's rim may be from its place. */
static double severity(const struct design *design)
{
    const double *size = design->tolerances.errors.size;
    double most = 0;
    for (int i = 0; i < design->layers.count; i++) {
        const struct layer *layer = &design->layers.list[i];
        double rim = MAX(layer->pixels.columns, layer->pixels.rows) / 4.0;
        most = fmax(most, hypot(size[ERROR_LATERAL] / layer->pitch, size[ERROR_ROTATION] * rim));
    }
    return most;
}

/* A tilted plate takes over twice as long to cross, and a preset's slight tilt teaches nothing. */
static struct error_sizes errors_to_train_for(struct subject subject)
{
    const struct design *design = subject.design;
    struct error_sizes errors = design->tolerances.errors;
    if (design->tolerances.assumed[ERROR_TILT] &&
        layout_tilt_steps(subject.network, errors.size[ERROR_TILT]) == 1)
        errors.size[ERROR_TILT] = 0;
    return errors;
}

static void give_sideways_errors(struct fit *fit, const struct design *design)
{
    static const enum error_kind sideways[] = {ERROR_LATERAL, ERROR_ROTATION, ERROR_INPUT_SHIFT,
                                               ERROR_DETECTOR_SHIFT};
    for (size_t i = 0; i < COUNT_OF(sideways); i++)
        fit->errors.size[sideways[i]] = design->tolerances.errors.size[sideways[i]];
}

/* A step on a basis meets only one unit, which is too few for errors of a neuron or more. */
bool schedule_may_harden_on_basis(struct subject subject)
{
    const struct design *design = subject.design;
    return design->harden_epochs < 0 && basis_is_welcome(subject, design->harden_epochs) &&
           severity(design) < 0.9 && !design_moves_any_wrap(design) &&
           media_least_levels(subject.network->media, design_stacks(design)) > 4;
}

static void harden_on_basis(struct schedule *schedule, struct subject subject)
{
    const struct design *design = subject.design;
    struct plan plan = plan_for(subject);
    double steps = HARDENING_STEPS;
    schedule->count = 0;
    if (steps * HARDENING_FIELDS * cost_gradient(&plan) > EXACT_HARDENING_SECONDS &&
        coarse_grid_suits(design)) {
        steps = HARDENING_STEPS_AFTER_COARSE;
        struct fit *fit = add_first(schedule, subject, "harden",
                                    HARDENING_COARSE_STEPS * BASIS_FIELDS, HARDENING_COARSE_PACE);
        give_sideways_errors(fit, design);
        put_on_basis(fit, subject, BASIS_FIELDS);
    }
    struct fit *last =
        add_fit(schedule, subject, "harden", steps * HARDENING_FIELDS, HARDENING_PACE);
    last->on_levels = true;
    last->errors = errors_to_train_for(subject);
    last->units = VALIDATION_UNITS / 2;
    plan_reviews(last, subject);
    put_on_basis(last, subject, HARDENING_FIELDS);
    for (int i = 0; i < schedule->count; i++)
        schedule->fits[i].parameterization = PARAMETERIZATION_PERIODIC;
}

/* Errors of a neuron or more leave little use for fine detail, so most of the work is coarse. */
static void harden_on_images(struct schedule *schedule, struct subject subject)
{
    const struct design *design = subject.design;
    double neurons = severity(design), pace = clamp(0.3 + 0.4 * neurons, 0.3, 0.7);
    double share = neurons < 0.9 ? 0.1 + 0.15 * neurons : 2;
    share = fmax(share, fmin(0.6, LEAST_HARDENING / main_samples(subject)));
    if (design_moves_any_wrap(design)) { /* which training has not met */
        share = fmax(share, 1);
        pace = 0.7;
    }
    double samples = samples_for(subject, design->harden_epochs, share * main_samples(subject));
    double coarse = neurons >= 0.9 && coarse_grid_suits(design)
                        ? coarse_samples(subject, samples, EXACT_SHARE_HARDENING)
                        : 0;
    schedule->count = 0;
    if (coarse > 0) {
        struct fit *fit =
            add_coarse(schedule, coarsened(schedule, subject), "harden", coarse, pace);
        fit->plan.blocks = design->layers.model == NEURON_POINT;
        give_sideways_errors(fit, design);
    }
    struct fit *last =
        add_fit(schedule, subject, "harden", samples - coarse, coarse > 0 ? FINE_PACE : pace);
    last->on_levels = true;
    last->errors = errors_to_train_for(subject);
    last->units = VALIDATION_UNITS;
    for (int i = 0; i < schedule->count; i++) {
        schedule->fits[i].parameterization = PARAMETERIZATION_PERIODIC;
        schedule->fits[i].axes = 0;   /* each sample meets optics of its own */
        if (design->train.scale == 0) /* signals that wander call for a softer softmax */
            schedule->fits[i].scale = fmax(8, schedule->fits[i].scale / (1 + 0.3 * neurons));
        plan_reviews(&schedule->fits[i], subject);
    }
}

void schedule_for_hardening(struct schedule *schedule, struct subject subject, bool on_basis)
{
    memset(schedule->when, 0, sizeof schedule->when);
    (on_basis ? harden_on_basis : harden_on_images)(schedule, subject);
}

struct fit fit_for_refining(const struct fit *last)
{
    struct fit fit = *last;
    fit.stage++;
    fit.plan.thick = layout_any_tall(last->plan.network);
    fit.plan.samples = VERIFY_SAMPLES;
    fit.batch = MIN(fit.batch, BATCH / 4);
    fit.samples =
        fmin(fmax(last->samples, 100.0 * fit.batch), TUNING_SECONDS / cost_gradient(&fit.plan));
    fit.axes = 0;
    fit.basis = (struct fit_basis){0};
    fit.sampling = SAMPLING_UNIFORM;
    fit.units = MIN(fit.units, 2);
    fit.reviews = 1;
    return fit;
}

struct plan schedule_verify_plan(struct subject subject)
{
    const struct design *design = subject.design;
    struct plan plan = plan_for(subject);
    plan.samples = VERIFY_SAMPLES;
    plan.thick = design->verify_model == OPTICS_AUTOMATIC ? layout_any_tall(subject.network)
                                                          : design->verify_model == OPTICS_THICK;
    plan.thick &= medium_relief(subject.network->media) > 0;
    return plan;
}

size_t schedule_verify_count(struct subject subject)
{
    struct plan plan = schedule_verify_plan(subject);
    size_t available = subject.data->test.count;
    if (subject.design->verify_samples > 0)
        return MIN((size_t)subject.design->verify_samples, available);
    return schedule_affordable(&plan, available, VERIFY_SECONDS, 16);
}
