/* Maxwell's equations in one relief plate: vector, two-way and with loss.
 *
 * The background is flat layers: air, the base, one lossy medium b in place of the relief, and air.
 * What is left, P = D - b E, is a sheet in the middle of each slice of the relief. Sideways the
 * field is plane waves, each a TE and a TM transmission line, so the background's Green's function
 * is one recursion down and one up. The sheets act on Ex, Ey and Dz, which are continuous along z.
 * A sweep renews the sheets along the way of the light, and GMRES combines the sweeps.
 *
 * Fields are exp(i(kz - wt)), and lengths are radians of a wave in the air. A field is its
 * tangential E in two parts: along the source's polarisation, and across it. */
#ifndef OPTICS_WAVE_PLATE_H
#define OPTICS_WAVE_PLATE_H

#include "optics/wave/fourier.h"
#include "optics/wave/grid.h"

/* For each plane wave, [TE, TM]. `near` and `far` reflect at the two ends of the relief. */
struct wave_way {
    const struct lanes *enter, *near, *far, *leave;
};

/* From the flat face; and the transpose of that, which by reciprocity is the way from the top. */
enum { WAY_UP, WAY_TRANSPOSED, WAYS };

struct wave_plate {
    struct arena arena;
    const struct kernels *kernels;
    struct wave_grid grid;
    struct wave_matter matter;
    double complex background;
    struct wave_constants constants;
    struct wave_terms *terms;
    struct wave_way ways[WAYS];
    const struct lanes *mirror, *sink; /* to the flat face's echo: from the light, and the relief */
    struct fourier of_window, of_grid;
    struct hop *sheets[WAVE_MOST_SLICES][SHEET_PARTS]; /* each from its field to its sheet */
    double tolerance;                                  /* of a solution's residual */
    int most_sweeps;
};

/* For a plate that starts zeroed, or has been placed. False when memory runs out. */
bool wave_plate_place(struct wave_plate *plate, const struct kernels *kernels,
                      struct wave_grid grid, struct wave_matter matter);
void wave_plate_free(struct wave_plate *plate);

#endif
