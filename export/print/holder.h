/* The slotted holder, in millimetres. It is printed as it stands on the bench, so its file's X is
 * the design's x, its Y is -z, and its Z is y, counted from its underside. */
#ifndef EXPORT_PRINT_HOLDER_H
#define EXPORT_PRINT_HOLDER_H

#include "export/print/plate.h"
#include "ir/fab.h"

#define HOLDER_SIDE_CLEARANCE                                                                      \
    (1e3 * HOLDER_SIDE_PLAY) /* on each side of a plate, and round the key */
#define HOLDER_SLOT_CLEARANCE (1e3 * HOLDER_SLOT_PLAY) /* along the axis, foil included */
enum { HOLDER_MAX_SECTIONS = 64 };

struct slot {
    double from, to; /* z */
};

struct joint {
    double z;
    bool locking; /* with tongues; otherwise a plain butt, for want of room */
};

struct holder {
    struct plate plate;            /* for the outline, key and thickness that all parts share */
    double floor, rib, sill, post; /* heights */
    double half_width;
    /* The object's slot ends at z = 0. Those of the layers and of the detector plate begin at
     * their planes. */
    int slot_count;
    struct slot slots[MAX_LAYERS + 2];
    /* Section i runs from joints[i] to joints[i + 1]. There are none if the bed is too small. */
    int sections;
    struct joint joints[HOLDER_MAX_SECTIONS + 1];
    int strips; /* side by side: 2 when it is too wide for the bed, otherwise 1 */
};

/* For a design with a kit, and no design_why_no_holder. */
void holder_plan(const struct design *design, int stack, const struct medium *medium,
                 struct holder *holder);
/* Between two slots; negative if they overlap. */
double holder_thinnest_wall(const struct holder *holder);
/* One printed piece. Strip 0 is the left one. */
void holder_sketch(const struct holder *holder, int section, int strip, struct sketch *sketch);

#endif
