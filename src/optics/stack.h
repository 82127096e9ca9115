/* A plain stack that a simulation makes for its own use. */
#ifndef OPTICS_STACK_H
#define OPTICS_STACK_H

#include "ir/network.h"

/* Gives a network `layers.count` equal layers between `gaps`, with every plane on their grid. False
 * when memory runs out. */
static inline bool stack_lay(struct network *network, struct layer layer, const double *gaps,
                             struct arena *arena)
{
    struct optics *optics = &network->optics;
    if (!optics_of_stack(optics, &network->layers, layer, gaps, arena))
        return false;
    for (int place = -1; place <= optics->count; place += 2)
        optics->planes[optics->plane_count++] = (struct plane){place, .window = optics->exit};
    return true;
}

#endif
