/* Where Maxwell's equations are solved, and for which fields. docs/full-wave.md has the evidence.
 */
#ifndef PASSES_FULL_WAVE_H
#define PASSES_FULL_WAVE_H

#include "passes/passes.h"

/* Whether the scalar model is too far off for these plates. */
bool full_wave_is_needed(const struct network *network);
/* Whether they are verified by it: if that is asked for, or is needed and can be afforded. */
bool full_wave_verifies(struct subject subject);
/* The coarsest plan that is good enough; and verification's, which is finer where that is quick, so
 * that masks which were tuned to the grid's errors gain nothing by it. */
struct plan full_wave_plan(struct subject subject);
struct plan full_wave_finest_plan(struct subject subject);

/* The leading axes that stand for so many images; 0 where those, or their cells, are as few. */
int full_wave_axes(struct subject subject, size_t images);
/* The seconds of one core that it takes for them. */
double full_wave_cost(struct subject subject, struct plan plan, size_t images);
/* The most rounds in which the masks are tuned to it; 0 if they cannot be. */
int full_wave_rounds(struct subject subject);

#endif
