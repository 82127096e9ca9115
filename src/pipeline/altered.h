/* What has become of a compiled folder's files. They are what gets built, so where they hold other
 * masks than the model does, every command works on theirs. */
#ifndef PIPELINE_ALTERED_H
#define PIPELINE_ALTERED_H

#include "pipeline/project.h"

/* Whether any mask file that the state lists is in `directory`, but not as it was written. */
bool altered_masks_in(const char *directory, const struct state *state);

/* Fills in the project's `altered` and `altered_hash`, with a warning for each file. */
bool altered_find(struct project *project);
/* After that: if the files' masks are not the model's, puts them in the project's `masks`, and
 * shows the passes that made the model no more. */
bool altered_take_masks(struct project *project);
/* Whether a model of that misfit stands for the files. If not, says so, with `hint`. */
bool altered_is_faithful(struct project *project, struct misfit misfit, const char *hint);
/* Reports, as errors, the altered files that verifying the masks does not vouch for. */
void altered_report_damage(struct project *project);

#endif
