/* A batch forward and back. Each rank takes a portion of the samples. Rank 0 runs the head, and
 * ends with the sum of the gradients. */
#include "engine/batch.h"

#include "base/numeric.h"
#include "device/card.h"
#include "engine/augment.h"
#include "engine/distribute.h"
#include "engine/loss.h"
#include "engine/readout.h"
#include "engine/tasks.h"

#include <string.h>

struct worker {
    float *power, *by_power, *scratch, *target, *variant;
    double by_weight[MAX_CHANNELS];
    struct outcome sum;
};

struct batch {
    struct arena arena;
    const struct fit *fit;
    const struct network *network;
    const struct images *images;
    struct diag *diag;
    struct mailbox mailbox;
    int first, count; /* this rank's portion of the samples */
    struct simulator *simulator;
    const struct system *system;
    struct whitening whitening;
    /* A teacher that needs all the batch's readings before any sample can go back: */
    struct virtual_layer *virtual_layer;
    struct head *head; /* on rank 0 */
    bool together;
    struct targets targets;
    struct worker *workers;
    float *reading, *by_reading; /* [sample or worker][reading] */
    float *packed, *scores;      /* for the head */
    int *labels;                 /* [sample], as are the weights */
    double *weights;
    struct step_errors errors;
    const struct step *step;
};

static enum view view_for(const struct fit *fit)
{
    const struct network *network = fit->plan.network;
    enum view view =
        network->head ? VIEW_READINGS : task_rows[network->task].view(network, fit->loss);
    return view == VIEW_READINGS && fit->efficiency > 0 ? VIEW_TOTAL : view;
}

static bool needs_virtual_layer(const struct network *network)
{
    return !task_rows[network->task].has_targets && !network->head && !network->detectors.count;
}

static bool add_teacher(struct batch *batch, struct engine *engine)
{
    const struct network *network = batch->network;
    size_t count = batch->fit->batch;
    if (task_rows[network->task].has_targets)
        batch->targets = targets_new(&batch->arena, batch->images, network->sensor.pixels);
    if (needs_virtual_layer(network)) {
        batch->virtual_layer = ARENA_NEW(&batch->arena, struct virtual_layer, 1);
        return batch->virtual_layer && virtual_layer_new(batch->virtual_layer, engine->device,
                                                         network, MAX(batch->count, 1));
    }
    if (!network->head || ranks_own())
        return true;
    batch->packed = ARENA_NEW(&batch->arena, float, 2 * count * network_readings(network));
    batch->scores = ARENA_NEW(&batch->arena, float, count * network->class_count);
    batch->head = head_new(network->head, (int)count, engine->pool);
    return batch->head;
}

static void add_workers(struct batch *batch)
{
    struct arena *arena = &batch->arena;
    int workers = batch->simulator->workers;
    size_t readings = batch->system->detection.readings,
           powers = readings * batch->system->channel_count;
    size_t rows = batch->head ? batch->fit->batch : batch->together ? batch->count : workers;
    batch->reading = ARENA_NEW(arena, float, rows *readings);
    batch->by_reading = ARENA_NEW(arena, float, rows *readings);
    batch->labels = ARENA_NEW(arena, int, batch->fit->batch);
    batch->weights = ARENA_NEW(arena, double, batch->fit->batch);
    batch->workers = ARENA_NEW(arena, struct worker, workers);
    for (int i = 0; batch->workers && i < workers; i++)
        batch->workers[i] = (struct worker){
            .power = ARENA_NEW(arena, float, powers),
            .by_power = ARENA_NEW(arena, float, powers),
            .scratch = ARENA_NEW(arena, float, batch->system->detection.point_count),
            .target = ARENA_NEW(arena, float, network_readings(batch->network)),
            .variant = ARENA_NEW(arena, float, shape_area(batch->images->shape))};
}

static bool prepare(struct batch *batch, struct engine *engine)
{
    struct plan plan = batch->fit->plan;
    plan.view = view_for(batch->fit);
    batch->errors = step_errors_of(batch->fit);
    batch->together = batch->network->head || needs_virtual_layer(batch->network);
    struct unit unit = step_errors_opening(&batch->errors);
    /* A card sends the axes along with the samples. */
    int count = MAX(batch->count, 1) + (card_gpu(engine->device) ? batch->fit->axes : 0);
    batch->simulator =
        simulator_open(engine->device, &plan, (struct load){count, true, batch->together}, &unit);
    if (!batch->simulator)
        return false;
    batch->system = &batch->simulator->system;
    if (!add_teacher(batch, engine))
        return false;
    add_workers(batch);
    return whitening_new(&batch->whitening, batch->simulator, batch->fit->axes, &batch->arena);
}

struct batch *batch_new(struct engine *engine, const struct fit *fit, const struct images *images)
{
    if (!distribute_brief(engine, ORDER_BATCH_NEW, (struct brief){.fit = *fit, .images = *images}))
        return NULL;
    struct portion portion = ranks_portion(ranks_own(), fit->batch, 1);
    struct batch *batch = MEM_NEW(struct batch, 1);
    if (batch)
        *batch = (struct batch){.fit = fit,
                                .network = fit->plan.network,
                                .images = images,
                                .diag = engine->diag,
                                .first = (int)portion.first,
                                .count = (int)portion.count};
    if (distribute_agree(engine->diag, batch && prepare(batch, engine)) && batch &&
        whitening_learn(&batch->whitening, engine->diag, images))
        return batch;
    batch_free(batch);
    return NULL;
}

void batch_free(struct batch *batch)
{
    if (!batch)
        return;
    distribute_order(ORDER_BATCH_FREE);
    if (batch->virtual_layer)
        virtual_layer_free(batch->virtual_layer);
    if (batch->head)
        head_free(batch->head);
    simulator_close(batch->simulator);
    mailbox_free(&batch->mailbox);
    arena_free(&batch->arena);
    mem_free(batch);
}

const struct head *batch_head(const struct batch *batch)
{
    return batch->head;
}

const struct network *batch_virtual_layer(const struct batch *batch)
{
    return batch->virtual_layer ? &batch->virtual_layer->network : NULL;
}

struct batch_parts batch_parts(struct batch *batch)
{
    return (struct batch_parts){batch->simulator, &batch->errors, &batch->whitening,
                                batch->virtual_layer};
}

static void show(void *context, int sample, int worker, float complex *cells, struct unit *moved)
{
    const struct batch *batch = context;
    const struct draw *draw = &batch->step->draws[sample];
    float *variant = batch->workers[worker].variant;
    *moved = step_errors_moved(&batch->errors, &batch->system->layout, batch->step->number,
                               batch->first + sample);
    if (!augment_varies(&batch->fit->augment)) {
        system_encode(batch->system, batch->images, draw->image, cells);
        return;
    }
    augment_image(&batch->fit->augment, batch->fit->seed, draw->variant, batch->images, draw->image,
                  variant);
    system_encode_values(batch->system, variant, cells);
}

static size_t row_of(const struct batch *batch, int sample, int worker)
{
    return (size_t)(batch->together ? sample : worker) * batch->system->detection.readings;
}

static void take_readings(void *context, int sample, int worker, const float complex *cells,
                          float *values)
{
    const struct batch *batch = context;
    const float *weight = batch->step->masks.model->weight;
    float *power = batch->workers[worker].power,
          *reading = batch->reading + row_of(batch, sample, worker);
    system_read(batch->system, values, power);
    readout_merge(batch->network, weight, power, batch->system->detection.readings, reading);
    if (batch->errors.offsets.size[ERROR_DETECTOR_NOISE] > 0) {
        struct unit unit =
            step_errors_sample(&batch->errors, batch->step->number, batch->first + sample);
        flaws_add_noise(&unit, 0, system_leaving(batch->system, cells, weight), reading,
                        network_readings(batch->network));
    }
}

/* The weighted loss of a sample that needs no others, with its slope. */
static double own_loss(const struct batch *batch, int sample, int worker)
{
    const struct system *system = batch->system;
    struct vec2 pitch = system->layout.read.pitch;
    float *by_reading = batch->by_reading + row_of(batch, sample, worker);
    struct example example = {batch->network,
                              batch->images,
                              batch->step->draws[sample].image,
                              batch->reading + row_of(batch, sample, worker),
                              system->plan.view,
                              system->detection.readings,
                              pitch.x * pitch.y,
                              batch->fit->scale,
                              .targets = &batch->targets,
                              .target = batch->workers[worker].target};
    memset(by_reading, 0, example.count * sizeof *by_reading);
    double loss = task_rows[batch->network->task].loss(&example, by_reading);
    for (int i = 0; i < example.count; i++)
        by_reading[i] *= (float)batch->weights[sample];
    return batch->weights[sample] * loss;
}

/* Gives the weighted loss, and adds its slope. */
static double reward_light(const struct batch *batch, int sample, const float *reading,
                           float *by_reading)
{
    const struct step *step = batch->step;
    int plane = network_readings(batch->network), label = batch->labels[sample];
    double right = readout_right(batch->network, reading, label),
           price = batch->weights[sample] * step->price;
    double light = fmax(right, 0) + DIM_SHARE * step->usual, total = reading[plane] + step->usual;
    for (int i = 0; i < plane; i++)
        if (readout_is_right(batch->network, i, label))
            by_reading[i] -= (float)(price / light);
    by_reading[plane] += (float)(price * STRAY_SHARE / total);
    return price * (STRAY_SHARE * log(total / step->usual) - log(light / step->usual));
}

static void turn_back(void *context, int sample, int worker, const float complex *cells,
                      float *values)
{
    const struct batch *batch = context;
    const struct system *system = batch->system;
    struct worker *own = &batch->workers[worker];
    const float *reading = batch->reading + row_of(batch, sample, worker);
    float *by_reading = batch->by_reading + row_of(batch, sample, worker);
    double weight = batch->weights[sample];
    if (batch->together) {
        system_read(system, values, own->power);
    } else {
        take_readings(context, sample, worker, cells, values);
        own->sum.loss += own_loss(batch, sample, worker);
    }
    own->sum.right += weight * readout_right(batch->network, reading, batch->labels[sample]);
    if (system->plan.view != VIEW_READINGS)
        own->sum.total += weight * reading[network_readings(batch->network)];
    if (batch->step->price > 0)
        own->sum.loss += reward_light(batch, sample, reading, by_reading);
    readout_merge_adjoint(batch->network, batch->step->masks.model->weight, own->power,
                          system->detection.readings, by_reading, own->by_power, own->by_weight);
    system_read_adjoint(system, own->by_power, values, own->scratch);
    whitening_note(&batch->whitening, worker, cells, values);
}

/* Turns a sample's scores into their weighted slopes. */
static double head_loss(const struct batch *batch, int sample)
{
    int classes = batch->network->class_count;
    float *own = batch->scores + (size_t)sample * classes;
    double scores[MAX_CLASSES] = {0}, by_score[MAX_CLASSES];
    for (int i = 0; i < classes; i++)
        scores[i] = own[i];
    double loss = loss_softmax(scores, classes, batch->labels[sample], by_score);
    for (int i = 0; i < classes; i++)
        own[i] = (float)(batch->weights[sample] * by_score[i]);
    return batch->weights[sample] * loss;
}

static void run_head(struct batch *batch)
{
    const struct step *step = batch->step;
    int count = batch->fit->batch;
    size_t own = network_readings(batch->network);
    float *by_packed = batch->packed + count * own;
    for (int i = 0; i < count; i++)
        memcpy(batch->packed + i * own, batch->reading + row_of(batch, i, 0), own * sizeof(float));
    head_forward(batch->head, step->masks.model->head, batch->packed, count, batch->scores);
    for (int i = 0; i < count; i++)
        batch->workers->sum.loss += head_loss(batch, i);
    head_backward(batch->head, step->masks.model->head, batch->scores, step->gradient->head,
                  by_packed);
    for (int i = 0; i < count; i++)
        memcpy(batch->by_reading + row_of(batch, i, 0), by_packed + i * own, own * sizeof(float));
}

/* A head normalises over the whole batch, so it runs on one rank. */
static bool teach_together(struct batch *batch)
{
    size_t readings = batch->system->detection.readings;
    struct batch_io io = {batch->count, batch, show, take_readings, NULL};
    bool ok = simulator_ops(batch->simulator)->run(batch->simulator, &io, RUN_FORWARD);
    memset(batch->by_reading, 0,
           (batch->head ? batch->fit->batch : batch->count) * readings * sizeof(float));
    if (batch->virtual_layer) {
        struct taught_batch taught = {batch->count,      readings,      batch->reading,
                                      batch->by_reading, batch->labels, batch->weights,
                                      batch->fit->scale};
        return ok && virtual_layer_teach(batch->virtual_layer, &taught, &batch->workers->sum.loss);
    }
    ranks_gather(batch->reading, batch->fit->batch, 1, readings * sizeof(float));
    if (batch->head)
        run_head(batch);
    ranks_scatter(batch->by_reading, batch->fit->batch, 1, readings * sizeof(float));
    return ok;
}

static bool set_up(struct batch *batch, const struct step *step)
{
    struct unit surfaces = step_errors_surfaces(&batch->errors, step->number);
    batch->step = step;
    for (int i = 0; i < (batch->head ? batch->fit->batch : batch->count); i++) {
        batch->labels[i] = batch->images->label[step->draws[i].image];
        batch->weights[i] = (double)step->draws[i].weight / batch->fit->batch;
    }
    memset(step->gradient->values, 0, step->gradient->count * sizeof(float));
    if (batch->virtual_layer) {
        struct simulator *own = batch->virtual_layer->simulator;
        memset(step->virtual_gradient->values, 0, step->virtual_gradient->count * sizeof(float));
        if (!simulator_ops(own)->set(own, (struct masks_view){.model = step->virtual_model}, NULL))
            return false;
    }
    return step_errors_place(&batch->errors, batch->simulator, step->number) &&
           simulator_ops(batch->simulator)->set(batch->simulator, step->masks, &surfaces);
}

/* Sums this rank's workers. */
static bool collect(struct batch *batch, struct outcome *outcome)
{
    const struct step *step = batch->step;
    struct simulator *own = batch->virtual_layer ? batch->virtual_layer->simulator : NULL;
    *outcome = (struct outcome){0};
    for (struct worker *worker = batch->workers;
         worker < batch->workers + batch->simulator->workers; worker++) {
        outcome->loss += worker->sum.loss;
        outcome->right += worker->sum.right;
        outcome->total += worker->sum.total;
        for (int channel = 0; channel < step->gradient->channels; channel++)
            step->gradient->weight[channel] += (float)worker->by_weight[channel];
        worker->sum = (struct outcome){0};
        memset(worker->by_weight, 0, sizeof worker->by_weight);
    }
    return simulator_ops(batch->simulator)->pull(batch->simulator, step->masks, step->gradient) &&
           (!own || simulator_ops(own)->pull(own, (struct masks_view){.model = step->virtual_model},
                                             step->virtual_gradient));
}

static void add_ranks(const struct batch *batch, struct outcome *outcome)
{
    double sums[] = {outcome->loss, outcome->right, outcome->total};
    ranks_add_doubles(sums, COUNT_OF(sums));
    *outcome = (struct outcome){sums[0], sums[1], sums[2]};
    distribute_add_gradient(batch->step->gradient);
    if (batch->virtual_layer)
        distribute_add_gradient(batch->step->virtual_gradient);
}

bool batch_run(struct batch *batch, const struct step *step, struct outcome *outcome)
{
    struct batch_io io = {batch->count, batch, show, turn_back, NULL};
    if (!distribute_step(batch->diag, &batch->mailbox, step, batch->images, batch->fit->batch) ||
        !distribute_agree(batch->diag, set_up(batch, step)))
        return false;
    /* Every rank goes through the messages of each part, whether or not it has failed. */
    bool ok = !batch->together || teach_together(batch);
    ok = ok && simulator_ops(batch->simulator)
                   ->run(batch->simulator, &io, batch->together ? RUN_BACK : RUN_GRADIENT);
    ok &= whitening_apply(&batch->whitening);
    if (!distribute_agree(batch->diag, ok && collect(batch, outcome)))
        return false;
    add_ranks(batch, outcome);
    return true;
}
