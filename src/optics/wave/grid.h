/* How finely, and where, the full-wave model solves a network's plates. */
#ifndef OPTICS_WAVE_GRID_H
#define OPTICS_WAVE_GRID_H

#include "optics/leg.h"

enum { WAVE_MOST_SLICES = 64 };

/* The plate's points lie in the corner of a periodic grid, whose other points absorb. */
struct wave_grid {
    struct shape window, size;
    int slices;
};

/* Lengths are radians of a wave in the air. */
struct wave_matter {
    double complex index; /* over the air's */
    double pitch, relief;
    /* From the flat face. If it is INFINITY the light starts at the relief's foot, in the material,
     * and has the power that it would have in air. */
    double base;
    bool along_y; /* the polarisation */
};

/* The least `samples` of a plan, with which its grids hold the waves inside the plates. */
int wave_least_samples(const struct network *network);
/* Where the samples are `pitch` apart. */
int wave_slices(const struct network *network, double pitch);
/* For the plane of a layer. It serves every channel. */
struct wave_grid wave_grid_of(const struct network *network, struct window window);
struct wave_matter wave_matter_of(const struct network *network, int channel, double pitch,
                                  const struct unit *unit);

#endif
