/* The parabola of optics/tilt.h with no transform, for a slight tilt. Over the distance d a plane
 * wave of sine s falls behind by k d (sqrt(1 - s^2) - 1). That is split into a part a for each
 * axis, and along each in turn the field is multiplied by
 *
 *     1 + i (t A + A t) / 2 - t B t,
 *
 * where A and B are short stencils, fitted to sin(a) and 1 - cos(a). B is kept so large that
 * A^2 + (1 - B)^2 is nowhere above 1, so that no wave is amplified at any t. */
#ifndef OPTICS_STENCIL_H
#define OPTICS_STENCIL_H

#include "optics/kernels.h"

struct stencil {
    struct stencil_taps axis[2]; /* x, y */
};

/* `sine` is that of one cycle a point, and `radians` is k d. False where the tilt is not slight:
 * where a passes 1 radian, or the stencils would miss the lag by over a tenth, rms. */
bool stencil_fit(struct stencil *stencil, struct vec2 sine, double radians);
/* The lanes of working space for a field of this shape. */
size_t stencil_space(struct shape shape);
/* t is 0 at the centre, and rises by `slope` for each point along x and y. `from` and `to` may be
 * the same. */
void stencil_apply(const struct stencil *stencil, const struct kernels *kernels, struct shape shape,
                   struct vec2 slope, bool adjoint, const struct lanes *from, struct lanes *to,
                   struct lanes *space);

#endif
