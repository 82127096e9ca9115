/* A hop: a linear, shift-invariant map from one centred window to another, and its adjoint. This is
 * all that the rest of the engine knows of transforms. A hop is read-only once made. */
#ifndef OPTICS_HOP_H
#define OPTICS_HOP_H

#include "base/pool.h"
#include "optics/kernels.h"

struct hop;

/* Between close planes the far part of a response is dropped, to save padding: at most this share
 * of its energy. */
#define HOP_DROPPED_ENERGY 1e-7

/* An exact linear convolution: nothing wraps round the edges. `response` has
 * (in.rows + out.rows - 1) x (in.columns + out.columns - 1) values, [row][column]: what an input
 * point gives at each offset, from the furthest up and to the left. NULL when memory runs out. */
struct hop *hop_from_response(const struct kernels *kernels, struct shape in, struct shape out,
                              const float complex *response);

/* The same, but offsets of more than `reach` points may be dropped, however bright they are. */
struct hop *hop_within_reach(const struct kernels *kernels, struct shape in, struct shape out,
                             const float complex *response, int reach);

/* A filter on a window with at least HOP_MARGIN points of padding, for steps so short that light
 * cannot cross it. `transfer` takes frequencies in cycles a point, and is even in both. */
enum { HOP_MARGIN = 16 };
typedef double complex transfer_function(const void *context, double along_x, double along_y);
struct hop *hop_from_transfer(const struct kernels *kernels, struct shape shape,
                              transfer_function *transfer, const void *context);

void hop_free(struct hop *hop);

/* What a hop multiplies its spectrum by, for a device that takes a copy. It borrows from the hop.
 */
struct hop_gain {
    struct shape in, out, size;
    const int *across, *down; /* the frequency of each column, and of each row */
    int width;
    const float *values; /* [row / width][column][re, im][row % width] */
    size_t floats;
};
struct hop_gain hop_gain(const struct hop *hop);

/* The lanes of working space that a hop between such windows needs, or that this one does. */
size_t hop_space_between(struct shape in, struct shape out, int threads);
size_t hop_space_filtering(struct shape shape, int threads);
size_t hop_space_shared(const struct hop *hop, int threads);
/* The least transforms for a hop between such windows; `reach` is 0 for all offsets. */
struct shape hop_least_size(struct shape in, struct shape out, int reach);
/* Vector operations, roughly, for a hop between such windows with transforms of at least `least`.
 */
double hop_cost(struct shape in, struct shape out, struct shape least);

struct hop_space {
    struct lanes *lanes;
    struct pool *pool; /* threads that share the work; or NULL */
};

/* `shift` moves the output window by so many points in x and y, by band-limited interpolation of
 * the response. It costs little, and is close to exact while it is small against the window.
 * `from` and `to` may be the same. */
void hop_apply(const struct hop *hop, const struct lanes *from, struct lanes *to, struct vec2 shift,
               bool adjoint, struct hop_space space);

/* Work on each strip of the output as soon as it is done, while it is still in cache. */
struct hop_sequel {
    pool_task *task; /* or NULL */
    void *context;
};
void hop_apply_then(const struct hop *hop, const struct lanes *from, struct lanes *to,
                    struct vec2 shift, bool adjoint, struct hop_space space,
                    struct hop_sequel sequel);

#endif
