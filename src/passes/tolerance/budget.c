/* The inverse budget: the loosest tolerances that together give the wanted yield. The sweeps say
 * how to share the loss; rounds of whole units on validation images find how much load the margin
 * bears; and fresh units on the test set check the answer, without changing it. */
#include "base/numeric.h"
#include "passes/tolerance/allocation.h"
#include "passes/tolerance/sample.h"

enum { ROUNDS = 3, LEAST_UNITS = 12 };
/* With fewer, the noise of the images passes for spread among units, and tightens the budget. */
enum { ENOUGH_IMAGES = 400 };
#define WANTED_YIELD 0.9
/* The search aims at a yield of 95%, so that a check of few units seldom falls short of 90%. */
#define AIMED_DEVIATIONS 1.645
/* Where the search starts: the mean loss, as a share of the margin. */
#define FIRST_MEAN_LOSS 0.45

struct probe {
    double load, loss;
};

static struct allocation allocation_of(const struct study *study)
{
    struct allocation allocation = {.stated = study->job->design->tolerances.errors};
    for (int i = 0; i < study->result->sweep_count; i++) {
        const struct sweep *sweep = &study->result->sweeps[i];
        allocation.critical[sweep->error] = sweep_size_at(sweep, study->serious_loss);
        allocation.largest[sweep->error] = sweep->size[sweep->count - 1];
    }
    return allocation;
}

/* The loss that few units exceed at the last probe's load, from all probes at a load near it. */
static double bad_loss(const struct probe *probes, int count)
{
    double load = probes[count - 1].load, sum = 0, squares = 0, used = 0;
    for (int i = 0; i < count; i++) {
        double ratio = load / probes[i].load;
        if (ratio < 0.6 || ratio > 1 / 0.6)
            continue;
        sum += ratio * probes[i].loss;
        squares += square(ratio * probes[i].loss);
        used++;
    }
    double deviation = sqrt(fmax(squares - square(sum) / used, 0) / fmax(used - 1, 1));
    return sum / used + (AIMED_DEVIATIONS + 1 / sqrt(used)) * deviation;
}

/* A hardened design holds up and then falls off a cliff, so steps up are shorter than the square
 * law would give, and above all the last, which no units will try. */
static double next_load(double load, double bad, double margin, bool last)
{
    double ratio = margin / fmax(bad, margin / 16);
    if (ratio < 1)
        return load * pow(ratio, last ? 1.2 : 1);
    return load * (last ? fmin(sqrt(ratio), 1.3) : pow(ratio, 0.7));
}

static bool search(struct study *study, const struct sample *sample,
                   const struct allocation *allocation, double *load)
{
    struct probe *probes = ARENA_NEW(&study->arena, struct probe, (size_t)sample->units);
    if (!probes)
        return diag_no_memory(study->job->diag);
    double most = allocation_load(allocation, allocation->largest);
    *load = fmin(most, FIRST_MEAN_LOSS * study->margin / study->serious_loss);
    for (int round = 1, unit = 0; round <= ROUNDS; round++) {
        struct error_sizes sizes = allocation_sizes(allocation, *load);
        for (; unit * ROUNDS < sample->units * round; unit++) {
            probes[unit].load = *load;
            if (!sample_loss(study, sample, unit, &sizes, 0, &probes[unit].loss))
                return false;
        }
        *load =
            fmin(most, next_load(*load, bad_loss(probes, unit), study->margin, round == ROUNDS));
    }
    return true;
}

/* Down to two figures, with angles in degrees, but not below a stated size that it has reached. */
static double bench_size(enum error_kind kind, double size, double stated)
{
    if (size <= 0)
        return 0;
    double unit = error_info[kind].measure == MEASURE_ANGLE ? M_PI / 180 : 1;
    double scale = pow(10, 1 - floor(log10(size / unit)));
    double rounded = floor(size / unit * scale * (1 + 1e-9)) / scale * unit;
    return size >= stated ? fmax(rounded, stated) : rounded;
}

static void warn_unconfirmed(const struct study *study)
{
    const struct spread *check = &study->result->budget_check;
    if (check->yield < WANTED_YIELD)
        diag_warning(study->job->diag, design_place(study->job->design, "tolerances"),
                     "build more tightly than the budget, or ask for more trials",
                     "the tolerance budget is not confirmed: %.0f of %d fresh units passed, "
                     "short of %.0f%%",
                     check->yield * check->trials, check->trials, 100 * WANTED_YIELD);
}

bool study_budget(struct study *study, double seconds, int check_trials)
{
    struct tolerance_result *result = study->result;
    struct allocation allocation = allocation_of(study);
    struct sample sample;
    double load = 0;
    if (!sample_plan(study, "tolerance search", seconds, LEAST_UNITS, ENOUGH_IMAGES, &sample))
        return false;
    study_begin(study, "budget", sample.units + check_trials);
    if (!search(study, &sample, &allocation, &load))
        return false;
    result->budget = allocation_sizes(&allocation, load);
    for (int kind = 0; kind < ERROR_COUNT; kind++)
        result->budget.size[kind] = bench_size((enum error_kind)kind, result->budget.size[kind],
                                               allocation.stated.size[kind]);
    if (!study_trials(study, &study->build, &result->budget, "tolerance check", check_trials,
                      &result->budget_check))
        return false;
    result->has_budget = true;
    warn_unconfirmed(study);
    return true;
}
