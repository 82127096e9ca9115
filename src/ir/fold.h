/* The beam's path over an SLM that faces a parallel mirror. A frame is the panel seen from the
 * front, and a direction is given by its cosines along the frame's right (x) and top (y). */
#ifndef IR_FOLD_H
#define IR_FOLD_H

#include "ir/design.h"

/* Whether the mirror brings the beam to `layer` from the one before: they share a frame, and the
 * train has only gaps between them, or gaps and that mirror. */
bool fold_returns(const struct design *design, int layer);
/* The place in the train of the first mirror between them; -1 if none is listed. */
int fold_listed_mirror(const struct design *design, int layer);
/* The first and the last of the layers that the mirror joins to this one. */
int fold_first(const struct design *design, int layer);
int fold_last(const struct design *design, int layer);

/* Whether the design gives the beam's angle. If not, the first two places of a fold give it. */
bool fold_is_aimed(const struct design *design);
/* The direction in which the beam arrives at a layer, and that in which its first order leaves. */
struct vec2 fold_arrival(const struct design *design, int layer);
struct vec2 fold_departure(const struct design *design, int layer);
/* The direction that the places of `layer` and the one before call for between them. */
struct vec2 fold_crossing(const struct design *design, int layer);

/* The way to a layer in panel pixels, each gap over its index: a direction times this is a step. */
double fold_path(const struct design *design, int layer);
/* The panel pixels, right and down, from the top left of the fold's first layer to that of `layer`,
 * if the beam meets both at their centres. */
struct vec2 fold_reach(const struct design *design, int layer);
/* The mirror's distance from the panel that makes the gap before `layer`; NAN if no beam leaves. */
double fold_mirror_distance(const struct design *design, int layer);

#endif
