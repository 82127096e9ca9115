/* NAME_fields.npz, which `run --fields` writes. */
#ifndef PIPELINE_FIELDS_FILE_H
#define PIPELINE_FIELDS_FILE_H

#include "pipeline/project.h"

/* Whether the fields of one picture fit in memory. If not, says so. */
bool fields_file_fits(struct project *project);
/* `name` is within the project's folder. */
bool fields_file_write(struct project *project, const struct images *picture, const char *name);

#endif
