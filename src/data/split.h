/* Dividing the pictures into training, validation and test sets. */
#ifndef DATA_SPLIT_H
#define DATA_SPLIT_H

#include "data/raw.h"

struct span {
    const struct pile *pile;
    size_t first, count;
};

/* Chooses the three sets, with the design's limits applied. May reorder the piles. */
bool split_choose(struct raw *raw, struct span sets[PART_COUNT]);

#endif
