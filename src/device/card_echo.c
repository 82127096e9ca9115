/* optics/elements/echo.c on a card. An echo goes there and back as a stream of its own, which needs
 * no field: it starts from the main one's, and is added to that. */
#include "device/card_element.h"

#include "optics/elements/states.h"

extern const char card_field_kernels[];

enum { AWAY, HOME };         /* hops */
enum { OWN, OTHER, GAINED }; /* screens */

static const struct reflector *reflector_of(const struct card_stage *stage, int which)
{
    const struct echo *echo = stage->host->state;
    return which == OTHER ? &echo->other : &echo->own;
}

static bool open_stage(struct card_stage *stage, struct gpu_arena *buffers, struct arena *arena)
{
    (void)arena;
    for (int i = OWN; i <= GAINED; i++) {
        const struct reflector *from = reflector_of(stage, i);
        if (from->screen &&
            !(stage->tables[i] = card_send_field(buffers, NULL, from->screen, from->window.shape)))
            return false;
    }
    return true;
}

static bool send_placed(struct card_stage *stage, const struct card_stage *before)
{
    const struct echo *echo = stage->host->state;
    struct card_lines *lines = stage->space->lines;
    (void)before;
    return stage->host->idle ||
           (card_hop_send(&stage->hops[AWAY], echo->away->hop, lines, &stage->placed) &&
            card_hop_send(&stage->hops[HOME], echo->home->hop, lines, &stage->placed));
}

static void see(const struct card_stage *stage, int layer, const struct card_mask *mask)
{
    const struct network *network = stage->host->plan->network;
    const struct medium *medium = network_medium(network, stage->host->channel);
    const struct reflecting *terms = &((const struct echo *)stage->host->state)->reflecting;
    struct shape pixels = network->layers.list[layer].pixels;
    for (int i = OWN; i <= OTHER; i++) {
        const struct reflector *to = reflector_of(stage, i);
        struct shape shape = to->window.shape;
        if (to->layer == layer)
            GPU_RUN(stage->space->gpu, card_field_kernels, "reflect", shape_area(shape),
                    stage->tables[i], shape.columns, shape.rows, mask->phase, pixels.columns,
                    pixels.rows, shape.columns / layer_cells(&network->layers.list[layer]).columns,
                    medium->levels ? medium->delay[SURROUND_LEVEL] : 0.0, terms->start, terms->face,
                    terms->base, terms->inside, (float complex)(to->by_relief ? terms->nearer : 0));
    }
}

static bool send_set(struct card_stage *stage)
{
    for (int i = OWN; i <= OTHER; i++) {
        const struct reflector *from = reflector_of(stage, i);
        if (from->layer >= 0 &&
            !card_send_field(&stage->placed, stage->tables[i], from->screen, from->window.shape))
            return false;
    }
    return true;
}

static void cross(const struct card_stage *stage, struct card_stream *stream)
{
    const struct echo *echo = stage->host->state;
    struct card_product own = {.screen = stage->tables[GAINED]};
    size_t area = shape_area(stream->shape);
    bool reflects_first = (stage->host->element->kind == ELEMENT_ECHO_BEFORE) != stream->back;
    card_stream_settle(stream);
    struct card_stream ghost = *stream;
    GPU_RUN(stream->gpu, card_field_kernels, "scale", area, stage->tables[OWN],
            stage->tables[GAINED], (int)area, echo->gain);
    card_stream_count(stream, 0, 2 * (double)area);
    if (reflects_first)
        card_stream_multiply(&ghost, own);
    card_stream_hop(&ghost, &stage->hops[stream->back ? HOME : AWAY], NULL, 0);
    card_stream_multiply(&ghost, (struct card_product){.screen = stage->tables[OTHER]});
    card_stream_hop(&ghost, &stage->hops[stream->back ? AWAY : HOME], NULL, 0);
    if (!reflects_first)
        card_stream_multiply(&ghost, own);
    card_stream_add(&ghost);
}

const struct card_row card_echo_row = {card_hop_needs, open_stage, send_placed,
                                       cross,          .see = see, .send_set = send_set};
