/* Work that is split over MPI ranks. Rank 0 runs the program, and it alone reads files, keeps the
 * optimiser and decides anything. The others follow its orders: each holds a twin of its batch and
 * of its scorer, of which there is one at a time, and does a portion of their work. */
#ifndef ENGINE_DISTRIBUTE_H
#define ENGINE_DISTRIBUTE_H

#include "base/ranks.h"
#include "engine/core.h"
#include "engine/pack.h"

enum order {
    ORDER_DISMISS,
    ORDER_BATCH_NEW,
    ORDER_BATCH_RUN,
    ORDER_BATCH_FREE,
    ORDER_SCORER_NEW,
    ORDER_SCORER_SCORE,
    ORDER_SCORER_FREE,
    ORDER_FAILURE
};

/* From rank 0. On the others, which are carrying that order out, it does nothing. */
void distribute_order(enum order order);

/* Whether all ranks have had the memory that they needed. An interrupt of any reaches all diags. */
bool distribute_agree(struct diag *diag, bool ok);
/* Whether any rank has been interrupted. */
bool distribute_interrupted(struct diag *diag);

/* For all ranks, of which rank 0 gives the order. Each brings what engine_failure says, and leaves
 * with the same text, which is empty only if all were. */
void distribute_failure(char failure[FAILURE_BYTES]);

/* Room for messages. It only grows, so one that is kept from step to step is allocated once. */
struct mailbox {
    char *bytes;
    size_t size;
};
void mailbox_free(struct mailbox *mailbox);

/* For rank 0: these give the order, and send what it needs. On other ranks, and with none, they are
 * true. False when any rank cannot go on. */
bool distribute_brief(const struct engine *engine, enum order order, struct brief brief);
bool distribute_step(struct diag *diag, struct mailbox *mailbox, const struct step *step,
                     const struct images *images, int batch);

/* For the others, once they have the order. `common` is what all get, and `own` this rank's
 * samples of a step. Both are to be read into `arena`. */
bool distribute_receive(struct diag *diag, struct mailbox *mailbox, struct arena *arena,
                        struct message *common, struct message *own);
/* What they answer, having read it and made ready. False on all ranks if it is on any. */
bool distribute_answer(struct diag *diag, bool garbled, bool ready);

/* Adds the other ranks' gradients to rank 0's. */
void distribute_add_gradient(const struct model *gradient);

#endif
