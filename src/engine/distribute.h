/* Work that is split over MPI ranks. Rank 0 runs the program, and it alone reads files, keeps the
 * optimiser and decides anything. The others follow its orders: each holds a twin of its batch and
 * of its scorer, of which there is one at a time, and does a portion of their work. */
#ifndef ENGINE_DISTRIBUTE_H
#define ENGINE_DISTRIBUTE_H

#include "base/ranks.h"
#include "engine/batch.h"

enum order {
    ORDER_DISMISS,
    ORDER_BATCH_NEW,
    ORDER_BATCH_RUN,
    ORDER_BATCH_FREE,
    ORDER_SCORER_NEW,
    ORDER_SCORER_SCORE,
    ORDER_SCORER_FREE
};

/* From rank 0. On the others, which are carrying that order out, it does nothing. */
void distribute_order(enum order order);
/* Carries out orders until dismissed. Of `diag`, only its interrupts are used. */
void distribute_follow(struct diag *diag);

/* Whether all ranks have had the memory that they needed. An interrupt of any reaches all diags. */
bool distribute_agree(struct diag *diag, bool ok);
/* Whether any rank has been interrupted. */
bool distribute_interrupted(struct diag *diag);

/* What a twin is made from. */
struct brief {
    int threads;
    double memory;
    struct fit fit;       /* of a scorer, only the plan */
    struct images images; /* their count, shapes and whether they have targets, but no pixels */
    struct build build;
    const struct unit *unit;
};

/* A step, whose draws count in `images`. Each rank gets its portion of both. */
struct dealt_step {
    struct step step;
    struct images images;
};

/* These copy rank 0's argument to the other ranks, with what it points to in their `arena`. No rank
 * but 0 has a head's values. False on all when memory runs out on any. */
bool distribute_carry_brief(struct diag *diag, struct arena *arena, struct brief *brief);
bool distribute_carry_step(struct diag *diag, struct arena *arena, struct dealt_step *dealt);

/* For rank 0: these give the order, and carry what it needs. With no other ranks they are true. */
bool distribute_brief(const struct engine *engine, enum order order, struct brief brief);
bool distribute_deal(struct diag *diag, const struct step *step, const struct images *images,
                     int batch);

/* Adds the other ranks' gradients to rank 0's. */
void distribute_add_gradient(const struct model *gradient);

#endif
