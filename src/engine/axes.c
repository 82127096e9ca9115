/* Principal axes by orthogonal iteration. Complex vectors go through real products as pairs of
 * rows, v and i v. */
#include "engine/axes.h"

#include "base/blas.h"
#include "base/numeric.h"
#include "base/random.h"

enum { MOST_IMAGES = 2000, MOST_VALUES = 1 << 21, ROUNDS = 16 };
/* What is left of a vector under this share of the first is rounding. */
#define ROUNDING_SHARE 1e-5

float complex axes_component(const float complex *axis, const float complex *x, size_t cells)
{
    float re = 0, im = 0;
    for (size_t i = 0; i < cells; i++) {
        re += crealf(axis[i]) * crealf(x[i]) + cimagf(axis[i]) * cimagf(x[i]);
        im += crealf(axis[i]) * cimagf(x[i]) - cimagf(axis[i]) * crealf(x[i]);
    }
    return re + im * I;
}

/* Makes each vector a unit one at right angles to those before it, and gives what length it had. */
static void straighten(float complex *axes, int count, size_t cells, double *length)
{
    for (int k = 0; k < count; k++) {
        float complex *axis = axes + k * cells;
        for (const float complex *before = axes; before < axis; before += cells) {
            float complex along = axes_component(before, axis, cells);
            for (size_t i = 0; i < cells; i++)
                axis[i] -= along * before[i];
        }
        length[k] = sqrtf(crealf(axes_component(axis, axis, cells)));
        if (length[k] <= ROUNDING_SHARE * length[0])
            length[k] = 0;
        for (size_t i = 0; i < cells; i++)
            axis[i] *= length[k] > 0 ? (float)(1 / length[k]) : 0;
    }
}

bool axes_find(const struct images *images, const struct system *system, int count,
               float complex *axes, double *power)
{
    size_t cells = shape_area(images->shape), all = count * cells;
    int rows =
        (int)MIN(images->count, MIN(MAX(MOST_VALUES / cells, (size_t)4 * count), MOST_IMAGES));
    struct arena arena = {0};
    float complex *objects = ARENA_NEW(&arena, float complex, rows *cells);
    float complex *pairs = ARENA_NEW(&arena, float complex, 2 * all);
    float *components = ARENA_NEW(&arena, float, (size_t)rows * 2 * count);
    bool ok = !arena.failed;
    struct random random = random_stream(0, "axes", 0);
    for (size_t i = 0; ok && i < (size_t)rows; i++)
        system_encode(system, images, i, objects + i * cells);
    for (size_t i = 0; i < all; i++)
        axes[i] = (float)random_signed(&random);
    for (int round = 0; ok && round < ROUNDS; round++) {
        for (size_t i = 0; i < all; i++) {
            pairs[i] = axes[i];
            pairs[all + i] = axes[i] * I;
        }
        blas_multiply(rows, 2 * count, 2 * (int)cells, (float *)objects, (float *)pairs, components,
                      BLAS_TRANSPOSE_B);
        blas_multiply(2 * count, 2 * (int)cells, rows, components, (float *)objects, (float *)pairs,
                      BLAS_TRANSPOSE_A);
        for (size_t i = 0; i < all; i++)
            axes[i] = (pairs[i] - pairs[all + i] * I) / (float)rows;
        straighten(axes, count, cells, power);
    }
    arena_free(&arena);
    return ok;
}
