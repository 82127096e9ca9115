/* Orders, votes and messages between rank 0 and the others. */
#include "engine/distribute.h"

#include "base/numeric.h"

void distribute_order(enum order order)
{
    if (!ranks_own())
        ranks_order((int)order);
}

/* One more than the highest rank that has failed, and than the highest that could not read its
 * message; and whether any is interrupted. */
struct poll {
    int failed, garbled, interrupted;
};

static struct poll poll_ranks(struct diag *diag, bool garbled, bool ok)
{
    int own = ranks_own() + 1;
    int votes[] = {ok ? 0 : own, garbled ? own : 0, diag_interrupted(diag)};
    ranks_greatest(votes, COUNT_OF(votes));
    if (votes[2] && diag->status == D2NNC_OK)
        diag->status = D2NNC_INTERRUPTED;
    return (struct poll){votes[0], votes[1], votes[2]};
}

bool distribute_answer(struct diag *diag, bool garbled, bool ready)
{
    struct poll poll = poll_ranks(diag, garbled, ready && !garbled);
    if (poll.garbled)
        diag_fail(diag, D2NNC_SYSTEM_FAILURE, NOWHERE,
                  "install the same build of d2nnc on every machine",
                  "rank %d cannot read what rank 0 sent", poll.garbled - 1);
    else if (poll.failed > 1)
        diag_note(diag, "rank %d cannot go on", poll.failed - 1);
    return !poll.failed;
}

bool distribute_agree(struct diag *diag, bool ok)
{
    return ranks_count() == 1 ? ok : distribute_answer(diag, false, ok);
}

bool distribute_interrupted(struct diag *diag)
{
    return poll_ranks(diag, false, true).interrupted;
}

void distribute_failure(char failure[FAILURE_BYTES])
{
    int failed = failure[0] ? ranks_count() - ranks_own() : 0;
    distribute_order(ORDER_FAILURE);
    ranks_greatest(&failed, 1);
    if (failed)
        ranks_broadcast(ranks_count() - failed, failure, FAILURE_BYTES);
}

void mailbox_free(struct mailbox *mailbox)
{
    mem_free(mailbox->bytes);
    *mailbox = (struct mailbox){0};
}

/* A mailbox holds the message that is for all ranks. After it, rank 0 has one for each rank, and
 * every other rank just its own. */
struct sizes {
    size_t common, each;
};

/* Tells the others rank 0's sizes. False on all unless all have room. */
static bool make_room(struct diag *diag, struct mailbox *mailbox, struct sizes *sizes)
{
    size_t both[] = {sizes->common, sizes->each};
    ranks_broadcast(0, both, sizeof both);
    *sizes = (struct sizes){both[0], both[1]};
    size_t size = sizes->common + sizes->each * (ranks_own() ? 1 : ranks_count());
    if (size > mailbox->size) {
        mailbox_free(mailbox);
        mailbox->bytes = mem_alloc(size, 1);
        mailbox->size = mailbox->bytes ? size : 0;
    }
    return distribute_agree(diag, mailbox->bytes);
}

static void deliver(const struct mailbox *mailbox, struct sizes sizes)
{
    ranks_broadcast(0, mailbox->bytes, sizes.common);
    ranks_scatter(mailbox->bytes + sizes.common, ranks_count(), 1, sizes.each);
}

bool distribute_receive(struct diag *diag, struct mailbox *mailbox, struct arena *arena,
                        struct message *common, struct message *own)
{
    struct sizes sizes = {0};
    if (!make_room(diag, mailbox, &sizes))
        return false;
    deliver(mailbox, sizes);
    *common = (struct message){mailbox->bytes, sizes.common, .arena = arena};
    if (own)
        *own = (struct message){mailbox->bytes + sizes.common, sizes.each, .arena = arena};
    return true;
}

bool distribute_brief(const struct engine *engine, enum order order, struct brief brief)
{
    if (ranks_count() == 1 || ranks_own())
        return true;
    brief.threads = pool_threads(engine->pool);
    brief.memory = engine->device->memory;
    brief.compute = engine_compute(engine);
    struct message measured = {0};
    pack_brief(&measured, &brief);
    struct sizes sizes = {measured.at, 0};
    struct mailbox mailbox = {0};
    distribute_order(order);
    bool ok = make_room(engine->diag, &mailbox, &sizes);
    if (ok) {
        pack_brief(&(struct message){mailbox.bytes, .size = sizes.common}, &brief);
        deliver(&mailbox, sizes);
    }
    mailbox_free(&mailbox);
    return ok && distribute_agree(engine->diag, true);
}

static void pack_portion(struct message *message, int rank, struct samples all)
{
    struct portion portion = ranks_portion(rank, all.count, 1);
    pack_samples(message,
                 &(struct samples){(int)portion.count, all.draws + portion.first, all.images});
}

bool distribute_step(struct diag *diag, struct mailbox *mailbox, const struct step *step,
                     const struct images *images, int batch)
{
    if (ranks_count() == 1 || ranks_own())
        return true;
    struct step sent = *step;
    if (sent.virtual_model && !sent.virtual_model->count)
        sent.virtual_model = NULL;
    struct samples samples = {batch, step->draws, *images};
    struct message common = {0}, longest = {0};
    pack_step(&common, &sent);
    pack_portion(&longest, 1, samples);
    struct sizes sizes = {common.at, longest.at};
    distribute_order(ORDER_BATCH_RUN);
    if (!make_room(diag, mailbox, &sizes))
        return false;
    pack_step(&(struct message){mailbox->bytes, .size = sizes.common}, &sent);
    for (int rank = 1; rank < ranks_count(); rank++) {
        char *own = mailbox->bytes + sizes.common + rank * sizes.each;
        pack_portion(&(struct message){own, .size = sizes.each}, rank, samples);
    }
    deliver(mailbox, sizes);
    return distribute_agree(diag, true);
}

void distribute_add_gradient(const struct model *gradient)
{
    ranks_add_floats(gradient->values, gradient->count - gradient->head_count - gradient->channels);
    ranks_add_floats(gradient->weight, gradient->channels);
}
