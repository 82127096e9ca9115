/* Each layer's phase constant. A thin layer does not see it, but it decides where the phase wraps,
 * and so where relief has cliffs, and how far each neuron is from a level. */
#ifndef PASSES_CONSTANTS_H
#define PASSES_CONSTANTS_H

#include "passes/passes.h"

/* Adds to each layer the constant that keeps cliffs and rounding out of the light. */
bool constants_choose(const struct job *job, struct model *model);

#endif
