/* Paraxial ray matrices. A ray is its place x and its reduced slope u, the slope times the index.
 * Along each axis a run of components takes it to
 *
 *     x' = s (a x + b u) + shift,   u' = s (c x + d u) + turn,
 *
 * where s is -1 along x after an odd number of mirrors, and otherwise 1. */
#ifndef IR_RAYS_H
#define IR_RAYS_H

#include "ir/optics.h"

struct rays {
    double a, b, c, d;
    struct vec2 shift, turn;
    bool flipped;
};

#define RAYS_UNCHANGED ((struct rays){.a = 1, .d = 1})

/* Each of these adds a step at the end. `reduced` is a length over its index. */
void rays_travel(struct rays *rays, double reduced);
/* A thin lens of `power`, one over its focal length, about `centre`. */
void rays_focus(struct rays *rays, double power, struct vec2 centre);
/* To coordinates about `origin`. */
void rays_recentre(struct rays *rays, struct vec2 origin);
/* What a component does besides its length, when it is displaced as `moved` says. */
void rays_meet(struct rays *rays, const struct component *component,
               const struct displacement *moved);

/* From just after one place in a perfect train to just after another. */
struct rays rays_between(const struct optics *optics, int channel, int from, int to);
/* The same between two planes, from the samples of one to those of the other. */
struct rays rays_of_leg(const struct optics *optics, int channel, int plane);

/* Whether a ray's place at the end hardly depends on its slope, or the like: so that on grids of
 * these pitches the transform is better taken as an image with some defocus than as a far field. */
bool rays_are_near(const struct rays *rays, double wavelength, double from_pitch, double to_pitch);

#endif
