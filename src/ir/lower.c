/* Lowering a design. */
#include "ir/lower.h"

/* An SLM's turn may be listed for each channel; otherwise it keeps its optical path. */
static double panel_dispersion(const struct design *design, int channel)
{
    const double *turns = design->slm.turns, *wavelength = design->source.wavelength;
    int own = design_stack_of(design, channel);
    if (design->slm.turn_count < 2)
        return 1;
    return turns[own] / wavelength[own] * wavelength[channel] / turns[channel];
}

static struct panel panel_of(const struct design *design)
{
    struct panel panel = {.incidence = design->slm.incidence, .zero_order = design->slm.zero_order};
    for (int channel = 0; channel < design->source.channel_count; channel++)
        panel.dispersion[channel] = panel_dispersion(design, channel);
    for (int layer = 0; layer < design->layers.count; layer++)
        panel.wrap_moves[layer] = design_moves_wraps(design, layer);
    return panel;
}

void design_lower(const struct design *design, const struct medium *media, struct network *network)
{
    *network = (struct network){.source = design->source,
                                .input = design->input,
                                .optics = design->optics,
                                .layers = design->layers,
                                .make = design_has_relief(design) ? MAKE_RELIEF : MAKE_IDEAL,
                                .media = media,
                                .material = design->material,
                                .blur = design->tolerances.errors.size[ERROR_BLUR],
                                .task = design->task,
                                .class_count = design->class_count,
                                .detectors = design->detectors,
                                .sensor = design->sensor,
                                .head = design->head.plan};
    if (design->process == PROCESS_SLM) {
        network->make = MAKE_PANEL;
        network->panel = panel_of(design);
    }
}

struct model_shape network_model_shape(const struct network *network)
{
    return model_shape_for_layers(&network->source, &network->layers,
                                  network->head ? network->head->values : 0);
}
