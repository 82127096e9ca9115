/* Scoring units: their cost, their images and their progress. */
#include "passes/tolerance/study.h"

#include "base/numeric.h"

/* A unit that would take twice as long as this is cut to fewer images. */
#define UNIT_SECONDS 4.0

enum { LEAST_UNIT_IMAGES = 250 };

double study_cost(const struct study *study, const struct images *images, size_t count)
{
    struct images some = images_slice(images, 0, count);
    return engine_score_cost(study->job->engine, &study->build,
                             study->job->design->tolerances.errors.size[ERROR_TILT], &some);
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

bool study_choose_images(struct study *study, const struct images *all, struct images *chosen)
{
    size_t count = study_affordable(study, all, UNIT_SECONDS, LEAST_UNIT_IMAGES);
    if (study_cost(study, all, all->count) < 2 * study_cost(study, all, count))
        count = all->count;
    if (!journal_settle(&study->journal, &count, all->count))
        return false;
    *chosen = images_slice(all, 0, count);
    return true;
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

bool study_unit(struct study *study, const struct build *build, const struct error_sizes *errors,
                const char *purpose, int index, const struct images *images, double *merit)
{
    struct unit unit = {*errors, random_stream(study->job->design->seed, purpose, (uint64_t)index),
                        0};
    if (!journal_recall(&study->journal, merit) &&
        !(study_score(study, build, &unit, images, (struct score_request){0}, merit) &&
          journal_add(&study->journal, *merit)))
        return false;
    study_count(study);
    return true;
}
