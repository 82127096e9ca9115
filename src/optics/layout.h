/* Where the planes of a simulation lie, and how finely they are sampled. */
#ifndef OPTICS_LAYOUT_H
#define OPTICS_LAYOUT_H

#include "ir/fab.h"
#include "optics/detection.h"
#include "optics/flaws.h"
#include "optics/response.h"

/* What is to be simulated. The pointers are borrowed. */
struct plan {
    const struct design *design;
    const struct medium *media; /* [stack] */
    struct shape image;
    int samples; /* across a neuron; 0 is 1 */
    bool thick;  /* for relief only */
    enum view view;
    /* Above 0 the plan is a draft: its hops may drop rays whose tangent is steeper than this, or
     * than the grid can steer. */
    double steepest;
    bool blocks;  /* its flat squares stand for blocks of 2 x 2 points */
    bool shadows; /* thin screens are the shadows of tall relief, where that suits the design */
};

struct layout {
    struct vec2 pitch; /* as the beam sees it */
    struct shape object, layer, window;
    int samples;
    bool thick;
    /* Above 0, the shape of a flat square is put where it acts, on the light that a plate scatters:
     * each point gives this share of its transmission to either neighbour, and the hops pass an
     * even band. Otherwise the hops average over the squares, which dims unscattered light too. */
    float spill;
    int shadow_slices; /* 0 without shadows */
};

struct layout layout_of(const struct plan *plan);
double layout_least_gap(const struct design *design);
/* Whether a stack's relief is so tall against the pitch that light moves sideways within it. */
bool layout_is_tall(const struct design *design, const struct medium *media, int stack);
bool layout_any_tall(const struct design *design, const struct medium *media);
/* The slices of a plate, for one channel or for the one with most; 0 when it is thin. */
int layout_slices(const struct plan *plan, int channel);
int layout_most_slices(const struct plan *plan);

/* The steps in which a plate is crossed that leans by `tilt` about both axes. */
int layout_tilt_steps(const struct design *design, double tilt);

/* A channel's light and its plates' material, in a unit; both lengths are left at 0. */
struct passage layout_passage(const struct design *design, int channel,
                              const struct unit_flaws *flaws);
/* How many points sideways a hop of a draft follows light; 0 when the plan is exact. */
int layout_reach(const struct plan *plan, int channel, int hop);
/* The hops of a channel, [layers + 1]. Thin relief acts at half its height. `unit` may be NULL. */
void layout_crossings(const struct plan *plan, int channel, const struct unit *unit,
                      struct crossing *crossings);
/* How far each hop's window lies from the one before, [layers + 1], in metres. */
void layout_shifts(const struct plan *plan, int channel, const struct unit *unit,
                   struct vec2 *shifts);

#endif
