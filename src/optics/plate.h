/* What the elements that have a mask share. The state of each starts with a `struct plated`. */
#ifndef OPTICS_PLATE_H
#define OPTICS_PLATE_H

#include "optics/element.h"
#include "optics/screen.h"

struct plated {
    struct screen screen;
    struct plate plate;
};

/* With `finer` times the plane's samples. The plate's own fields are for the row to add. */
bool plated_open(struct plated *plated, const struct stage *stage, int finer, struct arena *arena);
/* Sets the screen's gain, and a panel's ramp. */
void plated_place(struct plated *plated, const struct stage *stage, const struct unit *unit);

/* Rows of the element table, for a stage whose plate is set by its screen. */
bool plated_set(struct stage *stage, const struct mask *mask, const struct unit *unit);
bool plated_gradient(const struct stage *stage, const struct mask *mask, const struct lanes *sum,
                     struct mask_slope slope);
/* And for one that is u <- screen u + bias. */
struct product plated_product(const struct flow *flow);
/* What setting and placing a plate cost, with so many fields of state. */
struct element_cost plated_cost(const struct stage *stage, double fields);

#endif
