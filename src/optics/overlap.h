/* How the cells of one evenly divided line fall on those of another. */
#ifndef OPTICS_OVERLAP_H
#define OPTICS_OVERLAP_H

#include "base/mem.h"
#include "ir/geometry.h"

/* `count` cells over `length`, about `centre`. For rows, which run down, the centre is -y. */
struct ruler {
    int count;
    double length, centre;
};

struct overlap {
    int cell, point;
    float share; /* of the point's width */
};

struct overlaps {
    int count; /* 0 when memory runs out */
    struct overlap *list;
};

/* Every pair that overlaps, in order along the line. */
struct overlaps overlaps_new(struct arena *arena, struct ruler cells, struct ruler points);

/* Those of `cells` over a `size` about the axis on the samples of a window, along x and along y. */
void overlaps_on_window(struct arena *arena, struct vec2 size, struct shape cells,
                        struct window window, struct overlaps *across, struct overlaps *down);

/* The fewest points of a pitch that cover a length. */
int overlap_cover(double length, double pitch);

#endif
