/* The planner: from a plan to its layout. */
#ifndef OPTICS_PLANNER_H
#define OPTICS_PLANNER_H

#include "optics/layout.h"

void layout_of(const struct plan *plan, struct layout *layout);

/* Whether a stack's relief is so tall against the pitch that light moves sideways within it. */
bool layout_is_tall(const struct network *network, int stack);
bool layout_any_tall(const struct network *network);
/* The most slices that any plate has, or 0 when the plan is thin. */
int layout_most_slices(const struct plan *plan);
/* The most steps in which a plate is crossed that leans by `tilt` about both axes. */
int layout_tilt_steps(const struct network *network, double tilt);
/* What such a tilt costs, in steps: less than one where it is slight. */
double layout_tilt_work(const struct plan *plan, double tilt);

#endif
