/* The groups of an SLM's design rules. Each reports all that it finds. */
#ifndef EXPORT_SLM_RULES_H
#define EXPORT_SLM_RULES_H

#include "ir/design.h"

/* Refuses a bench that the simulation would not describe, and is false. A compiled folder must
 * still open, so there it warns, and is true. */
#define rules_refuse(design, diag, ...)                                                            \
    ((design)->compiled ? (diag_warning((diag), __VA_ARGS__), true)                                \
                        : diag_error((diag), __VA_ARGS__))

/* That the beam between a panel and its mirror meets each layer where, and as, it is drawn. */
bool rules_check_fold(const struct design *design, struct diag *diag);
/* The beam's angle, the carriers and the background. */
bool rules_check_beam(const struct design *design, int stack, struct diag *diag);

#endif
