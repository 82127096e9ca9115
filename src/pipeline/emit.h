/* The emit pass: fabrication files, the kit and manifest.json. */
#ifndef PIPELINE_EMIT_H
#define PIPELINE_EMIT_H

#include "pipeline/project.h"

/* Writes the files for the latest model, and lists them in the state. */
bool emit_files(struct project *project);
/* Goes through the same with blank masks and writes nothing, to report each file that is in the
 * way. */
bool emit_rehearse(struct project *project);

/* All of manifest.json but "files". `layers` [stack][layer] gets each layer's object. */
void manifest_describe(const struct project *project, const struct model *model,
                       struct json_cursor root, struct json_cursor *layers);
void manifest_list_files(const struct file_record *files, size_t count, struct json_cursor root);

#endif
