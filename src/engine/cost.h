/* What the engine's work takes, by a model that uses no clock, so that choices made from it are
 * the same on every machine. Seconds are those of one core with AVX2. */
#ifndef ENGINE_COST_H
#define ENGINE_COST_H

#include "optics/layout.h"

/* One image through all channels; forward alone, or with its gradient. */
double cost_forward(const struct plan *plan);
double cost_gradient(const struct plan *plan);
/* Setting the masks, pulling the gradient back to them and updating them. */
double cost_step(const struct plan *plan);
/* Building the hops. */
double cost_placing(const struct plan *plan);

/* Scoring through the input-to-detector matrix, of which `cells` are lit; infinite where it cannot
 * be done. */
double cost_by_matrix(const struct plan *plan, double cells, double images);
/* Scoring in the cheaper way, from nothing. */
double cost_scoring(const struct plan *plan, double images);
/* The same for a unit with the design's errors, whose hops are its own and whose plates lean. */
double cost_unit(const struct plan *plan, double images);

/* Efficiency needs the whole output plane, so it is taken from only the first so many images. */
double cost_efficiency_images(const struct plan *plan, double images);

/* How the work is spread over threads. */
struct staffing {
    int shards;  /* samples in flight at once; with 1, all threads share each sample */
    int slots;   /* layers on a tape; 0 when nothing is trained */
    int flights; /* at least `shards`; more keep a whole batch for its way back */
};

double cost_bytes(const struct plan *plan, struct staffing staffing);
double cost_hop_bytes(const struct plan *plan); /* a part of that */
double cost_matrix_bytes(const struct plan *plan, double cells);
/* The fastest that stays within `bytes`, or else the smallest. With `keep` the whole batch goes
 * forward before any of it goes back. */
struct staffing cost_staffing(const struct plan *plan, int threads, int batch, bool training,
                              bool keep, double bytes);

#endif
