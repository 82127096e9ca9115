/* Each variant is an affine map about the image's centre, read bilinearly. */
#include "engine/augment.h"

#include "base/numeric.h"
#include "base/random.h"

static double grey_at(const uint8_t *grey, struct shape shape, struct vec2 at)
{
    double x = clamp(at.x, 0, shape.columns - 1), y = clamp(at.y, 0, shape.rows - 1);
    int column = (int)x, row = (int)y, right = column + 1 < shape.columns;
    const uint8_t *above = grey + (size_t)row * shape.columns + column;
    const uint8_t *below = row + 1 < shape.rows ? above + shape.columns : above;
    double upper = above[0] + (x - column) * (above[right] - above[0]);
    double lower = below[0] + (x - column) * (below[right] - below[0]);
    return upper + (y - row) * (lower - upper);
}

void augment_image(const struct design *design, uint64_t number, struct shape shape,
                   const uint8_t *grey, uint8_t *variant)
{
    const struct augment_spec *most = &design->augment;
    struct random random = random_stream(design->seed, "augment", number);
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
            *variant++ = (uint8_t)lrint(grey_at(grey, shape, from));
        }
    }
}
