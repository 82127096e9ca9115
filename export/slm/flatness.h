/* A panel's flatness map: reading it, and finding the value at which it wraps. */
#ifndef EXPORT_SLM_FLATNESS_H
#define EXPORT_SLM_FLATNESS_H

#include "base/image.h"
#include "ir/design.h"

/* Reads the design's map as whole codes, and gives how many of them make a turn: the design's
 * correction-wrap, or else what the map shows, or else `usual`. Free the map even on failure. */
bool flatness_read(const struct design *design, double usual, struct image *map, double *wrap,
                   struct diag *diag);

#endif
