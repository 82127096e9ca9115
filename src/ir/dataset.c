/* Views of a data set. */
#include "ir/dataset.h"

#include "base/numeric.h"

void dataset_free(struct dataset *dataset)
{
    arena_free(&dataset->arena);
    *dataset = (struct dataset){0};
}

struct images images_slice(const struct images *images, size_t first, size_t count)
{
    struct images slice = *images;
    first = MIN(first, images->count);
    slice.count = MIN(count, images->count - first);
    if (!slice.count)
        return slice;
    slice.grey += first * shape_area(images->shape);
    slice.label += first;
    if (slice.target)
        slice.target += first * shape_area(images->target_shape);
    return slice;
}
