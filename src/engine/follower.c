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
    struct engine *engine; /* NULL for a scorer that shares the batch's, and so its hops */
};

struct follower {
    struct diag *diag;
    struct twin of_batch, of_scorer;
    struct batch *batch;
    struct scorer *scorer;
    struct mailbox steps;
    struct model gradient, virtual_gradient;
};

/* The engine for a new twin: `shared`, unless that is NULL. NULL if any rank cannot go on. */
static struct engine *twin_open(struct twin *twin, struct engine *shared, struct diag *diag)
{
    struct brief *brief = &twin->brief;
    struct message message;
    if (!distribute_receive(diag, &twin->mailbox, &twin->arena, &message, NULL))
        return NULL;
    pack_brief(&message, brief);
    struct engine *engine = message.garbled ? NULL : shared;
    if (!message.garbled && !shared)
        engine = twin->engine = engine_new(brief->fit.plan.network, brief->threads, diag);
    if (engine)
        engine_limit_memory(engine, brief->memory);
    return distribute_answer(diag, message.garbled && !twin->arena.failed, engine) ? engine : NULL;
}

static void twin_close(struct twin *twin)
{
    engine_free(twin->engine);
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
    struct engine *engine = twin_open(&follower->of_batch, NULL, follower->diag);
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
    struct engine *engine =
        twin_open(&follower->of_scorer, follower->of_batch.engine, follower->diag);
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

void follower_run(struct diag *diag)
{
    static void (*const duties[])(struct follower *) = {
        [ORDER_BATCH_NEW] = open_batch,    [ORDER_BATCH_RUN] = run_batch,
        [ORDER_BATCH_FREE] = close_batch,  [ORDER_SCORER_NEW] = open_scorer,
        [ORDER_SCORER_SCORE] = run_scorer, [ORDER_SCORER_FREE] = close_scorer};
    struct diag silent = {
        .callbacks = {.interrupted = diag->callbacks.interrupted, .user = diag->callbacks.user}};
    struct follower follower = {.diag = &silent};
    for (int order; (order = ranks_order(ORDER_DISMISS)) != ORDER_DISMISS;) {
        silent.status = D2NNC_OK;
        duties[order](&follower);
    }
    diag_free(&silent);
}
