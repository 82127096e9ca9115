/* Sweeps down the grid, growing each polygon by one run of cells a row. A polygon that has one run
 * in every row has no hole and never touches itself, so every mask writer can take it; a ring comes
 * out as two that abut. Only the polygons that reach the current row are held in memory. */
#include "export/litho/outline.h"

/* A step adds at most four points, and the first point is written twice. */
enum { MAX_STEPS = (GDS_MAX_POINTS - 1) / 4 };

/* Columns left to right - 1, from row `top` down to the next step. */
struct step {
    int left, right, top;
};

struct polygon {
    int layer, count;
    struct step steps[MAX_STEPS];
};

struct sweep {
    const struct cell_grid *grid;
    const struct gds_writer *writer;
    struct polygon *pool;
    int *spare, spare_count; /* unused places in the pool */
    int *above, above_count; /* polygons that reach the row above, from the left */
    int *here, here_count;   /* and those that reach this row */
    int settled;             /* how many of `above` have been extended or written */
};

/* Drops a repeated point, and the middle one of three on a vertical line. */
static int add_point(struct gds_point *points, int count, int32_t x, int32_t y)
{
    if (count >= 1 && points[count - 1].x == x && points[count - 1].y == y)
        return count;
    if (count >= 2 && points[count - 1].x == x && points[count - 2].x == x)
        count--;
    points[count] = (struct gds_point){x, y};
    return count + 1;
}

/* Writes the next polygon of the row above: down its left side, and up its right. */
static void finish_next(struct sweep *sweep, int bottom)
{
    int index = sweep->above[sweep->settled++];
    const struct polygon *polygon = &sweep->pool[index];
    const struct step *steps = polygon->steps;
    const int32_t *x = sweep->grid->x, *y = sweep->grid->y;
    struct gds_point points[4 * MAX_STEPS];
    int count = 0, last = polygon->count - 1;
    for (int i = 0; i <= last; i++) {
        count = add_point(points, count, x[steps[i].left], y[steps[i].top]);
        count = add_point(points, count, x[steps[i].left], y[i < last ? steps[i + 1].top : bottom]);
    }
    for (int i = last; i >= 0; i--) {
        count =
            add_point(points, count, x[steps[i].right], y[i < last ? steps[i + 1].top : bottom]);
        count = add_point(points, count, x[steps[i].right], y[steps[i].top]);
    }
    gds_polygon(sweep->writer, polygon->layer, points, count);
    sweep->spare[sweep->spare_count++] = index;
}

static bool extend(struct polygon *polygon, int layer, struct step run)
{
    struct step last = polygon->steps[polygon->count - 1];
    if (polygon->layer != layer || last.right <= run.left || run.right <= last.left)
        return false;
    if (last.left == run.left && last.right == run.right)
        return true;
    if (polygon->count == MAX_STEPS)
        return false;
    polygon->steps[polygon->count++] = run;
    return true;
}

/* The polygon above that takes this run, or -1. Those that no later run can reach are written. */
static int join_above(struct sweep *sweep, int layer, struct step run)
{
    while (sweep->settled < sweep->above_count) {
        struct polygon *polygon = &sweep->pool[sweep->above[sweep->settled]];
        if (extend(polygon, layer, run))
            return sweep->above[sweep->settled++];
        if (polygon->steps[polygon->count - 1].right > run.right)
            break;
        finish_next(sweep, run.top);
    }
    return -1;
}

static void add_run(struct sweep *sweep, int layer, struct step run)
{
    int index = join_above(sweep, layer, run);
    if (index < 0) {
        index = sweep->spare[--sweep->spare_count];
        sweep->pool[index].layer = layer;
        sweep->pool[index].count = 1;
        sweep->pool[index].steps[0] = run;
    }
    sweep->here[sweep->here_count++] = index;
}

static void add_row(struct sweep *sweep, int row)
{
    int columns = sweep->grid->shape.columns;
    const uint8_t *layer = sweep->grid->layer + (size_t)row * columns;
    for (int left = 0, right = 0; left < columns; left = right) {
        while (right < columns && layer[right] == layer[left])
            right++;
        if (layer[left])
            add_run(sweep, layer[left], (struct step){left, right, row});
    }
}

static void end_row(struct sweep *sweep, int row)
{
    while (sweep->settled < sweep->above_count)
        finish_next(sweep, row);
    int *free_list = sweep->above;
    sweep->above = sweep->here;
    sweep->above_count = sweep->here_count;
    sweep->here = free_list;
    sweep->here_count = sweep->settled = 0;
}

bool outline_write(const struct cell_grid *grid, const struct gds_writer *writer)
{
    struct arena arena = {0};
    int columns = grid->shape.columns;
    struct sweep sweep = {.grid = grid,
                          .writer = writer,
                          .pool = ARENA_NEW(&arena, struct polygon, 2 * columns),
                          .spare = ARENA_NEW(&arena, int, 2 * columns),
                          .above = ARENA_NEW(&arena, int, columns),
                          .here = ARENA_NEW(&arena, int, columns)};
    bool ok = !arena.failed;
    if (ok) {
        for (; sweep.spare_count < 2 * columns; sweep.spare_count++)
            sweep.spare[sweep.spare_count] = sweep.spare_count;
        for (int row = 0; row < grid->shape.rows; row++) {
            add_row(&sweep, row);
            end_row(&sweep, row);
        }
        end_row(&sweep, grid->shape.rows);
    }
    arena_free(&arena);
    return ok;
}
