/* Recovering masks from their surfaces, and measuring how well they stand for them. */
#include "pipeline/recover.h"

#include "base/numeric.h"

/* One layer of a model, and its surface. */
struct read_layer {
    const struct medium *medium;
    const struct surface *surface;
    enum modulation modulation;
    size_t first, neurons; /* in the model */
    int columns, samples;
};

static struct read_layer layer_of(const struct model *model, const struct network *network,
                                  const struct surface *surfaces, int index)
{
    int stack = index / model->layers, layer = index % model->layers;
    struct shape pixels = model->pixels[layer];
    return (struct read_layer){.medium = &network->media[stack],
                               .surface = &surfaces[index],
                               .modulation = network->layers.list[layer].modulation,
                               .first = model_offset(model, stack, layer),
                               .neurons = shape_area(pixels),
                               .columns = pixels.columns,
                               .samples = surfaces[index].shape.columns / pixels.columns};
}

static size_t point_of(const struct read_layer *layer, size_t neuron, int sample)
{
    size_t row = neuron / layer->columns * layer->samples + sample / layer->samples;
    size_t column = neuron % layer->columns * layer->samples + sample % layer->samples;
    return row * layer->surface->shape.columns + column;
}

static double relief_delay(const struct read_layer *layer, size_t point)
{
    const struct medium *medium = layer->medium;
    return layer->surface->height[point] * medium->delay[medium->levels - 1] /
           medium_relief(medium);
}

static void recover_neuron(const struct read_layer *layer, size_t neuron, struct model *model)
{
    const struct surface *surface = layer->surface;
    int count = layer->samples * layer->samples;
    double delay = 0;
    double complex transmission = 0, bias = 0;
    for (int sample = 0; sample < count; sample++) {
        size_t point = point_of(layer, neuron, sample);
        if (surface->height)
            delay += relief_delay(layer, point) / count;
        else
            transmission += (double complex)surface->transmission[point] / count;
        if (surface->bias)
            bias += (double complex)surface->bias[point] / count;
    }
    size_t at = layer->first + neuron;
    if (layer->modulation != MODULATION_AMPLITUDE)
        model->phase[at] = (float)(surface->height ? delay : wrap_phase(carg(transmission)));
    if (layer->modulation != MODULATION_PHASE)
        model->amplitude[at] = (float)fmin(cabs(transmission), 1);
    if (model->bias) {
        model->bias[2 * at] = (float)creal(bias);
        model->bias[2 * at + 1] = (float)cimag(bias);
    }
}

void recover_masks(struct model *model, const struct network *network,
                   const struct surface *surfaces)
{
    for (int index = 0; index < model->stacks * model->layers; index++) {
        struct read_layer layer = layer_of(model, network, surfaces, index);
        for (size_t neuron = 0; neuron < layer.neurons; neuron++)
            recover_neuron(&layer, neuron, model);
    }
    if (model->level)
        model_round(model, network->media);
}

/* A turn more of relief is another plate. A panel's amplitude follows from its phase. */
static double squared_error(const struct read_layer *layer, const struct model *model, size_t at,
                            size_t point)
{
    const struct surface *surface = layer->surface;
    double phase = model->phase ? model->phase[at] : 0;
    if (surface->height)
        return square(relief_delay(layer, point) - phase);
    double complex turned = surface->transmission[point] * cexp(-I * phase);
    if (layer->medium->levels)
        return square(carg(turned));
    double complex bias_error =
        model->bias ? surface->bias[point] - (model->bias[2 * at] + I * model->bias[2 * at + 1])
                    : 0;
    return square(cabs(turned - (model->amplitude ? model->amplitude[at] : 1))) +
           square(cabs(bias_error));
}

struct misfit recover_misfit(const struct model *model, const struct network *network,
                             const struct surface *surfaces)
{
    struct misfit worst = {0};
    for (int index = 0; index < model->stacks * model->layers; index++) {
        struct read_layer layer = layer_of(model, network, surfaces, index);
        double sum = 0;
        for (size_t neuron = 0; neuron < layer.neurons; neuron++)
            for (int sample = 0; sample < layer.samples * layer.samples; sample++)
                sum += squared_error(&layer, model, layer.first + neuron,
                                     point_of(&layer, neuron, sample));
        double rms = sqrt(sum / (double)shape_area(layer.surface->shape));
        if (rms > worst.rms)
            worst = (struct misfit){rms, index / model->layers, index % model->layers};
    }
    return worst;
}
