/* The readout on a card: from the output's values to readings, and from their slopes back. */
#ifndef ENGINE_CARD_READOUT_H
#define ENGINE_CARD_READOUT_H

#include "engine/card_launch.h"
#include "optics/system.h"

#include <stddef.h>

struct card_taps {
    struct gpu_buffer *first, *list;
};

struct card_readout {
    struct gpu *gpu;
    const struct system *system;
    struct readout_terms terms;
    int rows;
    bool training;
    const struct gpu_buffer *tickets;
    const struct gpu_buffer *weight; /* [channel] */

    struct gpu_buffer *readings, *by_readings; /* [row][reading] */
    struct gpu_buffer *digests;                /* [row] */
    struct gpu_buffer *by_weight;              /* [row][part][channel] */
    /* [row][part], for a launch to leave its sums in before they are joined; or the digests. */
    struct gpu_buffer *sums;

    struct gpu_buffer *power; /* [row][channel][reading]; on the way back, its slope */
    struct gpu_buffer *detectors, *throughput, *cell_power, *part_digests;
    struct gpu_arena placed; /* has the rest */
    struct card_taps by_reading, by_point;
    struct gpu_buffer *wide_sums; /* [row][channel][wide reading][part] */
    struct gpu_buffer *order;     /* of the readings, the wide ones first */
};

/* All is borrowed. `errors` may be NULL, for no noise. */
struct readout_setting {
    const struct system *system;
    const struct error_sizes *errors;
    int rows; /* the samples whose readings it holds at once */
    bool training;
    const struct gpu_buffer *tickets, *weight;
};

/* These are false when memory runs out, the host's or the card's. Free it even then. */
bool card_readout_new(struct card_readout *readout, struct gpu_arena *buffers,
                      struct readout_setting setting);
/* After the system has been placed again. */
bool card_readout_place(struct card_readout *readout);
void card_readout_free(struct card_readout *readout);

/* Adds up some members of `sums` into the digests. */
void card_readout_join(const struct card_readout *readout, struct chunk chunk, unsigned members);
#define DIGEST_MEMBER(name) (1U << offsetof(struct digest, name) / sizeof(float))

/* Sets the readings, with their noise, and the light of the digests. */
void card_readout_read(const struct card_readout *readout, struct chunk chunk,
                       const struct gpu_buffer *cells, const struct gpu_buffer *values);
/* Turns the values into their adjoint, and sets `by_weight`, given `by_readings` and the reward for
 * light, which is added to the digests' losses. With VIEW_TOTAL, the total's slope is not given. */
void card_readout_back(const struct card_readout *readout, struct chunk chunk, struct reward reward,
                       struct gpu_buffer *values);

#endif
