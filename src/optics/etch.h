/* Errors of binary lithography. Mask m etches 2^m steps wherever bit m of a neuron's etch index,
 * levels - 1 - level, is set. */
#ifndef OPTICS_ETCH_H
#define OPTICS_ETCH_H

#include "ir/fab.h"
#include "optics/field.h"
#include "optics/flaws.h"

/* The delay that wrong etch depths add to a level. */
double etch_delay_error(const struct medium *medium, const struct etch_flaws *flaws, int level);

enum { MOST_ETCH_CUTS = 2 * MAX_ETCH_MASKS + 2 };

/* Where the masks' edges cut every cell, along one axis and in cells. */
struct etch_cuts {
    double shift[MAX_ETCH_MASKS], bias[MAX_ETCH_MASKS];
    int count;
    double at[MOST_ETCH_CUTS]; /* rising from 0 to 1 */
};

struct etch_cuts etch_cuts_along(const struct etch_flaws *flaws, int masks, double pitch,
                                 bool rows);
/* A bit for each mask whose etch spreads; with the others, what stands spreads. */
uint16_t etch_growing(const struct etch_flaws *flaws, int masks);

/* Misplaced edges leave slivers at other levels. This gives each cell's mean of exp(gain * delay)
 * over what it would be without them. False when memory runs out. */
bool etch_slivers(const struct medium *medium, const struct etch_flaws *flaws,
                  const uint16_t *level, struct shape shape, double pitch, float complex gain,
                  struct planes factor);

#endif
