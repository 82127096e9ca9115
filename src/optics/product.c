/* A product, by the pointwise kernels. */
#include "optics/product.h"

#include "base/numeric.h"

enum { CHUNK = 32 }; /* lanes that stay in the nearest cache between two kernels */

void product_apply(const struct kernels *kernels, const struct product *product, bool back,
                   size_t first, size_t count, const struct lanes *in, struct lanes *out)
{
    for (size_t i = 0; i < count; i += CHUNK) {
        size_t some = MIN((size_t)CHUNK, count - i), at = first + i;
        if (product->sum)
            kernels->multiply_add(product->sum + at, product->kept + at, in + i, some, true);
        if (product->bias_sum)
            kernels->add(product->bias_sum + at, in + i, some);
        if (out)
            kernels->multiply(out + i, product->screen + at, in + i, some, back);
        if (product->bias && !back)
            kernels->add(out + i, product->bias + at, some);
    }
}
