/* Scoring units: their cost, their progress, and Monte Carlo trials. */
#include "passes/tolerance/study.h"

#include "base/numeric.h"
#include "passes/tolerance/spread.h"

double study_cost(const struct study *study, const struct images *images, size_t count)
{
    struct images some = images_slice(images, 0, count);
    return engine_score_cost(study->job->engine, &study->build, &some);
}

size_t study_affordable(const struct study *study, const struct images *images, double seconds,
                        size_t least)
{
    size_t low = MIN(least, images->count), high = images->count;
    while (low < high) {
        size_t middle = high - (high - low) / 2;
        if (study_cost(study, images, middle) <= seconds)
            low = middle;
        else
            high = middle - 1;
    }
    return low;
}

void study_begin(struct study *study, const char *task, double units)
{
    study->progress = (d2nnc_progress){.task = task, .unit = "units", .total = units};
    diag_progress(study->job->diag, study->progress);
}

void study_count(struct study *study)
{
    study->progress.done++;
    diag_progress(study->job->diag, study->progress);
}

bool study_score(struct study *study, const struct build *build, const struct unit *unit,
                 const struct images *images, struct score_request request, double *merit)
{
    struct figures figures;
    if (diag_interrupted(study->job->diag) ||
        !engine_score(study->job->engine, build, unit, images, request, &figures))
        return false;
    *merit = figures_merit(&figures);
    return true;
}

bool study_trials(struct study *study, const struct build *build, const struct error_sizes *errors,
                  const char *purpose, int trials, struct spread *spread)
{
    const struct job *job = study->job;
    double *merits = ARENA_NEW(&job->results->arena, double, (size_t)trials);
    if (!merits)
        return diag_no_memory(job->diag);
    for (int i = 0; i < trials; i++) {
        struct unit unit = {*errors, random_stream(job->design->seed, purpose, (uint64_t)i), 0};
        if (i > 0 && !error_sizes_any(errors))
            merits[i] = merits[0];
        else if (!journal_recall(&study->journal, &merits[i]) &&
                 !(study_score(study, build, &unit, &study->test, (struct score_request){0},
                               &merits[i]) &&
                   journal_add(&study->journal, merits[i])))
            return false;
        study_count(study);
    }
    *spread = (struct spread){.trials = trials, .accuracies = merits};
    return spread_summarize(spread, study->result->threshold) || diag_no_memory(job->diag);
}
