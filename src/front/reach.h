/* Which rays matter at each place in a train. The object and each layer scatter light into a band
 * of angles; a ray matters if it comes from one of them and can reach the next, or the output. */
#ifndef FRONT_REACH_H
#define FRONT_REACH_H

#include "front/beam.h"
#include "ir/design.h"

/* Rays are followed along x and along y, at the least wavelength and at the longest. */
enum { AXES = 2, VIEWS = 2 * AXES };

/* The object, a layer or the output. */
struct end {
    int place;
    struct vec2 half;
    double sine[VIEWS]; /* the band of the light that leaves it, about its curvature */
    double curvature;
    bool open; /* light goes round it too */
};

struct reach {
    const struct design *design;
    int count;
    struct end ends[MAX_LAYERS + 2];
};

static inline double view_of(struct vec2 pair, int view)
{
    return view % AXES ? pair.y : pair.x;
}

double reach_wavelength(const struct reach *reach, int view);
bool reach_has_lens(const struct reach *reach, int from, int to);
/* The last end before a place, and the first that light from there may have come from. */
int reach_end_before(const struct reach *reach, int place);
int reach_first_source(const struct reach *reach, int place);

/* Just after a place, but before its own opening: the rays from an end, and those that go on to
 * one. `wider` multiplies the end's band. */
struct beam reach_from(const struct reach *reach, int end, int place, int view, double wider);
struct beam reach_to(const struct reach *reach, int end, int place, int view, double wider);
/* The sine of a band of slopes that has come from an end to a place. */
double reach_sine(const struct reach *reach, int end, int place, double slope);

/* What is asked of the rays that matter at a place. */
struct survey {
    double sent, taken; /* multiply the bands of the ends before and after */
    double spread;      /* is added to the slopes that arrive, in wavelengths a metre */
    struct vec2 within; /* only rays so near the axis count; 0 for all */
    double curvature;
};
struct extent {
    struct vec2 half;
    struct vec2 cycles; /* the band about the survey's curvature, in cycles a metre */
    struct vec2 area;   /* in phase space */
};
struct extent reach_survey(const struct reach *reach, int place, struct survey survey);
/* The share of the rays that matter at a place which lie outside a circle about the axis. */
double reach_outside(const struct reach *reach, int place, double radius);

#endif
