/* Drawing errors. Each kind has a stream of its own, so that none disturbs another. */
#include "optics/flaws.h"

#include "base/numeric.h"

static struct random stream_for(const struct unit *unit, enum error_kind kind, uint64_t where)
{
    return random_branch(random_branch(unit->stream, kind), where);
}

static struct vec2 draw(const struct unit *unit, enum error_kind kind, uint64_t where)
{
    double size = unit ? unit->errors.size[kind] : 0;
    if (!unit || size == 0)
        return (struct vec2){0, 0};
    struct random random = stream_for(unit, kind, where);
    double x = size * random_signed(&random);
    return (struct vec2){x, size * random_signed(&random)};
}

struct unit_flaws flaws_of_unit(const struct unit *unit)
{
    return (struct unit_flaws){.input_shift = draw(unit, ERROR_INPUT_SHIFT, 0),
                               .detector_shift = draw(unit, ERROR_DETECTOR_SHIFT, 0),
                               .source_tilt = draw(unit, ERROR_SOURCE_TILT, 0),
                               .source_curvature = draw(unit, ERROR_SOURCE_CURVATURE, 0).x,
                               .index = draw(unit, ERROR_INDEX, 0).x,
                               .wavelength = draw(unit, ERROR_WAVELENGTH, 0).x};
}

struct placement flaws_of_placement(const struct unit *unit, int stack, int layer)
{
    if (unit && unit->only_layer && unit->only_layer != layer + 1)
        unit = NULL;
    uint64_t where = (uint64_t)stack * MAX_LAYERS + layer;
    return (struct placement){.lateral = draw(unit, ERROR_LATERAL, where),
                              .tilt = draw(unit, ERROR_TILT, where),
                              .axial = draw(unit, ERROR_AXIAL, where).x,
                              .rotation = draw(unit, ERROR_ROTATION, where).x};
}

struct surface_flaws flaws_of_surface(const struct unit *unit, int stack, int layer)
{
    if (!unit)
        return (struct surface_flaws){0};
    uint64_t where = (uint64_t)stack * MAX_LAYERS + layer;
    struct surface_flaws flaws = {.height_sigma = unit->errors.size[ERROR_HEIGHT],
                                  .height_scale = draw(unit, ERROR_HEIGHT_SCALE, where).x,
                                  .height_stream = stream_for(unit, ERROR_HEIGHT, where)};
    struct random anywhere = stream_for(unit, ERROR_BLUR, where);
    flaws.wrap = TWO_PI * random_uniform(&anywhere);
    for (int mask = 0; mask < MAX_ETCH_MASKS; mask++) {
        uint64_t on = where * MAX_ETCH_MASKS + mask;
        flaws.etch[mask] =
            (struct etch_flaws){draw(unit, ERROR_OVERLAY, on), draw(unit, ERROR_ETCH_DEPTH, on).x,
                                draw(unit, ERROR_CD_BIAS, on).x};
    }
    return flaws;
}

double flaws_noise_sigma(const struct error_sizes *errors, double leaving)
{
    return errors->size[ERROR_DETECTOR_NOISE] * (errors->noise_is_power ? 1 : leaving);
}

void flaws_add_noise(const struct unit *unit, uint64_t image, double leaving, float *readings,
                     int count)
{
    double sigma = unit ? flaws_noise_sigma(&unit->errors, leaving) : 0;
    if (!unit || sigma == 0)
        return;
    struct random random = stream_for(unit, ERROR_DETECTOR_NOISE, image);
    for (int i = 0; i < count; i++)
        readings[i] += (float)(sigma * random_normal(&random));
}
