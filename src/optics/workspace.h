/* The working space of one sample, and the threads, if any, that share the sample. */
#ifndef OPTICS_WORKSPACE_H
#define OPTICS_WORKSPACE_H

#include "optics/hop.h"

enum { SPARE_FIELDS = 2 };

struct workspace {
    struct hop_space hop;
    struct lanes *spare[SPARE_FIELDS];
    size_t part; /* where a field is a vector, the lanes from its first part to its second */
};

/* What a workspace must hold, in lanes. */
struct needs {
    size_t hop, spare[SPARE_FIELDS];
    size_t learning; /* in the last spare, for a gradient */
};

#define NO_SHIFT ((struct vec2){0, 0})

#endif
