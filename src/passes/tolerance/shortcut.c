/* Choosing the axes of the trials, and finding the ratio. */
#include "passes/tolerance/shortcut.h"

#include "base/numeric.h"
#include "passes/leading_axes.h"

/* The scatter may be this share of a unit's slack, and this share of the falls themselves. */
#define SLACK_SHARE 0.15
#define FALL_SHARE 0.05
/* Falls under this share of the slack are too small to show the ratio, and so leave it near 1. */
#define FAINT_SHARE 0.25
/* Past this, the axes miss too much of what the errors do. */
#define MOST_RATIO 1.4

/* The merit of a perfect unit on the axes. */
static bool anchor(struct study *study, const struct images *images, double *merit)
{
    struct build build = study->build;
    build.basis = study->shortcut.basis;
    return journal_recall(&study->journal, merit) ||
           (study_score(study, &build, NULL, images, (struct score_request){0}, merit) &&
            journal_add(&study->journal, *merit));
}

static bool take_axes(struct study *study, int count)
{
    struct shortcut *shortcut = &study->shortcut;
    struct build build = study->build;
    double tilt = study->job->design->tolerances.errors.size[ERROR_TILT];
    double whole = engine_score_cost(study->job->engine, &build, tilt, &study->stock.images);
    build.basis.count = count;
    shortcut->basis = (struct basis){0};
    if (!count ||
        engine_score_cost(study->job->engine, &build, tilt, &study->stock.images) > whole / 2)
        return true;
    return leading_axes_find(study->job, count, &study->arena, &shortcut->basis) &&
           anchor(study, &study->stock.images, &shortcut->stock_merit) &&
           anchor(study, &study->test, &shortcut->test_merit);
}

static bool measure_falls(struct study *study, const struct error_sizes *errors, struct basis basis,
                          double *falls)
{
    struct build build = study->build;
    double perfect = basis.count ? study->shortcut.stock_merit : study->stock.merit;
    build.basis = basis;
    for (int i = 0; i < SHORTCUT_UNITS; i++) {
        if (!study_unit_as_built(study, &build, errors, "leading axes", study->shortcut.checked + i,
                                 &study->stock.images, &falls[i]))
            return false;
        falls[i] = perfect - falls[i];
    }
    return true;
}

/* Sets the ratio, which never flatters, and gives whether the falls keep close to it. */
static bool fit_ratio(struct shortcut *shortcut, const double *whole, const double *leading,
                      double slack)
{
    double faint = FAINT_SHARE * slack * SHORTCUT_UNITS, sums[2] = {0}, scatter = 0, size = 0;
    for (int i = 0; i < SHORTCUT_UNITS; i++) {
        sums[0] += whole[i];
        sums[1] += leading[i];
    }
    shortcut->ratio = fmax(1, 1 + (sums[0] - sums[1]) / fmax(sums[1], faint));
    for (int i = 0; i < SHORTCUT_UNITS; i++) {
        scatter += square(whole[i] - shortcut->ratio * leading[i]) / SHORTCUT_UNITS;
        size += square(whole[i]) / SHORTCUT_UNITS;
    }
    shortcut->scatter = sqrt(scatter);
    return shortcut->ratio <= MOST_RATIO &&
           shortcut->scatter <= SLACK_SHARE * slack + FALL_SHARE * sqrt(size);
}

bool shortcut_check(struct study *study, const struct error_sizes *errors)
{
    struct shortcut *shortcut = &study->shortcut;
    double whole[SHORTCUT_UNITS], leading[SHORTCUT_UNITS];
    if (!shortcut->basis.count)
        return true;
    study_begin(study, "check axes", 2 * SHORTCUT_UNITS);
    bool ok = measure_falls(study, errors, (struct basis){0}, whole);
    while (ok && shortcut->basis.count) {
        ok = measure_falls(study, errors, shortcut->basis, leading);
        if (!ok ||
            fit_ratio(shortcut, whole, leading, design_task(study->job->design)->merit.slack))
            break;
        study->progress.total += SHORTCUT_UNITS;
        ok = take_axes(study, 2 * shortcut->basis.count);
    }
    shortcut->checked += SHORTCUT_UNITS;
    return ok;
}

bool shortcut_open(struct study *study)
{
    const struct job *job = study->job;
    struct plan plan = {job->network, job->data->test.shape, study->build.samples,
                        study->build.thick, .effective = study->build.effective};
    bool uncut = study->stock.images.count >= job->data->validation.count;
    int count =
        uncut ? leading_axes_for((struct subject){job->design, job->network, job->data}, plan) : 0;
    return take_axes(study, count) && shortcut_check(study, &job->design->tolerances.errors);
}
