/* Refuses the angles, carriers and backgrounds that the simulation does not describe. It takes a
 * layer to be square to the beam, narrowed by the cosine of the incidence, in an opaque surround.
 */
#include "export/slm/rules.h"

#include "base/numeric.h"
#include "base/units.h"
#include "export/slm/layout.h"
#include "ir/fold.h"

#include <stdio.h>

/* In panel pixels. A period of 2 is the finest there is. Under 4 the steps of a carrier favour one
 * side of a layer's light enough to move its signals by a tenth. */
enum { LEAST_PERIOD = 2, GOOD_PERIOD = 4 };
/* Past this a calibration made near the normal no longer holds. */
static const double STEEP_INCIDENCE = 15.001 * M_PI / 180;
/* In neurons: how far a layer's edge may lie from where the simulation has it. */
static const double EDGE_SLIP = 0.25;
/* The same for the widest ray alone, at the edge of a slanted layer. It moves signals by 2%. */
static const double SLANT_SLIP = 0.5;

/* The sine of the widest angle at which neurons send light. */
static double cone(const struct design *design, int stack)
{
    return fmin(design->source.wavelength[stack] / (2 * design->layers.pitch), 1);
}

/* A slanted layer's edge is nearer than its centre by half its width times the tangent. */
static double steepest_incidence(const struct design *design, int stack)
{
    int columns = design->layers.pixels.columns;
    double shortest = INFINITY;
    for (int gap = 0; gap <= design->layers.count; gap++)
        shortest = fmin(shortest, design->layers.gap[gap]);
    double widest = fmin(cone(design, stack), columns * design->layers.pitch / shortest);
    return atan(SLANT_SLIP / (widest * columns / 2));
}

static bool check_incidence(const struct design *design, int stack, struct diag *diag)
{
    const struct slm_spec *slm = &design->slm;
    struct place place = design_place(design, "slm.incidence");
    double steepest = steepest_incidence(design, stack);
    bool measured =
        slm->lut || slm->grey_2pi != 1 << slm->bits || design_given(design, "slm.grey-2pi");
    bool valid = true;
    char hint[160];
    snprintf(hint, sizeof hint, "use at most %.1f deg, or fewer or larger neurons",
             floor(steepest * 1800 / M_PI) / 10);
    if (fabs(slm->incidence) > steepest)
        valid = rules_refuse(design, diag, place, hint,
                             "the incidence is too steep for layers this wide: their edges lie too "
                             "far before and behind their centres");
    if (fabs(slm->incidence) > STEEP_INCIDENCE && !measured)
        valid &= rules_refuse(design, diag, place,
                              "measure grey-2pi or a lut at this angle, or use at most 15 deg",
                              "a panel's phase changes with the angle of incidence, and this one "
                              "is steep");
    return valid;
}

/* In neurons: where a beam in this direction sees the layer's edge, less where it is simulated. */
static double edge_slip(const struct design *design, struct vec2 direction)
{
    double across = sqrt(1 - square(direction.x)) / cos(design->slm.incidence);
    double down = sqrt(1 - square(direction.y));
    return fmax(fabs(across - 1) * design->layers.pixels.columns,
                (1 - down) * design->layers.pixels.rows) /
           2;
}

/* A fold with no incidence is simulated along the normal, which is right if it is shallow. */
static bool check_unaimed_fold(const struct design *design, int layer, struct diag *diag)
{
    struct vec2 beam = fold_arrival(design, layer);
    if (!(edge_slip(design, beam) > EDGE_SLIP))
        return true;
    char hint[160];
    snprintf(hint, sizeof hint, "give incidence=\"%s deg\"%s",
             units_figures(asin(beam.x) * 180 / M_PI, 4).text,
             beam.y != 0 ? ", and leave out y" : "");
    return rules_refuse(design, diag, design->slm.places[layer].place, hint,
                        "to reach layer %d by a mirror the beam meets layer %d at a slant, which "
                        "narrows the layers, but the design has no incidence",
                        layer + 2, layer + 1);
}

/* A beam that leaves at another angle than it came sees another foreshortening. */
static bool check_stretch(const struct design *design, int layer, struct diag *diag)
{
    const struct slm_place *place = &design->slm.places[layer];
    double slip = edge_slip(design, fold_departure(design, layer));
    if (!(slip > EDGE_SLIP))
        return true;
    return rules_refuse(design, diag, place->place,
                        place->carrier.x != 0
                            ? "turn the carrier along y, such as \"0,8\", or use a longer period"
                        : fold_returns(design, layer) ? "give every second carrier the other sign"
                                                      : "use a longer period",
                        "layer %d's carrier changes the beam's width, by %s neurons at each edge",
                        layer + 1, units_figures(slip, 2).text);
}

/* Light that a carrier turns too far to be simulated must be gone by the next plane. An iris can
 * see to that, but a mirror leaves no room for one. */
static bool check_separation(const struct design *design, int stack, int layer, struct diag *diag)
{
    const struct slm_place *place = &design->slm.places[layer];
    if (!grating_leaves_the_band(design, place->carrier) || !fold_returns(design, layer + 1) ||
        grating_clears(design, stack, layer, place->carrier))
        return true;
    struct vec2 offset = grating_offset(design, stack, layer, place->carrier);
    char hint[160];
    snprintf(hint, sizeof hint,
             "use a period of %d pixels or more, whose orders are simulated, or a longer gap",
             MAX(2 * layout_bin(design), GOOD_PERIOD));
    return rules_refuse(design, diag, place->place, hint,
                        "layer %d's carrier does not separate its orders: at the next layer the "
                        "unmodulated light is only %s from the signal",
                        layer + 1, units_show(UNIT_LENGTH, hypot(offset.x, offset.y)).text);
}

static bool check_carrier(const struct design *design, int stack, int layer, struct diag *diag)
{
    const struct slm_place *place = &design->slm.places[layer];
    double period = grating_finest(place->carrier);
    if (design->source.channel_count > design_stacks(design))
        return diag_error(diag, place->place, "remove the carrier, or use masks=\"separate\"",
                          "layer %d's carrier would send each channel a different way", layer + 1);
    if (period < LEAST_PERIOD)
        return diag_error(diag, place->place, "periods are in panel pixels, such as \"8,0\"",
                          "layer %d's carrier is too fine: a period takes at least %d pixels",
                          layer + 1, GOOD_PERIOD);
    if (isnan(grating_deflection(design, stack, place->carrier).x))
        return diag_error(diag, place->place, "use a longer period",
                          "layer %d's carrier is too fine: its first order cannot leave the panel",
                          layer + 1);
    if (period < GOOD_PERIOD)
        return rules_refuse(
            design, diag, place->place, "use a period of 4 pixels or more",
            "layer %d's carrier puts only %.0f%% of the light into its first order, "
            "and distorts that",
            layer + 1, 100 * square(grating_amplitude(place->carrier)));
    if (stack > 0 && fold_returns(design, layer + 1))
        return rules_refuse(design, diag, place->place, "remove the carrier, or give fold=\"own\"",
                            "layer %d's carrier would send each channel to another place",
                            layer + 1);
    return check_separation(design, stack, layer, diag) && check_stretch(design, layer, diag);
}

/* Whether a carrier takes the axis away from the light that a flat surround reflects. */
static bool escapes_the_surround(const struct design *design, int stack, int layer)
{
    struct vec2 carrier = layout_place(design, layer).carrier;
    if (grating_leaves_the_band(design, carrier) && !fold_returns(design, layer + 1))
        return true;
    struct vec2 offset = grating_offset(design, stack, layer, carrier);
    struct vec2 pitch = design_beam_pitch(design);
    double spread =
        cone(design, stack) * (design->layers.gap[layer] + design->layers.gap[layer + 1]);
    return fabs(offset.x) >= design->layers.pixels.columns * pitch.x + spread ||
           fabs(offset.y) >= design->layers.pixels.rows * pitch.y + spread;
}

static bool check_background(const struct design *design, int stack, struct diag *diag)
{
    if (design->slm.background != BACKGROUND_FLAT)
        return true;
    for (int layer = 0; layer < design->layers.count; layer++)
        if (!escapes_the_surround(design, stack, layer))
            return rules_refuse(design, diag, design_place(design, "slm.background"),
                                "use background=\"grating\", or \"aperture\" for the same flat "
                                "frames behind a stop",
                                "a flat background sends on the light that misses layer %d, which "
                                "the simulation takes to be stopped",
                                layer + 1);
    return true;
}

bool rules_check_beam(const struct design *design, int stack, struct diag *diag)
{
    bool valid = check_incidence(design, stack, diag);
    for (int layer = 0; layer < design->slm.place_count; layer++) {
        bool opens = !fold_returns(design, layer) && fold_returns(design, layer + 1);
        if (opens && !fold_is_aimed(design))
            valid &= check_unaimed_fold(design, layer, diag);
        if (grating_present(design->slm.places[layer].carrier))
            valid &= check_carrier(design, stack, layer, diag);
    }
    return check_background(design, stack, diag) && valid;
}
