/* The statistics of a batch of built units. */
#ifndef PASSES_TOLERANCE_SPREAD_H
#define PASSES_TOLERANCE_SPREAD_H

#include "ir/results.h"

/* Fills in the rest from `trials` and `accuracies`. False when memory runs out. */
bool spread_summarize(struct spread *spread, double threshold);
bool spread_passes(double merit, double threshold);

#endif
