/* What a thin thing does to a field, point by point: u <- screen u + bias. On the way back the
 * adjoint a <- conj(screen) a, and on its way it is added to the sums. */
#ifndef OPTICS_PRODUCT_H
#define OPTICS_PRODUCT_H

#include "optics/kernels.h"

struct product {
    const struct lanes *screen, *bias; /* `bias` may be NULL */
    /* For a mask that is trained, on the way back; otherwise NULL: */
    const struct lanes *kept;     /* the field that arrived */
    struct lanes *sum, *bias_sum; /* of conj(kept) a; and of a, if there is a bias */
};

/* For `count` lanes of its fields from `first` on. `in` and `out` hold only those, and may be the
 * same. On the way back, `out` is NULL if only the sums are wanted. */
void product_apply(const struct kernels *kernels, const struct product *product, bool back,
                   size_t first, size_t count, const struct lanes *in, struct lanes *out);

#endif
