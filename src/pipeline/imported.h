/* Masks that --from takes from arrays, and the review of those and of layers' own files. */
#ifndef PIPELINE_IMPORTED_H
#define PIPELINE_IMPORTED_H

#include "pipeline/project.h"

/* Fills in the project's `from`, once its design and media are known. */
bool imported_read(struct project *project);
/* Warns if masks that went through untrained look as if they were made for other conventions. */
bool imported_review(struct project *project, const struct model *model);

#endif
