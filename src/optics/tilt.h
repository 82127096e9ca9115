/* Carrying a field from a plane square to the axis on to a tilted one through the same centre.
 * Each point lies a distance t d further on, with t from -1 to 1, and takes the parabola through
 * the fields at -d, 0 and d. A slight tilt takes a stencil instead. The adjoint carries the
 * field back. */
#ifndef OPTICS_TILT_H
#define OPTICS_TILT_H

#include "optics/stencil.h"
#include "optics/workspace.h"

struct tilt {
    struct shape shape;
    bool by_steps;     /* set by a caller that wants no stencil */
    int repeats;       /* of a step d that is short enough for a parabola; 0 for no tilt */
    struct vec2 slope; /* of t, for each point along x and y */
    struct hop *step;  /* NULL for a slight tilt, which has the stencil */
    struct stencil stencil;
    const struct kernels *kernels;
};

/* The repeats for a plate of half-size `reach` whose normal leans by `normal`. */
int tilt_repeats(struct vec2 normal, struct vec2 reach, double wavelength, double neuron);
/* What the tilt costs, in steps. */
double tilt_work(struct vec2 normal, struct vec2 reach, double wavelength, double neuron,
                 struct vec2 pitch);
/* `neuron` is the neurons' pitch, and `pitch` the field's. False when memory runs out. */
bool tilt_place(struct tilt *tilt, const struct kernels *kernels, struct vec2 normal,
                double wavelength, double neuron, struct vec2 pitch);
void tilt_release(struct tilt *tilt);
/* `from` and `to` may be the same. */
void tilt_apply(const struct tilt *tilt, const struct lanes *from, struct lanes *to, bool adjoint,
                const struct workspace *space);

#endif
