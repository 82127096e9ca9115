/* The object: an image, encoded, laid as flat cells on the grid of the field, and lit. The light
 * falling on it has a power of 1. */
#ifndef OPTICS_OBJECT_H
#define OPTICS_OBJECT_H

#include "optics/flaws.h"
#include "optics/kernels.h"
#include "optics/overlap.h"

struct object {
    struct shape image, grid;
    struct vec2 pitch;
    struct overlaps x, y;
    struct lanes *light;
    float *cell_power; /* [cell]: the light falling on it */
};

struct shape object_grid(struct vec2 size, struct vec2 pitch);
/* Check the arena for failure. */
struct object object_new(struct arena *arena, struct vec2 size, struct shape image,
                         struct vec2 pitch);
void object_illuminate(struct object *object, const struct source_spec *source, double wavelength,
                       const struct unit_flaws *flaws);

/* The lanes of `scratch` that the next two need. */
size_t object_scratch(const struct object *object);
/* `cells` is the transmission of each cell, [row][column]. */
void object_forward(const struct object *object, const struct kernels *kernels,
                    const float complex *cells, struct lanes *field, struct lanes *scratch);
/* Spoils `field`, and adds to `cells`. */
void object_adjoint(const struct object *object, const struct kernels *kernels, struct lanes *field,
                    float complex *cells, struct lanes *scratch);

#endif
