/* Taking a card, and giving it up when it fails. All ranks compute on cards, or none does. */
#include "base/cap.h"
#include "base/numeric.h"
#include "device/card.h"
#include "engine/distribute.h"
#include "engine/engine.h"

#include <stdio.h>
#include <string.h>

enum { MESSAGE_BYTES = 2048 };

static bool on_card(const struct engine *engine)
{
    return engine->device != engine->processor;
}

void engine_leave_card(struct engine *engine)
{
    if (on_card(engine))
        device_free(engine->device);
    engine->device = engine->processor;
    engine->missing = NULL;
}

/* False if it has failed, or memory has run out. */
static bool take_card(struct engine *engine, int index)
{
    struct device *card = device_card(engine->pool, index);
    if (!card)
        return false;
    card->memory = engine->processor->memory;
    engine->device = card;
    engine->card = index;
    bool sound = card_check(card);
    card->used = card->delegated = false;
    return sound;
}

bool engine_is_sound(const struct engine *engine)
{
    return !on_card(engine) || gpu_ok(card_gpu(engine->device));
}

void engine_failure(const struct engine *engine, char failure[FAILURE_BYTES])
{
    struct gpu *gpu = card_gpu(engine->device);
    char rank[32] = "";
    if (ranks_count() > 1)
        snprintf(rank, sizeof rank, " of rank %d", ranks_own());
    if (gpu && gpu_was_short(gpu))
        gpu_fail(gpu, "its memory ran out");
    failure[0] = '\0';
    if (engine->missing)
        snprintf(failure, FAILURE_BYTES, "the device%s is missing: %s", rank, engine->missing);
    else if (gpu && !gpu_ok(gpu))
        snprintf(failure, FAILURE_BYTES, "%s (opencl:%d%s) has failed: %s", gpu_info_of(gpu)->name,
                 engine->card, rank, gpu_failure(gpu));
}

/* Whether the work may go on, on the processor. */
static bool give_up_card(struct engine *engine, const char *failure)
{
    engine_leave_card(engine);
    engine->card_failed = true;
    if (engine->compute.kind == COMPUTE_AUTO)
        diag_warning(engine->diag, NOWHERE,
                     "the processor takes over; --compute cpu leaves the card alone", "%s",
                     failure);
    else
        diag_fail(engine->diag, D2NNC_SYSTEM_FAILURE, NOWHERE,
                  "--compute list shows the devices, and --compute cpu goes on from any checkpoint",
                  "%s", failure);
    return engine->compute.kind == COMPUTE_AUTO;
}

/* The card that `auto` takes, or -1. Drivers map much address space, and some end the process when
 * a cap refuses it. */
static int paying_card(const struct engine *engine, struct work work)
{
    const struct gpu_info *list;
    const char *why;
    int threads = pool_threads(engine->pool);
    if (engine->card_failed || isfinite(cap_bytes()) || !compute_pays(NULL, work, threads))
        return -1;
    int index = compute_card(engine->compute, &why);
    return index >= 0 && gpu_list(&list) > index && compute_pays(&list[index], work, threads)
               ? index
               : -1;
}

bool engine_choose(struct engine *engine, struct compute compute, struct work work)
{
    if (on_card(engine) || compute.kind == COMPUTE_CPU)
        return true;
    engine->compute = compute;
    const char *why = NULL;
    int index =
        compute.kind == COMPUTE_AUTO ? paying_card(engine, work) : compute_card(compute, &why);
    engine->missing = index < 0 ? why : NULL;
    if (index < 0 ? !why : take_card(engine, index))
        return true;
    char failure[FAILURE_BYTES];
    engine_failure(engine, failure);
    if (failure[0])
        return give_up_card(engine, failure);
    engine_leave_card(engine);
    return diag_no_memory(engine->diag);
}

struct compute engine_compute(const struct engine *engine)
{
    return on_card(engine) ? engine->compute : (struct compute){.kind = COMPUTE_CPU};
}

bool engine_follow(struct engine *engine, struct compute compute)
{
    struct compute own = engine_compute(engine);
    if (own.kind == compute.kind && own.index == compute.index)
        return engine_is_sound(engine);
    engine_leave_card(engine);
    engine->compute = compute;
    if (compute.kind == COMPUTE_CPU)
        return true;
    const char *why;
    int index = compute_card(compute, &why);
    engine->missing = index < 0 ? why : NULL;
    bool taken = index >= 0 && take_card(engine, index);
    if (!taken && index >= 0 && engine_is_sound(engine))
        engine_leave_card(engine); /* it is unchecked */
    return taken;
}

const char *engine_card_name(const struct engine *engine)
{
    return on_card(engine) ? gpu_info_of(card_gpu(engine->device))->name : NULL;
}

void engine_count_devices(struct engine *engine)
{
    struct device *device = engine->device;
    struct devices more = {.processor = engine->processor->used || device->delegated};
    if (on_card(engine) && device->used)
        snprintf(more.card, sizeof more.card, "%s", engine_card_name(engine));
    if (device->delegated && !engine->told_of_planes)
        diag_note(engine->diag, "some planes are too large for %s, and go to the processor",
                  engine_card_name(engine));
    engine->told_of_planes |= device->delegated;
    devices_add(&engine->devices, &more);
    engine->processor->used = device->used = device->delegated = false;
}

struct devices engine_take_devices(struct engine *engine)
{
    struct devices devices = engine->devices;
    engine->devices = (struct devices){0};
    return devices;
}

/* What fails on a card tells only that it has failed, and reports a lack of memory. So the first
 * error is held back until the cause is known. */
struct holder {
    d2nnc_callbacks callbacks;
    d2nnc_diagnostic error; /* with no message, there has been none */
    char file[MESSAGE_BYTES], message[MESSAGE_BYTES], quote[MESSAGE_BYTES], hint[MESSAGE_BYTES];
};

static const char *copy_of(const char *text, char copy[MESSAGE_BYTES])
{
    return text && snprintf(copy, MESSAGE_BYTES, "%s", text) >= 0 ? copy : NULL;
}

static void hold_error(void *user, const d2nnc_diagnostic *diagnostic)
{
    struct holder *holder = user;
    if (diagnostic->severity != D2NNC_ERROR && holder->callbacks.diagnostic)
        holder->callbacks.diagnostic(holder->callbacks.user, diagnostic);
    if (diagnostic->severity == D2NNC_ERROR && !holder->error.message)
        holder->error = (d2nnc_diagnostic){D2NNC_ERROR,
                                           copy_of(diagnostic->file, holder->file),
                                           diagnostic->line,
                                           copy_of(diagnostic->message, holder->message),
                                           copy_of(diagnostic->quote, holder->quote),
                                           copy_of(diagnostic->hint, holder->hint)};
}

static void pass_progress(void *user, const d2nnc_progress *progress)
{
    const struct holder *holder = user;
    if (holder->callbacks.progress)
        holder->callbacks.progress(holder->callbacks.user, progress);
}

static bool pass_interrupted(void *user)
{
    const struct holder *holder = user;
    return holder->callbacks.interrupted && holder->callbacks.interrupted(holder->callbacks.user);
}

/* Leaves the diag as it found it, if the cause is a card's `failure`. */
static bool attempt_on_card(struct engine *engine, bool (*task)(void *context), void *context,
                            char failure[FAILURE_BYTES])
{
    struct diag *diag = engine->diag, before = *diag;
    struct holder holder = {.callbacks = diag->callbacks};
    diag->callbacks = (d2nnc_callbacks){hold_error, pass_progress, pass_interrupted, &holder};
    bool ok = task(context) && engine_is_sound(engine);
    diag->callbacks = before.callbacks;
    if (!ok && (diag->status == D2NNC_SYSTEM_FAILURE || !engine_is_sound(engine))) {
        engine_failure(engine, failure);
        distribute_failure(failure);
    }
    if (failure[0]) {
        diag->status = before.status;
        diag->errors = before.errors;
    } else if (holder.error.message && diag->callbacks.diagnostic) {
        diag->callbacks.diagnostic(diag->callbacks.user, &holder.error);
    }
    return ok;
}

bool engine_attempt(struct engine *engine, bool (*task)(void *context), void *context)
{
    char failure[FAILURE_BYTES] = "";
    bool ok = on_card(engine) ? attempt_on_card(engine, task, context, failure) : task(context);
    if (failure[0])
        ok = give_up_card(engine, failure) && task(context);
    engine_count_devices(engine);
    return ok;
}
