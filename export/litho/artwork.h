/* Marks and lettering, painted as boxes one over another, and written as merged polygons. */
#ifndef EXPORT_LITHO_ARTWORK_H
#define EXPORT_LITHO_ARTWORK_H

#include "export/litho/gds.h"

/* In nanometres. */
struct rectangle {
    double left, bottom, right, top;
};

struct pen {
    int layer; /* 0 paints nothing */
    bool erase;
};

/* A zeroed artwork is empty. A failure sticks, and artwork_write reports it. */
struct artwork {
    struct stroke *strokes;
    size_t count, capacity;
    bool failed;
};

enum { LETTER_ADVANCE = 4, LETTER_HEIGHT = 5 }; /* in dots */

void artwork_box(struct artwork *artwork, struct pen pen, struct rectangle box);
/* Letters and digits, from the top left corner `at`. Any other character leaves a space. */
void artwork_text(struct artwork *artwork, struct pen pen, struct vec2 at, double dot,
                  const char *text);
/* False when memory ran out. */
bool artwork_write(const struct artwork *artwork, const struct gds_writer *writer);
void artwork_free(struct artwork *artwork);

#endif
