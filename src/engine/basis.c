/* Principal axes by orthogonal iteration. */
#include "engine/basis.h"

#include "base/blas.h"
#include "base/numeric.h"
#include "base/random.h"

#include <string.h>

enum { MOST_OBJECTS = 3000, MOST_VALUES = 1 << 22, ROUNDS = 5 };
/* What is left of a vector under this share of the first is rounding. */
#define ROUNDING_SHARE 1e-6

struct basis basis_for(const struct input_spec *input, struct shape image, int count)
{
    return (struct basis){count, shape_area(image),
                          .parts = input->encoding == ENCODING_PHASE ? 2 : 1};
}

void basis_flatten(const struct basis *basis, const float complex *cells, float *vector)
{
    if (basis->parts == 2)
        memcpy(vector, cells, basis->cells * sizeof *cells);
    for (size_t i = 0; basis->parts == 1 && i < basis->cells; i++)
        vector[i] = crealf(cells[i]);
}

void basis_cells(const struct basis *basis, const float *vector, float gain, float complex *cells)
{
    for (size_t i = 0; i < basis->cells; i++)
        cells[i] = gain * (basis->parts == 2 ? vector[2 * i] + vector[2 * i + 1] * I : vector[i]);
}

void basis_weigh(const struct basis *basis, const float *vectors, int objects, float *weights)
{
    blas_multiply(objects, basis->count, (int)basis_size(basis), vectors, basis->axes, weights,
                  BLAS_TRANSPOSE_B);
}

void basis_remove(const struct basis *basis, float *vectors, int objects, float *weights)
{
    if (!objects)
        return;
    basis_weigh(basis, vectors, objects, weights);
    for (size_t i = 0; i < (size_t)objects * basis->count; i++)
        weights[i] = -weights[i];
    blas_multiply(objects, (int)basis_size(basis), basis->count, weights, basis->axes, vectors,
                  BLAS_ADD);
}

double basis_power(const float *vector, size_t size)
{
    double sum = 0;
    for (size_t i = 0; i < size; i++)
        sum += vector[i] * vector[i];
    return sum;
}

/* Makes each axis a unit one at right angles to those before it. Once would leave the rounding of
 * the strong axes in the faint ones. `along` is [axis]. */
static void straighten(const struct basis *basis, float *along)
{
    int size = (int)basis_size(basis);
    double first = sqrt(basis_power(basis->axes, size));
    for (int k = 0; k < basis->count; k++) {
        float *axis = basis->axes + (size_t)k * size;
        struct basis before = *basis;
        before.count = k;
        for (int pass = 0; k && pass < 2; pass++)
            basis_remove(&before, axis, 1, along);
        double length = sqrt(basis_power(axis, size));
        float gain = length > ROUNDING_SHARE * first ? (float)(1 / length) : 0;
        for (int i = 0; i < size; i++)
            axis[i] *= gain;
    }
}

static void measure(struct basis *basis, const float *vectors, int objects, float *weights)
{
    double rest = basis_power(vectors, objects * basis_size(basis)) / objects;
    basis_weigh(basis, vectors, objects, weights);
    for (int k = 0; k < basis->count; k++) {
        double sum = 0;
        for (size_t i = 0; i < (size_t)objects; i++)
            sum += square(weights[i * basis->count + k]);
        basis->power[k] = (float)(sum / objects);
        rest -= sum / objects;
    }
    basis->rest = (float)fmax(rest, 0);
}

/* Sums of the objects with random signs, less what the axes hold, are like their remainders. An
 * axis's weights are unrelated to those, and to the other axes' weights. */
static void add_remainders(const struct basis *basis, const float *vectors, int objects,
                           float *weights)
{
    size_t size = basis_size(basis), first = (size_t)basis->count / 3;
    struct random random = random_stream(0, "remainders", 0);
    for (size_t k = 0; k < (size_t)basis->count; k++) {
        bool carries = k >= first && basis->power[k] > ROUNDING_SHARE * basis->power[0];
        double gain =
            carries ? 1 / sqrt((double)(basis->count - first) * objects * basis->power[k]) : 0;
        for (size_t i = 0; i < (size_t)objects; i++)
            weights[k * objects + i] = (float)(random_bits(&random) & 1 ? gain : -gain);
    }
    blas_multiply(basis->count, (int)size, objects, weights, vectors, basis->sent, 0);
    basis_remove(basis, basis->sent, basis->count, weights);
    for (size_t i = 0; i < basis->count * size; i++)
        basis->sent[i] += basis->axes[i];
}

bool basis_find(struct basis *basis, basis_object *object, void *context, size_t objects,
                struct arena *arena)
{
    size_t size = basis_size(basis), all = basis->count * size;
    int rows =
        (int)MIN(objects, MIN(MAX(MOST_VALUES / size, (size_t)4 * basis->count), MOST_OBJECTS));
    struct arena scratch = {0};
    float complex *cells = ARENA_NEW(&scratch, float complex, basis->cells);
    float *vectors = ARENA_NEW(&scratch, float, rows *size);
    float *weights = ARENA_NEW(&scratch, float, (size_t)MAX(rows, basis->count) * basis->count);
    basis->axes = ARENA_NEW(arena, float, all);
    basis->sent = ARENA_NEW(arena, float, all);
    basis->power = ARENA_NEW(arena, float, (size_t)basis->count);
    bool ok = !scratch.failed && !arena->failed;
    struct random random = random_stream(0, "axes", 0);
    for (size_t i = 0; ok && i < (size_t)rows; i++) {
        object(context, i, cells);
        basis_flatten(basis, cells, vectors + i * size);
    }
    for (size_t i = 0; ok && i < all; i++)
        basis->axes[i] = (float)random_signed(&random);
    for (int round = 0; ok && round < ROUNDS; round++) {
        basis_weigh(basis, vectors, rows, weights);
        blas_multiply(basis->count, (int)size, rows, weights, vectors, basis->axes,
                      BLAS_TRANSPOSE_A);
        straighten(basis, weights);
    }
    if (ok) {
        measure(basis, vectors, rows, weights);
        add_remainders(basis, vectors, rows, weights);
    }
    arena_free(&scratch);
    return ok;
}

struct objects {
    const struct input_spec *input;
    const struct images *images;
    float *values;
};

/* From all over the set, which may be sorted by class. */
static void give_object(void *context, size_t object, float complex *cells)
{
    const struct objects *own = context;
    size_t count = own->images->count;
    images_values(own->images, object * MAX(count / MOST_OBJECTS, 1), own->values);
    for (size_t i = 0; i < shape_area(own->images->shape); i++)
        cells[i] = input_passes(own->input, own->values[i]);
}

bool basis_of_images(struct basis *basis, const struct input_spec *input,
                     const struct images *images, int count, struct arena *arena)
{
    struct objects objects = {input, images, ARENA_NEW(arena, float, shape_area(images->shape))};
    *basis = basis_for(input, images->shape, count);
    return objects.values && basis_find(basis, give_object, &objects, images->count, arena);
}
