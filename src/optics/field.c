/* Fields in strips, to and from the ordinary order. */
#include "optics/field.h"

#include "base/numeric.h"

#include <string.h>

struct lanes *field_new(struct arena *arena, struct shape shape)
{
    return ARENA_NEW(arena, struct lanes, field_size(shape));
}

struct planes planes_new(struct arena *arena, size_t count)
{
    return (struct planes){ARENA_NEW(arena, float, count), ARENA_NEW(arena, float, count)};
}

static void copy_lanes(float *to, const float *from, int count)
{
    if (count >= LANES) /* a constant size is copied in line */
        memcpy(to, from, LANES * sizeof *to);
    else
        memcpy(to, from, count * sizeof *to);
}

void field_pack(struct lanes *field, struct planes from, struct shape shape)
{
    for (int column = 0; column < shape.columns; column += LANES) {
        int count = shape.columns - column;
        for (size_t at = column, row = 0; row < (size_t)shape.rows; row++, at += shape.columns) {
            if (count < LANES)
                *field = (struct lanes){0};
            copy_lanes(field->re, from.re + at, count);
            copy_lanes(field->im, from.im + at, count);
            field++;
        }
    }
}

void field_unpack(const struct lanes *field, struct planes to, struct shape shape)
{
    for (int column = 0; column < shape.columns; column += LANES) {
        for (size_t at = column, row = 0; row < (size_t)shape.rows; row++, at += shape.columns) {
            copy_lanes(to.re + at, field->re, shape.columns - column);
            copy_lanes(to.im + at, field->im, shape.columns - column);
            field++;
        }
    }
}

void field_from_complex(struct lanes *field, const float complex *from, struct shape shape)
{
    memset(field, 0, field_size(shape) * sizeof *field);
    for (int row = 0; row < shape.rows; row++)
        for (int column = 0; column < shape.columns; column++)
            field_set(field, field_index(shape, column, row), *from++);
}

void field_to_complex(const struct lanes *field, float complex *to, struct shape shape)
{
    for (int row = 0; row < shape.rows; row++)
        for (int column = 0; column < shape.columns; column++)
            *to++ = field_get(field, field_index(shape, column, row));
}

void field_gather(const struct lanes *field, const size_t *index, size_t count, float *values)
{
    for (size_t i = 0; i < count; i++) {
        values[i] = field[index[i] / LANES].re[index[i] % LANES];
        values[count + i] = field[index[i] / LANES].im[index[i] % LANES];
    }
}

void field_scatter(struct lanes *field, struct shape shape, const size_t *index, size_t count,
                   const float *values)
{
    memset(field, 0, field_size(shape) * sizeof *field);
    for (size_t i = 0; i < count; i++) {
        field[index[i] / LANES].re[index[i] % LANES] = values[i];
        field[index[i] / LANES].im[index[i] % LANES] = values[count + i];
    }
}

void field_transpose(const struct lanes *restrict from, struct shape shape,
                     struct lanes *restrict to)
{
    for (int top = 0; top < shape.rows; top += LANES) {
        int rows = MIN(LANES, shape.rows - top);
        for (int column = 0; column < shape.columns; column++, to++) {
            const struct lanes *tile = from + (size_t)(column / LANES) * shape.rows + top;
            if (rows < LANES)
                *to = (struct lanes){0};
            for (int row = 0; row < rows; row++) {
                to->re[row] = tile[row].re[column % LANES];
                to->im[row] = tile[row].im[column % LANES];
            }
        }
    }
}

double field_power(const struct lanes *field, struct shape shape)
{
    double sums[LANES] = {0}, total = 0;
    for (size_t i = 0; i < field_size(shape); i++)
        for (int lane = 0; lane < LANES; lane++)
            sums[lane] +=
                field[i].re[lane] * field[i].re[lane] + field[i].im[lane] * field[i].im[lane];
    for (int lane = 0; lane < LANES; lane++)
        total += sums[lane];
    return total;
}

void planes_multiply(struct planes planes, struct planes by, bool conjugate, size_t count)
{
    float *restrict re = planes.re, *restrict im = planes.im, sign = conjugate ? -1 : 1;
    for (size_t i = 0; i < count; i++) {
        float was = re[i], by_re = by.re[i], by_im = sign * by.im[i];
        re[i] = was * by_re - im[i] * by_im;
        im[i] = was * by_im + im[i] * by_re;
    }
}
