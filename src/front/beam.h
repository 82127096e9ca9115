/* A set of rays along one axis, as a convex polygon in phase space: x is a ray's place, and y its
 * reduced slope. Every beam here is symmetric about the axial ray. */
#ifndef FRONT_BEAM_H
#define FRONT_BEAM_H

#include "ir/rays.h"

enum { MOST_CORNERS = 48 };

struct beam {
    int count; /* anticlockwise */
    struct vec2 corner[MOST_CORNERS];
};

/* Rays from within `half` of the axis, with slopes within `band` of `curvature` times their place.
 */
struct beam beam_box(double half, double band, double curvature);
/* Through a ray matrix, or back through it. */
void beam_carry(struct beam *beam, const struct rays *rays, bool back);
/* Through an opening of that half-width, whose edges then diffract by `spread`. */
void beam_stop(struct beam *beam, double half, double spread);
void beam_spread(struct beam *beam, double spread);
/* Keeps the rays that are in `other` too. */
void beam_meet(struct beam *beam, const struct beam *other);

/* In phase space. */
double beam_area(const struct beam *beam);
/* How far its rays lie from the axis; and their slopes from those of a curvature. */
double beam_half(const struct beam *beam);
double beam_band(const struct beam *beam, double curvature);
/* The curvature about which that band is least. */
double beam_curvature(const struct beam *beam);

#endif
