/* Sending sets of images through one build. The optics are linear in the input field, so where it
 * is cheaper each cell is sent once, and a set is then a matrix product. */
#ifndef ENGINE_SCORER_H
#define ENGINE_SCORER_H

#include "engine/build.h"
#include "engine/core.h"
#include "ir/results.h"

struct scorer;

/* Ready for the images of `sets`, and no others. The plan's sampling counts, not the build's. The
 * rest is as for engine_score. NULL after reporting an error, or on an interrupt. */
struct scorer *scorer_new(struct engine *engine, const struct plan *plan, const struct build *build,
                          const struct unit *unit, const struct images *sets, int set_count,
                          const char *task);
void scorer_free(struct scorer *scorer);
/* Efficiency and contrast come with VIEW_TOTAL. */
bool scorer_score(struct scorer *scorer, const struct images *images, struct score_request request,
                  struct figures *figures);
/* What the other ranks do while rank 0 is in scorer_score. */
void scorer_follow(struct scorer *scorer);

#endif
