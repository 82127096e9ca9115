/* Light through a full-wave plate, on the processor. */
#ifndef OPTICS_WAVE_SOLVE_H
#define OPTICS_WAVE_SOLVE_H

#include "optics/wave/plate.h"

/* The fields of a solution: the wave that has risen through the relief, that which has fallen, and
 * then each slice's sheet. */
enum { STATE_RISEN = 0, STATE_FALLEN = WAVE_PARTS, STATE_SHEETS = 2 * WAVE_PARTS };

static inline int wave_state_fields(struct wave_grid grid)
{
    return STATE_SHEETS + SHEET_PARTS * grid.slices;
}

struct needs wave_needs(struct wave_grid grid, int threads);

/* Fields on the window, whose parts are the workspace's `part` apart. `in` may be `out`, and
 * `echo`, which leaves the flat face, may be NULL. It returns the sweeps that it took. If they did
 * not converge that is 0, and the fields are not numbers. */
int wave_cross(const struct wave_plate *plate, const struct lanes *in, struct lanes *out,
               struct lanes *echo, const struct workspace *space);
/* The adjoint. With `sums` it adds to them, for the field that `arrived` with its parts end to end,
 * the product of the two solutions' sheets at each point: [slice][part]. */
int wave_cross_back(const struct wave_plate *plate, const struct lanes *in, struct lanes *out,
                    const struct lanes *arrived, struct lanes *sums, const struct workspace *space);

#endif
