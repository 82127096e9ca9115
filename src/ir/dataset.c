/* Views of a data set. */
#include "ir/dataset.h"

#include "base/numeric.h"

/* Of the way from guessing to no mistakes. */
#define USEFUL_SHARE 0.15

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

const struct images *dataset_held_out(const struct dataset *dataset)
{
    return dataset->validation.count ? &dataset->validation : &dataset->train;
}

double images_guessing(const struct images *images)
{
    size_t seen[MAX_CLASSES] = {0}, most = 0;
    for (size_t i = 0; i < images->count; i++) {
        size_t count = ++seen[images->label[i]];
        most = MAX(most, count);
    }
    return (double)most / (double)images->count;
}

double images_least_useful(const struct images *images)
{
    double guessing = images_guessing(images);
    double noise = sqrt(guessing * (1 - guessing) / (double)images->count);
    return fmin(guessing + fmax(USEFUL_SHARE * (1 - guessing), 2 * noise), 1);
}
