/* The virtual optical layer of Mengu, Luo, Rivenson and Ozcan. */
#include "engine/relay.h"

#include "base/numeric.h"
#include "engine/loss.h"

#include <string.h>

#define DARK 1e-24F

/* A grid over the central half of the layer. */
static void lay_detectors(struct relay *relay)
{
    const struct layers_spec *layers = &relay->design.layers;
    int classes = relay->design.class_count, columns = (int)ceil(sqrt(classes));
    struct shape grid = {columns, (classes + columns - 1) / columns};
    double step = MIN(layers->pixels.columns, layers->pixels.rows) * layers->pitch / 2 / columns;
    for (int i = 0; i < classes; i++) {
        int row = i / columns;
        relay->detectors[i] = (struct detector){
            .class_index = i,
            .sign = 1,
            .centre = {step * field_x(grid, i % columns), step * field_y(grid, row)},
            .size = {step / 2, step / 2}};
    }
    relay->design.detectors = (struct detectors_spec){.count = classes, .list = relay->detectors};
}

bool relay_new(struct relay *relay, struct engine *engine, const struct design *design, int shards)
{
    const struct layers_spec *layers = &design->layers;
    *relay =
        (struct relay){.design = {.source = {.channel_count = 1,
                                             .wavelength = {design_longest_wavelength(design)}},
                                  .input = design->input,
                                  .layers = {.count = 1,
                                             .pixels = layers->pixels,
                                             .pitch = layers->pitch,
                                             .gap = {layers->gap[0], layers->gap[layers->count]},
                                             .model = layers->model},
                                  .class_count = design->class_count}};
    lay_detectors(relay);
    struct plan plan = {
        .design = &relay->design, .media = &relay->medium, .image = design->sensor.pixels};
    if (!rig_new(&relay->rig, engine, &plan, (struct staffing){shards, 1, shards}, NULL))
        return false;
    relay->by_cells = ARENA_NEW(&relay->rig.arena, float complex, shards *shape_area(plan.image));
    return relay->by_cells;
}

double relay_loss(const struct relay *relay, int shard, double scale, const float *reading,
                  int label, double weight, float *by_reading)
{
    const struct rig *rig = &relay->rig;
    const struct flight *flight = &rig->flights[shard];
    size_t cells = shape_area(rig->system.plan.image);
    float complex *by_cells = relay->by_cells + shard * cells;
    float by_power[MAX_CLASSES];
    for (size_t i = 0; i < cells; i++)
        flight->cells[i] = sqrtf(fmaxf(reading[i], 0) + DARK);
    system_forward(&rig->system, flight, &rig->rooms[shard]);
    double loss = loss_detectors(&relay->design, scale, flight->power, label, by_power);
    for (int i = 0; i < relay->design.class_count; i++)
        by_power[i] *= (float)weight;
    memset(by_cells, 0, cells * sizeof *by_cells);
    system_adjoint(&rig->system, flight, by_power, &rig->sums[shard], by_cells, &rig->rooms[shard]);
    for (size_t i = 0; i < cells; i++)
        by_reading[i] = crealf(by_cells[i]) / (2 * crealf(flight->cells[i]));
    return loss;
}
