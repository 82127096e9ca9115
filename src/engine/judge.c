/* Counting right answers and light. */
#include "engine/judge.h"

#include "base/numeric.h"
#include "engine/loss.h"
#include "engine/readout.h"
#include "ir/head.h"

#include <string.h>

bool judge_new(struct judge *judge, const struct design *design, const struct model *model,
               const struct images *images, struct score_request request, int stride, int block,
               struct pool *pool)
{
    *judge = (struct judge){.design = design, .model = model, .request = request, .stride = stride};
    if (design->task == TASK_IMAGE) {
        judge->targets = targets_new(&judge->arena, images, design->sensor.pixels);
        judge->target = ARENA_NEW(&judge->arena, float, design_readings(design));
    }
    if (design->head.type == HEAD_NONE)
        return !judge->arena.failed;
    judge->packed = ARENA_NEW(&judge->arena, float, (size_t)block *design_readings(design));
    judge->scores = ARENA_NEW(&judge->arena, float, (size_t)block * design->class_count);
    judge->head = head_new(design, MIN(MIN(block, 64), head_batch_limit(design)), pool);
    return judge->head && !judge->arena.failed;
}

void judge_free(struct judge *judge)
{
    if (judge->head)
        head_free(judge->head);
    arena_free(&judge->arena);
}

static double strongest_rival(const struct design *design, const struct signals *signals, int label)
{
    double rival = 0;
    for (int i = 0; i < design->class_count; i++)
        rival = i == label ? rival : fmax(rival, signals->plus[i]);
    return rival;
}

/* Whether the image is classed rightly. */
static bool classify(struct judge *judge, size_t in_block, const float *reading, int label,
                     double *rival)
{
    const struct design *design = judge->design;
    const struct score_request *request = &judge->request;
    int classes = design->class_count;
    double scores[MAX_CLASSES] = {0};
    struct signals signals;
    readout_signals(design, reading, &signals);
    readout_scores(design, &signals, scores);
    *rival = design->detectors.count ? strongest_rival(design, &signals, label) : NAN;
    for (int i = 0; judge->head && i < classes; i++)
        scores[i] = judge->scores[in_block * classes + i];
    int winner = readout_winner(scores, classes);
    if (request->predictions)
        request->predictions[judge->count] = (uint16_t)winner;
    if (request->doubt)
        request->doubt[judge->count] = (float)-expm1(
            -(judge->head ? loss_softmax(scores, classes, label, NULL)
                          : loss_detectors(design, request->scale, reading, label, NULL)));
    return winner == label;
}

static void compare(struct judge *judge, const struct images *block, size_t image,
                    const float *reading)
{
    targets_get(&judge->targets, block, image, judge->target);
    struct likeness likeness = picture_likeness(judge->target, reading, judge->targets.cells);
    judge->psnr += likeness.psnr;
    judge->ssim += likeness.ssim;
    if (judge->request.doubt)
        judge->request.doubt[judge->count] =
            (float)loss_picture(judge->target, reading, design_readings(judge->design), NULL);
}

void judge_add(struct judge *judge, const struct images *block, const float *readings,
               const float *leaving)
{
    size_t own = design_readings(judge->design);
    for (size_t i = 0; judge->head && i < block->count; i++)
        memcpy(judge->packed + i * own, readings + i * judge->stride, own * sizeof *readings);
    if (judge->head)
        head_predict(judge->head, judge->model->head, judge->packed, (int)block->count,
                     judge->scores);
    for (size_t i = 0; i < block->count; i++, judge->count++, readings += judge->stride) {
        double right = readout_right(judge->design, readings, block->label[i]), rival = NAN;
        judge->right += right;
        judge->leaving += leaving[i];
        if (judge->request.leaving)
            judge->request.leaving[judge->count] = leaving[i];
        if (judge->request.readings)
            memcpy(judge->request.readings + judge->count * own, readings, own * sizeof *readings);
        if (judge->target)
            compare(judge, block, i, readings);
        else if (!classify(judge, i, readings, block->label[i], &rival))
            continue;
        judge->correct++;
        judge->correct_right += right;
        judge->correct_lead += right - rival;
        judge->correct_total += (size_t)judge->stride > own ? readings[own] : NAN;
    }
}

struct figures judge_figures(const struct judge *judge)
{
    double count = (double)judge->count;
    return (struct figures){.samples = judge->count,
                            .accuracy = judge->target ? NAN : (double)judge->correct / count,
                            .efficiency = judge->correct_right / judge->correct_total,
                            .contrast = judge->correct_lead / judge->correct_total,
                            .delivered = judge->leaving > 0 ? judge->right / judge->leaving : 0,
                            .psnr = judge->target ? judge->psnr / count : NAN,
                            .ssim = judge->target ? judge->ssim / count : NAN};
}
