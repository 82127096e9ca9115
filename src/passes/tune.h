/* Closing the gap between training's scalar model and the full-wave one, as the last thing that is
 * done to the masks. Each round solves Maxwell's equations once, and then trains through the scalar
 * model with the difference between the two added to every image's readings. */
#ifndef PASSES_TUNE_H
#define PASSES_TUNE_H

#include "passes/learning.h"

/* Leaves the model that does best on validation by the full-wave model. The design's errors are
 * trained under, if it is hardened. */
bool tune_run(const struct job *job, struct model *model);
/* The seconds of one core that it takes, as a rule. */
double tune_cost(struct subject subject);

#endif
