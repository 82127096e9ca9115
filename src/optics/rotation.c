/* Rotation by bilinear weights, which are the overlaps of square cells at small angles. */
#include "optics/rotation.h"

#include <math.h>
#include <string.h>

void rotation_apply(float *picture, struct shape shape, double angle, bool adjoint, float *scratch)
{
    if (angle == 0)
        return;
    memcpy(scratch, picture, shape_area(shape) * sizeof *picture);
    memset(picture, 0, shape_area(shape) * sizeof *picture);
    double cosine = cos(angle), sine = sin(angle);
    int far = shape.columns + shape.rows; /* keeps what is truncated above zero */
    for (int row = 0; row < shape.rows; row++) {
        for (int column = 0; column < shape.columns; column++) {
            double x = shape_x(shape, column), y = shape_y(shape, row);
            double across = far + cosine * x + sine * y - shape_x(shape, 0);
            double down = far + shape_y(shape, 0) - (cosine * y - sine * x);
            float right = (float)(across - (int)across), below = (float)(down - (int)down);
            size_t to = (size_t)row * shape.columns + column;
            for (int corner = 0; corner < 4; corner++) {
                int i = (int)across - far + corner % 2, j = (int)down - far + corner / 2;
                if (i < 0 || i >= shape.columns || j < 0 || j >= shape.rows)
                    continue;
                float weight = (corner % 2 ? right : 1 - right) * (corner / 2 ? below : 1 - below);
                size_t from = (size_t)j * shape.columns + i;
                picture[adjoint ? from : to] += weight * scratch[adjoint ? to : from];
            }
        }
    }
}
