/* Questions about a design. */
#include "ir/design.h"

#include <math.h>
#include <string.h>

void design_free(struct design *design)
{
    arena_free(&design->arena);
    *design = (struct design){0};
}

static const struct origin *find_origin(const struct design *design, const char *key, size_t length)
{
    for (const struct origin *origin = design->origins; origin; origin = origin->next)
        if (strlen(origin->key) == length && strncmp(origin->key, key, length) == 0)
            return origin;
    return NULL;
}

bool design_given(const struct design *design, const char *key)
{
    return find_origin(design, key, strlen(key));
}

struct place design_place(const struct design *design, const char *key)
{
    const struct origin *origin = find_origin(design, key, strlen(key));
    if (!origin)
        origin = find_origin(design, key, strcspn(key, "."));
    return origin ? origin->place : IN_FILE(design->path);
}

int design_stacks(const struct design *design)
{
    return design->source.masks == MASKS_SEPARATE ? design->source.channel_count : 1;
}

int design_stack_of(const struct design *design, int channel)
{
    return design->source.masks == MASKS_SEPARATE ? channel : 0;
}

double design_least_wavelength(const struct design *design)
{
    double wavelength = INFINITY;
    for (int i = 0; i < design->source.channel_count; i++)
        wavelength = fmin(wavelength, design->source.wavelength[i]);
    return wavelength;
}

double design_longest_wavelength(const struct design *design)
{
    double wavelength = 0;
    for (int i = 0; i < design->source.channel_count; i++)
        wavelength = fmax(wavelength, design->source.wavelength[i]);
    return wavelength;
}

double design_z(const struct design *design, int layer)
{
    double z = 0;
    for (int i = 0; i <= layer; i++)
        z += design->layers.gap[i];
    return z;
}

struct vec2 design_beam_pitch(const struct design *design)
{
    double incidence = design->process == PROCESS_SLM ? design->slm.incidence : 0;
    return (struct vec2){design->layers.pitch * cos(incidence), design->layers.pitch};
}

static bool has_carrier(const struct slm_spec *slm, int layer)
{
    return layer < slm->place_count &&
           (slm->places[layer].carrier.x != 0 || slm->places[layer].carrier.y != 0);
}

bool design_moves_wraps(const struct design *design, int layer)
{
    return design->tolerances.errors.size[ERROR_BLUR] > 0 &&
           (has_carrier(&design->slm, layer) || design->slm.correction);
}

bool design_moves_any_wrap(const struct design *design)
{
    for (int layer = 0; layer < design->layers.count; layer++)
        if (design_moves_wraps(design, layer))
            return true;
    return false;
}

bool design_hardens(const struct design *design)
{
    return error_sizes_vary(&design->tolerances.errors) || design_moves_any_wrap(design);
}

bool design_frames_matter(const struct design *design)
{
    for (int layer = 0; layer < design->layers.count; layer++)
        if (has_carrier(&design->slm, layer))
            return true;
    return design_moves_any_wrap(design);
}

double design_panel_dispersion(const struct design *design, int channel)
{
    const double *turns = design->slm.turns, *wavelength = design->source.wavelength;
    int own = design_stack_of(design, channel);
    if (design->slm.turn_count < 2)
        return 1;
    return turns[own] / wavelength[own] * wavelength[channel] / turns[channel];
}

int design_readings(const struct design *design)
{
    int cells = design->sensor.pixels.columns * design->sensor.pixels.rows;
    return cells ? cells : design->detectors.count;
}

bool design_augments(const struct design *design)
{
    const struct augment_spec *most = &design->augment;
    return most->shift > 0 || most->stretch > 0 || most->rotation > 0;
}

void input_transmission(const struct input_spec *input, float complex transmission[256])
{
    for (int grey = 0; grey < 256; grey++) {
        double value = grey / 255.0;
        if (input->threshold >= 0)
            value = value > input->threshold;
        if (input->encoding == ENCODING_PHASE)
            transmission[grey] = cexp(value * input->phase_range * (I - input->loss));
        else
            transmission[grey] = input->encoding == ENCODING_INTENSITY ? sqrt(value) : value;
    }
}
