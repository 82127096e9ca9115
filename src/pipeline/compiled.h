/* A project from a compiled folder. */
#ifndef PIPELINE_COMPILED_H
#define PIPELINE_COMPILED_H

#include "pipeline/project.h"

/* Reads a compiled folder. Without `images`, the data set is only the model's outline of it. */
bool project_load_folder(struct project *project, const char *directory, bool images);

#endif
