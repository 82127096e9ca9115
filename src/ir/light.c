/* Channels, encodings and indices. */
#include "ir/light.h"

#include "base/numeric.h"

int source_stacks(const struct source_spec *source)
{
    return source->masks == MASKS_SEPARATE ? source->channel_count : 1;
}

int source_stack_of(const struct source_spec *source, int channel)
{
    return source->masks == MASKS_SEPARATE ? channel : 0;
}

static int extreme_channel(const struct source_spec *source, double sign)
{
    int best = 0;
    for (int i = 1; i < source->channel_count; i++)
        best = sign * source->wavelength[i] > sign * source->wavelength[best] ? i : best;
    return best;
}

int source_shortest(const struct source_spec *source)
{
    return extreme_channel(source, -1);
}

int source_longest(const struct source_spec *source)
{
    return extreme_channel(source, 1);
}

float complex input_passes(const struct input_spec *input, double value)
{
    if (input->threshold >= 0)
        value = value > input->threshold;
    if (input->encoding == ENCODING_PHASE)
        return cexp(value * input->phase_range * (I - input->loss));
    return input->encoding == ENCODING_INTENSITY ? sqrt(value) : value;
}

void input_transmission(const struct input_spec *input, float complex transmission[256])
{
    for (int grey = 0; grey < 256; grey++)
        transmission[grey] = input_passes(input, grey / 255.0);
}

double complex material_index(const struct material_spec *material, int channel, double longer)
{
    if (!material)
        return 1;
    return material->n[channel] + longer * material->n_slope[channel] +
           fmax(material->k[channel] + longer * material->k_slope[channel], 0) * I;
}

double face_reflectance(double complex one, double complex other)
{
    return square(cabs(one - other) / cabs(one + other));
}
