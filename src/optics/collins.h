/* The Collins integral along one axis: what a sample of one plane gives at a sample of another,
 * through any paraxial system,
 *
 *     u(X) = (i L b)^(-1/2) integral of u(x) exp(i pi (a x^2 - 2 x X + d X^2) / (L b)) dx,
 *
 * for a wavelength L. As b goes to 0 it is better taken as an image, magnified by a, of the field
 * a distance b / a further on. Samples hold the root of their power. */
#ifndef OPTICS_COLLINS_H
#define OPTICS_COLLINS_H

#include "ir/rays.h"
#include "optics/layout.h"

struct collins_end {
    int count;
    double pitch;
    enum sample_shape shape;
};

/* Places grow with the index, so along y they run down. */
struct collins {
    double wavelength;
    double a, b, c, d;
    double shift, turn, sign; /* as in struct rays */
    struct collins_end from, to;
    bool far;
    double limit; /* cycles a metre that leave `from` and pass; INFINITY for all */
    /* An image's spread function, from collins_open: */
    int table_size;
    double table_step;
    float complex *table;
};

/* The two axes of an element that takes `rays`. `steepest` is the slope that passes, or 0. */
void collins_axes(const struct element *element, const struct station *station,
                  const struct rays *rays, double wavelength, double steepest,
                  struct collins axes[2]);

/* False when memory runs out. Close it even then. */
bool collins_open(struct collins *collins);
void collins_close(struct collins *collins);

/* The samples of `from` that reach one of `to`; there are none if last < first. */
struct collins_span {
    int first, last;
};
struct collins_span collins_span(const struct collins *collins, int to);
/* Indices need not be whole. */
double complex collins_at(const struct collins *collins, double to, double from);

#endif
