/* The groups of an SLM's design rules. Each reports all that it finds. */
#ifndef EXPORT_SLM_RULES_H
#define EXPORT_SLM_RULES_H

#include "ir/design.h"

/* Refuses a bench that the simulation would not describe, and is false. A compiled folder must
 * still open, so there it warns, and is true. */
#define rules_refuse(design, diag, ...)                                                            \
    ((design)->compiled ? (diag_warning((diag), __VA_ARGS__), true)                                \
                        : diag_error((diag), __VA_ARGS__))

/* In panel pixels. A period of 2 is the finest there is. Under 4 the steps of a carrier favour one
 * side of a layer's light enough to move its signals by a tenth. */
enum { LEAST_PERIOD = 2, GOOD_PERIOD = 4 };

/* The layers' sizes and places; and, where those allow, the next two. */
bool rules_check_layout(const struct design *design, int stack, struct diag *diag);
/* That the beam between a panel and its mirror meets each layer where, and as, it is drawn. */
bool rules_check_fold(const struct design *design, struct diag *diag);
/* The beam's angle, and the carriers. */
bool rules_check_beam(const struct design *design, int stack, struct diag *diag);

/* For <optics>, these need the finished design, with its margins and its detectors. */
bool rules_check_margins(const struct design *design, struct diag *diag);
bool rules_check_stray(const struct design *design, int stack, struct diag *diag);

#endif
