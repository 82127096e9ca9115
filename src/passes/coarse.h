/* Training on a grid of half the neurons each way, at a quarter of the cost. */
#ifndef PASSES_COARSE_H
#define PASSES_COARSE_H

#include "passes/learning.h"

/* Runs the fits that are due. For one on the coarse grid, the model is reduced, trained and
 * enlarged. */
bool coarse_run(const struct job *job, const struct training *training,
                const struct schedule *schedule, struct model *model);

#endif
