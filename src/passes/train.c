/* The training pass: continuous masks, in the real material. */
#include "base/numeric.h"
#include "engine/optimiser.h"
#include "passes/constants.h"
#include "passes/learning.h"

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

static bool start_model(const struct job *job, const struct design *design, struct model *model)
{
    if (!model_new(model, model_shape_for(design)) || !start_head(job->design, model))
        return diag_no_memory(job->diag);
    optimiser_flatten(design, job->media, model);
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

/* Doubles a picture by bilinear weights. With a `period`, neighbours count the short way round. */
static void enlarge(float *to, const float *from, struct shape shape, double period)
{
    for (int row = 0; to && row < 2 * shape.rows; row++) {
        int y = row / 2, other_y = MAX(0, MIN(shape.rows - 1, y + (row % 2 ? 1 : -1)));
        for (int column = 0; column < 2 * shape.columns; column++) {
            int x = column / 2, other_x = MAX(0, MIN(shape.columns - 1, x + (column % 2 ? 1 : -1)));
            double own = from[(size_t)y * shape.columns + x], sum = own;
            for (int corner = 1; corner < 4; corner++) {
                double step = from[(size_t)(corner / 2 ? other_y : y) * shape.columns +
                                   (corner % 2 ? other_x : x)] -
                              own;
                sum += (corner == 3 ? 1 : 3) / 16.0 * (period > 0 ? remainder(step, period) : step);
            }
            *to++ = (float)sum;
        }
    }
}

static void refine(const struct job *job, const struct model *coarse, struct model *model)
{
    for (int stack = 0; stack < model->stacks; stack++) {
        bool bounded = optimiser_span(job->design, &job->media[stack]).bounded;
        for (int layer = 0; layer < model->layers; layer++) {
            size_t to = model_offset(model, stack, layer), at = model_offset(coarse, stack, layer);
            if (model->phase)
                enlarge(model->phase + to, coarse->phase + at, coarse->pixels,
                        bounded ? 0 : TWO_PI);
            if (model->amplitude)
                enlarge(model->amplitude + to, coarse->amplitude + at, coarse->pixels, 0);
        }
    }
    take_values(model->head, coarse->head, model->head_count);
    take_values(model->weight, coarse->weight, model->channels);
}

static bool train_coarse(const struct job *job, const struct course *course,
                         const struct lesson *lesson, struct model *model)
{
    struct model coarse;
    bool ok =
        start_model(job, lesson->plan.design, &coarse) && trainer_run(course, lesson, &coarse);
    if (ok)
        refine(job, &coarse, model);
    model_free(&coarse);
    return ok;
}

bool pass_train(const struct job *job, const struct model *from, struct model *out)
{
    const struct design *design = job->design;
    struct course course = learning_begin(job, PASS_TRAIN);
    struct syllabus syllabus;
    lessons_for_training(&syllabus, learning_subject(job), !from);
    bool ok = start_model(job, design, out);
    if (ok && from) {
        take_over(out, from);
        ok = !optimiser_span(design, job->media).bounded || constants_choose(job, out);
    }
    for (const struct lesson *lesson = syllabus.lessons;
         ok && lesson < syllabus.lessons + syllabus.count; lesson++)
        ok = lesson->plan.design == &syllabus.coarse ? train_coarse(job, &course, lesson, out)
                                                     : trainer_run(&course, lesson, out);
    return ok && learning_end(job, &course, out);
}
