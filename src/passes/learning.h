/* What the three passes that train have in common. */
#ifndef PASSES_LEARNING_H
#define PASSES_LEARNING_H

#include "passes/lessons.h"
#include "passes/passes.h"

struct subject learning_subject(const struct job *job);
/* Starts the pass's result afresh, or from its checkpoint. */
struct course learning_begin(const struct job *job, enum pass pass);
/* Tests the model, and completes the result. */
bool learning_end(const struct job *job, const struct course *course, const struct model *model);

/* Runs a lesson on the levels. Where tall relief then does worse as thick than as thin, on
 * validation, it fine-tunes through the slices. */
bool learning_on_levels(const struct job *job, const struct course *course,
                        const struct lesson *lesson, struct model *model);
/* The seconds of one core that these take, if there is no such gap. */
double learning_end_cost(struct subject subject);
double learning_on_levels_cost(struct subject subject, const struct lesson *lesson);

#endif
