/* The tolerance analysis: Monte Carlo trials of whole units, then sweeps and a budget, which
 * together take no longer than the trials did. docs/tolerances.md describes the method. */
#include "base/numeric.h"
#include "passes/tolerance/sample.h"

#include <string.h>

enum { USUAL_TRIALS = 100, LEAST_TRIAL_IMAGES = 250 };
/* However few the trials, the later stages get the time of this many. */
enum { LEAST_ALLOWANCE = 25 };
/* A trial that would take twice as long as this is cut to fewer images. */
#define TRIAL_SECONDS 4.0
/* How the later stages share their time. The rest is for scoring perfect units. */
#define STOCK_SHARE 0.03
#define SWEEP_SHARE 0.30
#define SEARCH_SHARE 0.24
#define CHECK_SHARE 0.40

/* Without `accept`, yield is counted this far below the verified merit. */
static double usual_drop(const struct design *design)
{
    return design->task == TASK_IMAGE ? 1 : 0.02;
}

static double verified_merit(const struct results *results)
{
    const struct pass_result *verify = &results->pass[PASS_VERIFY];
    return verify->done ? figures_merit(&verify->test) : NAN;
}

/* A checkpoint is of no use once the test set or the verified figure has changed. */
static uint64_t stamp_of(const struct job *job)
{
    double verified = verified_merit(job->results);
    uint64_t bits = 0;
    memcpy(&bits, &verified, sizeof bits);
    return random_stream(job->data->test_fingerprint, "tolerance stamp", bits).key;
}

static bool choose_test_images(struct study *study)
{
    const struct images *test = &study->job->data->test;
    long asked = study->job->design->verify_samples;
    size_t count = study_affordable(study, test, TRIAL_SECONDS, LEAST_TRIAL_IMAGES);
    if (asked > 0)
        count = MIN((size_t)asked, test->count);
    else if (study_cost(study, test, test->count) < 2 * study_cost(study, test, count))
        count = test->count;
    if (!journal_settle(&study->journal, &count, test->count))
        return false;
    study->test = images_slice(test, 0, count);
    study->result->samples = count;
    return true;
}

/* How far the trials' model scores above verification, which is finer and may be thick, on the
 * images that were verified. */
static bool measure_optimism(struct study *study, double *optimism)
{
    const struct job *job = study->job;
    double verified = verified_merit(job->results), merit = study->result->nominal;
    struct images images =
        images_slice(&job->data->test, 0, job->results->pass[PASS_VERIFY].test.samples);
    *optimism = 0;
    if (isnan(verified))
        return true;
    if (images.count != study->test.count &&
        !study_score(study, &study->build, NULL, &images, (struct score_request){0}, &merit))
        return false;
    *optimism = merit - verified;
    return true;
}

static void warn_of_optimism(const struct study *study, double optimism)
{
    const struct job *job = study->job;
    bool image = job->design->task == TASK_IMAGE, high = optimism > 0;
    if (fabs(optimism) <= usual_drop(job->design) / 2)
        return;
    diag_warning(job->diag, design_place(job->design, "tolerances"),
                 job->results->verify.thick && !study->build.thick
                     ? "<verify model=\"thick\"/> makes the trials thick too, and slower"
                     : "verification samples each neuron more finely: trust its figure",
                 "a perfect unit scores %.1f %s %s in the tolerance trials than it verified at, so "
                 "their mean and yield are %s",
                 fabs(optimism) * (image ? 1 : 100), image ? "dB" : "points",
                 high ? "more" : "less", high ? "optimistic" : "pessimistic");
}

static bool set_threshold(struct study *study)
{
    const struct design *design = study->job->design;
    struct tolerance_result *result = study->result;
    double verified = verified_merit(study->job->results), drop = usual_drop(design), optimism = 0;
    if (!study_score(study, &study->build, NULL, &study->test, (struct score_request){0},
                     &result->nominal) ||
        !measure_optimism(study, &optimism))
        return false;
    result->threshold = design->tolerances.accept;
    if (result->threshold <= 0)
        result->threshold = fmax((isnan(verified) ? result->nominal : verified) - drop, 0);
    study->margin = result->nominal - fmax(optimism, 0) - result->threshold;
    study->serious_loss = fmax(study->margin, drop);
    warn_of_optimism(study, optimism);
    return true;
}

static bool run_trials(struct study *study, const struct model *unhardened, int trials)
{
    const struct error_sizes *errors = &study->job->design->tolerances.errors;
    const char *purpose = "tolerance trial";
    struct build before = study->build;
    before.model = unhardened;
    study_begin(study, "tolerance", unhardened ? 2.0 * trials : trials);
    return study_trials(study, &study->build, errors, purpose, trials, &study->result->hardened) &&
           (!unhardened ||
            study_trials(study, &before, errors, purpose, trials, &study->result->unhardened));
}

static bool explore(struct study *study, int trials)
{
    const struct design *design = study->job->design;
    int allowance = MAX(trials, LEAST_ALLOWANCE);
    double seconds = allowance * study_cost(study, &study->test, study->test.count);
    if (!stock_open(study, STOCK_SHARE * seconds) || !study_sweeps(study, SWEEP_SHARE * seconds))
        return false;
    if (study->margin > 1e-9)
        return study_budget(study, SEARCH_SHARE * seconds, (int)(CHECK_SHARE * allowance));
    diag_warning(study->job->diag, design_place(design, "tolerances.accept"),
                 design->tolerances.accept > 0
                     ? "train for longer, or set accept lower"
                     : "give accept, below what a perfect unit scores in the trials",
                 "there is no tolerance budget, since a perfect unit has nothing to spare");
    return true;
}

static bool analyse(struct study *study, const struct model *unhardened)
{
    const struct tolerances_spec *tolerances = &study->job->design->tolerances;
    int trials = tolerances->trials > 0 ? tolerances->trials : USUAL_TRIALS;
    return choose_test_images(study) && set_threshold(study) &&
           run_trials(study, unhardened, trials) &&
           (!error_sizes_any(&tolerances->errors) || explore(study, trials));
}

/* The pass's own figures are those of the mean unit. */
static struct pass_result summarize(const struct study *study)
{
    bool image = study->job->design->task == TASK_IMAGE;
    double mean = study->result->hardened.mean;
    return (struct pass_result){.seconds = diag_clock() - study->journal.started,
                                .test = {.samples = study->test.count,
                                         .accuracy = image ? NAN : mean,
                                         .efficiency = NAN,
                                         .contrast = NAN,
                                         .delivered = NAN,
                                         .psnr = image ? mean : NAN,
                                         .ssim = NAN},
                                .validation = NAN,
                                .rounded = NAN};
}

struct build pass_trial_build(const struct design *design, const struct medium *media,
                              const struct model *model)
{
    bool thick = design->verify_model == OPTICS_THICK && media->height;
    return (struct build){.model = model,
                          .samples = thick ? pass_verify_samples(design) : 1,
                          .thick = thick,
                          .shadows = design->verify_model == OPTICS_AUTOMATIC};
}

bool pass_tolerance(const struct job *job, const struct model *model,
                    const struct model *unhardened)
{
    struct study study = {.job = job,
                          .result = &job->results->tolerance,
                          .build = pass_trial_build(job->design, job->media, model)};
    *study.result = (struct tolerance_result){.thick = study.build.thick};
    bool good = journal_open(&study.journal, job, stamp_of(job)) && analyse(&study, unhardened);
    if (good)
        job->results->pass[PASS_TOLERANCE] = summarize(&study);
    else if (job->diag->status == D2NNC_INTERRUPTED)
        journal_save(&study.journal);
    journal_close(&study.journal);
    arena_free(&study.arena);
    return good;
}
