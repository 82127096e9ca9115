/* A system with working space for its threads. Samples are dealt to shards in a fixed way, so that
 * sums do not depend on how the threads were scheduled. */
#ifndef ENGINE_RIG_H
#define ENGINE_RIG_H

#include "engine/core.h"
#include "engine/cost.h"

struct rig {
    struct arena arena;
    struct system system;
    struct staffing staffing;
    struct pool *pool;      /* runs the shards; NULL when the threads share each sample */
    struct room *rooms;     /* [shard] */
    struct flight *flights; /* [flight] */
    struct sums *sums;      /* [shard][channel]; NULL when nothing is trained */
};

/* Places the system for `unit`, which may be NULL; later units may have no other kinds of error.
 * These are false when memory runs out. Free the rig even then. */
bool rig_new(struct rig *rig, struct engine *engine, const struct plan *plan,
             struct staffing staffing, const struct unit *unit);
/* For following one image at a time through a perfect build, to the whole output plane. */
bool rig_for_following(struct rig *rig, struct engine *engine, const struct build *build,
                       struct shape image);
void rig_free(struct rig *rig);
/* Adds what the shards have summed to `gradient`, and clears their sums. */
bool rig_pull(struct rig *rig, struct masks_view masks, const struct model *gradient);

#endif
