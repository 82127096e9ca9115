/* A network with half the neurons each way. */
#ifndef PASSES_COARSE_GRID_H
#define PASSES_COARSE_GRID_H

#include "ir/design.h"
#include "ir/network.h"

bool coarse_grid_suits(const struct design *design);
/* `network` borrows what `fine` does. */
void coarse_grid_of(const struct network *fine, struct shape image, struct network *network);

#endif
