/* A batch forward and back. Under errors, offsets are drawn for each sample, errors of the surfaces
 * for each step, and those that change the hops themselves once in a few steps. Each rank takes a
 * portion of the samples. Rank 0 runs the head, and ends with the sum of the gradients. */
#include "engine/batch.h"

#include "base/numeric.h"
#include "engine/augment.h"
#include "engine/crew.h"
#include "engine/loss.h"
#include "engine/picture.h"
#include "engine/readout.h"
#include "engine/relay.h"
#include "engine/whitening.h"

#include <string.h>

/* Light under this share of the usual counts as dark, so that no slope is endless. */
#define DIM_SHARE 0.1
/* Efficiency also rises when stray light leaves the output plane. That counts for a little less
 * than light on the detector, so that a dim output is never the answer. */
#define STRAY_SHARE 0.85

enum { STEPS_PER_PLACING = 8 };

struct shard {
    float *by_power, *target;
    uint8_t *variant;
    double by_weight[MAX_CHANNELS];
    struct outcome sum;
};

struct batch {
    const struct lesson *lesson;
    const struct design *design;
    const struct images *images;
    struct diag *diag;
    int first, count; /* this rank's portion of the samples */
    struct rig rig;
    struct whitening whitening;
    struct relay *relay;
    struct head *head; /* on rank 0 */
    struct targets targets;
    struct shard *shards;
    float *reading, *by_reading; /* [sample][reading] */
    float *packed, *scores;      /* for the head */
    struct error_sizes offsets;  /* the errors that are drawn for each sample */
    struct error_sizes slow;     /* and those that need the system placed again */
    uint64_t placed;
    const struct step *step;
};

static struct unit unit_of(const struct batch *batch, struct error_sizes errors, uint64_t kind,
                           uint64_t number)
{
    struct random lesson =
        random_stream(batch->design->seed, batch->lesson->name, batch->lesson->stage);
    return (struct unit){.errors = errors,
                         .stream = random_branch(random_branch(lesson, kind), number)};
}

static void sort_errors(struct batch *batch)
{
    static const enum error_kind offsets[] = {ERROR_LATERAL, ERROR_INPUT_SHIFT,
                                              ERROR_DETECTOR_SHIFT};
    static const enum error_kind slow[] = {ERROR_AXIAL,       ERROR_TILT,
                                           ERROR_SOURCE_TILT, ERROR_SOURCE_CURVATURE,
                                           ERROR_INDEX,       ERROR_WAVELENGTH};
    const struct error_sizes *errors = &batch->lesson->errors;
    /* A perfect imager has no hop to carry an offset. */
    struct error_sizes *moving = batch->design->layers.count ? &batch->offsets : &batch->slow;
    for (size_t i = 0; i < COUNT_OF(offsets); i++)
        moving->size[offsets[i]] = errors->size[offsets[i]];
    for (size_t i = 0; i < COUNT_OF(slow); i++)
        batch->slow.size[slow[i]] = errors->size[slow[i]];
    batch->offsets.size[ERROR_DETECTOR_NOISE] = errors->size[ERROR_DETECTOR_NOISE];
    batch->offsets.noise_is_power = errors->noise_is_power;
}

static bool has_head(const struct design *design)
{
    return design->head.type != HEAD_NONE;
}

static enum view view_for(const struct design *design)
{
    if (design->train.loss == LOSS_MSE && design->detectors.count && !has_head(design))
        return VIEW_PLANE;
    return design->train.efficiency > 0 ? VIEW_TOTAL : VIEW_READINGS;
}

static bool add_teacher(struct batch *batch, struct engine *engine)
{
    const struct design *design = batch->design;
    struct arena *arena = &batch->rig.arena;
    size_t count = batch->lesson->batch;
    if (design->task == TASK_IMAGE) {
        batch->targets = targets_new(arena, batch->images, design->sensor.pixels);
    } else if (has_head(design)) {
        if (ranks_own())
            return true;
        batch->packed = ARENA_NEW(arena, float, 2 * count * design_readings(design));
        batch->scores = ARENA_NEW(arena, float, count * design->class_count);
        batch->head = head_new(design, (int)count, engine->pool);
        return batch->head;
    } else if (!design->detectors.count) {
        batch->relay = ARENA_NEW(arena, struct relay, 1);
        return batch->relay && relay_new(batch->relay, engine, design, batch->rig.staffing.shards);
    }
    return true;
}

static bool prepare(struct batch *batch, struct engine *engine)
{
    const struct lesson *lesson = batch->lesson;
    struct plan plan = lesson->plan;
    plan.view = view_for(batch->design);
    sort_errors(batch);
    struct staffing staffing =
        cost_staffing(&plan, pool_threads(engine->pool), MAX(batch->count, 1), true,
                      has_head(batch->design), engine->memory);
    struct unit unit = unit_of(batch, batch->slow, 0, 0);
    if (!rig_new(&batch->rig, engine, &plan, staffing, &unit) || !add_teacher(batch, engine) ||
        !whitening_new(&batch->whitening, &batch->rig, lesson->axes))
        return false;
    struct arena *arena = &batch->rig.arena;
    size_t readings = batch->rig.system.detection.readings;
    size_t rows =
        batch->head ? lesson->batch : MAX(staffing.shards, has_head(batch->design) * batch->count);
    batch->reading = ARENA_NEW(arena, float, rows *readings);
    batch->by_reading = ARENA_NEW(arena, float, rows *readings);
    batch->shards = ARENA_NEW(arena, struct shard, staffing.shards);
    for (int i = 0; batch->shards && i < staffing.shards; i++) {
        batch->shards[i].by_power =
            ARENA_NEW(arena, float, readings * batch->rig.system.channel_count);
        batch->shards[i].target = ARENA_NEW(arena, float, design_readings(batch->design));
        batch->shards[i].variant = ARENA_NEW(arena, uint8_t, shape_area(batch->images->shape));
    }
    return !arena->failed;
}

struct batch *batch_new(struct engine *engine, const struct lesson *lesson,
                        const struct images *images)
{
    if (!crew_brief(engine, ORDER_BATCH_NEW, (struct brief){.lesson = *lesson, .images = *images}))
        return NULL;
    struct portion portion = ranks_portion(ranks_own(), lesson->batch, 1);
    struct batch *batch = MEM_NEW(struct batch, 1);
    if (batch)
        *batch = (struct batch){.lesson = lesson,
                                .design = lesson->plan.design,
                                .images = images,
                                .diag = engine->diag,
                                .first = (int)portion.first,
                                .count = (int)portion.count};
    if (crew_agree(engine->diag, batch && prepare(batch, engine)) && batch &&
        whitening_learn(&batch->whitening, &batch->rig, engine->diag, images))
        return batch;
    batch_free(batch);
    return NULL;
}

void batch_free(struct batch *batch)
{
    if (!batch)
        return;
    crew_order(ORDER_BATCH_FREE);
    if (batch->relay)
        rig_free(&batch->relay->rig);
    if (batch->head)
        head_free(batch->head);
    rig_free(&batch->rig);
    mem_free(batch);
}

const struct head *batch_head(const struct batch *batch)
{
    return batch->head;
}

const struct design *batch_relay(const struct batch *batch)
{
    return batch->relay ? &batch->relay->design : NULL;
}

/* One sample of the step, and the space that it has. `index` counts from this rank's first. */
struct sample {
    int index, shard, label;
    size_t image;
    double weight;
    const struct flight *flight;
    float *reading, *by_reading;
};

static bool keeps_flights(const struct batch *batch)
{
    return batch->rig.staffing.flights >= batch->count;
}

static struct sample sample_at(const struct batch *batch, int index)
{
    const struct draw *draw = &batch->step->draws[index];
    int shard = index % batch->rig.staffing.shards;
    size_t row =
        (size_t)(has_head(batch->design) ? index : shard) * batch->rig.system.detection.readings;
    return (struct sample){.index = index,
                           .shard = shard,
                           .label = batch->images->label[draw->image],
                           .image = draw->image,
                           .weight = (double)draw->weight / batch->lesson->batch,
                           .flight = &batch->rig.flights[index % batch->rig.staffing.flights],
                           .reading = batch->reading + row,
                           .by_reading = batch->by_reading + row};
}

static const uint8_t *grey_of(const struct batch *batch, const struct sample *sample)
{
    struct shape shape = batch->images->shape;
    const uint8_t *grey = batch->images->grey + sample->image * shape_area(shape);
    uint8_t *variant = batch->shards[sample->shard].variant;
    if (!design_augments(batch->design))
        return grey;
    augment_image(batch->design, batch->step->draws[sample->index].variant, shape, grey, variant);
    return variant;
}

static void forward(const struct batch *batch, const struct sample *sample)
{
    const struct system *system = &batch->rig.system;
    const float *weight = batch->step->masks.model->weight;
    const uint8_t *grey = grey_of(batch, sample);
    struct unit unit =
        unit_of(batch, batch->offsets, 1,
                batch->step->number * batch->lesson->batch + batch->first + sample->index);
    system_encode(system, grey, sample->flight->cells);
    system_shift(system, &unit, sample->flight);
    system_forward(system, sample->flight, &batch->rig.rooms[sample->shard]);
    readout_merge(batch->design, weight, sample->flight->power, system->detection.readings,
                  sample->reading);
    if (unit.errors.size[ERROR_DETECTOR_NOISE] > 0)
        flaws_add_noise(&unit, 0, system_leaving(system, grey, weight), sample->reading,
                        design_readings(batch->design));
}

/* The loss of a sample that needs no others, with its weighted slope. */
static double own_loss(const struct batch *batch, const struct sample *sample)
{
    const struct design *design = batch->design;
    const struct system *system = &batch->rig.system;
    int readings = system->detection.readings;
    float *target = batch->shards[sample->shard].target;
    double loss;
    memset(sample->by_reading, 0, readings * sizeof *sample->by_reading);
    if (batch->relay)
        return relay_loss(batch->relay, sample->shard, batch->lesson->scale, sample->reading,
                          sample->label, sample->weight, sample->by_reading);
    if (design->task == TASK_IMAGE) {
        targets_get(&batch->targets, batch->images, sample->image, target);
        loss = loss_picture(target, sample->reading, design_readings(design), sample->by_reading);
    } else if (system->plan.view == VIEW_PLANE) {
        loss = loss_plane(design, system->layout.pitch.x * system->layout.pitch.y, sample->reading,
                          readings, sample->label, sample->by_reading);
    } else {
        loss = loss_detectors(design, batch->lesson->scale, sample->reading, sample->label,
                              sample->by_reading);
    }
    for (int i = 0; i < readings; i++)
        sample->by_reading[i] *= (float)sample->weight;
    return loss;
}

/* Gives the weighted loss, and adds its slope. */
static double reward_light(const struct batch *batch, const struct sample *sample)
{
    const struct step *step = batch->step;
    double right = readout_right(batch->design, sample->reading, sample->label);
    double light = fmax(right, 0) + DIM_SHARE * step->usual, price = sample->weight * step->price;
    for (int i = 0, count = design_readings(batch->design); i < count; i++)
        if (readout_is_right(batch->design, i, sample->label))
            sample->by_reading[i] -= (float)(price / light);
    int plane = design_readings(batch->design);
    double total = sample->reading[plane] + step->usual;
    sample->by_reading[plane] += (float)(price * STRAY_SHARE / total);
    return price * (STRAY_SHARE * log(total / step->usual) - log(light / step->usual));
}

static void backward(const struct batch *batch, const struct sample *sample)
{
    const struct system *system = &batch->rig.system;
    const struct design *design = batch->design;
    struct shard *shard = &batch->shards[sample->shard];
    int own = design_readings(design);
    shard->sum.right += sample->weight * readout_right(design, sample->reading, sample->label);
    shard->sum.total +=
        system->plan.view == VIEW_READINGS ? 0 : sample->weight * sample->reading[own];
    if (batch->step->price > 0)
        shard->sum.loss += reward_light(batch, sample);
    readout_merge_adjoint(design, batch->step->masks.model->weight, sample->flight->power,
                          system->detection.readings, sample->by_reading, shard->by_power,
                          shard->by_weight);
    system_adjoint(system, sample->flight, shard->by_power,
                   batch->rig.sums + sample->shard * system->channel_count, NULL,
                   &batch->rig.rooms[sample->shard]);
    whitening_note(&batch->whitening, &batch->rig, sample->shard, sample->flight);
}

static bool forward_shard(void *context, size_t shard, int worker)
{
    const struct batch *batch = context;
    (void)worker;
    for (int i = (int)shard; i < batch->count; i += batch->rig.staffing.shards) {
        struct sample sample = sample_at(batch, i);
        forward(batch, &sample);
    }
    return true;
}

static bool finish_shard(void *context, size_t shard, int worker)
{
    const struct batch *batch = context;
    (void)worker;
    for (int i = (int)shard; i < batch->count; i += batch->rig.staffing.shards) {
        struct sample sample = sample_at(batch, i);
        if (!has_head(batch->design) || !keeps_flights(batch))
            forward(batch, &sample);
        if (!has_head(batch->design))
            batch->shards[shard].sum.loss += sample.weight * own_loss(batch, &sample);
        backward(batch, &sample);
    }
    return true;
}

/* Turns a sample's scores into their weighted slopes. */
static double head_loss(const struct batch *batch, const struct sample *sample)
{
    int classes = batch->design->class_count;
    float *own = batch->scores + (size_t)sample->index * classes;
    double scores[MAX_CLASSES] = {0}, by_score[MAX_CLASSES];
    for (int i = 0; i < classes; i++)
        scores[i] = own[i];
    double loss = loss_softmax(scores, classes, sample->label, by_score);
    for (int i = 0; i < classes; i++)
        own[i] = (float)(sample->weight * by_score[i]);
    return sample->weight * loss;
}

static void run_head(struct batch *batch)
{
    const struct step *step = batch->step;
    int count = batch->lesson->batch;
    size_t own = design_readings(batch->design);
    float *by_packed = batch->packed + count * own;
    for (int i = 0; i < count; i++)
        memcpy(batch->packed + i * own, sample_at(batch, i).reading, own * sizeof(float));
    head_forward(batch->head, step->masks.model->head, batch->packed, count, batch->scores);
    for (int i = 0; i < count; i++) {
        struct sample sample = sample_at(batch, i);
        batch->shards->sum.loss += head_loss(batch, &sample);
    }
    head_backward(batch->head, step->masks.model->head, batch->scores, step->gradient->head,
                  by_packed);
    for (int i = 0; i < count; i++)
        memcpy(sample_at(batch, i).by_reading, by_packed + i * own, own * sizeof(float));
}

/* The head normalises over the batch, so every sample goes forward before any comes back. */
static void go_through_head(struct batch *batch)
{
    size_t size = batch->rig.system.detection.readings * sizeof(float);
    pool_run(batch->rig.pool, batch->rig.staffing.shards, forward_shard, batch);
    ranks_gather(batch->reading, batch->lesson->batch, 1, size);
    if (batch->head)
        run_head(batch);
    ranks_scatter(batch->by_reading, batch->lesson->batch, 1, size);
}

static bool set_up(struct batch *batch, const struct step *step)
{
    uint64_t placing = step->number / STEPS_PER_PLACING;
    struct unit slow = unit_of(batch, batch->slow, 0, placing);
    struct unit surfaces = unit_of(batch, batch->lesson->errors, 2, step->number);
    if (placing != batch->placed && error_sizes_any(&batch->slow) &&
        !system_place(&batch->rig.system, &slow))
        return false;
    batch->placed = placing;
    batch->step = step;
    memset(step->gradient->values, 0, step->gradient->count * sizeof(float));
    if (batch->relay) {
        memset(step->relay_gradient->values, 0, step->relay_gradient->count * sizeof(float));
        if (!system_set(&batch->relay->rig.system, (struct masks_view){.model = step->relay_model},
                        NULL))
            return false;
    }
    return system_set(&batch->rig.system, step->masks, &surfaces);
}

/* Sums this rank's shards. */
static bool collect(struct batch *batch, struct outcome *outcome)
{
    const struct step *step = batch->step;
    *outcome = (struct outcome){0};
    for (struct shard *shard = batch->shards; shard < batch->shards + batch->rig.staffing.shards;
         shard++) {
        outcome->loss += shard->sum.loss;
        outcome->right += shard->sum.right;
        outcome->total += shard->sum.total;
        for (int channel = 0; channel < step->gradient->channels; channel++)
            step->gradient->weight[channel] += (float)shard->by_weight[channel];
        shard->sum = (struct outcome){0};
        memset(shard->by_weight, 0, sizeof shard->by_weight);
    }
    return rig_pull(&batch->rig, step->masks, step->gradient) &&
           (!batch->relay ||
            rig_pull(&batch->relay->rig, (struct masks_view){.model = step->relay_model},
                     step->relay_gradient));
}

static void add_ranks(const struct batch *batch, struct outcome *outcome)
{
    double sums[] = {outcome->loss, outcome->right, outcome->total};
    ranks_add_doubles(sums, COUNT_OF(sums));
    *outcome = (struct outcome){sums[0], sums[1], sums[2]};
    crew_add_gradient(batch->step->gradient);
    if (batch->relay)
        crew_add_gradient(batch->step->relay_gradient);
}

bool batch_run(struct batch *batch, const struct step *step, struct outcome *outcome)
{
    if (!crew_deal(batch->diag, step, batch->images, batch->lesson->batch) ||
        !crew_agree(batch->diag, set_up(batch, step)))
        return false;
    if (has_head(batch->design))
        go_through_head(batch);
    pool_run(batch->rig.pool, batch->rig.staffing.shards, finish_shard, batch);
    whitening_apply(&batch->whitening, &batch->rig);
    if (!crew_agree(batch->diag, collect(batch, outcome)))
        return false;
    add_ranks(batch, outcome);
    return true;
}
