/* Beginning and ending a pass, and keeping thick relief in step with the thin model. */
#include "passes/learning.h"

#include "base/numeric.h"
#include "engine/cost.h"

#define TEST_SECONDS 120.0
#define GAP_SECONDS 40.0

enum { LEAST_IMAGES = 16 };

struct subject learning_subject(const struct job *job)
{
    return (struct subject){job->design, job->media, job->data};
}

struct course learning_begin(const struct job *job, enum pass pass)
{
    struct pass_result *result = &job->results->pass[pass];
    *result = job->resume ? job->resume->so_far : (struct pass_result){.rounded = NAN};
    return (struct course){job->engine,
                           job->data,
                           job->resume,
                           job->save,
                           job->save_context,
                           result,
                           diag_clock() - result->seconds};
}

static struct plan thin_plan(struct subject subject)
{
    return (struct plan){.design = subject.design,
                         .media = subject.media,
                         .image = subject.data->test.shape,
                         .shadows = true};
}

static size_t test_count(struct subject subject)
{
    struct plan plan = thin_plan(subject);
    return lessons_affordable(&plan, subject.data->test.count, TEST_SECONDS, LEAST_IMAGES);
}

bool pass_test(const struct job *job, const struct model *model, struct figures *figures)
{
    struct images images = images_slice(&job->data->test, 0, test_count(learning_subject(job)));
    return engine_score(job->engine, &(struct build){.model = model, .shadows = true}, NULL,
                        &images, (struct score_request){.efficiency = true}, figures);
}

double learning_end_cost(struct subject subject)
{
    struct plan plan = thin_plan(subject);
    double count = (double)test_count(subject);
    return cost_scoring(&plan, count) + cost_placing(&plan) +
           cost_forward(&plan) * cost_efficiency_images(&plan, count);
}

bool learning_end(const struct job *job, const struct course *course, const struct model *model)
{
    if (!pass_test(job, model, &course->result->test))
        return false;
    double floor = job->design->train.efficiency, reached = course->result->test.efficiency;
    if (reached < floor)
        diag_warning(job->diag, design_place(job->design, "train.efficiency"),
                     "train for longer, or use larger detectors or more layers",
                     "the efficiency is %.1f%%, short of the %.1f%% that was asked for",
                     100 * reached, 100 * floor);
    course->result->seconds = diag_clock() - course->started;
    return true;
}

static struct plan thick_plan(struct subject subject)
{
    struct plan plan = thin_plan(subject);
    plan.samples = pass_verify_samples(subject.design);
    plan.thick = true;
    return plan;
}

/* The validation images on which the two models are compared; 0 when they need not be. */
static size_t gap_count(struct subject subject, const struct lesson *lesson)
{
    struct plan plan = thick_plan(subject);
    if (lesson->samples <= 0 || !layout_is_tall(subject.design, subject.media) ||
        LEAST_IMAGES * cost_forward(&plan) > 4 * GAP_SECONDS)
        return 0;
    return lessons_affordable(&plan, subject.data->validation.count, GAP_SECONDS, LEAST_IMAGES);
}

double learning_on_levels_cost(struct subject subject, const struct lesson *lesson)
{
    struct plan thin = thin_plan(subject), thick = thick_plan(subject);
    double count = (double)gap_count(subject, lesson);
    return trainer_cost(lesson, subject.data) +
           (count > 0 ? cost_scoring(&thin, count) + cost_scoring(&thick, count) : 0);
}

static bool merit_as(const struct job *job, const struct model *model, const struct images *images,
                     bool thick, uint16_t *predictions, double *merit)
{
    struct build build = {.model = model,
                          .samples = thick ? pass_verify_samples(job->design) : 1,
                          .thick = thick,
                          .shadows = true};
    struct score_request request = {.task = thick ? "compare thick" : NULL,
                                    .predictions = predictions};
    struct figures figures;
    if (!engine_score(job->engine, &build, NULL, images, request, &figures))
        return false;
    *merit = figures_merit(&figures);
    return true;
}

/* A point of accuracy, and the standard error of the comparison. */
static double tolerable_gap(const struct images *images, const uint16_t *thin,
                            const uint16_t *thick)
{
    double differing = 0;
    for (size_t i = 0; i < images->count; i++)
        differing += (thin[i] == images->label[i]) != (thick[i] == images->label[i]);
    return 0.01 + sqrt(differing) / (double)images->count;
}

/* An imager may lose a decibel. */
static bool find_gap(const struct job *job, const struct model *model, const struct images *images,
                     bool *wide)
{
    bool classify = job->design->task == TASK_CLASSIFY;
    uint16_t *by_thin = classify ? MEM_NEW(uint16_t, 2 * images->count) : NULL;
    if (classify && !by_thin)
        return diag_no_memory(job->diag);
    uint16_t *by_thick = classify ? by_thin + images->count : NULL;
    double thin = 0, thick = 0;
    bool ok = merit_as(job, model, images, false, by_thin, &thin) &&
              merit_as(job, model, images, true, by_thick, &thick);
    *wide = ok && thin - thick > (classify ? tolerable_gap(images, by_thin, by_thick) : 1);
    mem_free(by_thin);
    return ok;
}

bool learning_on_levels(const struct job *job, const struct course *course,
                        const struct lesson *lesson, struct model *model)
{
    if (!trainer_run(course, lesson, model))
        return false;
    struct images images =
        images_slice(&job->data->validation, 0, gap_count(learning_subject(job), lesson));
    if (!images.count)
        return true;
    struct lesson slices = lesson_through_slices(lesson);
    slices.validation_limit = images.count;
    if (!job->resume || job->resume->stage < slices.stage) {
        bool wide = false;
        if (!find_gap(job, model, &images, &wide))
            return false;
        if (!wide)
            return true;
        diag_note(
            job->diag,
            "thick relief does worse than thin on validation: fine-tuning through its slices");
    }
    return trainer_run(course, &slices, model);
}
