/* Crossing relief slice by slice, and the adjoint of that. */
#include "optics/relief.h"

#include "base/numeric.h"

enum { LEAST_SLICES = 4, MOST_SLICES = 256, SLICES_PER_WAVELENGTH = 6 };

int relief_slices(double height, double wavelength, double pitch)
{
    double steepness = fmin(1, square(wavelength / pitch));
    return (int)clamp(ceil(SLICES_PER_WAVELENGTH * steepness * height / wavelength), LEAST_SLICES,
                      MOST_SLICES);
}

int relief_slices_of(const struct network *network, int channel, int layer)
{
    return relief_slices(medium_relief(network_medium(network, channel)),
                         leg_plate(network, channel, NULL).wavelength,
                         network->layers.list[layer].pitch);
}

struct slice {
    struct passage passage;
    struct vec2 pitch;
};

static double complex slice_transfer(const void *context, double along_x, double along_y)
{
    const struct slice *slice = context;
    return passage_transfer(&slice->passage,
                            hypot(along_x / slice->pitch.x, along_y / slice->pitch.y));
}

struct relief relief_new(struct arena *arena, struct shape shape, int slices)
{
    return (struct relief){shape, slices, .height = field_new(arena, shape),
                           .thin = field_new(arena, shape)};
}

bool relief_place(struct relief *relief, const struct kernels *kernels, struct plate_index index,
                  double height, struct vec2 pitch)
{
    relief_release(relief);
    double thickness = height / relief->slices;
    struct slice material = {
        {index.wavelength, .denser = {1, {{thickness, index.n, fmax(index.k, 0)}}}}, pitch};
    struct slice air = {{index.wavelength, .air = thickness}, pitch};
    relief->gain = TWO_PI / index.wavelength * thickness * ((index.n - 1) * I - index.k);
    relief->material = hop_from_transfer(kernels, relief->shape, slice_transfer, &material);
    relief->air = hop_from_transfer(kernels, relief->shape, slice_transfer, &air);
    return relief->material && relief->air;
}

void relief_release(struct relief *relief)
{
    hop_free(relief->material);
    hop_free(relief->air);
    relief->material = relief->air = NULL;
}

/* One slice. A surface between `low` and `high`, above the slice's foot, ends in it. */
struct cut {
    float foot, low, high;
    float full_re, full_im; /* exp(gain) */
    float back_re, back_im; /* exp(-gain * foot) */
};

static struct cut cut_at(const struct relief *relief, int slice)
{
    float complex full = cexpf(relief->gain), back = cexp(-(double complex)relief->gain * slice);
    return (struct cut){
        (float)slice, slice ? 0 : -INFINITY, slice < relief->slices - 1 ? 1 : INFINITY,
        crealf(full), cimagf(full),          crealf(back),
        cimagf(back)};
}

/* A strip's row in one slice: exp(gain f), f, and 1 where the surface ends in the slice. */
struct crossing_row {
    struct lanes screen;
    float fill[LANES], ends[LANES];
};

/* 1 from zero up, and 0 below. A comparison would keep the compiler from vectorising. */
static float step_at(float x)
{
    return 0.5F + copysignf(0.5F, x);
}

static void weigh(const struct relief *relief, const struct cut *restrict cut, size_t i,
                  struct crossing_row *restrict row)
{
    const struct lanes *restrict thin = relief->thin + i, *restrict height = relief->height + i;
    for (int lane = 0; lane < LANES; lane++) {
        float rise = height->re[lane] - cut->foot;
        float air = 1 - step_at(rise - cut->low), full = step_at(rise - cut->high);
        float ends = 1 - air - full;
        row->screen.re[lane] =
            air + full * cut->full_re +
            ends * (thin->re[lane] * cut->back_re - thin->im[lane] * cut->back_im);
        row->screen.im[lane] = full * cut->full_im + ends * (thin->re[lane] * cut->back_im +
                                                             thin->im[lane] * cut->back_re);
        row->fill[lane] = 0.5F * (fabsf(rise) - fabsf(rise - 1) + 1);
        row->ends[lane] = ends;
    }
}

static void keep_slope(const struct crossing_row *row, float complex gain,
                       const struct lanes *material, const struct lanes *air, struct lanes *slope)
{
    for (int lane = 0; lane < LANES; lane++) {
        if (row->ends[lane] == 0)
            continue;
        float fill = row->fill[lane];
        float complex step = field_get(material, lane) - field_get(air, lane);
        float complex mixed = field_get(air, lane) + fill * step;
        field_set(slope, lane,
                  field_get(&row->screen, lane) *
                      (gain * mixed + (fill > 0 && fill < 1 ? step : 0)));
    }
}

static void mix(const struct crossing_row *restrict row, const struct lanes *restrict material,
                struct lanes *restrict air)
{
    for (int lane = 0; lane < LANES; lane++) {
        float re = air->re[lane] + row->fill[lane] * (material->re[lane] - air->re[lane]);
        float im = air->im[lane] + row->fill[lane] * (material->im[lane] - air->im[lane]);
        air->re[lane] = row->screen.re[lane] * re - row->screen.im[lane] * im;
        air->im[lane] = row->screen.re[lane] * im + row->screen.im[lane] * re;
    }
}

void relief_forward(const struct relief *relief, struct lanes *field, struct lanes *slope,
                    const struct workspace *space)
{
    struct lanes *material = space->spare[0];
    for (int slice = 0; slice < relief->slices; slice++) {
        hop_apply(relief->material, field, material, NO_SHIFT, false, space->hop);
        hop_apply(relief->air, field, field, NO_SHIFT, false, space->hop);
        struct cut cut = cut_at(relief, slice);
        for (size_t i = 0; i < field_size(relief->shape); i++) {
            struct crossing_row row;
            weigh(relief, &cut, i, &row);
            if (slope)
                keep_slope(&row, relief->gain, material + i, field + i, slope + i);
            mix(&row, material + i, field + i);
        }
    }
}

static void add_slope(const struct crossing_row *restrict row, const struct lanes *restrict slope,
                      const struct lanes *restrict air, struct lanes *restrict sum)
{
    for (int lane = 0; lane < LANES; lane++)
        sum->re[lane] +=
            row->ends[lane] * (air->re[lane] * slope->re[lane] + air->im[lane] * slope->im[lane]);
}

static void unmix(const struct crossing_row *restrict row, struct lanes *restrict material,
                  struct lanes *restrict air)
{
    for (int lane = 0; lane < LANES; lane++) {
        float re = row->screen.re[lane] * air->re[lane] + row->screen.im[lane] * air->im[lane];
        float im = row->screen.re[lane] * air->im[lane] - row->screen.im[lane] * air->re[lane];
        material->re[lane] = row->fill[lane] * re;
        material->im[lane] = row->fill[lane] * im;
        air->re[lane] = re - material->re[lane];
        air->im[lane] = im - material->im[lane];
    }
}

void relief_adjoint(const struct relief *relief, struct lanes *field, const struct lanes *slope,
                    struct lanes *sum, const struct workspace *space)
{
    struct lanes *material = space->spare[0];
    for (int slice = relief->slices - 1; slice >= 0; slice--) {
        struct cut cut = cut_at(relief, slice);
        for (size_t i = 0; i < field_size(relief->shape); i++) {
            struct crossing_row row;
            weigh(relief, &cut, i, &row);
            if (sum)
                add_slope(&row, slope + i, field + i, sum + i);
            unmix(&row, material + i, field + i);
        }
        hop_apply(relief->material, material, material, NO_SHIFT, true, space->hop);
        hop_apply(relief->air, field, field, NO_SHIFT, true, space->hop);
        kernels_portable.add(field, material, field_size(relief->shape));
    }
}
