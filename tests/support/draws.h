/* What a unit has drawn, for tests that predict its effect. */
#ifndef TESTS_DRAWS_H
#define TESTS_DRAWS_H

#include "optics/flaws.h"

static inline struct vec2 drawn(const struct unit *unit, enum error_kind kind)
{
    return flaws_draw(unit, kind, 0);
}

static inline struct displacement drawn_for_layer(const struct unit *unit, int layer)
{
    struct component component = {.kind = COMPONENT_LAYER, .number = layer};
    return flaws_of_place(unit, &(struct optics){.count = 1, .list = &component}, 0, 0);
}

#endif
