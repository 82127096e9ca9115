/* An optimiser's twin on a card. */
#ifndef ENGINE_CARD_OPTIMISER_H
#define ENGINE_CARD_OPTIMISER_H

#include "device/card.h"
#include "engine/optimiser.h"

/* The gradients are for the caller to fill in, and each step clears them. */
struct card_optimiser {
    struct gpu *gpu;
    struct optimiser *host;
    struct card_masks masks, gradient;
    struct gpu_buffer *weight, *by_weight; /* [channel] */
    struct gpu_buffer *head, *by_head;

    struct gpu_buffer *raw, *first, *second; /* laid out as the host's */
    struct gpu_buffer *levels[MAX_CHANNELS]; /* [stack], when it rounds to them */
    struct gpu_buffer *sums;
};

/* `host` is borrowed. Check both arenas for failure, and then send it. */
struct card_optimiser card_optimiser_new(struct gpu_arena *buffers, struct arena *arena,
                                         struct optimiser *host);
void card_optimiser_send(const struct card_optimiser *optimiser);
/* Brings the host's up to date, but for its gradient. False if the card has failed. */
bool card_optimiser_fetch(const struct card_optimiser *optimiser);
/* As optimiser_step. */
void card_optimiser_step(const struct card_optimiser *optimiser, uint64_t number, double pace);

#endif
