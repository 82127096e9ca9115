/* A project from a design file. */
#ifndef PIPELINE_LOAD_H
#define PIPELINE_LOAD_H

#include "pipeline/project.h"

/* Reads a design and its data, and checks every rule. Writes nothing. */
bool project_load(struct project *project, const char *design_path);

#endif
