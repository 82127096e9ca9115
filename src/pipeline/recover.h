/* From the surfaces that were read back to a model again: one value for each neuron. */
#ifndef PIPELINE_RECOVER_H
#define PIPELINE_RECOVER_H

#include "ir/network.h"

/* A model stands for the surfaces if its misfit is within this. Such a wavefront error takes a
 * quarter of a percent from a focus. */
#define FAITHFUL_MISFIT 0.05

/* The layer of a model that is furthest from its surface. */
struct misfit {
    double rms; /* radians; for ideal masks, of the complex transmission */
    int stack, layer;
};

/* `surfaces` is [stack][layer]. */

/* Gives each neuron the mean of its surface, or the nearest level if the model has levels. */
void recover_masks(struct model *model, const struct network *network,
                   const struct surface *surfaces);
struct misfit recover_misfit(const struct model *model, const struct network *network,
                             const struct surface *surfaces);

#endif
