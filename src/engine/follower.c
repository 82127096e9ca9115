/* The life of every rank but 0. */
#include "engine/distribute.h"
#include "engine/scorer.h"

struct twin {
    struct arena arena;
    struct brief brief;
    struct engine *engine; /* NULL for a scorer that shares the batch's, and so its hops */
};

struct follower {
    struct diag *diag;
    struct twin of_batch, of_scorer;
    struct batch *batch;
    struct scorer *scorer;
};

/* The engine for a new twin: `shared`, unless that is NULL. NULL when memory runs out. */
static struct engine *twin_open(struct twin *twin, struct engine *shared, struct diag *diag)
{
    struct brief *brief = &twin->brief;
    if (!distribute_carry_brief(diag, &twin->arena, brief))
        return NULL;
    const struct plan *plan = &brief->fit.plan;
    struct engine *engine = shared;
    if (!engine)
        engine = twin->engine = engine_new(plan->network, brief->threads, diag);
    if (engine)
        engine_limit_memory(engine, brief->memory);
    return distribute_agree(diag, engine) ? engine : NULL;
}

static void twin_close(struct twin *twin)
{
    if (twin->engine)
        engine_free(twin->engine);
    arena_free(&twin->arena);
    *twin = (struct twin){0};
}

static void close_batch(struct follower *follower)
{
    batch_free(follower->batch);
    follower->batch = NULL;
    twin_close(&follower->of_batch);
}

static void open_batch(struct follower *follower)
{
    const struct brief *brief = &follower->of_batch.brief;
    struct engine *engine = twin_open(&follower->of_batch, NULL, follower->diag);
    follower->batch = engine ? batch_new(engine, &brief->fit, &brief->images) : NULL;
    if (!follower->batch)
        close_batch(follower);
}

static void run_batch(struct follower *follower)
{
    struct arena arena = {0};
    struct dealt_step dealt;
    struct outcome outcome;
    if (distribute_carry_step(follower->diag, &arena, &dealt)) {
        follower->of_batch.brief.images = dealt.images; /* which the batch has borrowed */
        batch_run(follower->batch, &dealt.step, &outcome);
    }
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

void distribute_follow(struct diag *diag)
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
