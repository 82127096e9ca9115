/* The masks of the layers that name a file. */
#ifndef PIPELINE_GIVEN_H
#define PIPELINE_GIVEN_H

#include "pipeline/project.h"

/* Fills in the project's `given`, once its design and media are known. Reports every layer whose
 * file will not do. */
bool given_read(struct project *project);
/* Whether a layer takes the mask of its file. Against --from, only a fixed one does. */
bool given_stands(const struct project *project, int layer);
/* A compiled folder has its masks already, so this refuses a setting that names another. */
bool given_check_settings(struct project *project);

#endif
