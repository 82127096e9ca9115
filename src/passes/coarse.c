/* Moving masks between a grid and one of half its resolution. */
#include "passes/coarse.h"

#include "base/numeric.h"
#include "engine/optimiser.h"

#include <string.h>

/* A round of training is worth another if it gains this share of a slight difference. */
#define WORTHWHILE 0.3

/* These take the shape of the smaller picture. With a `period`, values are averaged the short way
 * round. */
typedef void resampling(float *to, const float *from, struct shape shape, double period);

static double step_between(double from, double to, double period)
{
    return period > 0 ? remainder(to - from, period) : to - from;
}

static void reduce(float *to, const float *from, struct shape shape, double period)
{
    size_t stride = 2 * (size_t)shape.columns;
    for (size_t row = 0; row < (size_t)shape.rows; row++) {
        for (size_t column = 0; column < (size_t)shape.columns; column++) {
            const float *block = from + 2 * row * stride + 2 * column;
            double steps = 0;
            for (size_t corner = 1; corner < 4; corner++)
                steps += step_between(*block, block[corner / 2 * stride + corner % 2], period);
            *to++ = (float)(*block + steps / 4);
        }
    }
}

/* Repeating each value keeps more of what was learnt than interpolating does. */
static void enlarge(float *to, const float *from, struct shape shape, double period)
{
    (void)period;
    for (size_t row = 0; row < 2 * (size_t)shape.rows; row++)
        for (size_t column = 0; column < 2 * (size_t)shape.columns; column++)
            *to++ = from[row / 2 * shape.columns + column / 2];
}

static void resample(const struct job *job, struct model *to, const struct model *from,
                     struct shape smaller, resampling *how)
{
    for (int stack = 0; stack < to->stacks; stack++) {
        bool bounded = optimiser_span(job->network, stack).bounded;
        for (int layer = 0; layer < to->layers; layer++) {
            size_t there = model_offset(to, stack, layer), here = model_offset(from, stack, layer);
            if (to->phase)
                how(to->phase + there, from->phase + here, smaller, bounded ? 0 : TWO_PI);
            if (to->amplitude)
                how(to->amplitude + there, from->amplitude + here, smaller, 0);
        }
    }
    if (to->head)
        memcpy(to->head, from->head, to->head_count * sizeof *to->head);
    memcpy(to->weight, from->weight, to->channels * sizeof *to->weight);
}

static bool run_fit(const struct job *job, const struct training *training, const struct fit *fit,
                    struct model *model)
{
    if (layers_neurons(&fit->plan.network->layers) == layers_neurons(&job->network->layers))
        return trainer_run(training, fit, model);
    struct model coarse;
    struct model_shape shape = network_model_shape(fit->plan.network);
    shape.head = model->head_count; /* which a fit with no head hands on as it is */
    if (!model_new(&coarse, shape))
        return diag_no_memory(job->diag);
    resample(job, &coarse, model, coarse.pixels[0], reduce);
    bool ok = trainer_run(training, fit, &coarse);
    if (ok)
        resample(job, model, &coarse, coarse.pixels[0], enlarge);
    model_free(&coarse);
    return ok;
}

/* A checkpoint's own fit was due, and its place tells whether a round before it had gained. */
bool coarse_run(const struct job *job, const struct training *training,
                const struct schedule *schedule, struct model *model)
{
    bool gaining = true, gained = false;
    int first = job->resume ? (int)MIN(job->resume->stage, MAX_FITS) : 0;
    for (int i = first; i < schedule->count; i++) {
        enum when when = schedule->when[i];
        if (job->resume && i == first)
            gained =
                when == IF_GAINED || (when == WHILE_GAINING && i && schedule->when[i - 1] == when);
        if (when == WHILE_GAINING ? !gaining : when != ALWAYS && gained != (when == IF_GAINED))
            continue;
        double before = training->result->validation;
        if (!run_fit(job, training, &schedule->fits[i], model))
            return false;
        if (when == WHILE_GAINING) {
            gaining = training->result->validation - before >
                      WORTHWHILE * design_task(job->design)->merit.slight;
            gained |= gaining;
        }
    }
    return true;
}
