/* Fitting the stencils by least squares, and taking a field through them. */
#include "optics/stencil.h"

#include "base/numeric.h"
#include "optics/response.h"

#include <string.h>

#define MOST_MISFIT 0.1
#define MOST_LAG 1.0
#define FIT_EDGE 0.3 /* cycles a point, over which light fades at the edge of the band */

enum { REACH = STENCIL_REACH, BOTH = 2 * REACH, STEPS = 64, STRIDE = 4, LIFTS = 40 };

/* Frequencies up to the edge of the band. A pair of taps, less their sum at the middle, gives a
 * basis function that is 0 for light along the axis. */
struct band {
    double basis[STEPS + 1][REACH], light[STEPS + 1];
};

static void list_band(struct band *band)
{
    for (int i = 0; i <= STEPS; i++) {
        for (int k = 0; k < REACH; k++)
            band->basis[i][k] = 2 * (cos(M_PI * (k + 1) * i / STEPS) - 1);
        band->light[i] = square(response_band(0.5 * i / STEPS, FIT_EDGE)) / (i % STEPS ? 1 : 2);
    }
}

static double value_at(const struct band *band, const double *taps, int i)
{
    double sum = 0;
    for (int k = 0; k < REACH; k++)
        sum += taps[k] * band->basis[i][k];
    return sum;
}

struct equations {
    int count;
    double normal[BOTH][BOTH + 1];
};

static void add_equation(struct equations *equations, const double *basis, double value,
                         double weight)
{
    for (int i = 0; i < equations->count; i++)
        for (int j = 0; j <= equations->count; j++)
            equations->normal[i][j] +=
                weight * basis[i] * (j < equations->count ? basis[j] : value);
}

/* Normal equations are positive definite, and so need no pivoting. */
static void solve(struct equations *equations, double *answer)
{
    double(*normal)[BOTH + 1] = equations->normal;
    int count = equations->count;
    for (int pivot = 0; pivot < count; pivot++)
        for (int i = 0; i < count; i++)
            for (int j = count; i != pivot && j >= pivot; j--)
                normal[i][j] -= normal[i][pivot] / normal[pivot][pivot] * normal[pivot][j];
    for (int i = 0; i < count; i++)
        answer[i] = normal[i][count] / normal[i][i];
}

struct wave {
    double lag, weight;
};

/* The weight asks for nearly the same relative error at all angles: light near the axis lags
 * little, but it is what reaches the detectors. */
static struct wave wave_at(const struct band *band, struct vec2 sine, int x, int y)
{
    double sine2 = fmin(1, (square(x * sine.x) + square(y * sine.y)) / square(2 * STEPS));
    double lag = sine2 / (1 + sqrt(1 - sine2));
    return (struct wave){-lag, lag > 0 ? band->light[x] * band->light[y] / (lag * sqrt(lag)) : 0};
}

/* Sets the taps along x and then y that together give the lag, and returns the share missed. */
static double split_lag(const struct band *band, struct vec2 sine, double *taps)
{
    struct equations equations = {.count = BOTH};
    for (int y = 0; y <= STEPS; y += STRIDE) {
        for (int x = 0; x <= STEPS; x += STRIDE) {
            struct wave wave = wave_at(band, sine, x, y);
            double basis[BOTH];
            memcpy(basis, band->basis[x], sizeof band->basis[x]);
            memcpy(basis + REACH, band->basis[y], sizeof band->basis[y]);
            add_equation(&equations, basis, wave.lag, wave.weight);
        }
    }
    solve(&equations, taps);
    double missed = 0, whole = 0;
    for (int y = 0; y <= STEPS; y += STRIDE) {
        for (int x = 0; x <= STEPS; x += STRIDE) {
            struct wave wave = wave_at(band, sine, x, y);
            double lag = value_at(band, taps, x) + value_at(band, taps + REACH, y);
            missed += wave.weight * square(lag - wave.lag);
            whole += wave.weight * square(wave.lag);
        }
    }
    return sqrt(missed / whole);
}

/* The weight favours light near the axis, of which B should then take next to none. */
static void fit_line(const struct band *band, const double *values, double *taps)
{
    struct equations equations = {.count = REACH};
    for (int i = 1; i <= STEPS; i++)
        add_equation(&equations, band->basis[i], values[i], band->light[i] / (i * square(i * i)));
    solve(&equations, taps);
}

/* A fit that is nowhere below `least`. Its aim is raised where it falls short, and the first tap
 * makes up what is left. */
static void fit_above(const struct band *band, const double *least, double *taps)
{
    double aim[STEPS + 1], lift = 0;
    memcpy(aim, least, sizeof aim);
    for (int round = 0; round < LIFTS; round++) {
        fit_line(band, aim, taps);
        for (int i = 1; i <= STEPS; i++)
            aim[i] += 2 * fmax(0, least[i] - value_at(band, taps, i));
    }
    for (int i = 1; i <= STEPS; i++)
        lift = fmax(lift, (least[i] - value_at(band, taps, i)) / -band->basis[i][0]);
    taps[0] -= lift;
}

static void keep_taps(const double *taps, float *kept)
{
    kept[0] = 0;
    for (int k = 0; k < REACH; k++) {
        kept[k + 1] = (float)taps[k];
        kept[0] -= 2 * kept[k + 1];
    }
}

static bool fit_axis(const struct band *band, const double *lag, double radians,
                     struct stencil_taps *axis)
{
    double values[STEPS + 1], taps[REACH];
    for (int i = 0; i <= STEPS; i++) {
        double angle = radians * value_at(band, lag, i);
        if (fabs(angle) > MOST_LAG)
            return false;
        values[i] = sin(angle);
    }
    fit_line(band, values, taps);
    keep_taps(taps, axis->first);
    for (int i = 0; i <= STEPS; i++)
        values[i] = 1 - sqrt(1 - square(value_at(band, taps, i)));
    fit_above(band, values, taps);
    keep_taps(taps, axis->second);
    return true;
}

bool stencil_fit(struct stencil *stencil, struct vec2 sine, double radians)
{
    struct band band;
    double lag[BOTH];
    list_band(&band);
    return split_lag(&band, sine, lag) <= MOST_MISFIT &&
           fit_axis(&band, lag, radians, &stencil->axis[0]) &&
           fit_axis(&band, lag + REACH, radians, &stencil->axis[1]);
}

size_t stencil_space(struct shape shape)
{
    return (size_t)MAX(shape.rows + 2 * REACH, 2 * field_strips(shape.columns) + 4);
}

struct sweep {
    const struct kernels *kernels;
    struct shape shape;
    struct vec2 slope;
    struct lanes *space;
};

static float t_at(const struct sweep *sweep, int column, int row)
{
    return (float)(sweep->slope.x * shape_x(sweep->shape, column) +
                   sweep->slope.y * shape_y(sweep->shape, row));
}

/* Lays a row out with its real and then its imaginary part in one piece, and darkness round each.
 * Even and odd rows have their own places. */
static struct planes lay_row(const struct sweep *sweep, const struct lanes *field, int row)
{
    int strips = field_strips(sweep->shape.columns);
    size_t part = ((size_t)strips + 1) * LANES;
    float *re = (float *)sweep->space + LANES + 2 * part * (row % 2), *im = re + part;
    for (size_t strip = 0; strip < (size_t)strips; strip++) {
        const struct lanes *own = field + strip * sweep->shape.rows + row;
        memcpy(re + strip * LANES, own->re, sizeof own->re);
        memcpy(im + strip * LANES, own->im, sizeof own->im);
    }
    return (struct planes){re, im};
}

/* Each row is laid out a turn early, since a load that straddles two fresh stores is slow. */
static void sweep_across(const struct sweep *sweep, const struct stencil_taps *taps,
                         const struct lanes *from, struct lanes *to)
{
    struct shape shape = sweep->shape;
    int strips = field_strips(shape.columns), last = (shape.columns - 1) % LANES;
    struct stencil_line line = {.count = strips,
                                .out_step = (size_t)shape.rows,
                                .by_lane = (float)sweep->slope.x,
                                .by_block = (float)(LANES * sweep->slope.x)};
    struct planes next = lay_row(sweep, from, 0);
    for (int row = 0; row < shape.rows; row++) {
        line.in = next;
        line.start = t_at(sweep, 0, row);
        if (row + 1 < shape.rows)
            next = lay_row(sweep, from, row + 1);
        sweep->kernels->stencil(to + row, taps, &line);
        struct lanes *end = to + (size_t)(strips - 1) * shape.rows + row;
        for (int lane = last + 1; lane < LANES; lane++)
            end->re[lane] = end->im[lane] = 0;
    }
}

static void sweep_down(const struct sweep *sweep, const struct stencil_taps *taps,
                       const struct lanes *from, struct lanes *to)
{
    struct shape shape = sweep->shape;
    struct lanes *strip = sweep->space + REACH;
    struct stencil_line line = {{strip->re, strip->im},
                                .down = true,
                                .count = shape.rows,
                                .out_step = 1,
                                .by_lane = (float)sweep->slope.x,
                                .by_block = (float)-sweep->slope.y};
    for (int column = 0; column < shape.columns; column += LANES) {
        size_t at = (size_t)(column / LANES) * shape.rows;
        memcpy(strip, from + at, shape.rows * sizeof *strip);
        line.start = t_at(sweep, column, 0);
        sweep->kernels->stencil(to + at, taps, &line);
    }
}

/* The adjoint is the opposite slope, with the axes in the opposite order. */
void stencil_apply(const struct stencil *stencil, const struct kernels *kernels, struct shape shape,
                   struct vec2 slope, bool adjoint, const struct lanes *from, struct lanes *to,
                   struct lanes *space)
{
    struct sweep sweep = {kernels, shape, adjoint ? (struct vec2){-slope.x, -slope.y} : slope,
                          space};
    for (int turn = 0; turn < 2; turn++, from = to) {
        int axis = turn != adjoint;
        memset(space, 0, stencil_space(shape) * sizeof *space);
        (axis ? sweep_down : sweep_across)(&sweep, &stencil->axis[axis], from, to);
    }
}
