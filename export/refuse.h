/* Refusing what cannot be made as it is simulated. */
#ifndef EXPORT_REFUSE_H
#define EXPORT_REFUSE_H

#include "ir/design.h"

/* An error in a design to be compiled. A compiled folder gets a warning, and still opens. The
 * arguments go on as diag_warning's. */
#define REFUSE_TO_MAKE(design, diag, ...)                                                          \
    ((design)->compiled ? diag_warning((diag), __VA_ARGS__)                                        \
                        : diag_fail((diag), D2NNC_BAD_INPUT, __VA_ARGS__))

#endif
