/* The files that a design names, as an output folder keeps them. It holds a copy of each
 * calibration, since its fabrication files mean nothing without those, and of each layer's own
 * mask. Data sets are too large for that, so it remembers where they were. */
#ifndef PIPELINE_INPUTS_H
#define PIPELINE_INPUTS_H

#include "pipeline/project.h"

/* Keeps the folder from replacing any input. */
bool inputs_protect(struct project *project);
/* Reports each file that is in the way of a copy. */
bool inputs_may_copy(struct project *project);
/* Brings the copies up to date, and counts them as fresh. */
bool inputs_copy(struct project *project);
/* Whether `name` is the copy of one of the design's calibrations or masks. */
bool inputs_is_copy(const struct project *project, const char *name);
/* Whether a file of that name in a folder is a calibration, of whatever design. */
bool inputs_is_calibration(const char *name);
/* Or the mask that a layer was given. */
bool inputs_is_given_mask(const char *name);

/* Points `design`, which may be the project's own, at the copies that the folder has. */
bool inputs_use_copies(struct project *project, struct design *design);
/* Looks for what a moved resolved.xml no longer leads to, given where its data were found. */
bool inputs_relocate(struct project *project, const char *location);

#endif
