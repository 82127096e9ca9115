/* What the elements hold once they are placed, for a device that takes a copy. */
#ifndef OPTICS_ELEMENTS_STATES_H
#define OPTICS_ELEMENTS_STATES_H

#include "optics/plate.h"

struct diffraction {
    struct stored_hop *stored;
};

struct chirp_z {
    struct lanes *before, *after;
    struct hop *hop;
    struct vec2 rate; /* that the hop was made for */
};

struct stop {
    struct lanes *passed;
};

enum { EFFECTIVE_SAMPLES = 2 }; /* across a neuron */

struct effective_screen {
    struct plated plated; /* the screen is the fine plate's, and the plate is the thin one */
    struct plate fine;
    struct workspace space;
    struct lanes *field;
    struct lanes *slope, *sum; /* in `training`, once a gradient has been asked for */
    struct arena training;
    struct hop *back;
    bool borrows;             /* that hop and the relief's are an earlier stage's */
    struct plate_index index; /* that the hops were made for */
};

#endif
