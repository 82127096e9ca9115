/* Each error alone: its loss against its size, and for placement its loss in each layer. Every
 * point uses the same units and images, so differences between points are not those of the draw. */
#include "base/numeric.h"
#include "passes/tolerance/limits.h"
#include "passes/tolerance/sample.h"

enum { LEAST_UNITS = 4, LEAST_POINTS = 4, MOST_POINTS = 6, POINTS_IN_ALL = 30 };

static double loss_at(const struct sweep *sweep, int point)
{
    return sweep->merit[0] - sweep->merit[point];
}

/* The first point that loses so much, or `count`. */
static int first_losing(const struct sweep *sweep, double loss)
{
    int point = 1;
    while (point < sweep->count && loss_at(sweep, point) < loss)
        point++;
    return point;
}

double sweep_size_at(const struct sweep *sweep, double loss)
{
    int above = first_losing(sweep, loss), below = above - 1;
    if (above == sweep->count)
        return sweep->size[below] * sqrt(loss / fmax(loss_at(sweep, below), loss / 16));
    double low = sqrt(fmax(loss_at(sweep, below), 0)), high = sqrt(loss_at(sweep, above));
    double along = (sqrt(loss) - low) / (high - low);
    return sweep->size[below] + along * (sweep->size[above] - sweep->size[below]);
}

/* Looks for the size whose loss is serious, and then fills in round it. 0 when nothing is left. */
static double next_size(const struct sweep *sweep, double serious, double largest)
{
    int last = sweep->count - 1, above = first_losing(sweep, serious);
    double top = sweep->size[last], bottom = sweep->size[1];
    if (above == 1)
        return bottom / (loss_at(sweep, 1) > 4 * serious ? 4 : 2);
    if (above > last && top < largest)
        return fmin(largest, top * (loss_at(sweep, last) < serious / 8 ? 4 : 2));
    bool starts_low = loss_at(sweep, 1) < serious / 8;
    if (above > last)
        return starts_low ? 0 : bottom / 2;
    bool wide = sweep->size[above] > 2.5 * sweep->size[above - 1];
    if (!wide && !starts_low)
        return bottom / 2;
    if (!wide && above == last && 2 * top <= largest)
        return 2 * top;
    return sqrt(sweep->size[above] * sweep->size[above - 1]);
}

static bool mean_loss(struct study *study, const struct sample *sample, enum error_kind kind,
                      double size, int only_layer, double *mean)
{
    struct error_sizes errors = {.noise_is_power =
                                     study->job->design->tolerances.errors.noise_is_power};
    errors.size[kind] = size;
    double sum = 0;
    for (int unit = 0; unit < sample->units; unit++) {
        double loss = 0;
        if (!sample_loss(study, sample, unit, &errors, only_layer, &loss))
            return false;
        sum += loss;
    }
    *mean = sum / sample->units;
    return true;
}

static void insert_point(const struct study *study, struct sweep *sweep, double size, double loss)
{
    int point = sweep->count++;
    for (; point > 0 && sweep->size[point - 1] > size; point--) {
        sweep->size[point] = sweep->size[point - 1];
        sweep->merit[point] = sweep->merit[point - 1];
    }
    double merit = study->stock.merit - loss;
    sweep->size[point] = size;
    sweep->merit[point] = merit_clamp(&design_task(study->job->design)->merit, merit);
}

static bool sweep_sizes(struct study *study, const struct sample *sample, int points,
                        struct sweep *sweep)
{
    double size = study->job->design->tolerances.errors.size[sweep->error];
    double largest = limits_largest(study->job, sweep->error);
    insert_point(study, sweep, 0, 0);
    for (int point = 0; point < points; point++) {
        double loss = 0;
        if (size == 0) {
            study->progress.total -= sample->units;
            continue;
        }
        if (!mean_loss(study, sample, sweep->error, size, 0, &loss))
            return false;
        sweep->loss = point == 0 ? loss : sweep->loss;
        insert_point(study, sweep, size, loss);
        size = next_size(sweep, study->serious_loss, largest);
    }
    return true;
}

static bool sweep_layers(struct study *study, const struct sample *sample, struct sweep *sweep)
{
    double size = study->job->design->tolerances.errors.size[sweep->error];
    if (sweep->layer_count == 1) {
        sweep->layer_loss[0] = sweep->loss;
        return true;
    }
    for (int layer = 0; layer < sweep->layer_count; layer++)
        if (!mean_loss(study, sample, sweep->error, size, layer + 1, &sweep->layer_loss[layer]))
            return false;
    return true;
}

/* Among equal losses, the error that is nearer to doing harm comes first. */
static bool ranks_before(const struct study *study, const struct sweep *one,
                         const struct sweep *other)
{
    const double *stated = study->job->design->tolerances.errors.size;
    if (one->loss != other->loss)
        return one->loss > other->loss;
    return stated[one->error] / sweep_size_at(one, study->serious_loss) >
           stated[other->error] / sweep_size_at(other, study->serious_loss);
}

static void rank_sweeps(const struct study *study)
{
    struct sweep *sweeps = study->result->sweeps;
    for (int i = 1; i < study->result->sweep_count; i++) {
        struct sweep moved = sweeps[i];
        int place = i;
        for (; place > 0 && ranks_before(study, &moved, &sweeps[place - 1]); place--)
            sweeps[place] = sweeps[place - 1];
        sweeps[place] = moved;
    }
}

/* Gives the number of points that the layers will take. */
static int list_sweeps(const struct design *design, struct tolerance_result *result)
{
    int points = 0;
    for (int kind = 0; kind < ERROR_COUNT; kind++) {
        if (!error_varies(&design->tolerances.errors, (enum error_kind)kind))
            continue;
        int layers = error_places_layers((enum error_kind)kind) ? design->layers.count : 0;
        result->sweeps[result->sweep_count++] =
            (struct sweep){.error = (enum error_kind)kind, .layer_count = layers};
        points += layers > 1 ? layers : 0;
    }
    return points;
}

bool study_sweeps(struct study *study, double seconds)
{
    struct tolerance_result *result = study->result;
    int total = list_sweeps(study->job->design, result);
    int points = (int)clamp((double)POINTS_IN_ALL / result->sweep_count, LEAST_POINTS, MOST_POINTS);
    total += points * result->sweep_count;
    struct sample sample;
    if (!sample_plan(study, "tolerance sweep", seconds / total, LEAST_UNITS, &sample))
        return false;
    result->sweep_samples =
        MIN(sample.images * (sample.drawn ? (size_t)sample.units : 1), study->stock.images.count);
    study_begin(study, "sweeps", total * sample.units);
    for (int i = 0; i < result->sweep_count; i++)
        if (!sweep_sizes(study, &sample, points, &result->sweeps[i]) ||
            !sweep_layers(study, &sample, &result->sweeps[i]))
            return false;
    diag_progress(study->job->diag, study->progress);
    rank_sweeps(study);
    return true;
}
