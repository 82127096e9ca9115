/* The whole optical system, from an image's cells to the power on each reading, at every channel.
 */
#ifndef OPTICS_SYSTEM_H
#define OPTICS_SYSTEM_H

#include "optics/layout.h"
#include "optics/object.h"
#include "optics/shadow.h"
#include "optics/store.h"

struct channel {
    struct object object;
    struct chain chain;
    struct screen screen[MAX_LAYERS];
    struct shadows *shadows; /* or NULL */
    double passing;          /* the share that each plate lets through, apart from its screen */
};

struct system {
    struct arena arena, detection_arena;
    struct plan plan;
    struct layout layout;
    struct hop_store *store;
    struct detection detection;
    int channel_count;
    struct channel *channels;
    float complex encoding[256];
};

/* A model's masks, as they are to be simulated. */
struct masks_view {
    const struct model *model;
    const float *aim;               /* like model->phase; or NULL */
    const struct surface *surfaces; /* [stack][layer]; or NULL */
};

/* What returns a bool here is false when memory runs out. Free a system even then. Place it, and
 * set its masks, before sending light through. `unit` may be NULL. */
bool system_new(struct system *system, const struct plan *plan, struct hop_store *store);
void system_free(struct system *system);
/* Errors of position, of the source and of the index. */
bool system_place(struct system *system, const struct unit *unit);
/* The masks, with the errors of their making, and rotation. */
bool system_set(struct system *system, struct masks_view masks, const struct unit *unit);
/* Adds the slope by one mask's neurons to `slope`, which is laid out like the model. `sums` is
 * [channel]. */
bool system_pull(const struct system *system, struct masks_view masks, int stack, int layer,
                 const struct sums *sums, const struct model *slope);

/* One image on its way. */
struct flight {
    float complex *cells; /* its transmission */
    struct tape *tapes;   /* [channel] */
    float *power;         /* [channel][reading], as shares of the light falling on the object */
};

void system_encode(const struct system *system, const uint8_t *grey, float complex *cells);
/* The share of the light that leaves the object, with the channels weighted. */
double system_leaving(const struct system *system, const uint8_t *grey, const float *weight);
/* Shifts one flight's hops by a unit's offsets, on top of what the system was placed with. */
void system_shift(const struct system *system, const struct unit *unit,
                  const struct flight *flight);
/* The share that all plates of a channel let through, besides what their screens do. */
double system_throughput(const struct system *system, int channel);

/* From the flight's cells to the output field of one channel; or to the power of all. */
void system_propagate(const struct system *system, int channel, const struct flight *flight,
                      const struct room *room);
void system_forward(const struct system *system, const struct flight *flight,
                    const struct room *room);
/* `by_power` is like the flight's power, and `sums` [channel]. Adds to `by_cells` unless NULL. */
void system_adjoint(const struct system *system, const struct flight *flight, const float *by_power,
                    const struct sums *sums, float complex *by_cells, const struct room *room);

#endif
