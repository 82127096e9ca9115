/* Rounded steps. A blurred step is an error function, so the blurred picture is known at any place
 * in a cell; five places on each axis, crowded towards the edges, give the cell's mean. */
#include "optics/blur.h"

#include "base/numeric.h"

#include <string.h>

enum { BAND_POINTS = 800 };

static struct blur_taps taps_at(double place, double sigma)
{
    struct blur_taps taps = {.reach =
                                 (int)fmin(ceil(4 * sigma + fabs(place) - 0.5), MOST_BLUR_REACH)};
    double below = 0;
    for (int k = -taps.reach; k <= taps.reach; k++) {
        double above = k == taps.reach ? 1 : erfc((place - k - 0.5) / (sigma * M_SQRT2)) / 2;
        taps.weight[k + taps.reach] = (float)(above - below);
        below = above;
    }
    return taps;
}

static void add_scaled(float *restrict out, const float *restrict in, size_t count, float weight)
{
    for (size_t i = 0; i < count; i++)
        out[i] += weight * in[i];
}

/* Adds the filtered `in` to `out`, along `count` items of `width` numbers each. */
static void filter_line(const struct blur_taps *taps, const float *in, float *out, int count,
                        size_t width, bool adjoint)
{
    for (int k = -taps->reach; k <= taps->reach; k++) {
        float weight = taps->weight[k + taps->reach];
        int low = MIN(count, MAX(0, -k)), high = MAX(low, MIN(count, count - k));
        if (high > low)
            add_scaled(out + (adjoint ? low + k : low) * width,
                       in + (adjoint ? low : low + k) * width, (high - low) * width, weight);
        size_t edge = k < 0 ? 0 : count - 1;
        for (size_t i = k < 0 ? 0 : high; i < (size_t)(k < 0 ? low : count); i++)
            add_scaled(out + (adjoint ? edge : i) * width, in + (adjoint ? i : edge) * width, width,
                       weight);
    }
}

static void add_across(const struct blur_taps *taps, const float *in, float *out,
                       struct shape shape, bool adjoint)
{
    for (size_t at = 0; at < shape_area(shape); at += shape.columns)
        filter_line(taps, in + at, out + at, shape.columns, 1, adjoint);
}

static void add_down(const struct blur_taps *taps, const float *in, float *out, struct shape shape,
                     bool adjoint)
{
    filter_line(taps, in, out, shape.rows, shape.columns, adjoint);
}

static float *cleared(float *picture, struct shape shape)
{
    return memset(picture, 0, shape_area(shape) * sizeof *picture);
}

static void spill_between(float *restrict out, const float *before, const float *own,
                          const float *after, size_t count, float share)
{
    for (size_t i = 0; i < count; i++)
        out[i] = share * before[i] + (1 - 2 * share) * own[i] + share * after[i];
}

/* Along `count` items of `width` numbers each. */
static void spill_line(const float *in, float *out, size_t count, size_t width, float share)
{
    size_t next = count > 1 ? width : 0, last = (count - 1) * width;
    spill_between(out, in, in, in + next, width, share);
    if (count == 1)
        return;
    spill_between(out + width, in, in + width, in + 2 * width, last - width, share);
    spill_between(out + last, in + last - width, in + last, in + last, width, share);
}

void blur_spill(float *picture, struct shape shape, float share, float *scratch)
{
    for (size_t at = 0; at < shape_area(shape); at += shape.columns)
        spill_line(picture + at, scratch + at, shape.columns, 1, share);
    spill_line(scratch, picture, shape.rows, shape.columns, share);
}

void blur_picture(float *picture, struct shape shape, double sigma, bool adjoint, float *scratch)
{
    struct blur_taps taps = taps_at(0, sigma);
    add_across(&taps, picture, cleared(scratch, shape), shape, adjoint);
    add_down(&taps, scratch, cleared(picture, shape), shape, adjoint);
}

struct blur_nodes blur_nodes_of(double sigma)
{
    /* Two Gauss points in each rim, where the step is, and one for the flat middle. */
    double rim = fmin(2.5 * sigma, 0.4), outer = 0.5 - 0.2113249 * rim,
           inner = 0.5 - 0.7886751 * rim;
    const double place[BLUR_NODES] = {-outer, -inner, 0, inner, outer};
    struct blur_nodes nodes;
    for (int i = 0; i < BLUR_NODES; i++) {
        nodes.taps[i] = taps_at(place[i], sigma);
        nodes.weight[i] = (float)(i == BLUR_NODES / 2 ? 1 - 2 * rim : rim / 2);
    }
    return nodes;
}

/* The picture is blurred along x for one node at a time. The rest is done a band of rows at a time,
 * which stays in the nearest cache. */
struct quadrature {
    const struct kernels *kernels;
    struct shape shape;
    float complex gain;
    struct blur_nodes nodes;
    int band;                  /* rows */
    float *across, *by_across; /* pictures */
    float *both;               /* a band */
    struct planes wave;        /* a band */
    struct arena arena;
};

static bool quadrature_new(struct quadrature *rule, const struct kernels *kernels,
                           struct shape shape, double sigma, float complex gain)
{
    *rule = (struct quadrature){kernels, shape, gain, blur_nodes_of(sigma),
                                .band = MAX(1, BAND_POINTS / shape.columns)};
    rule->across = ARENA_NEW(&rule->arena, float, shape_area(shape));
    rule->by_across = ARENA_NEW(&rule->arena, float, shape_area(shape));
    rule->both = ARENA_NEW(&rule->arena, float, (size_t)rule->band *shape.columns);
    rule->wave = planes_new(&rule->arena, (size_t)rule->band * shape.columns);
    return !rule->arena.failed;
}

/* Adds a picture, blurred along y, to the band that starts at `top`; or the adjoint of that. */
static void add_band(const struct quadrature *rule, const struct blur_taps *taps, float *picture,
                     int top, bool adjoint)
{
    int rows = rule->shape.rows, end = MIN(top + rule->band, rows);
    size_t columns = rule->shape.columns;
    for (int k = -taps->reach; k <= taps->reach; k++) {
        int together = top + k >= 0 && end + k <= rows ? end - top : 1;
        for (int row = top; row < end; row += together) {
            float *own = rule->both + (row - top) * columns,
                  *other = picture + MAX(0, MIN(row + k, rows - 1)) * columns;
            rule->kernels->add_scaled(adjoint ? other : own, adjoint ? own : other,
                                      together * columns, taps->weight[k + taps->reach]);
        }
    }
}

/* Sets the wave of the band that starts at `top`, at a node along y. Gives its count of points. */
static size_t wave_at(const struct quadrature *rule, int top, int y)
{
    struct shape band = {rule->shape.columns, MIN(rule->band, rule->shape.rows - top)};
    cleared(rule->both, band);
    add_band(rule, &rule->nodes.taps[y], rule->across, top, false);
    rule->kernels->exponential(rule->wave, rule->both, rule->gain, shape_area(band));
    return shape_area(band);
}

bool blur_exponential(const struct kernels *kernels, const float *value, struct shape shape,
                      double sigma, float complex gain, struct planes mean)
{
    struct quadrature rule;
    bool ok = quadrature_new(&rule, kernels, shape, sigma, gain);
    cleared(mean.re, shape);
    cleared(mean.im, shape);
    for (int x = 0; ok && x < BLUR_NODES; x++) {
        add_across(&rule.nodes.taps[x], value, cleared(rule.across, shape), shape, false);
        for (int top = 0; top < shape.rows; top += rule.band) {
            for (int y = 0; y < BLUR_NODES; y++) {
                size_t count = wave_at(&rule, top, y), at = (size_t)top * shape.columns;
                float weight = rule.nodes.weight[x] * rule.nodes.weight[y];
                kernels->add_scaled(mean.re + at, rule.wave.re, count, weight);
                kernels->add_scaled(mean.im + at, rule.wave.im, count, weight);
            }
        }
    }
    arena_free(&rule.arena);
    return ok;
}

bool blur_exponential_adjoint(const struct kernels *kernels, const float *value, struct shape shape,
                              double sigma, float complex gain, struct planes adjoint,
                              float *by_value)
{
    struct quadrature rule;
    bool ok = quadrature_new(&rule, kernels, shape, sigma, gain);
    cleared(by_value, shape);
    for (int x = 0; ok && x < BLUR_NODES; x++) {
        add_across(&rule.nodes.taps[x], value, cleared(rule.across, shape), shape, false);
        cleared(rule.by_across, shape);
        for (int top = 0; top < shape.rows; top += rule.band) {
            for (int y = 0; y < BLUR_NODES; y++) {
                size_t count = wave_at(&rule, top, y), at = (size_t)top * shape.columns;
                kernels->slope(rule.both, (struct planes){adjoint.re + at, adjoint.im + at},
                               rule.wave, rule.nodes.weight[x] * rule.nodes.weight[y] * gain,
                               count);
                add_band(&rule, &rule.nodes.taps[y], rule.by_across, top, true);
            }
        }
        add_across(&rule.nodes.taps[x], rule.by_across, by_value, shape, true);
    }
    arena_free(&rule.arena);
    return ok;
}
