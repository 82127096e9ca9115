/* Each variant is an affine map about the image's centre, read bilinearly. */
#include "engine/augment.h"

#include "base/numeric.h"
#include "base/random.h"

static double cell_at(const struct images *images, size_t at)
{
    return images->value ? images->value[at] : images->grey[at] / 255.0;
}

static double value_at(const struct images *images, size_t image, struct vec2 at)
{
    struct shape shape = images->shape;
    double x = clamp(at.x, 0, shape.columns - 1), y = clamp(at.y, 0, shape.rows - 1), along[2];
    int column = (int)x, row = (int)y, right = column + 1 < shape.columns;
    for (int down = 0; down < 2; down++) {
        size_t left =
            (image * shape.rows + MIN(row + down, shape.rows - 1)) * shape.columns + column;
        along[down] = cell_at(images, left) +
                      (x - column) * (cell_at(images, left + right) - cell_at(images, left));
    }
    return along[0] + (y - row) * (along[1] - along[0]);
}

void augment_image(const struct augment_spec *most, uint64_t seed, uint64_t number,
                   const struct images *images, size_t image, float *variant)
{
    struct shape shape = images->shape;
    struct random random = random_stream(seed, "augment", number);
    struct vec2 centre = {(shape.columns - 1) / 2.0, (shape.rows - 1) / 2.0}, shift, zoom;
    shift.x = most->shift * shape.columns * random_signed(&random);
    shift.y = most->shift * shape.rows * random_signed(&random);
    zoom.x = 1 + most->stretch * random_signed(&random);
    zoom.y = 1 + most->stretch * random_signed(&random);
    double angle = most->rotation * random_signed(&random), cosine = cos(angle), sine = sin(angle);
    for (int row = 0; row < shape.rows; row++) {
        for (int column = 0; column < shape.columns; column++) {
            double x = column - centre.x - shift.x, y = row - centre.y - shift.y;
            struct vec2 from = {centre.x + (cosine * x + sine * y) / zoom.x,
                                centre.y + (cosine * y - sine * x) / zoom.y};
            *variant++ = (float)value_at(images, image, from);
        }
    }
}
