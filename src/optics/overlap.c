/* Overlaps of cells on a line. */
#include "optics/overlap.h"

#include "base/numeric.h"

/* Less of a point than this is rounding. */
#define SLIVER 1e-6

struct overlaps overlaps_new(struct arena *arena, struct ruler cells, struct ruler points)
{
    struct overlaps overlaps = {0, ARENA_NEW(arena, struct overlap, cells.count + points.count)};
    double pitch = points.length / points.count, width = cells.length / cells.count / pitch;
    double start = (cells.centre - points.centre + (points.length - cells.length) / 2) / pitch;
    for (int cell = 0; overlaps.list && cell < cells.count; cell++) {
        double low = clamp(start + cell * width, 0, points.count);
        double high = clamp(start + (cell + 1) * width, 0, points.count);
        for (int point = (int)low; point < high; point++) {
            double share = fmin(high, point + 1) - fmax(low, point);
            if (share > SLIVER * fmin(1, width))
                overlaps.list[overlaps.count++] = (struct overlap){cell, point, (float)share};
        }
    }
    return overlaps;
}

void overlaps_on_window(struct arena *arena, struct vec2 size, struct shape cells,
                        struct window window, struct overlaps *across, struct overlaps *down)
{
    *across = overlaps_new(arena, (struct ruler){cells.columns, size.x, 0},
                           (struct ruler){window.shape.columns, window_size(window).x, 0});
    *down = overlaps_new(arena, (struct ruler){cells.rows, size.y, 0},
                         (struct ruler){window.shape.rows, window_size(window).y, 0});
}

int overlap_cover(double length, double pitch)
{
    return (int)clamp(ceil(length / pitch - SLIVER), 1, 1 << 20);
}
