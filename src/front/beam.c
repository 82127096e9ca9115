/* Convex polygons of rays. */
#include "front/beam.h"

#include "base/numeric.h"

#include <stdlib.h>

/* Of the band, at the beam's edge: a curvature that gains less is taken as none. */
#define SLIGHT 1e-3

enum { SEARCH_STEPS = 120 };

struct beam beam_box(double half, double band, double curvature)
{
    double slope = curvature * half;
    return (struct beam){4,
                         {{-half, -slope - band},
                          {half, slope - band},
                          {half, slope + band},
                          {-half, -slope + band}}};
}

void beam_carry(struct beam *beam, const struct rays *rays, bool back)
{
    struct rays by = back ? (struct rays){rays->d, -rays->b, -rays->c, .d = rays->a} : *rays;
    for (struct vec2 *ray = beam->corner; ray < beam->corner + beam->count; ray++)
        *ray = (struct vec2){by.a * ray->x + by.b * ray->y, by.c * ray->x + by.d * ray->y};
}

/* Keeps the rays for which normal . ray is at most `limit`. A polygon that has no room for another
 * corner stays as it is, which errs on the safe side. */
static void cut(struct beam *beam, struct vec2 normal, double limit)
{
    struct beam kept = {0};
    for (int i = 0; i < beam->count; i++) {
        struct vec2 from = beam->corner[i], to = beam->corner[(i + 1) % beam->count];
        double here = normal.x * from.x + normal.y * from.y - limit;
        double there = normal.x * to.x + normal.y * to.y - limit;
        if (kept.count + 2 > MOST_CORNERS)
            return;
        if (here <= 0)
            kept.corner[kept.count++] = from;
        if ((here < 0 && there > 0) || (here > 0 && there < 0)) {
            double along = here / (here - there);
            kept.corner[kept.count++] =
                (struct vec2){from.x + along * (to.x - from.x), from.y + along * (to.y - from.y)};
        }
    }
    *beam = kept;
}

static double turning(struct vec2 a, struct vec2 b, struct vec2 c)
{
    return (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
}

static int by_place(const void *a, const void *b)
{
    const struct vec2 *one = a, *other = b;
    int order = compare_doubles(&one->x, &other->x);
    return order ? order : compare_doubles(&one->y, &other->y);
}

/* The lower edge moves down. By symmetry the upper edge is the lower one turned about the axis. */
void beam_spread(struct beam *beam, double spread)
{
    struct vec2 lower[MOST_CORNERS];
    int count = 0;
    qsort(beam->corner, (size_t)beam->count, sizeof *beam->corner, by_place);
    for (int i = 0; i < beam->count; i++) {
        struct vec2 ray = {beam->corner[i].x, beam->corner[i].y - spread};
        while (count >= 2 && turning(lower[count - 2], lower[count - 1], ray) <= 0)
            count--;
        lower[count++] = ray;
    }
    /* What rises at the far end is the side, not the lower edge. */
    while (count > 2 && lower[count - 1].x - lower[count - 2].x <= 1e-9 * lower[count - 1].x)
        count--;
    if (2 * count > MOST_CORNERS) {
        double curvature = beam_curvature(beam);
        *beam = beam_box(beam_half(beam), beam_band(beam, curvature) + spread, curvature);
        return;
    }
    for (int i = 0; i < count; i++) {
        beam->corner[i] = lower[i];
        beam->corner[count + i] = (struct vec2){-lower[i].x, -lower[i].y};
    }
    beam->count = 2 * count;
}

void beam_stop(struct beam *beam, double half, double spread)
{
    if (beam_half(beam) <= half)
        return;
    cut(beam, (struct vec2){1, 0}, half);
    cut(beam, (struct vec2){-1, 0}, half);
    if (spread > 0)
        beam_spread(beam, spread);
}

void beam_meet(struct beam *beam, const struct beam *other)
{
    double half = beam_half(other), band = beam_band(other, 0);
    for (int i = 0; i < other->count; i++) {
        struct vec2 from = other->corner[i], to = other->corner[(i + 1) % other->count];
        struct vec2 normal = {to.y - from.y, from.x - to.x};
        /* An edge that only rounding has made points anywhere. */
        if (fabs(normal.x) > 1e-9 * band || fabs(normal.y) > 1e-9 * half)
            cut(beam, normal, normal.x * from.x + normal.y * from.y);
    }
}

double beam_area(const struct beam *beam)
{
    double twice = 0;
    for (int i = 2; i < beam->count; i++)
        twice += turning(beam->corner[0], beam->corner[i - 1], beam->corner[i]);
    return twice / 2;
}

double beam_half(const struct beam *beam)
{
    double half = 0;
    for (int i = 0; i < beam->count; i++)
        half = fmax(half, fabs(beam->corner[i].x));
    return half;
}

double beam_band(const struct beam *beam, double curvature)
{
    double band = 0;
    for (int i = 0; i < beam->count; i++)
        band = fmax(band, fabs(beam->corner[i].y - curvature * beam->corner[i].x));
    return band;
}

/* The band is convex in the curvature. A slight price on the curvature settles ties for the least.
 */
double beam_curvature(const struct beam *beam)
{
    double half = beam_half(beam), flat = beam_band(beam, 0);
    if (half <= 0)
        return 0;
    double high = 2 * flat / half, low = -high;
    for (int step = 0; step < SEARCH_STEPS; step++) {
        double one = (2 * low + high) / 3, other = (low + 2 * high) / 3;
        if (beam_band(beam, one) + SLIGHT * half * fabs(one) <
            beam_band(beam, other) + SLIGHT * half * fabs(other))
            high = other;
        else
            low = one;
    }
    return beam_band(beam, low) < (1 - SLIGHT) * flat ? low : 0;
}
