/* Following images through a stack, plane by plane. */
#include "base/numeric.h"
#include "engine/rig.h"

/* Adds a field's intensity, in the central window the size of a layer, to a picture of neurons. */
static void add_plane(const struct layout *layout, const struct lanes *field, struct shape shape,
                      double weight, float *plane)
{
    int left = (shape.columns - layout->layer.columns) / 2,
        top = (shape.rows - layout->layer.rows) / 2;
    size_t columns = layout->layer.columns / layout->samples;
    for (int row = 0; row < layout->layer.rows; row++)
        for (int column = 0; column < layout->layer.columns; column++)
            plane[row / layout->samples * columns + column / layout->samples] +=
                (float)weight *
                power_of(field_get(field, field_index(shape, left + column, top + row)));
}

static void follow(const struct rig *rig, int index, const uint8_t *grey, const float *weights,
                   struct trace *trace)
{
    const struct system *system = &rig->system;
    const struct layout *layout = &system->layout;
    const struct channel *channel = &system->channels[index];
    const struct room *room = rig->rooms;
    const struct tape *tape = &rig->flights->tapes[index];
    double weight = weights[index], leaving = system_leaving(system, grey, weights),
           before = leaving;
    size_t area = shape_area(trace->shape);
    int layers = channel->chain.layers;
    object_forward(&channel->object, channel->chain.kernels, rig->flights->cells, tape->object,
                   room->object);
    for (int layer = 0; layer < layers; layer++) {
        hop_apply(channel->chain.hop[layer], layer ? room->field : tape->object, room->field,
                  NO_SHIFT, false, room->hop);
        if (leaving > 0)
            trace->stopped[layer] +=
                weight * fmax(0, before - field_power(room->field, layout->layer)) / leaving;
        chain_cross(&channel->chain, layer, room->field, room);
        before = field_power(room->field, layout->layer);
        weight *= channel->passing;
        add_plane(layout, room->field, layout->layer, weight, trace->plane + layer * area);
    }
    if (layers)
        hop_apply(channel->chain.hop[layers], room->field, tape->output, NO_SHIFT, false,
                  room->hop);
    add_plane(layout, layers ? tape->output : tape->object, layout->window, weight,
              trace->plane + layers * area);
}

static bool follow_all(struct engine *engine, const struct build *build,
                       const struct images *images, struct arena *arena, struct trace *traces)
{
    struct rig rig;
    bool ok = rig_for_following(&rig, engine, build, images->shape);
    const struct layout *layout = &rig.system.layout;
    for (size_t i = 0; ok && i < images->count; i++) {
        const uint8_t *grey = images->grey + i * shape_area(images->shape);
        traces[i] = (struct trace){.label = images->label[i],
                                   .shape = {layout->layer.columns / layout->samples,
                                             layout->layer.rows / layout->samples}};
        traces[i].plane = ARENA_NEW(
            arena, float, (engine->design->layers.count + 1) * shape_area(traces[i].shape));
        traces[i].reading = ARENA_NEW(arena, double, design_readings(engine->design));
        ok = traces[i].plane && traces[i].reading;
        system_encode(&rig.system, grey, rig.flights->cells);
        for (int channel = 0; ok && channel < rig.system.channel_count; channel++)
            follow(&rig, channel, grey, build->model->weight, &traces[i]);
    }
    rig_free(&rig);
    return ok;
}

bool engine_trace(struct engine *engine, const struct build *build, const struct images *images,
                  struct arena *arena, struct trace *traces)
{
    size_t readings = design_readings(engine->design);
    struct score_request request = {.predictions = MEM_NEW(uint16_t, images->count),
                                    .readings = MEM_NEW(float, images->count *readings)};
    struct figures figures;
    bool ok = (request.predictions && request.readings &&
               follow_all(engine, build, images, arena, traces)) ||
              diag_no_memory(engine->diag);
    ok = ok && engine_score(engine, build, NULL, images, request, &figures);
    for (size_t i = 0; ok && i < images->count; i++) {
        traces[i].predicted = request.predictions[i];
        for (size_t reading = 0; reading < readings; reading++)
            traces[i].reading[reading] = request.readings[i * readings + reading];
    }
    mem_free(request.predictions);
    mem_free(request.readings);
    return ok;
}
