/* Each error alone: its loss against its size, and for placement its loss in each layer. Every
 * point uses the same units and images, so differences between points are not those of the draw. */
#include "base/numeric.h"
#include "optics/tilt.h"
#include "passes/tolerance/sample.h"

enum { LEAST_UNITS = 4, LEAST_POINTS = 4, MOST_POINTS = 6, POINTS_IN_ALL = 30 };

static double loss_at(const struct sweep *sweep, int point)
{
    return sweep->accuracy[0] - sweep->accuracy[point];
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

/* The least clear space along the axis, between a plate's relief and what comes next. */
static double least_gap(const struct job *job)
{
    const struct layers_spec *layers = &job->design->layers;
    double gap = layers->gap[0];
    for (int stack = 0; stack < design_stacks(job->design); stack++)
        for (int i = 1; i <= layers->count; i++)
            gap = fmin(gap,
                       layers->gap[i] - job->media[stack].base - medium_relief(&job->media[stack]));
    return gap;
}

/* A tilted plate is simulated in steps, which the planned cost does not count. So a sweep takes at
 * most one more of them than the trials did. */
static double affordable_tilt(const struct design *design, double tilt)
{
    double pitch = design->layers.pitch, wavelength = design->source.wavelength[0];
    double stated = design->tolerances.errors.size[ERROR_TILT];
    struct vec2 reach = {pitch * design->layers.pixels.columns / 2,
                         pitch * design->layers.pixels.rows / 2};
    int steps = 1 + tilt_repeats((struct vec2){stated, stated}, reach, wavelength, pitch);
    while (tilt_repeats((struct vec2){tilt, tilt}, reach, wavelength, pitch) > steps)
        tilt *= 0.9;
    return tilt;
}

/* Past this an error is no longer a tolerance: parts collide, or the model stops holding. */
static double largest_size(const struct job *job, enum error_kind kind)
{
    const struct design *design = job->design;
    double pitch = design->layers.pitch, wavelength = design->source.wavelength[0];
    double width = design->layers.count > 0
                       ? pitch * MAX(design->layers.pixels.columns, design->layers.pixels.rows)
                       : fmax(design->input.size.x, design->input.size.y);
    double angle = 5 * M_PI / 180;
    switch (kind) {
    case ERROR_LATERAL:
    case ERROR_INPUT_SHIFT:
    case ERROR_DETECTOR_SHIFT:
        return width / 8;
    case ERROR_AXIAL:
        return least_gap(job) / 4;
    case ERROR_ROTATION:
        return 2 * angle;
    case ERROR_TILT:
        return affordable_tilt(design, fmin(angle, least_gap(job) / (4 * width)));
    case ERROR_SOURCE_TILT:
        return fmin(angle, wavelength / (4 * pitch));
    case ERROR_HEIGHT:
        return job->media[0].height ? medium_relief(&job->media[0]) / 2 : wavelength / 2;
    case ERROR_BLUR:
    case ERROR_OVERLAY:
        return pitch;
    case ERROR_CD_BIAS:
        return pitch / 4;
    case ERROR_INDEX:
        return (design->material.n[0] - 1) / 2;
    case ERROR_WAVELENGTH:
        return 0.2;
    default:
        return 0.5;
    }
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
        sweep->accuracy[point] = sweep->accuracy[point - 1];
    }
    double merit = study->stock.merit - loss;
    sweep->size[point] = size;
    sweep->accuracy[point] = study->job->design->task == TASK_IMAGE ? merit : clamp(merit, 0, 1);
}

static bool sweep_sizes(struct study *study, const struct sample *sample, int points,
                        struct sweep *sweep)
{
    double size = study->job->design->tolerances.errors.size[sweep->error];
    double largest = largest_size(study->job, sweep->error);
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
        if (design->tolerances.errors.size[kind] <= 0)
            continue;
        int layers = error_info[kind].placement ? design->layers.count : 0;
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
    if (!sample_plan(study, "tolerance sweep", seconds / total, LEAST_UNITS, 0, &sample))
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
