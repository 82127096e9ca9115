/* Between a window of points and the plane waves of a periodic grid, in whose corner it lies:
 *
 *     spectrum[m] = sum over x of field[x] exp(2 pi i m x / size) / sqrt(size).
 *
 * It is a convolution between two chirps, so that any device that has hops can do it. */
#ifndef OPTICS_WAVE_FOURIER_H
#define OPTICS_WAVE_FOURIER_H

#include "optics/workspace.h"

struct fourier {
    const struct kernels *kernels;
    struct shape window, size;
    struct lanes *before, *after;
    struct hop *hop; /* free it with hop_free */
};

/* False when memory runs out. */
bool fourier_new(struct fourier *fourier, const struct kernels *kernels, struct shape window,
                 struct shape size, struct arena *arena);
/* To the spectrum; or with `back`, to the window. `to` has room for the spectrum, and may be
 * `from`. */
void fourier_apply(const struct fourier *fourier, const struct lanes *from, struct lanes *to,
                   bool back, struct hop_space space);

#endif
