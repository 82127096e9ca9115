/* Follows the light that the simulation leaves out: the plain reflection beside a carrier's first
 * order, and the light that misses a layer. Each leaves a layer at a `turn`, its angles from the
 * axis towards the frame's right and top. */
#ifndef EXPORT_SLM_STRAY_H
#define EXPORT_SLM_STRAY_H

#include "ir/design.h"

/* The turn of the plain reflection, where the axis follows the layer's carrier. */
struct vec2 stray_plain_turn(const struct design *design, int stack, int layer);
/* How far from the axis it is at a later place, to someone there who looks back along the beam. */
struct vec2 stray_offset(const struct design *design, int stack, int layer, struct vec2 turn,
                         int place);
/* The same at the next layer, or the output. */
struct vec2 stray_next_offset(const struct design *design, int stack, int layer, struct vec2 turn);
/* The first component before that plane whose opening it misses; NULL for none. */
const struct component *stray_stop(const struct design *design, int stack, int layer,
                                   struct vec2 turn);
/* Whether it misses that plane, even if it is wider by `spread` on each side. */
bool stray_clears(const struct design *design, int stack, int layer, struct vec2 turn,
                  double spread);

/* The component that stops what the gratings on all sides of a layer turn away; or NULL. */
const struct component *stray_background_stop(const struct design *design, int stack, int layer);
/* The share of the beam's area at a layer that lies on its gratings, and yet reaches the next
 * plane. */
double stray_background_share(const struct design *design, int stack, int layer);
/* Whether an opening, or the next plane itself, lies wholly within an image of the layer. */
bool stray_meets_field_stop(const struct design *design, int stack, int layer);

#endif
