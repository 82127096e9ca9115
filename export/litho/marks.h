/* All that a layout holds outside its pixel array. */
#ifndef EXPORT_LITHO_MARKS_H
#define EXPORT_LITHO_MARKS_H

#include "export/litho/artwork.h"
#include "export/litho/litho.h"

enum { PADS_IN_ROW = 16 };

/* The floor plan, about the axis. Lengths are nanometres. */
struct die {
    double line; /* the narrowest feature of any mark */
    struct rectangle array;
    struct rectangle clear; /* the array with its open surround: free of chrome and marks */
    struct vec2 half;       /* of the chip that is cut out, which chrome covers */
    struct vec2 field;      /* half of all that is drawn */
    struct vec2 stacking;   /* the crosses are at plus and minus this */
    double alignment_x;     /* the two columns of marks are at plus and minus this */
    double vernier_step;
    double lane; /* the width of a dicing lane */
    double pad;  /* the side of a depth pad */
    struct vec2 first_pad, pad_step;
};

/* Edge `index` of `count` cells about the axis, in whole nanometres. Neighbours share an edge, so
 * no pitch leaves a gap. A negative `pitch` (metres) counts down from the top. */
double marks_cell_edge(int index, int count, double pitch);

/* A layer's chip, with no name or levels yet. */
struct chip marks_layer_chip(const struct design *design, int layer);
/* All layers have one floor plan, so that their stacking crosses lie over each other. */
struct die marks_plan(const struct design *design, const struct medium *medium,
                      const struct chip *chip);
/* Refuses a die that the coordinates of GDSII cannot hold. */
bool marks_check(const struct die *die, struct place place, struct diag *diag);
/* False when memory runs out. */
bool marks_write(const struct stack *stack, const struct chip *chip, const struct die *die,
                 const struct gds_writer *writer);

#endif
