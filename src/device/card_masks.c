/* A model's masks on a card. */
#include "device/card.h"

enum { ARRAYS = 5 };

static struct gpu_buffer *array_if(struct gpu_arena *buffers, bool wanted, size_t count,
                                   size_t size)
{
    return wanted ? gpu_alloc(buffers, count, size) : NULL;
}

struct card_masks card_masks_new(struct gpu_arena *buffers, struct arena *arena,
                                 const struct network *network, bool levels, bool aims)
{
    struct card_masks masks = {source_stacks(&network->source), .layers = network->layers.count};
    masks.list = ARENA_NEW(arena, struct card_mask, (size_t)masks.stacks * masks.layers);
    for (int i = 0; masks.list && i < masks.stacks * masks.layers; i++) {
        const struct layer *layer = &network->layers.list[i % masks.layers];
        size_t count = shape_area(layer->pixels);
        masks.list[i] = (struct card_mask){
            array_if(buffers, layer->modulation != MODULATION_AMPLITUDE, count, sizeof(float)),
            array_if(buffers, layer->modulation != MODULATION_PHASE, count, sizeof(float)),
            array_if(buffers, network->layers.bias, count, sizeof(float complex)),
            array_if(buffers, levels, count, sizeof(uint16_t)),
            array_if(buffers, aims, count, sizeof(float))};
    }
    return masks;
}

static void transfer(struct gpu *gpu, const struct card_masks *masks, const struct model *model,
                     const float *aim, bool fetching)
{
    static const size_t sizes[ARRAYS] = {sizeof(float), sizeof(float), sizeof(float complex),
                                         sizeof(uint16_t), sizeof(float)};
    const void *arrays[ARRAYS] = {model->phase, model->amplitude, model->bias, model->level, aim};
    for (int i = 0; i < masks->stacks * masks->layers; i++) {
        const struct card_mask *mask = &masks->list[i];
        struct gpu_buffer *buffers[ARRAYS] = {mask->phase, mask->amplitude, mask->bias, mask->level,
                                              mask->aim};
        size_t at = model_offset(model, i / masks->layers, i % masks->layers);
        size_t count = shape_area(model->pixels[i % masks->layers]);
        for (int kind = 0; kind < ARRAYS; kind++) {
            if (!buffers[kind] || !arrays[kind])
                continue;
            char *items = (char *)arrays[kind] + at * sizes[kind];
            if (fetching)
                gpu_read(gpu, buffers[kind], 0, items, count * sizes[kind]);
            else
                gpu_write(gpu, buffers[kind], 0, items, count * sizes[kind]);
        }
    }
}

void card_masks_send(struct gpu *gpu, const struct card_masks *masks, const struct model *model,
                     const float *aim)
{
    transfer(gpu, masks, model, aim, false);
}

bool card_masks_fetch(struct gpu *gpu, const struct card_masks *masks, const struct model *model)
{
    transfer(gpu, masks, model, NULL, true);
    return gpu_ok(gpu);
}

void card_masks_clear(struct gpu *gpu, const struct card_masks *masks)
{
    for (const struct card_mask *mask = masks->list;
         mask < masks->list + masks->stacks * masks->layers; mask++) {
        gpu_clear(gpu, mask->phase);
        gpu_clear(gpu, mask->amplitude);
        gpu_clear(gpu, mask->bias);
    }
}
