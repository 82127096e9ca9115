/* The solver's settings, from the wavelength and the index. */
#include "optics/wave/grid.h"

#include "base/numeric.h"
#include "optics/kernels.h"

/* In wavelengths of the air: */
#define MARGIN 4.0
#define WIDEST_PITCH 0.4
/* In wavelengths of the material: */
#define WIDEST_INSIDE 0.6
#define THICKEST_SLICE 0.2
#define THINNEST_SLICE 0.1
/* Between those two, a slice is this share of the samples' pitch. */
#define SLICE_SHARE 0.45

enum { LEAST_SLICES = 8, MOST_SAMPLES = 1000 };

int wave_least_samples(const struct network *network)
{
    double samples = 1;
    for (int channel = 0; channel < network->source.channel_count; channel++) {
        struct plate_index plate = leg_plate(network, channel, NULL);
        double widest = plate.wavelength * fmin(WIDEST_PITCH, WIDEST_INSIDE / plate.n);
        for (int i = 0; i < network->layers.count; i++) {
            const struct layer *layer = &network->layers.list[i];
            samples = fmax(samples, ceil(layer->pitch / layer->oversampling / widest));
        }
    }
    return (int)fmin(samples, MOST_SAMPLES);
}

int wave_slices(const struct network *network, double pitch)
{
    double slices = LEAST_SLICES;
    for (int channel = 0; channel < network->source.channel_count; channel++) {
        struct plate_index plate = leg_plate(network, channel, NULL);
        double relief = medium_relief(network_medium(network, channel));
        double inside = plate.wavelength / fmax(plate.n, 1);
        slices = fmax(slices, ceil(relief / clamp(SLICE_SHARE * pitch, THINNEST_SLICE * inside,
                                                  THICKEST_SLICE * inside)));
    }
    return (int)fmin(slices, WAVE_MOST_SLICES);
}

struct wave_grid wave_grid_of(const struct network *network, struct window window)
{
    double wavelength = leg_plate(network, source_longest(&network->source), NULL).wavelength;
    int margin = (int)fmin(ceil(MARGIN * wavelength / window.pitch.x), MOST_SAMPLES);
    return (struct wave_grid){
        window.shape,
        {transform_size(window.shape.columns + margin), transform_size(window.shape.rows + margin)},
        wave_slices(network, window.pitch.x)};
}

struct wave_matter wave_matter_of(const struct network *network, int channel, double pitch,
                                  const struct unit *unit)
{
    const struct medium *medium = network_medium(network, channel);
    struct plate_index plate = leg_plate(network, channel, unit);
    double k = TWO_PI / plate.wavelength;
    return (struct wave_matter){
        plate.n + fmax(plate.k, 0) * I, k * pitch, k * medium_relief(medium),
        leg_plate_holds_base(network, channel) ? k * medium->base : INFINITY,
        network->source.polarisation == POLARISATION_Y};
}
