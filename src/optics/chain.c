/* Fields through a stack, and adjoints back. */
#include "optics/chain.h"

#include "base/numeric.h"

#include <string.h>

enum { CHUNK = 64 }; /* lanes that stay in the nearest cache between two kernels */

/* out = screen in, or its adjoint, which also adds conj(saved) in to `sum`. */
struct product {
    const struct kernels *kernels;
    size_t size, part;
    const struct lanes *screen, *in, *saved;
    struct lanes *out, *sum;
    bool adjoint;
};

static bool multiply_part(void *context, size_t task, int worker)
{
    const struct product *product = context;
    size_t end = MIN(product->size, (task + 1) * product->part);
    (void)worker;
    for (size_t i = task * product->part; i < end; i += CHUNK) {
        size_t count = MIN((size_t)CHUNK, end - i);
        if (product->sum)
            product->kernels->multiply_add(product->sum + i, product->saved + i, product->in + i,
                                           count, true);
        product->kernels->multiply(product->out + i, product->screen + i, product->in + i, count,
                                   product->adjoint);
    }
    return true;
}

static void multiply(const struct chain *chain, struct product product, const struct room *room)
{
    size_t parts = pool_threads(room->hop.pool);
    product.kernels = chain->kernels;
    product.size = field_size(chain->layer);
    product.part = (product.size + parts - 1) / parts;
    pool_run(room->hop.pool, parts, multiply_part, &product);
}

/* From `arrived` to `field`, which may be the same. Only thick relief uses `slope`. */
static void cross(const struct chain *chain, const struct plate *plate, struct lanes *arrived,
                  struct lanes *field, struct lanes *slope, const struct room *room)
{
    tilt_apply(&plate->tilt, arrived, false, room);
    if (plate->screen)
        multiply(chain, (struct product){.screen = plate->screen, .in = arrived, .out = field},
                 room);
    if (plate->bias)
        chain->kernels->add(field, plate->bias, field_size(chain->layer));
    relief_forward(&plate->relief, field, slope, room);
    tilt_apply(&plate->tilt, field, true, room);
}

void chain_cross(const struct chain *chain, int layer, struct lanes *field, const struct room *room)
{
    cross(chain, &chain->plate[layer], field, field, NULL, room);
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
        hop_apply(chain->hop[layer], layer ? field : tape->object, arrived, tape->shift[layer],
                  false, room->hop);
        cross(chain, plate, arrived, field, slot, room);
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
        multiply(chain,
                 (struct product){.screen = plate->screen,
                                  .in = field,
                                  .saved = saved,
                                  .out = field,
                                  .sum = plate->relief.slices ? NULL : sum,
                                  .adjoint = true},
                 room);
    tilt_apply(&plate->tilt, field, true, room);
}

void chain_adjoint(const struct chain *chain, const struct tape *tape, const struct sums *sums,
                   bool to_object, const struct room *room)
{
    int first_saved = chain->layers - tape->slots;
    for (int layer = chain->layers - 1; layer >= 0; layer--) {
        const struct lanes *from = layer == chain->layers - 1 ? tape->output : room->field;
        hop_apply(chain->hop[layer + 1], from, room->field, tape->shift[layer + 1], true,
                  room->hop);
        if (layer < first_saved) {
            advance(chain, tape, layer + 1, room->replay, room);
            first_saved = layer + 1 - tape->slots;
        }
        cross_back(chain, layer, tape->saved[layer % tape->slots], sums, room);
    }
    if (to_object)
        hop_apply(chain->hop[0], room->field, tape->object, tape->shift[0], true, room->hop);
}
