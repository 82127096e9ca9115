/* Reading rank 0's messages, and keeping twins of its batch and its scorer. */
#include "engine/follower.h"

#include "engine/batch.h"
#include "engine/distribute.h"
#include "engine/engine.h"
#include "engine/scorer.h"

struct twin {
    struct mailbox mailbox; /* with the arena, it holds what the brief points to */
    struct arena arena;
    struct brief brief;
};

struct follower {
    struct diag *diag;
    struct engine *engine; /* kept between orders, and so is its card */
    int threads;
    struct twin of_batch, of_scorer;
    struct batch *batch;
    struct scorer *scorer;
    struct mailbox steps;
    struct model gradient, virtual_gradient;
};

/* A batch's scorer finds the engine as the batch needs it. */
static bool ready_engine(struct follower *follower, const struct brief *brief)
{
    const struct network *network = brief->fit.plan.network;
    if (follower->batch)
        return engine_is_sound(follower->engine);
    if (!follower->engine || follower->threads != brief->threads) {
        engine_free(follower->engine);
        follower->engine = engine_new(network, brief->threads, follower->diag);
        follower->threads = brief->threads;
    }
    if (!follower->engine)
        return false;
    follower->engine->network = network;
    engine_limit_memory(follower->engine, brief->memory);
    return engine_follow(follower->engine, brief->compute);
}

/* The engine for a new twin. NULL if any rank cannot go on. */
static struct engine *twin_open(struct follower *follower, struct twin *twin)
{
    struct diag *diag = follower->diag;
    struct brief *brief = &twin->brief;
    struct message message;
    if (!distribute_receive(diag, &twin->mailbox, &twin->arena, &message, NULL))
        return NULL;
    pack_brief(&message, brief);
    bool ready = !message.garbled && ready_engine(follower, brief);
    return distribute_answer(diag, message.garbled && !twin->arena.failed, ready) ? follower->engine
                                                                                  : NULL;
}

static void twin_close(struct twin *twin)
{
    arena_free(&twin->arena);
    mailbox_free(&twin->mailbox);
    *twin = (struct twin){0};
}

static void close_batch(struct follower *follower)
{
    batch_free(follower->batch);
    follower->batch = NULL;
    twin_close(&follower->of_batch);
    mailbox_free(&follower->steps);
    model_free(&follower->gradient);
    model_free(&follower->virtual_gradient);
}

static void open_batch(struct follower *follower)
{
    const struct brief *brief = &follower->of_batch.brief;
    struct engine *engine = twin_open(follower, &follower->of_batch);
    follower->batch = engine ? batch_new(engine, &brief->fit, &brief->images) : NULL;
    if (!follower->batch)
        close_batch(follower);
}

/* Reads a step, and makes its images the batch's, which has borrowed those of the brief. */
static bool read_step(struct message *common, struct message *own, struct brief *brief,
                      struct step *step)
{
    struct samples samples = {0};
    pack_step(common, step);
    pack_samples(own, &samples);
    size_t expected = ranks_portion(ranks_own(), brief->fit.batch, 1).count;
    if (common->garbled || own->garbled || samples.images.count != expected ||
        !shapes_equal(samples.images.shape, brief->images.shape) ||
        !shapes_equal(samples.images.target_shape, brief->images.target_shape))
        return false;
    step->draws = samples.draws;
    brief->images = samples.images;
    return true;
}

/* A batch's masks keep their shape, so its first step makes the gradient for all. */
static bool add_gradient(struct model *gradient, const struct model *masks)
{
    return !masks || gradient->values || model_new(gradient, model_shape_of(masks));
}

static void run_batch(struct follower *follower)
{
    struct arena arena = {0};
    struct message common, own;
    if (!distribute_receive(follower->diag, &follower->steps, &arena, &common, &own))
        return;
    struct step step = {.gradient = &follower->gradient,
                        .virtual_gradient = &follower->virtual_gradient};
    bool read = read_step(&common, &own, &follower->of_batch.brief, &step);
    bool ready = read && add_gradient(step.gradient, step.masks.model) &&
                 add_gradient(step.virtual_gradient, step.virtual_model);
    if (distribute_answer(follower->diag, !read && !arena.failed, ready))
        batch_run(follower->batch, &step, &(struct outcome){0});
    arena_free(&arena);
}

static void close_scorer(struct follower *follower)
{
    scorer_free(follower->scorer);
    follower->scorer = NULL;
    twin_close(&follower->of_scorer);
}

static void open_scorer(struct follower *follower)
{
    const struct brief *brief = &follower->of_scorer.brief;
    struct engine *engine = twin_open(follower, &follower->of_scorer);
    follower->scorer = engine ? scorer_new(engine, &brief->fit.plan, &brief->build, brief->unit,
                                           &brief->images, 1, NULL)
                              : NULL;
    if (!follower->scorer)
        close_scorer(follower);
}

static void run_scorer(struct follower *follower)
{
    scorer_follow(follower->scorer);
}

static void tell_failure(struct follower *follower)
{
    char failure[FAILURE_BYTES] = "";
    if (follower->engine)
        engine_failure(follower->engine, failure);
    distribute_failure(failure);
    if (follower->engine && failure[0])
        engine_leave_card(follower->engine);
}

void follower_run(struct diag *diag)
{
    static void (*const duties[])(struct follower *) = {
        [ORDER_BATCH_NEW] = open_batch,    [ORDER_BATCH_RUN] = run_batch,
        [ORDER_BATCH_FREE] = close_batch,  [ORDER_SCORER_NEW] = open_scorer,
        [ORDER_SCORER_SCORE] = run_scorer, [ORDER_SCORER_FREE] = close_scorer,
        [ORDER_FAILURE] = tell_failure};
    struct diag silent = {
        .callbacks = {.interrupted = diag->callbacks.interrupted, .user = diag->callbacks.user}};
    struct follower follower = {.diag = &silent};
    for (int order; (order = ranks_order(ORDER_DISMISS)) != ORDER_DISMISS;) {
        silent.status = D2NNC_OK;
        duties[order](&follower);
    }
    engine_free(follower.engine);
    diag_free(&silent);
}
