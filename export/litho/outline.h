/* Merges the cells of a grid into polygons that do not overlap. */
#ifndef EXPORT_LITHO_OUTLINE_H
#define EXPORT_LITHO_OUTLINE_H

#include "export/litho/gds.h"

struct cell_grid {
    struct shape shape;
    const int32_t *x;     /* [columns + 1]: the edges, from left to right */
    const int32_t *y;     /* [rows + 1], from top to bottom */
    const uint8_t *layer; /* [row][column]: the GDS layer that draws the cell, or 0 */
};

/* False when memory runs out. */
bool outline_write(const struct cell_grid *grid, const struct gds_writer *writer);

#endif
