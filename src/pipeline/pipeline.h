/* The commands that run passes. Each takes an empty project, and leaves its results there. */
#ifndef PIPELINE_PIPELINE_H
#define PIPELINE_PIPELINE_H

#include "pipeline/project.h"

/* Whether a compile of the loaded project would reach the pass, and have need of it. */
bool pipeline_includes(const struct project *project, enum pass pass);

bool pipeline_compile(struct project *project, const char *design_path, const char *directory);
/* Runs PASS_VERIFY or PASS_TOLERANCE again, on a compiled folder as it is now. Figures of
 * the other passes that no longer hold are renewed or dropped. */
bool pipeline_repeat(struct project *project, const char *directory, enum pass repeated);

/* Whether the passes shown, as far as `last`, reach `accept`. If not, says so, and the status
 * becomes D2NNC_BELOW_ACCEPT. */
bool pipeline_accept(struct project *project, enum pass last);

#endif
