/* How the cells of one evenly divided line fall on those of another. */
#ifndef OPTICS_OVERLAP_H
#define OPTICS_OVERLAP_H

#include "base/mem.h"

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

/* The fewest points of a pitch that cover a length. */
int overlap_cover(double length, double pitch);

#endif
