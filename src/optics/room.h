/* The working space of one sample, and the threads, if any, that share the sample. */
#ifndef OPTICS_ROOM_H
#define OPTICS_ROOM_H

#include "optics/hop.h"

struct room {
    struct hop_room hop;
    /* Fields the size of a layer: */
    struct lanes *field;
    struct lanes *spare[2]; /* only for thick or tilted plates */
    struct lanes *replay;   /* only when a tape is too short for the chain */
    float *values;          /* for detection */
    struct lanes *object;   /* scratch for the object */
};

#define NO_SHIFT ((struct vec2){0, 0})

#endif
