/* The inside of an engine. */
#ifndef ENGINE_CORE_H
#define ENGINE_CORE_H

#include "device/device.h"
#include "engine/build.h"
#include "engine/compute.h"
#include "ir/results.h"

struct engine {
    const struct network *network;
    struct diag *diag;
    struct pool *pool;
    struct device *device; /* a card, or `processor`; it changes only between attempts */
    struct device *processor;
    struct compute compute;
    int card;            /* its index in gpu_list */
    const char *missing; /* why there is none, when one is needed */
    bool card_failed, told_of_planes;
    struct devices devices; /* whose work has been kept */
};

struct plan engine_plan(const struct engine *engine, const struct build *build,
                        const struct images *images, enum view view);

/* Runs a task, which frees all that it opens on the device. If a card fails, on any rank, the task
 * is run again on the processor; or that is an error, if the card was asked for by name. */
bool engine_attempt(struct engine *engine, bool (*task)(void *context), void *context);
/* False once this rank's card has failed: nothing that came from it since may be kept. */
bool engine_is_sound(const struct engine *engine);
/* Notes the devices that have worked so far, since that work is being kept. */
void engine_count_devices(struct engine *engine);
void engine_leave_card(struct engine *engine);

enum { FAILURE_BYTES = 640 };
/* After a task has failed: names this rank's card and the cause, or is empty if it is sound. */
void engine_failure(const struct engine *engine, char failure[FAILURE_BYTES]);

/* What rank 0 is computing on, and another rank's doing likewise. False if it cannot. */
struct compute engine_compute(const struct engine *engine);
bool engine_follow(struct engine *engine, struct compute compute);

#endif
