/* A greyscale process's contrast curve: the depth that each grey reaches. */
#ifndef EXPORT_LITHO_CURVE_H
#define EXPORT_LITHO_CURVE_H

#include "ir/design.h"

/* Every whole grey from the table's first to its last. */
struct curve {
    int first, count;
    double *depth; /* [grey - first], metres; monotonic, either way */
    double misfit; /* the furthest that a measured depth lies from the fit */
    int misfit_line;
};

bool curve_read(const struct design *design, struct curve *curve, struct diag *diag);
void curve_free(struct curve *curve);
/* Of a bitmap that holds its greys: 8 or 16. */
int curve_bits(const struct curve *curve);

#endif
