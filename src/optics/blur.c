/* Rounded steps. A blurred step is an error function, so the blurred picture is known at any place
 * in a cell; five places on each axis, crowded towards the edges, give the cell's mean. */
#include "optics/blur.h"

#include "base/numeric.h"

#include <string.h>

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

void blur_spill(float *picture, struct shape shape, float share, float *scratch)
{
    struct blur_taps taps = {1, {share, 1 - 2 * share, share}};
    add_across(&taps, picture, cleared(scratch, shape), shape, false);
    add_down(&taps, scratch, cleared(picture, shape), shape, false);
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

struct quadrature {
    struct blur_nodes nodes;
    float *across, *both, *by_across;
    struct planes wave;
    struct arena arena;
};

static bool quadrature_new(struct quadrature *rule, struct shape shape, double sigma)
{
    *rule = (struct quadrature){.nodes = blur_nodes_of(sigma)};
    rule->across = ARENA_NEW(&rule->arena, float, shape_area(shape));
    rule->both = ARENA_NEW(&rule->arena, float, shape_area(shape));
    rule->by_across = ARENA_NEW(&rule->arena, float, shape_area(shape));
    rule->wave = planes_new(&rule->arena, shape_area(shape));
    return !rule->arena.failed;
}

static void wave_at(struct quadrature *rule, const struct kernels *kernels, const float *value,
                    struct shape shape, float complex gain, int x, int y)
{
    if (y == 0)
        add_across(&rule->nodes.taps[x], value, cleared(rule->across, shape), shape, false);
    add_down(&rule->nodes.taps[y], rule->across, cleared(rule->both, shape), shape, false);
    kernels->exponential(rule->wave, rule->both, gain, shape_area(shape));
}

bool blur_exponential(const struct kernels *kernels, const float *value, struct shape shape,
                      double sigma, float complex gain, struct planes mean)
{
    struct quadrature rule;
    bool ok = quadrature_new(&rule, shape, sigma);
    cleared(mean.re, shape);
    cleared(mean.im, shape);
    for (int x = 0; ok && x < BLUR_NODES; x++) {
        for (int y = 0; y < BLUR_NODES; y++) {
            wave_at(&rule, kernels, value, shape, gain, x, y);
            add_scaled(mean.re, rule.wave.re, shape_area(shape),
                       rule.nodes.weight[x] * rule.nodes.weight[y]);
            add_scaled(mean.im, rule.wave.im, shape_area(shape),
                       rule.nodes.weight[x] * rule.nodes.weight[y]);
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
    bool ok = quadrature_new(&rule, shape, sigma);
    cleared(by_value, shape);
    for (int x = 0; ok && x < BLUR_NODES; x++) {
        cleared(rule.by_across, shape);
        for (int y = 0; y < BLUR_NODES; y++) {
            wave_at(&rule, kernels, value, shape, gain, x, y);
            planes_slope(rule.both, adjoint, rule.wave,
                         rule.nodes.weight[x] * rule.nodes.weight[y] * gain, shape_area(shape));
            add_down(&rule.nodes.taps[y], rule.both, rule.by_across, shape, true);
        }
        add_across(&rule.nodes.taps[x], rule.by_across, by_value, shape, true);
    }
    arena_free(&rule.arena);
    return ok;
}
