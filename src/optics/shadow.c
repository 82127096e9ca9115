/* Casting a plate's shadow, and the adjoint of that. */
#include "optics/shadow.h"

#include "base/numeric.h"

#include <string.h>

/* A shadow fades over this many cycles a neuron, about the half at which its grid aliases. */
#define BAND_EDGE 0.2

struct shadow {
    struct screen screen;
    struct plate plate; /* its relief borrows the hops */
    struct room room;
    struct lanes *slope, *sum;
};

struct shadows {
    struct arena arena;
    struct relief relief; /* with the hops, and no heights */
    struct hop *back;
    struct passage passage; /* that they were made for; `air` is the way back */
    int layers;
    struct shadow plate[];
};

struct shadows *shadows_new(const struct screen *thin, int layers, int slices)
{
    struct shadows *shadows = mem_alloc(1, sizeof *shadows + layers * sizeof(struct shadow));
    if (!shadows)
        return NULL;
    struct arena *arena = &shadows->arena;
    struct shape shape = {SHADOW_SAMPLES * thin->neurons.columns,
                          SHADOW_SAMPLES * thin->neurons.rows};
    shadows->relief = (struct relief){.shape = shape, .slices = slices};
    shadows->layers = layers;
    size_t space = hop_space_filtering(shape);
    for (struct shadow *shadow = shadows->plate; shadow < shadows->plate + layers; shadow++) {
        shadow->screen = *thin;
        shadow->screen.points = shape;
        shadow->screen.samples = SHADOW_SAMPLES;
        shadow->screen.pitch /= SHADOW_SAMPLES;
        shadow->screen.blur *= SHADOW_SAMPLES;
        shadow->screen.delay = ARENA_NEW(arena, float, shape_area(shape));
        shadow->plate.relief = shadows->relief;
        shadow->plate.relief.height = field_new(arena, shape);
        shadow->plate.relief.thin = field_new(arena, shape);
        shadow->room = (struct room){.hop = {ARENA_NEW(arena, struct lanes, space), NULL},
                                     .field = field_new(arena, shape),
                                     .spare = {field_new(arena, shape)}};
        shadow->slope = field_new(arena, shape);
        shadow->sum = field_new(arena, shape);
    }
    if (!arena->failed)
        return shadows;
    shadows_free(shadows);
    return NULL;
}

void shadows_free(struct shadows *shadows)
{
    if (!shadows)
        return;
    relief_release(&shadows->relief);
    hop_free(shadows->back);
    arena_free(&shadows->arena);
    mem_free(shadows);
}

/* Along one axis: a sample is a small square, and the mean of two samples is undone. */
static double band_gain(double cycles)
{
    double weight = response_band(SHADOW_SAMPLES * cycles, BAND_EDGE);
    return weight > 0 ? weight * sinc(M_PI * cycles) / cos(M_PI * cycles) : 0;
}

static double complex back_transfer(const void *context, double along_x, double along_y)
{
    const struct shadows *shadows = context;
    double wavelength = shadows->passage.wavelength;
    double sine = hypot(along_x, along_y) * wavelength / shadows->plate->screen.pitch;
    double path = shadows->passage.air * (sqrt(fmax(1 - square(sine), 0)) - 1);
    return band_gain(along_x) * band_gain(along_y) * cexp(-TWO_PI / wavelength * path * I);
}

bool shadows_place(struct shadows *shadows, struct passage passage, float complex gain)
{
    const struct screen *screen = &shadows->plate->screen;
    struct relief *relief = &shadows->relief;
    if (shadows->back && shadows->passage.wavelength == passage.wavelength &&
        shadows->passage.n == passage.n && shadows->passage.k == passage.k)
        return true;
    hop_free(shadows->back);
    shadows->back = NULL;
    shadows->passage = passage;
    shadows->passage.air = medium_relief(screen->medium) / 2;
    passage.slab = medium_relief(screen->medium) / relief->slices;
    if (!relief_place(relief, screen->kernels, passage,
                      (struct vec2){screen->pitch, screen->pitch}))
        return false;
    for (struct shadow *own = shadows->plate; own < shadows->plate + shadows->layers; own++) {
        own->screen.gain = gain;
        own->plate.relief.gain = relief->gain;
        own->plate.relief.material = relief->material;
        own->plate.relief.air = relief->air;
    }
    shadows->back = hop_from_transfer(screen->kernels, relief->shape, back_transfer, shadows);
    return shadows->back;
}

/* Fills the field with ones; or, from `sum`, is the adjoint of average. */
static void fill(const struct shadow *shadow, const struct lanes *sum)
{
    struct shape points = shadow->screen.points, neurons = shadow->screen.neurons;
    for (int column = 0; column < neurons.columns; column++) {
        for (int row = 0; row < neurons.rows; row++) {
            float complex value = sum ? field_get(sum, field_index(neurons, column, row)) / 4 : 1;
            size_t at = field_index(points, 2 * column, 2 * row);
            for (size_t corner = 0; corner < 4; corner++)
                field_set(shadow->room.field, at + corner / 2 * LANES + corner % 2, value);
        }
    }
}

static void average(const struct shadow *shadow, struct lanes *to)
{
    struct shape points = shadow->screen.points, neurons = shadow->screen.neurons;
    for (int column = 0; column < neurons.columns; column++) {
        for (int row = 0; row < neurons.rows; row++) {
            float complex sum = 0;
            size_t at = field_index(points, 2 * column, 2 * row);
            for (size_t corner = 0; corner < 4; corner++)
                sum += field_get(shadow->room.field, at + corner / 2 * LANES + corner % 2);
            field_set(to, field_index(neurons, column, row), sum / 4);
        }
    }
}

bool shadows_set(struct shadows *shadows, int layer, const struct mask *mask,
                 const struct surface_flaws *flaws, double rotation, struct lanes *shadow)
{
    struct shadow *own = &shadows->plate[layer];
    if (!screen_set(&own->screen, mask, flaws, rotation, &own->plate))
        return false;
    fill(own, NULL);
    relief_forward(&own->plate.relief, own->room.field, own->slope, &own->room);
    hop_apply(shadows->back, own->room.field, own->room.field, NO_SHIFT, false, own->room.hop);
    average(own, shadow);
    return true;
}

bool shadows_pull(struct shadows *shadows, int layer, const struct mask *mask,
                  const struct lanes *sum, struct mask_slope slope)
{
    struct shadow *own = &shadows->plate[layer];
    fill(own, sum);
    hop_apply(shadows->back, own->room.field, own->room.field, NO_SHIFT, true, own->room.hop);
    memset(own->sum, 0, field_size(own->screen.points) * sizeof *own->sum);
    relief_adjoint(&own->plate.relief, own->room.field, own->slope, own->sum, &own->room);
    return screen_pull(&own->screen, mask, &own->plate, own->sum, NULL, slope);
}
