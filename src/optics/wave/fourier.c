/* Bluestein's way: 2 m x = m^2 + x^2 - (m - x)^2. */
#include "optics/wave/fourier.h"

#include "base/numeric.h"

/* `count` values from `first` on. */
static float complex *chirp(int size, int first, int count, double gain, struct arena *arena)
{
    float complex *values = ARENA_NEW(arena, float complex, (size_t)count);
    for (int i = 0; values && i < count; i++)
        values[i] =
            (float complex)(fabs(gain) * cexp(copysign(M_PI, gain) * square(first + i) / size * I));
    return values;
}

static struct lanes *chirp_field(struct shape shape, struct shape size, struct arena *arena)
{
    const float complex *across = chirp(size.columns, 0, shape.columns, 1, arena);
    const float complex *down = chirp(size.rows, 0, shape.rows, 1, arena);
    struct lanes *field = field_new(arena, shape);
    for (int row = 0; across && down && field && row < shape.rows; row++)
        for (int column = 0; column < shape.columns; column++)
            field_set(field, field_index(shape, column, row), across[column] * down[row]);
    return field;
}

static const float complex *response_of(int window, int size, struct arena *arena)
{
    return chirp(size, 1 - window, window + size - 1, -1 / sqrt(size), arena);
}

bool fourier_new(struct fourier *fourier, const struct kernels *kernels, struct shape window,
                 struct shape size, struct arena *arena)
{
    struct hop_response response = {.across = response_of(window.columns, size.columns, arena),
                                    .down = response_of(window.rows, size.rows, arena)};
    *fourier = (struct fourier){kernels, window, size, chirp_field(window, size, arena),
                                .after = chirp_field(size, size, arena)};
    fourier->hop = arena->failed ? NULL : hop_within_reach(kernels, window, size, response, 0);
    return fourier->hop;
}

void fourier_apply(const struct fourier *fourier, const struct lanes *from, struct lanes *to,
                   bool back, struct hop_space space)
{
    const struct lanes *chirps[] = {fourier->before, fourier->after};
    size_t sizes[] = {field_size(fourier->window), field_size(fourier->size)};
    fourier->kernels->multiply(to, chirps[back], from, sizes[back], back);
    hop_apply(fourier->hop, to, to, NO_SHIFT, back, space);
    fourier->kernels->multiply(to, chirps[!back], to, sizes[!back], back);
}
