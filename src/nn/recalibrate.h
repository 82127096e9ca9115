/* Retraining a head alone, on the readings of a unit as it was built. */
#ifndef NN_RECALIBRATE_H
#define NN_RECALIBRATE_H

#include "ir/design.h"
#include "ir/readings.h"

enum { RECALIBRATE_LEAST_IMAGES = 20 };

struct recalibration {
    /* Images that were trained on, that chose the best round, and that chose nothing. */
    size_t trained, validated, held_out;
    double gain; /* brings the readings' mean to the one that the old head expects */
    /* Shares of the held-out images that are classed correctly. */
    double before, before_with_gain, after;
};

/* Replaces `values`, a model's head, by one that takes these readings in their own unit. Shuffles
 * the readings, by the design's seed. `threads` is 0 for all processors, and changes no result.
 * False on error or interrupt. */
bool head_recalibrate(const struct design *design, struct readings *readings, int threads,
                      float *values, struct recalibration *result, struct diag *diag);

#endif
