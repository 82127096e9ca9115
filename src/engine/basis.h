/* A basis for objects: the principal axes of their cells, and each object's weights along them.
 * Cells are complex and weights real, so the axes are found among twice as many real numbers. */
#ifndef ENGINE_BASIS_H
#define ENGINE_BASIS_H

#include "ir/dataset.h"
#include "ir/light.h"

#include <complex.h>

/* Writes the cells of one of a set's objects. */
typedef void basis_object(void *context, size_t object, float complex *cells);

struct basis {
    int count;
    size_t cells;
    int parts;    /* 1 if all the cells are real, or else 2 */
    float *axes;  /* [axis][cell][part], of length 1; or 0 where the objects span no more */
    float *power; /* [axis]: the mean squared weight */
    float rest;   /* the mean power that the axes miss */
    /* What to send for each axis when scoring. The later ones each carry a share of what the axes
     * miss, so that every object has such a remainder, as noise. */
    float *sent;
};

/* One that is yet to be found. */
struct basis basis_for(const struct input_spec *input, struct shape image, int count);
/* From the first few thousand of so many objects. False when memory runs out. */
bool basis_find(struct basis *basis, basis_object *object, void *context, size_t objects,
                struct arena *arena);
/* Both, for images as they are encoded. */
bool basis_of_images(struct basis *basis, const struct input_spec *input,
                     const struct images *images, int count, struct arena *arena);

static inline size_t basis_size(const struct basis *basis)
{
    return basis->parts * basis->cells;
}

/* Between cells and a vector laid out like an axis. */
void basis_flatten(const struct basis *basis, const float complex *cells, float *vector);
void basis_cells(const struct basis *basis, const float *vector, float gain, float complex *cells);
/* From [object] vectors to [object][axis] weights. */
void basis_weigh(const struct basis *basis, const float *vectors, int objects, float *weights);
/* Leaves of the vectors what the axes miss. `weights` is scratch. */
void basis_remove(const struct basis *basis, float *vectors, int objects, float *weights);
double basis_power(const float *vector, size_t size);

#endif
