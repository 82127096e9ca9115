/* Choosing the axes of the trials, and drawing the line. */
#include "passes/tolerance/shortcut.h"

#include "base/numeric.h"
#include "passes/leading_axes.h"

/* The scatter may be this share of a unit's slack, and this share of the falls themselves. */
#define SLACK_SHARE 0.15
#define FALL_SHARE 0.05
/* Falls that differ by under this share of the slack cannot show a slope, and leave it near 1. */
#define FAINT_SHARE 0.25
/* Past this, the axes miss too much of what the errors do. */
#define MOST_RATIO 1.4

struct falls {
    double whole[SHORTCUT_UNITS], leading[SHORTCUT_UNITS];
};

static double cost_on(const struct study *study, int axes)
{
    struct build build = study->build;
    build.basis.count = axes;
    return engine_score_cost(study->job->engine, &build, &study->job->design->tolerances.errors,
                             &study->stock.images);
}

static bool score_perfect(struct study *study, const struct images *images, double *merit)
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
    shortcut->basis = (struct basis){0};
    return !count || cost_on(study, count) > cost_on(study, 0) / 2 ||
           (leading_axes_find(study->job, count, &study->arena, &shortcut->basis) &&
            score_perfect(study, &study->stock.images, &shortcut->stock.perfect));
}

static bool measure_falls(struct study *study, const struct error_sizes *errors,
                          const struct images *images, struct basis basis, double perfect,
                          double *falls)
{
    struct build build = study->build;
    build.basis = basis;
    for (int i = 0; i < SHORTCUT_UNITS; i++) {
        if (!study_unit_as_built(study, &build, errors, "leading axes", study->shortcut.checked + i,
                                 images, &falls[i]))
            return false;
        falls[i] = perfect - falls[i];
    }
    return true;
}

static double mean_of(const double *falls)
{
    double sum = 0;
    for (int i = 0; i < SHORTCUT_UNITS; i++)
        sum += falls[i];
    return sum / SHORTCUT_UNITS;
}

/* The slope never makes a fall smaller. */
static double slope_of(const struct falls *falls, double slack)
{
    double own = square(FAINT_SHARE * slack), shared = own;
    for (int i = 0; i < SHORTCUT_UNITS; i++) {
        double leading = falls->leading[i] - mean_of(falls->leading);
        own += square(leading);
        shared += leading * (falls->whole[i] - mean_of(falls->whole));
    }
    return fmax(1, shared / own);
}

static void place_line(struct shortcut_line *line, const struct falls *falls, double ratio)
{
    double squares = 0;
    line->shift = mean_of(falls->whole) - ratio * mean_of(falls->leading);
    for (int i = 0; i < SHORTCUT_UNITS; i++)
        squares += square(falls->whole[i] - line->shift - ratio * falls->leading[i]);
    line->scatter = sqrt(squares / (SHORTCUT_UNITS - 1));
}

static bool keeps_to_a_line(struct shortcut *shortcut, const struct falls *falls, double slack)
{
    shortcut->ratio = slope_of(falls, slack);
    place_line(&shortcut->stock, falls, shortcut->ratio);
    double allowed = SLACK_SHARE * slack + FALL_SHARE * fabs(mean_of(falls->whole));
    return shortcut->ratio <= MOST_RATIO && shortcut->stock.scatter <= allowed &&
           fabs(shortcut->stock.shift) <= 2 * allowed;
}

bool shortcut_check(struct study *study, const struct error_sizes *errors)
{
    struct shortcut *shortcut = &study->shortcut;
    const struct images *images = &study->stock.images;
    struct falls falls;
    if (!shortcut->basis.count)
        return true;
    study_begin(study, "check axes", SHORTCUT_UNITS);
    bool ok =
        measure_falls(study, errors, images, (struct basis){0}, study->stock.merit, falls.whole);
    while (ok && shortcut->basis.count) {
        study->progress.total += SHORTCUT_UNITS;
        ok = measure_falls(study, errors, images, shortcut->basis, shortcut->stock.perfect,
                           falls.leading);
        if (!ok || keeps_to_a_line(shortcut, &falls, design_task(study->job->design)->merit.slack))
            break;
        ok = take_axes(study, 2 * shortcut->basis.count);
    }
    /* The budget goes on to smaller errors, whose falls a shift could wipe out. */
    shortcut->stock.shift = fmax(shortcut->stock.shift, 0);
    shortcut->checked += SHORTCUT_UNITS;
    return ok;
}

static bool place_for_trials(struct study *study, const struct error_sizes *errors)
{
    struct shortcut *shortcut = &study->shortcut;
    struct falls falls;
    study_begin(study, "check axes", 2 * SHORTCUT_UNITS);
    if (!score_perfect(study, &study->test, &shortcut->test.perfect) ||
        !measure_falls(study, errors, &study->test, (struct basis){0}, study->test_merit,
                       falls.whole) ||
        !measure_falls(study, errors, &study->test, shortcut->basis, shortcut->test.perfect,
                       falls.leading))
        return false;
    place_line(&shortcut->test, &falls, shortcut->ratio);
    shortcut->checked += SHORTCUT_UNITS;
    return true;
}

bool shortcut_open(struct study *study)
{
    const struct job *job = study->job;
    const struct error_sizes *errors = &job->design->tolerances.errors;
    struct subject subject = {job->design, job->network, job->data};
    struct plan plan = {job->network, job->data->test.shape, study->build.samples,
                        study->build.thick, .effective = study->build.effective};
    bool uncut = study->stock.images.count >= job->data->validation.count;
    if (!take_axes(study, uncut ? leading_axes_for(subject, plan) : 0) ||
        !shortcut_check(study, errors))
        return false;
    study->shortcut.stock.shift = 0; /* a sweep starts from no error, and so from no fall */
    return !study->shortcut.basis.count || place_for_trials(study, errors);
}
