/* Scan conversion by the non-zero winding rule. A point on an edge belongs to one side only, so
 * polygons that abut leave no gap, and the cut that joins a hole to its outline draws nothing. */
#include "export/litho/scan.h"

#include "base/numeric.h"

#include <limits.h>

bool scan_start(struct scan *scan)
{
    struct shape shape = scan->shape;
    scan->winding = ARENA_NEW(&scan->arena, int32_t, shape_area(shape) + shape.rows);
    scan->left = ARENA_NEW(&scan->arena, int, shape.rows);
    scan->right = ARENA_NEW(&scan->arena, int, shape.rows);
    if (scan->arena.failed)
        return false;
    for (int row = 0; row < shape.rows; row++)
        scan->left[row] = INT_MAX;
    return true;
}

void scan_free(struct scan *scan)
{
    arena_free(&scan->arena);
}

/* In columns and rows, so that sample points have whole coordinates. */
static struct vec2 to_samples(const struct scan *scan, struct vec2 point)
{
    return (struct vec2){point.x / scan->step.x + (scan->shape.columns - 1) / 2.0,
                         point.y / scan->step.y + (scan->shape.rows - 1) / 2.0};
}

static int first_at_or_after(double position, int count)
{
    return (int)ceil(clamp(position, 0, count));
}

static int32_t *winding_row(const struct scan *scan, int row)
{
    return scan->winding + (size_t)row * (scan->shape.columns + 1);
}

static void add_edge(struct scan *scan, struct vec2 upper, struct vec2 lower, int direction)
{
    int end = first_at_or_after(lower.y, scan->shape.rows);
    for (int row = first_at_or_after(upper.y, scan->shape.rows); row < end; row++) {
        double x = upper.x + (lower.x - upper.x) * (row - upper.y) / (lower.y - upper.y);
        int column = first_at_or_after(x, scan->shape.columns);
        winding_row(scan, row)[column] += direction;
        scan->left[row] = MIN(scan->left[row], column);
        scan->right[row] = MAX(scan->right[row], column);
        scan->work++;
    }
}

/* Also leaves the row clean for the next polygon. */
static void fill_row(struct scan *scan, int row)
{
    int32_t *change = winding_row(scan, row), winding = 0;
    for (int column = scan->left[row], start = column; column <= scan->right[row]; column++) {
        if (winding == 0)
            start = column;
        winding += change[column];
        change[column] = 0;
        if (winding == 0 && column > start)
            scan->span(scan->context, row, start, column);
        scan->work++;
    }
    scan->left[row] = INT_MAX;
    scan->right[row] = 0;
}

void scan_polygon(struct scan *scan, const struct vec2 *points, size_t count)
{
    struct vec2 from = to_samples(scan, points[count - 1]);
    double top = from.y, bottom = from.y;
    for (size_t i = 0; i < count; i++) {
        struct vec2 to = to_samples(scan, points[i]);
        if (from.y < to.y)
            add_edge(scan, from, to, 1);
        else
            add_edge(scan, to, from, -1);
        top = MIN(top, to.y);
        bottom = MAX(bottom, to.y);
        from = to;
    }
    int end = first_at_or_after(bottom, scan->shape.rows);
    for (int row = first_at_or_after(top, scan->shape.rows); row < end; row++)
        fill_row(scan, row);
}
