/* The model that --from names. */
#ifndef PIPELINE_FROM_H
#define PIPELINE_FROM_H

#include "pipeline/project.h"

/* Fills in the project's `from`, and the fields that follow it. */
bool from_load(struct project *project);
/* Whether that suits the design. If not, says why. */
bool from_fits(struct project *project);

#endif
