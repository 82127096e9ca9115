/* A complex field on a grid, stored for vector units: in strips of 16 columns, [strip][row], with
 * real and imaginary parts apart. Lanes past the last column are always zero. */
#ifndef OPTICS_FIELD_H
#define OPTICS_FIELD_H

#include "ir/design.h"

#include <complex.h>

enum { LANES = 16 };

struct lanes {
    _Alignas(64) float re[LANES];
    float im[LANES];
};

/* A picture of complex numbers in the ordinary order, [row][column]. */
struct planes {
    float *re, *im;
};

static inline int field_strips(int columns)
{
    return (columns + LANES - 1) / LANES;
}

/* The lanes that a field of this shape takes. */
static inline size_t field_size(struct shape shape)
{
    return (size_t)field_strips(shape.columns) * (size_t)shape.rows;
}

/* A point's position, for field_get and field_set. */
static inline size_t field_index(struct shape shape, int column, int row)
{
    return ((size_t)(column / LANES) * shape.rows + row) * LANES + column % LANES;
}

static inline float complex field_get(const struct lanes *field, size_t index)
{
    return field[index / LANES].re[index % LANES] + field[index / LANES].im[index % LANES] * I;
}

static inline void field_set(struct lanes *field, size_t index, float complex value)
{
    field[index / LANES].re[index % LANES] = crealf(value);
    field[index / LANES].im[index % LANES] = cimagf(value);
}

static inline float power_of(float complex value)
{
    return crealf(value) * crealf(value) + cimagf(value) * cimagf(value);
}

/* Where a column or a row lies, in pitches from the axis. Row 0 is at the top. */
static inline double field_x(struct shape shape, double column)
{
    return column - 0.5 * (shape.columns - 1);
}

static inline double field_y(struct shape shape, double row)
{
    return 0.5 * (shape.rows - 1) - row;
}

struct lanes *field_new(struct arena *arena, struct shape shape);
struct planes planes_new(struct arena *arena, size_t count);

void field_pack(struct lanes *field, struct planes from, struct shape shape);
void field_unpack(const struct lanes *field, struct planes to, struct shape shape);
double field_power(const struct lanes *field, struct shape shape);

void planes_multiply(struct planes planes, struct planes by, bool conjugate, size_t count);
/* slope = Re(conj(adjoint) gain wave) */
void planes_slope(float *restrict slope, struct planes adjoint, struct planes wave,
                  float complex gain, size_t count);

#endif
