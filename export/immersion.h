/* Plates of relief, and the medium that they stand in. */
#ifndef EXPORT_IMMERSION_H
#define EXPORT_IMMERSION_H

#include "ir/design.h"

/* The plates' n + ik less that of the medium that they displace. */
double complex immersion_excess_index(const struct design *design, int channel);

#endif
