/* Fields for the tests of optics. */
#include "tests/optics/fields.h"

#include "base/numeric.h"
#include "base/random.h"
#include "tests/support/support.h"

#include <string.h>

struct arena *fields_arena(void)
{
    static struct arena arena;
    return &arena;
}

struct lanes *fields_random(struct shape shape, uint64_t seed)
{
    struct lanes *field = field_new(fields_arena(), shape);
    struct random random = random_stream(seed, "field", 0);
    for (int row = 0; row < shape.rows; row++) {
        for (int column = 0; column < shape.columns; column++) {
            double re = random_signed(&random);
            field_set(field, field_index(shape, column, row), re + random_signed(&random) * I);
        }
    }
    return field;
}

struct lanes *fields_copy(const struct lanes *field, struct shape shape)
{
    return memcpy(field_new(fields_arena(), shape), field, field_size(shape) * sizeof *field);
}

double complex fields_at(const struct lanes *field, struct shape shape, int column, int row)
{
    return field_get(field, field_index(shape, column, row));
}

double complex fields_inner(const struct lanes *a, const struct lanes *b, struct shape shape)
{
    double complex sum = 0;
    for (size_t i = 0; i < field_size(shape) * LANES; i++)
        sum += conj(field_get(a, i)) * field_get(b, i);
    return sum;
}

double fields_distance(const struct lanes *a, const struct lanes *b, struct shape shape)
{
    double sum = 0;
    for (size_t i = 0; i < field_size(shape) * LANES; i++)
        sum += power_of(field_get(a, i) - field_get(b, i));
    return sqrt(sum / field_power(b, shape));
}

struct workspace fields_space(struct shape shape)
{
    struct arena *arena = fields_arena();
    struct shape ample = {shape.columns + 32, shape.rows + 32};
    return (struct workspace){
        .hop.lanes = ARENA_NEW(arena, struct lanes, hop_space_between(ample, ample, 3)),
        .spare = {field_new(arena, shape), field_new(arena, shape)}};
}

struct hop *fields_hop(const struct crossing *crossing)
{
    float complex *response = response_new(crossing);
    struct hop *hop = hop_from_response(kernels_best(), crossing->in, crossing->out, response);
    ck_assert_ptr_nonnull(hop);
    mem_free(response);
    return hop;
}

struct lanes *fields_cross(const struct crossing *crossing, const struct lanes *field)
{
    struct hop *hop = fields_hop(crossing);
    struct lanes *out = field_new(fields_arena(), crossing->out);
    struct lanes *space = ARENA_NEW(fields_arena(), struct lanes, hop_space_shared(hop, 1));
    hop_apply(hop, field, out, NO_SHIFT, false, (struct hop_space){space, NULL});
    hop_free(hop);
    return out;
}
