/* Fields through a stack, and adjoints back. */
#include "optics/chain.h"

#include "base/numeric.h"

#include <string.h>

enum { CHUNK = 64 }; /* lanes that stay in the nearest cache between two kernels */

/* out = screen in, or its adjoint, which also adds conj(saved) in to `sum`. */
struct product {
    const struct chain *chain;
    const struct lanes *screen, *in, *saved;
    struct lanes *out, *sum;
    bool adjoint;
};

static bool multiply_strip(void *context, size_t strip, int worker)
{
    const struct product *product = context;
    const struct kernels *kernels = product->chain->kernels;
    size_t rows = product->chain->layer.rows, end = (strip + 1) * rows;
    (void)worker;
    for (size_t i = strip * rows; i < end; i += CHUNK) {
        size_t count = MIN((size_t)CHUNK, end - i);
        if (product->sum)
            kernels->multiply_add(product->sum + i, product->saved + i, product->in + i, count,
                                  true);
        kernels->multiply(product->out + i, product->screen + i, product->in + i, count,
                          product->adjoint);
    }
    return true;
}

static void multiply(struct product product, const struct room *room)
{
    pool_run(room->hop.pool, field_strips(product.chain->layer.columns), multiply_strip, &product);
}

/* Such a plate is crossed as the sequel of a hop. */
static bool is_only_screen(const struct plate *plate)
{
    return !plate->tilt.repeats && !plate->bias && !plate->relief.slices;
}

static struct product product_forward(const struct chain *chain, int layer,
                                      const struct lanes *arrived, struct lanes *field)
{
    return (struct product){
        .chain = chain, .screen = chain->plate[layer].screen, .in = arrived, .out = field};
}

static struct product product_back(const struct chain *chain, int layer, const struct lanes *saved,
                                   const struct sums *sums, struct lanes *field)
{
    struct product product = product_forward(chain, layer, field, field);
    product.saved = saved;
    product.sum = chain->plate[layer].relief.slices ? NULL : sums->screen[layer];
    product.adjoint = true;
    return product;
}

/* From `arrived` to `field`, which may be the same. Only thick relief uses `slope`. */
static void cross(const struct chain *chain, int layer, struct lanes *arrived, struct lanes *field,
                  struct lanes *slope, const struct room *room)
{
    const struct plate *plate = &chain->plate[layer];
    tilt_apply(&plate->tilt, arrived, false, room);
    if (plate->screen)
        multiply(product_forward(chain, layer, arrived, field), room);
    if (plate->bias)
        chain->kernels->add(field, plate->bias, field_size(chain->layer));
    relief_forward(&plate->relief, field, slope, room);
    tilt_apply(&plate->tilt, field, true, room);
}

void chain_cross(const struct chain *chain, int layer, struct lanes *field, const struct room *room)
{
    cross(chain, layer, field, field, NULL, room);
}

/* Through the first `layers` plates into `field`, leaving the last of them on the tape. */
static void advance(const struct chain *chain, const struct tape *tape, int layers,
                    struct lanes *field, const struct room *room)
{
    for (int layer = 0; layer < layers; layer++) {
        const struct plate *plate = &chain->plate[layer];
        struct lanes *slot =
            layer >= layers - tape->slots ? tape->saved[layer % tape->slots] : NULL;
        struct lanes *arrived = slot && !plate->relief.slices ? slot : field;
        struct product product = product_forward(chain, layer, arrived, field);
        struct hop_sequel sequel = {is_only_screen(plate) ? multiply_strip : NULL, &product};
        hop_apply_then(chain->hop[layer], layer ? field : tape->object, arrived, tape->shift[layer],
                       false, room->hop, sequel);
        if (!sequel.task)
            cross(chain, layer, arrived, field, slot, room);
    }
}

void chain_forward(const struct chain *chain, const struct tape *tape, const struct room *room)
{
    int layers = chain->layers;
    if (!layers) {
        memcpy(tape->output, tape->object, field_size(chain->object) * sizeof *tape->output);
        return;
    }
    advance(chain, tape, layers, room->field, room);
    hop_apply(chain->hop[layers], room->field, tape->output, tape->shift[layers], false, room->hop);
}

static void cross_back(const struct chain *chain, int layer, const struct lanes *saved,
                       const struct sums *sums, const struct room *room)
{
    const struct plate *plate = &chain->plate[layer];
    struct lanes *field = room->field, *sum = sums->screen[layer];
    tilt_apply(&plate->tilt, field, false, room);
    relief_adjoint(&plate->relief, field, saved, sum, room);
    if (plate->bias)
        chain->kernels->add(sums->bias[layer], field, field_size(chain->layer));
    if (plate->screen)
        multiply(product_back(chain, layer, saved, sums, field), room);
    tilt_apply(&plate->tilt, field, true, room);
}

void chain_adjoint(const struct chain *chain, const struct tape *tape, const struct sums *sums,
                   bool to_object, const struct room *room)
{
    int first_saved = chain->layers - tape->slots;
    for (int layer = chain->layers - 1; layer >= 0; layer--) {
        const struct lanes *from = layer == chain->layers - 1 ? tape->output : room->field;
        if (layer < first_saved) {
            advance(chain, tape, layer + 1, room->replay, room);
            first_saved = layer + 1 - tape->slots;
        }
        const struct lanes *saved = tape->saved[layer % tape->slots];
        struct product product = product_back(chain, layer, saved, sums, room->field);
        struct hop_sequel sequel = {is_only_screen(&chain->plate[layer]) ? multiply_strip : NULL,
                                    &product};
        hop_apply_then(chain->hop[layer + 1], from, room->field, tape->shift[layer + 1], true,
                       room->hop, sequel);
        if (!sequel.task)
            cross_back(chain, layer, saved, sums, room);
    }
    if (to_object)
        hop_apply(chain->hop[0], room->field, tape->object, tape->shift[0], true, room->hop);
}
