/* The rounds of tuning. */
#include "passes/tune.h"

#include "base/numeric.h"
#include "engine/corrected.h"
#include "optics/cost.h"
#include "passes/full_wave.h"
#include "passes/leading_axes.h"

/* Shares of a slight difference: a gap that is left, and a gain that is worth another round. */
#define HARMLESS 0.4
#define WORTHWHILE 0.2
/* Of the usual rate: at the first round's start, at a round's end, and from round to round. */
#define PACE 0.2
#define FINAL_PACE 0.1
#define SLOWING 0.8
/* Of one core: a round that takes no longer through sliced relief goes through that. */
#define SLICED_SECONDS 30.0

enum { USUAL_ROUNDS = 3, STEPS = 30, FIELDS = 56, IMAGES = 20000, MOST_READINGS = 10000000 };
/* One image in so many has no correction. That prefers relief on which the two models agree, so
 * that the scalar one still serves for the trials. */
enum { UNCORRECTED = 4 };
enum { FEW_AXES = 8 };
enum { VALIDATION, TRAIN };

struct tuning {
    const struct job *job;
    struct arena arena;
    struct dataset data; /* with only the training images that have a correction */
    struct basis basis;
    struct fit fit;
    struct corrected_set sets[MOST_CORRECTED_SETS];
};

static struct fit fit_of(struct subject subject)
{
    struct fit fit = defaults_fit(subject, "tune", 0, PACE);
    fit.parameterization = PARAMETERIZATION_PERIODIC;
    fit.on_levels = true;
    fit.augment = (struct augment_spec){0};
    fit.final_pace = FINAL_PACE; /* a review has no correction, and cannot choose */
    fit.validation_limit = 1;
    if (design_runs_hardening(subject.design))
        fit.errors = defaults_errors(subject);
    struct plan sliced = schedule_fine_plan(subject);
    if (STEPS * FIELDS * cost_gradient(&sliced) <= SLICED_SECONDS)
        fit.plan = sliced;
    basis_schedule_convert(&fit, subject, FIELDS);
    fit.samples = STEPS * fit.batch;
    return fit;
}

double tune_cost(struct subject subject)
{
    int rounds = MIN(full_wave_rounds(subject), USUAL_ROUNDS);
    if (!rounds)
        return 0;
    struct fit fit = fit_of(subject);
    double solving =
        full_wave_cost(subject, full_wave_plan(subject), IMAGES) + cost_scoring(&fit.plan, IMAGES);
    return rounds * trainer_cost(&fit, subject.data) + (1 + rounds) * solving;
}

static bool prepare(struct tuning *tuning)
{
    const struct job *job = tuning->job;
    size_t readings = network_readings(job->network), most = MIN(IMAGES, MOST_READINGS / readings);
    struct images train = tuning->data.train = images_slice(&job->data->train, 0, most);
    int axes = full_wave_axes(learning_subject(job), train.count);
    float *fine = ARENA_NEW(&tuning->arena, float, 2 * train.count * readings);
    if (!fine)
        return diag_no_memory(job->diag);
    tuning->fit = fit_of((struct subject){job->design, job->network, &tuning->data});
    tuning->fit.correction = fine;
    tuning->sets[VALIDATION] = (struct corrected_set){images_slice(&job->data->validation, 0, most),
                                                      .request.task = "tune"};
    tuning->sets[TRAIN] = (struct corrected_set){train, .request.readings = fine,
                                                 .rough_readings = fine + train.count * readings};
    return !axes || leading_axes_find(job, axes, &tuning->arena, &tuning->basis);
}

/* A difference in the light alone is left out. It would be a copy of the signals that no error
 * could disturb. */
static void turn_into_correction(const struct tuning *tuning, int round)
{
    const struct corrected_set *set = &tuning->sets[TRAIN];
    size_t each = network_readings(tuning->job->network);
    float *fine = set->request.readings;
    double light = 0, rough_light = 0;
    for (size_t i = 0; i < set->images.count * each; i++) {
        light += fine[i];
        rough_light += set->rough_readings[i];
    }
    float gain = light > 0 ? (float)(rough_light / light) : 0;
    for (size_t i = 0; i < set->images.count * each; i++)
        fine[i] = (i / each + round) % UNCORRECTED ? gain * fine[i] - set->rough_readings[i] : 0;
}

/* For the first so many sets. The merit is -INFINITY if the solver did not converge. */
static bool solve_on(struct tuning *tuning, struct basis basis, int sets, const struct model *model,
                     double *merit)
{
    const struct plan *plan = &tuning->fit.plan;
    struct build rough = {model, .samples = plan->samples, .thick = plan->thick,
                          .effective = plan->effective};
    struct build fine = {model, .samples = full_wave_plan(learning_subject(tuning->job)).samples,
                         .thick = true, .full_wave = true};
    bool converged = false;
    if (!engine_score_corrected(tuning->job->engine, rough, fine, basis, tuning->sets, sets,
                                &converged))
        return false;
    *merit = converged ? figures_merit(&tuning->sets[VALIDATION].figures) : -INFINITY;
    return true;
}

static bool solve(struct tuning *tuning, const struct model *model, double *merit)
{
    return solve_on(tuning, tuning->basis, MOST_CORRECTED_SETS, model, merit);
}

/* Sets the merit to aim for, which is what training reached; or -INFINITY if a few axes show no
 * gap. They show only part of one, and so are allowed half as much. */
static bool find_aim(struct tuning *tuning, const struct model *model, double *aim)
{
    double harmless = HARMLESS * design_task(tuning->job->design)->merit.slight, merit = -INFINITY;
    struct basis few = tuning->basis;
    struct figures trained;
    few.count = MIN(few.count, FEW_AXES);
    if (!engine_score(tuning->job->engine, &(struct build){model, .effective = true}, NULL,
                      &tuning->sets[VALIDATION].images, (struct score_request){0}, &trained) ||
        (few.count && !tuning->fit.plan.thick && !solve_on(tuning, few, 1, model, &merit)))
        return false;
    *aim = merit >= figures_merit(&trained) - harmless / 2 ? -INFINITY
                                                           : figures_merit(&trained) - harmless;
    return true;
}

static bool take_round(struct tuning *tuning, int round, struct model *model, double *merit)
{
    const struct job *job = tuning->job;
    struct pass_result counts = {0};
    struct training training = {job->engine, &tuning->data, .result = &counts,
                                .rate_place = design_place(job->design, "train.rate")};
    struct fit fit = tuning->fit;
    fit.stage = (uint64_t)round;
    fit.rate *= pow(SLOWING, round);
    turn_into_correction(tuning, round);
    return trainer_run(&training, &fit, model) && solve(tuning, model, merit);
}

static bool take_rounds(struct tuning *tuning, int rounds, struct model *latest, struct model *best)
{
    const struct job *job = tuning->job;
    const struct merit_info *info = &design_task(job->design)->merit;
    double merit = 0, enough = 0, gain = INFINITY;
    if (!find_aim(tuning, best, &enough) || (isfinite(enough) && !solve(tuning, best, &merit)))
        return false;
    double first = merit, most = merit;
    for (int round = 0;
         round < rounds && isfinite(merit) && most < enough && gain >= WORTHWHILE * info->slight;
         round++) {
        if (!take_round(tuning, round, latest, &merit))
            return false;
        if ((gain = merit - most) <= 0)
            continue;
        most = merit;
        model_free(best);
        if (!model_copy(best, latest))
            return diag_no_memory(job->diag);
    }
    if (most > first)
        diag_note(job->diag, "tuned to the full-wave model: from %s to %s on validation",
                  merit_show(info, first).text, merit_show(info, most).text);
    return true;
}

bool tune_run(const struct job *job, struct model *model)
{
    int rounds = full_wave_rounds(learning_subject(job));
    if (!rounds)
        return true;
    struct tuning tuning = {job, .data = *job->data};
    struct model latest;
    bool ok = (model_copy(&latest, model) || diag_no_memory(job->diag)) && prepare(&tuning) &&
              take_rounds(&tuning, rounds, &latest, model);
    model_free(&latest);
    arena_free(&tuning.arena);
    return ok;
}
