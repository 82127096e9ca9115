/* Tall relief at nearly the cost of thin. A plane wave goes through a plate's slices once, at 2 x 2
 * samples a neuron, and is brought back to the middle of the relief. That field, the plate's
 * shadow, then stands for it as a thin screen. It has the scattering within the relief, but not how
 * that changes with the angle of the light. */
#ifndef OPTICS_SHADOW_H
#define OPTICS_SHADOW_H

#include "optics/screen.h"

enum { SHADOW_SAMPLES = 2 };
/* A plate's working space, in fields of its finer grid. */
#define SHADOW_FIELDS 7.7

/* The plates of one channel. Different layers may be worked on at once. */
struct shadows;

/* `thin` describes a plate at one sample a neuron. NULL when memory runs out, as what returns a
 * bool here is false then. */
struct shadows *shadows_new(const struct screen *thin, int layers, int slices);
void shadows_free(struct shadows *shadows);

/* `gain` is as in a screen. */
bool shadows_place(struct shadows *shadows, struct passage passage, float complex gain);
/* Like screen_set and screen_pull. `shadow` and `sum` have one sample a neuron. */
bool shadows_set(struct shadows *shadows, int layer, const struct mask *mask,
                 const struct surface_flaws *flaws, double rotation, struct lanes *shadow);
bool shadows_pull(struct shadows *shadows, int layer, const struct mask *mask,
                  const struct lanes *sum, struct mask_slope slope);

#endif
