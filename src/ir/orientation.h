/* Which way round the light is on an SLM bench. The simulation takes a panel as if it transmitted,
 * so each real one leaves the light mirrored in x against it. A listed mirror or lens acts alike on
 * both. A layer's flip is how the real light differs from the simulated, just after that layer. */
#ifndef IR_ORIENTATION_H
#define IR_ORIENTATION_H

#include "ir/design.h"

/* Whether the train lists the bench: it has more than gaps and layers. If not, the build sheet
 * says what mirrors the flips call for. */
bool orientation_is_listed(const struct design *design);
/* By how much a layer's flip differs from that of the layer before, with nothing added to a listed
 * bench. */
enum flip orientation_step(const struct design *design, int layer);
/* A layer's flip: its place's, or else the one that leaves the detectors as they are listed. */
enum flip orientation_of_layer(const struct design *design, int layer);

/* How the object and the detectors must stand on a listed bench. */
enum flip orientation_of_object(const struct design *design);
enum flip orientation_of_output(const struct design *design);
/* What the flips need on the way to a layer, besides what is listed. */
enum flip orientation_missing(const struct design *design, int layer);

#endif
