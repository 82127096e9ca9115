/* A complex field on a grid, stored for vector units: in strips of 16 columns, [strip][row], with
 * real and imaginary parts apart. Lanes past the last column are always zero. */
#ifndef OPTICS_FIELD_H
#define OPTICS_FIELD_H

#include "base/mem.h"
#include "ir/geometry.h"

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

struct lanes *field_new(struct arena *arena, struct shape shape);
struct planes planes_new(struct arena *arena, size_t count);

void field_pack(struct lanes *field, struct planes from, struct shape shape);
void field_unpack(const struct lanes *field, struct planes to, struct shape shape);
void field_from_complex(struct lanes *field, const float complex *from, struct shape shape);
void field_to_complex(const struct lanes *field, float complex *to, struct shape shape);
/* `values` is [re, im][point], at `count` positions. Scattering clears the rest of the field. */
void field_gather(const struct lanes *field, const size_t *index, size_t count, float *values);
void field_scatter(struct lanes *field, struct shape shape, const size_t *index, size_t count,
                   const float *values);
/* Swaps rows and columns. `shape` is that of `from`. */
void field_transpose(const struct lanes *restrict from, struct shape shape,
                     struct lanes *restrict to);
double field_power(const struct lanes *field, struct shape shape);

void planes_multiply(struct planes planes, struct planes by, bool conjugate, size_t count);

#endif
