/* The verifying pass: the files as they were read back, more finely sampled than in training. */
#include "base/numeric.h"
#include "engine/readout.h"
#include "optics/planner.h"
#include "passes/learning.h"

#include <stdlib.h>

static void average_readings(const struct design *design, const struct images *images,
                             const float *readings, double *mean)
{
    size_t count = design_readings(design), seen[MAX_CLASSES] = {0};
    for (size_t image = 0; image < images->count; image++)
        seen[images->label[image]]++;
    for (size_t image = 0; image < images->count; image++)
        for (size_t i = 0, label = images->label[image]; i < count; i++)
            mean[label * count + i] += readings[image * count + i] / (double)seen[label];
}

static double lead_of(const struct network *network, const float *reading, int winner)
{
    struct signals signals;
    double rival = -INFINITY;
    readout_signals(network, reading, &signals);
    for (int i = 0; i < network->class_count; i++)
        rival = i == winner ? rival : fmax(rival, signals.plus[i] - signals.minus[i]);
    return signals.plus[winner] - signals.minus[winner] - rival;
}

/* The median lead of the winner, in sigmas of the detectors' noise. */
static bool find_margin(const struct job *job, const struct images *images,
                        struct score_request scored, double *margin)
{
    const struct design *design = job->design;
    const struct error_sizes *errors = &design->tolerances.errors;
    if (errors->size[ERROR_DETECTOR_NOISE] <= 0 || design->head.type != HEAD_NONE)
        return true;
    double *leads = MEM_NEW(double, images->count);
    if (!leads)
        return false;
    for (size_t i = 0; i < images->count; i++) {
        double sigma = flaws_noise_sigma(errors, scored.leaving[i]);
        leads[i] = sigma > 0 ? lead_of(job->network, scored.readings + i * design_readings(design),
                                       scored.predictions[i]) /
                                   sigma
                             : 0;
    }
    qsort(leads, images->count, sizeof *leads, compare_doubles);
    *margin = leads[images->count / 2];
    mem_free(leads);
    return true;
}

static void warn_of_gap(const struct job *job, double thin, double thick)
{
    const char *hint = "trust the thick figure; a coarser pitch, a higher index, fewer levels or "
                       "more quantize epochs narrow the gap";
    struct place place = design_layer_place(job->design, 0, "pitch");
    const struct merit_info *merit = &design_task(job->design)->merit;
    if (thin - thick > merit->slight)
        diag_warning(job->diag, place, hint,
                     "as thick relief the plates score %s, where the thin model gives %s",
                     merit_show(merit, thick).text, merit_show(merit, thin).text);
}

/* Masks that were not trained are expected to guess. */
static void warn_of_guessing(const struct job *job, const struct images *images)
{
    const struct pass_result *pass = job->results->pass;
    double least = images_least_useful(images);
    if (pass[PASS_TRAIN].trained_samples > 0 && pass[PASS_TRAIN].test.accuracy < least &&
        pass[PASS_VERIFY].test.accuracy < least)
        diag_warning(
            job->diag, design_place(job->design, "train"),
            "train for longer, and check that the objects show what tells the classes apart",
            "%s %.1f%%, little better than the %.1f%% of guessing",
            job->design->layers.count ? "the masks score" : "the head scores",
            100 * pass[PASS_VERIFY].test.accuracy, 100 * images_guessing(images));
}

static bool score(const struct job *job, struct build build, const struct images *images,
                  struct score_request request)
{
    struct verify_result *verify = &job->results->verify;
    struct figures *figures = &job->results->pass[PASS_VERIFY].test, thin;
    if (!engine_score(job->engine, &build, NULL, images, request, figures))
        return false;
    verify->thin = figures_merit(figures);
    if (!build.thick)
        return true;
    build.thick = false;
    if (!engine_score(job->engine, &build, NULL, images,
                      (struct score_request){.task = "verify thin"}, &thin))
        return false;
    verify->thin = figures_merit(&thin);
    warn_of_gap(job, verify->thin, figures_merit(figures));
    return true;
}

bool pass_verify(const struct job *job, const struct model *model, const struct surface *surfaces)
{
    const struct design *design = job->design;
    struct results *results = job->results;
    double start = diag_clock();
    struct plan plan = schedule_verify_plan(learning_subject(job));
    struct images images =
        images_slice(&job->data->test, 0, schedule_verify_count(learning_subject(job)));
    struct verify_result *verify = &results->verify;
    *verify = (struct verify_result){.thick = plan.thick,
                                     .samples_across = plan.samples,
                                     .slices = layout_most_slices(&plan),
                                     .available = job->data->test.count,
                                     .margin = NAN};
    results->pass[PASS_VERIFY] =
        (struct pass_result){.rounded = NAN, .validation = NAN, .validation_delivered = NAN};
    struct score_request request = {.task = "verify"};
    bool classify = design_task(design)->has_classes, ok = true;
    if (classify) {
        request.predictions = verify->predictions =
            ARENA_NEW(&results->arena, uint16_t, images.count);
        request.readings = MEM_NEW(float, images.count *design_readings(design));
        request.leaving = MEM_NEW(float, images.count);
        verify->mean_reading = ARENA_NEW(&results->arena, double,
                                         (size_t)design->class_count *design_readings(design));
        ok = (request.predictions && request.readings && request.leaving && verify->mean_reading) ||
             diag_no_memory(job->diag);
    }
    ok = ok && score(job, (struct build){model, surfaces, plan.samples, .thick = plan.thick},
                     &images, request);
    if (ok && classify) {
        warn_of_guessing(job, &images);
        average_readings(design, &images, request.readings, verify->mean_reading);
        ok = find_margin(job, &images, request, &verify->margin) || diag_no_memory(job->diag);
    }
    mem_free(request.readings);
    mem_free(request.leaving);
    results->pass[PASS_VERIFY].seconds = diag_clock() - start;
    return ok;
}
