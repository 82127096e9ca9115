/* Rotation by bilinear weights, which are the overlaps of square cells at small angles. */
#include "optics/rotation.h"

#include "base/numeric.h"

#include <string.h>

/* Where the cells of a row come from, along one axis, as a shift from their own places. */
struct drift {
    int whole;
    float start, rate; /* of the part of a cell that is left */
};

/* Cells of a row whose whole shifts are the same, and which can so be worked on together. */
struct run {
    int row, column, count;
    struct drift across, down;
};

/* Shortens `count` to the cells that keep the first one's whole shift. */
static struct drift drift_of(double shift, double rate, int *count)
{
    double whole = floor(shift), left = rate > 0 ? whole + 1 - shift : shift - whole;
    if (left < fabs(rate) * (*count - 1))
        *count = 1 + (int)(left / fabs(rate));
    return (struct drift){(int)whole, (float)(shift - whole), (float)rate};
}

/* The weight of the cell that is `further`, 0 or 1, beyond the whole shift. */
static struct drift weight_of(struct drift drift, int further)
{
    return further ? (struct drift){drift.whole + 1, drift.start, drift.rate}
                   : (struct drift){drift.whole, 1 - drift.start, -drift.rate};
}

static void add_weighted(float *restrict to, const float *restrict from, int first, int count,
                         struct drift x, struct drift y)
{
    for (int i = 0; i < count; i++) {
        float along = (float)(first + i);
        to[i] += (x.start + x.rate * along) * (y.start + y.rate * along) * from[i];
    }
}

static void add_run(struct run run, struct shape shape, bool adjoint, const float *from, float *to)
{
    for (int corner = 0; corner < 4; corner++) {
        struct drift x = weight_of(run.across, corner % 2), y = weight_of(run.down, corner / 2);
        int column = run.column + x.whole, row = run.row + y.whole;
        int first = MAX(0, -column), count = MIN(run.count, shape.columns - column) - first;
        if (row < 0 || row >= shape.rows || count <= 0)
            continue;
        size_t own = (size_t)run.row * shape.columns + (run.column + first),
               other = (size_t)row * shape.columns + (column + first);
        add_weighted(to + (adjoint ? other : own), from + (adjoint ? own : other), first, count, x,
                     y);
    }
}

void rotation_apply(float *picture, struct shape shape, double angle, bool adjoint, float *scratch)
{
    if (angle == 0)
        return;
    memcpy(scratch, picture, shape_area(shape) * sizeof *picture);
    memset(picture, 0, shape_area(shape) * sizeof *picture);
    double shrink = cos(angle) - 1, sine = sin(angle);
    for (struct run run = {0}; run.row < shape.rows; run.row++) {
        for (run.column = 0; run.column < shape.columns; run.column += run.count) {
            double x = shape_x(shape, run.column), y = shape_y(shape, run.row);
            run.count = shape.columns - run.column;
            run.across = drift_of(shrink * x + sine * y, shrink, &run.count);
            run.down = drift_of(sine * x - shrink * y, sine, &run.count);
            add_run(run, shape, adjoint, scratch, picture);
        }
    }
}
