/* The principal axes of a set of objects: the eigenvectors of the mean of x x*, over the complex
 * transmissions x of their cells. */
#ifndef ENGINE_AXES_H
#define ENGINE_AXES_H

#include "optics/system.h"

enum { MOST_AXES = 32 };

/* Finds the first `count` axes, as unit vectors, [axis][cell], and the mean power along each, from
 * the first few thousand images. An axis that the images do not span is zero. False when memory
 * runs out. */
bool axes_find(const struct images *images, const struct system *system, int count,
               float complex *axes, double *power);
/* axis* x */
float complex axes_component(const float complex *axis, const float complex *x, size_t cells);

#endif
