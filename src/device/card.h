/* A graphics card as a device, for those who keep their own work on it too. Through device.h it is
 * a device like any other, and batches cross the bus. With what is here they need not. */
#ifndef DEVICE_CARD_H
#define DEVICE_CARD_H

#include "device/device.h"
#include "gpu/gpu.h"

/* The card at an index of gpu_list. NULL only when the host's memory runs out: whether it has
 * failed, now or later, is for its gpu to say. Whatever it then does is false. */
struct device *device_card(struct pool *pool, int index);
/* Compares a small pass, forward and back, with the processor's; if they differ, the card fails.
 * False then, or when memory runs out. */
bool card_check(struct device *device);

/* One mask's arrays, each [row][column] over its neurons, and NULL as in struct mask. */
struct card_mask {
    struct gpu_buffer *phase, *amplitude;
    struct gpu_buffer *bias;  /* of pairs */
    struct gpu_buffer *level; /* of unsigned shorts */
    struct gpu_buffer *aim;
};

/* A model's masks, or their gradient. A layer has only the arrays that its modulation sets. */
struct card_masks {
    int stacks, layers;
    struct card_mask *list; /* [stack][layer] */
};

/* For the network's layers, with levels and aims if asked. They start at
 * zero. Check both arenas for failure. */
struct card_masks card_masks_new(struct gpu_arena *buffers, struct arena *arena,
                                 const struct network *network, bool levels, bool aims);
/* `aim` may be NULL. */
void card_masks_send(struct gpu *gpu, const struct card_masks *masks, const struct model *model,
                     const float *aim);
/* Zeroes the phases, amplitudes and biases. */
void card_masks_clear(struct gpu *gpu, const struct card_masks *masks);
/* Overwrites those parts of the model that the masks have. */
bool card_masks_fetch(struct gpu *gpu, const struct card_masks *masks, const struct model *model);

/* What a simulator on a card shows of itself. */
struct card {
    struct simulator simulator;
    struct gpu *gpu;
    int chunk; /* the samples that it has room for at once; a larger batch goes in parts */
    struct gpu_buffer *cells;    /* [sample][cell], of pairs: for the caller to fill in */
    struct gpu_buffer *values;   /* [sample][channel][re, im][point], of floats */
    struct gpu_buffer *by_cells; /* like `cells`, when training */
};

/* NULL unless the simulator runs on a card. One whose planes are too large for the card's
 * transforms is given to the processor. */
struct card *card_of(struct simulator *simulator);
/* NULL unless the device is a card. */
struct gpu *card_gpu(const struct device *device);

/* None of these waits, or tells of a failure: ask gpu_ok. Those that return a bool are false when
 * memory runs out, the host's or the card's. */

/* As device_ops.set and .pull. The gradient is added to. */
bool card_set(struct card *card, const struct card_masks *masks, const struct unit *unit);
bool card_pull(struct card *card, const struct card_masks *masks,
               const struct card_masks *gradient);
/* Gives each of the next chunk's samples its sideways errors. `moved` is [count], or NULL for none.
 * If there are any, this one does wait, to send them. */
void card_shift(struct card *card, const struct unit *moved, int count);
/* The same with no wait, for a caller that sends many chunks' lists at once. A list has so many
 * pairs, and holds however the simulator is placed. `lists` is borrowed until the next shift. */
size_t card_shift_pairs(const struct card *card);
void card_list_shifts(const struct card *card, const struct unit *moved, int count,
                      float complex *list);
void card_shift_by(struct card *card, const struct gpu_buffer *lists, int index);
/* From `cells` to `values`. */
void card_forward(struct card *card, int count);
/* After that, from adjoints in `values` to the sums, and to `by_cells` if asked. */
void card_backward(struct card *card, int count, bool to_cells);

#endif
