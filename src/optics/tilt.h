/* Carrying a field from a plane square to the axis on to a tilted one through the same centre.
 * Each point lies a distance t d further on, with t from -1 to 1, and takes the parabola through
 * the fields at -d, 0 and d. The adjoint carries the field back. */
#ifndef OPTICS_TILT_H
#define OPTICS_TILT_H

#include "optics/workspace.h"

struct tilt {
    struct shape shape;
    int repeats;       /* of a step d that is short enough for a parabola; 0 for no tilt */
    struct vec2 slope; /* of t, for each point along x and y */
    struct hop *step;
};

/* The repeats for a plate of half-size `reach` whose normal leans by `normal`. */
int tilt_repeats(struct vec2 normal, struct vec2 reach, double wavelength, double neuron);
/* `neuron` is the neurons' pitch, and `pitch` the field's. False when memory runs out. */
bool tilt_place(struct tilt *tilt, const struct kernels *kernels, struct vec2 normal,
                double wavelength, double neuron, struct vec2 pitch);
void tilt_release(struct tilt *tilt);
void tilt_apply(const struct tilt *tilt, struct lanes *field, bool adjoint,
                const struct workspace *space);

#endif
