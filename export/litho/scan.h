/* Finds the sample points that a polygon covers. */
#ifndef EXPORT_LITHO_SCAN_H
#define EXPORT_LITHO_SCAN_H

#include "ir/design.h"

/* Points at the centres of square cells about the axis, with row 0 at the top. */
struct scan {
    struct shape shape;
    struct vec2 step; /* to the next column and row: y is negative, and x too when mirrored */
    /* Called for columns `left` to `right` - 1 of a row, when they lie inside the polygon. */
    void (*span)(void *context, int row, int left, int right);
    void *context;
    uint64_t work; /* points visited so far */
    struct arena arena;
    int32_t *winding;  /* [row][column + 1]: its change from the point on the left */
    int *left, *right; /* [row]: the first and last change */
};

/* Allocates the rest, once the first four members are set. False when memory runs out. */
bool scan_start(struct scan *scan);
void scan_polygon(struct scan *scan, const struct vec2 *points, size_t count);
void scan_free(struct scan *scan);

#endif
