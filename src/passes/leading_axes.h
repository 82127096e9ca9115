/* Scoring on the images' leading principal axes alone. That is several times quicker, and serves to
 * compare one build with another where the model makes little use of what the axes miss. */
#ifndef PASSES_LEADING_AXES_H
#define PASSES_LEADING_AXES_H

#include "optics/plan.h"
#include "passes/passes.h"

/* The axes to try first; or 0 where they cannot be used, or would save little time. */
int leading_axes_for(struct subject subject, struct plan plan);
/* Those of the training images, in `arena`. */
bool leading_axes_find(const struct job *job, int count, struct arena *arena, struct basis *basis);
/* The same, or none if the model does noticeably worse on them on validation. */
bool leading_axes_choose(const struct job *job, const struct model *model, struct arena *arena,
                         struct basis *basis);

#endif
