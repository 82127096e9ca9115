/* The training pass: continuous masks, in the real material. */
#include "base/numeric.h"
#include "engine/optimiser.h"
#include "passes/coarse.h"
#include "passes/constants.h"

#include <string.h>

static bool start_head(const struct design *design, struct model *model)
{
    if (design->head.type == HEAD_NONE)
        return true;
    struct head *head = head_new(design, 1, NULL);
    if (head) {
        head_start(head, random_stream(design->seed, "head", 0), model->head);
        head_free(head);
    }
    return head;
}

static bool start_model(const struct job *job, struct model *model)
{
    if (!model_new(model, model_shape_for(job->design)) || !start_head(job->design, model))
        return diag_no_memory(job->diag);
    optimiser_flatten(job->design, job->media, model);
    return true;
}

static void take_values(float *to, const float *from, size_t count)
{
    if (to && from)
        memcpy(to, from, count * sizeof *to);
}

/* Takes whatever `from` has that the model has too. A lone stack is copied to every stack. */
static void take_over(struct model *model, const struct model *from)
{
    size_t count = model_offset(model, 1, 0);
    for (int stack = 0; stack < model->stacks; stack++) {
        size_t to = model_offset(model, stack, 0),
               at = model_offset(from, MIN(stack, from->stacks - 1), 0);
        if (model->phase && from->phase)
            take_values(model->phase + to, from->phase + at, count);
        if (model->amplitude && from->amplitude)
            take_values(model->amplitude + to, from->amplitude + at, count);
        if (model->bias && from->bias)
            take_values(model->bias + 2 * to, from->bias + 2 * at, 2 * count);
    }
    if (model->head_count == from->head_count)
        take_values(model->head, from->head, model->head_count);
    if (model->channels == from->channels)
        take_values(model->weight, from->weight, model->channels);
}

static bool is_bounded(const struct job *job)
{
    for (int stack = 0; stack < design_stacks(job->design); stack++)
        if (optimiser_span(job->design, job->media, stack).bounded)
            return true;
    return false;
}

bool pass_train(const struct job *job, const struct model *from, struct model *out)
{
    struct course course = learning_begin(job, PASS_TRAIN);
    struct syllabus syllabus;
    lessons_for_training(&syllabus, learning_subject(job), !from);
    bool ok = start_model(job, out);
    if (ok && from) {
        take_over(out, from);
        bool untrained = job->design->train.epochs == 0;
        syllabus.lessons->as_given = untrained;
        ok = (untrained && job->imported) || !is_bounded(job) || constants_choose(job, out);
    }
    for (const struct lesson *lesson = syllabus.lessons;
         ok && lesson < syllabus.lessons + syllabus.count; lesson++)
        ok = coarse_run(job, &course, lesson, out);
    return ok && learning_end(job, &course, out);
}
