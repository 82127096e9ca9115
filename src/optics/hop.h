/* A hop: a linear, shift-invariant map from one centred window to another, and its adjoint. This is
 * all that the rest of the engine knows of transforms. A hop is read-only once made. */
#ifndef OPTICS_HOP_H
#define OPTICS_HOP_H

#include "base/pool.h"
#include "optics/product.h"

struct hop;

/* Between close planes the far part of a response is dropped, to save padding: at most this share
 * of its energy. */
#define HOP_DROPPED_ENERGY 1e-7
enum { HOP_SHIFT_ROOM = 8 }; /* offsets that are kept beyond that */

/* An exact linear convolution: nothing wraps round the edges. `response` has
 * (in.rows + out.rows - 1) x (in.columns + out.columns - 1) values, [row][column]: what an input
 * point gives at each offset, from the furthest up and to the left. NULL when memory runs out. */
struct hop *hop_from_response(const struct kernels *kernels, struct shape in, struct shape out,
                              const float complex *response);

/* A response as above; or, if `across` is not NULL, the product of a row and a column. That makes a
 * separable hop, which needs fewer transforms and next to no memory. */
struct hop_response {
    const float complex *whole, *across, *down;
};

/* Unless `reach` is 0, offsets of more than so many points may be dropped, however bright. */
struct hop *hop_within_reach(const struct kernels *kernels, struct shape in, struct shape out,
                             struct hop_response response, int reach);

/* A filter on a window with at least HOP_MARGIN points of padding, for steps so short that light
 * cannot cross it. `transfer` takes frequencies in cycles a point, and is even in both. */
enum { HOP_MARGIN = 16 };
typedef double complex transfer_function(const void *context, double along_x, double along_y);
struct hop *hop_from_transfer(const struct kernels *kernels, struct shape shape,
                              transfer_function *transfer, const void *context);

/* A circular convolution of exactly this size, which is a transform_size. Given a spectrum, it
 * multiplies the field of that by values at each point: so here the gain lies in space. */
struct hop *hop_of_products(const struct kernels *kernels, struct shape size);
/* `values` is [row][column], for a field that is the sum of spectrum[m] exp(-2 pi i m x / size). */
void hop_set_products(struct hop *hop, const float complex *values);

void hop_free(struct hop *hop);

/* What a hop multiplies its spectrum by, for a device that takes a copy. It borrows from the hop
 * and the arena, which is to be checked for failure. */
struct hop_gain {
    struct shape in, out, size;
    const int *across, *down; /* the frequency of each column, and of each row */
    int width;
    const float *values; /* [row / width][column][re, im][row % width] */
    size_t floats;
};
struct hop_gain hop_gain(const struct hop *hop, struct arena *arena);

/* The lanes of working space that a hop between such windows needs, or that this one does. */
size_t hop_space_between(struct shape in, struct shape out, int threads);
size_t hop_space_filtering(struct shape shape, int threads);
size_t hop_space_shared(const struct hop *hop, int threads);
/* The least transforms for a hop between such windows; `reach` is 0 for all offsets. */
struct shape hop_least_size(struct shape in, struct shape out, int reach);
/* Vector operations, roughly, for a hop between such windows with transforms of at least `least`.
 */
double hop_cost(struct shape in, struct shape out, struct shape least);
double hop_cost_separable(struct shape in, struct shape out, struct shape least);

struct hop_space {
    struct lanes *lanes;
    struct pool *pool; /* threads that share the work; or NULL */
};

/* `shift` moves the output window by so many points in x and y, by band-limited interpolation of
 * the response. It costs little, and is close to exact while it is small against the window.
 * `from` and `to` may be the same. */
void hop_apply(const struct hop *hop, const struct lanes *from, struct lanes *to, struct vec2 shift,
               bool adjoint, struct hop_space space);

/* A product that follows a hop, done to each strip of its output while that is still in cache. */
struct hop_sequel {
    struct product product; /* with no screen for no sequel */
    struct lanes *to;       /* as product_apply's `out` */
    /* Or a product with no bias goes straight into this hop, the same way, which is left begun in
     * the working space. */
    const struct hop *next;
    struct vec2 next_shift;
};
/* Whether a hop may be the `next` of another. */
bool hop_can_begin(const struct hop *hop, const struct hop *next);
/* `from` is NULL for a hop that was begun so. With a sequel, `to` may be NULL; with a `next`, its
 * lanes past the last column may be left as they were. */
void hop_apply_then(const struct hop *hop, const struct lanes *from, struct lanes *to,
                    struct vec2 shift, bool adjoint, struct hop_space space,
                    struct hop_sequel sequel);

#endif
