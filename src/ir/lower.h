/* From a finished design to its network. Past this, no simulation sees the design. */
#ifndef IR_LOWER_H
#define IR_LOWER_H

#include "ir/dataset.h"
#include "ir/design.h"
#include "ir/network.h"

/* The network borrows from `design` and from `media`, which is [stack]. */
void design_lower(const struct design *design, const struct medium *media, struct network *network);

/* Gives a lowered network its openness. */
void network_see_objects(struct network *network, const struct images *images);

#endif
