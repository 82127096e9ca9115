/* The virtual optical layer of Mengu, Luo, Rivenson and Ozcan. */
#include "engine/virtual_layer.h"

#include "base/numeric.h"
#include "engine/loss.h"
#include "engine/terms.h"
#include "ir/rays.h"
#include "optics/stack.h"

/* Behind a train with lenses: the object's share of the layer, and the share of the layer that a
 * neuron's light covers after a gap. */
#define OBJECT_SHARE 0.42
#define CONE_SHARE 0.6

/* A grid over the central half of the layer. */
static void lay_detectors(struct virtual_layer *layer)
{
    struct network *network = &layer->network;
    int classes = network->class_count, columns = (int)ceil(sqrt(classes));
    struct shape grid = {columns, (classes + columns - 1) / columns};
    double step = layers_least_width(&network->layers) / 2 / columns;
    for (int i = 0; i < classes; i++) {
        int row = i / columns;
        layer->detectors[i] = (struct detector){
            .class_index = i,
            .sign = 1,
            .centre = {step * shape_x(grid, i % columns), step * shape_y(grid, row)},
            .size = {step / 2, step / 2}};
    }
    network->detectors = (struct detectors_spec){.count = classes, .list = layer->detectors};
}

/* It has the pixels of the train's last layer and, for a plain stack, its first and last gap. */
static bool lay_train(struct virtual_layer *layer, const struct network *taught)
{
    struct network *network = &layer->network;
    const struct optics *optics = &taught->optics;
    const struct layer *last = &taught->layers.list[taught->layers.count - 1];
    double gaps[] = {rays_between(optics, 0, -1, taught->layers.list->component).b,
                     rays_between(optics, 0, last->component, optics->count).b};
    if (optics->count != 2 * taught->layers.count + 1 || !layers_alike(&taught->layers) ||
        optics_count(optics, COMPONENT_LENS, -1, optics->count) || !(gaps[0] > 0 && gaps[1] > 0)) {
        double width = last->pitch * MIN(last->pixels.columns, last->pixels.rows);
        gaps[0] = gaps[1] = CONE_SHARE * width * last->pitch / network->source.wavelength[0];
        network->input.size = (struct vec2){OBJECT_SHARE * width, OBJECT_SHARE * width};
    }
    return stack_lay(network, (struct layer){.pixels = last->pixels, .pitch = last->pitch}, gaps,
                     &layer->arena);
}

bool virtual_layer_new(struct virtual_layer *layer, struct device *device,
                       const struct network *taught, int batch)
{
    const struct source_spec *source = &taught->source;
    *layer = (struct virtual_layer){
        .network = {.source = {1, .wavelength = {source->wavelength[source_longest(source)]}},
                    .input = taught->input,
                    .layers = {.count = 1, .model = taught->layers.model},
                    .media = &layer->medium,
                    .class_count = taught->class_count}};
    if (!lay_train(layer, taught))
        return false;
    lay_detectors(layer);
    struct plan plan = {.network = &layer->network, .image = taught->sensor.pixels};
    layer->simulator = simulator_open(device, &plan, (struct load){batch, .training = true}, NULL);
    if (!layer->simulator)
        return false;
    size_t workers = (size_t)layer->simulator->workers;
    layer->scratch =
        ARENA_NEW(&layer->arena, float, workers * layer->simulator->system.detection.point_count);
    layer->losses = ARENA_NEW(&layer->arena, double, workers);
    return !layer->arena.failed;
}

void virtual_layer_free(struct virtual_layer *layer)
{
    simulator_close(layer->simulator);
    arena_free(&layer->arena);
}

struct teaching {
    const struct virtual_layer *layer;
    const struct taught_batch *batch;
};

static float amplitude_of(const struct taught_batch *batch, int sample, size_t cell)
{
    return sqrtf(fmaxf(batch->reading[sample * batch->stride + cell], 0) + DARK_CELL);
}

static void show(void *context, int sample, int worker, float complex *cells, struct unit *moved)
{
    const struct teaching *teaching = context;
    (void)worker;
    (void)moved;
    for (size_t i = 0; i < shape_area(teaching->layer->simulator->system.plan.image); i++)
        cells[i] = amplitude_of(teaching->batch, sample, i);
}

static void read_classes(void *context, int sample, int worker, const float complex *cells,
                         float *values)
{
    const struct teaching *teaching = context;
    const struct virtual_layer *layer = teaching->layer;
    const struct taught_batch *batch = teaching->batch;
    const struct system *system = &layer->simulator->system;
    float power[MAX_CLASSES], by_power[MAX_CLASSES];
    (void)cells;
    system_read(system, values, power);
    layer->losses[worker] +=
        batch->weight[sample] *
        loss_detectors(&layer->network, batch->scale, power, batch->label[sample], by_power);
    for (int i = 0; i < layer->network.class_count; i++)
        by_power[i] *= (float)batch->weight[sample];
    system_read_adjoint(system, by_power, values,
                        layer->scratch + worker * system->detection.point_count);
}

static void take_slopes(void *context, int sample, int worker, const float complex *by_cells)
{
    const struct teaching *teaching = context;
    const struct taught_batch *batch = teaching->batch;
    (void)worker;
    for (size_t i = 0; i < shape_area(teaching->layer->simulator->system.plan.image); i++)
        batch->by_reading[sample * batch->stride + i] =
            crealf(by_cells[i]) / (2 * amplitude_of(batch, sample, i));
}

bool virtual_layer_teach(const struct virtual_layer *layer, const struct taught_batch *batch,
                         double *loss)
{
    struct teaching teaching = {layer, batch};
    struct batch_io io = {batch->count, &teaching, show, read_classes, take_slopes};
    bool ok = simulator_ops(layer->simulator)->run(layer->simulator, &io, RUN_GRADIENT);
    for (int worker = 0; worker < layer->simulator->workers; worker++) {
        *loss += layer->losses[worker];
        layer->losses[worker] = 0;
    }
    return ok;
}
