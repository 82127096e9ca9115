/* Refuses a bench on which light that the simulation leaves out would reach the next plane. */
#include "export/slm/rules.h"

#include "base/numeric.h"
#include "base/units.h"
#include "export/slm/layout.h"
#include "export/slm/stray.h"
#include "ir/fold.h"
#include "ir/orientation.h"

#include <stdio.h>

/* Of a beam's area. It lies at the edge, and so holds a far smaller share of the light. */
static const double MOST_FROM_GRATINGS = 0.1;

/* A bench that is not listed may have an iris wherever no mirror faces the panel. */
static bool may_add_iris(const struct design *design, int layer)
{
    return !orientation_is_listed(design) && !fold_returns(design, layer + 1);
}

/* Light that a carrier turns too far to be simulated must be gone by the next plane. */
static bool check_separation(const struct design *design, int stack, int layer, struct diag *diag)
{
    struct slm_place place = layout_place(design, layer);
    struct vec2 turn = stray_plain_turn(design, stack, layer);
    if (!grating_leaves_the_band(design, layer, place.carrier) || may_add_iris(design, layer) ||
        stray_stop(design, stack, layer, turn) || stray_clears(design, stack, layer, turn, 0))
        return true;
    struct vec2 offset = stray_next_offset(design, stack, layer, turn);
    char hint[200];
    snprintf(hint, sizeof hint, "use a period of %d pixels or more, whose orders are simulated, %s",
             MAX(2 * layout_bin(design, layer), GOOD_PERIOD),
             fold_returns(design, layer + 1)
                 ? "or a longer gap"
                 : "or list an <aperture> in a Fourier plane that is small enough to stop it");
    return rules_refuse(design, diag, place.place, hint,
                        "layer %d's carrier does not separate its orders: at the %s the "
                        "unmodulated light is only %s from the signal",
                        layer + 1, layer + 1 < design->layers.count ? "next layer" : "output",
                        units_show(UNIT_LENGTH, hypot(offset.x, offset.y)).text);
}

/* Whether the light that a flat surround reflects is kept from the next plane. */
static bool escapes_the_surround(const struct design *design, int stack, int layer)
{
    const struct optics *optics = &design->optics;
    const struct layers_spec *layers = &design->layers;
    struct vec2 turn = stray_plain_turn(design, stack, layer);
    if (grating_leaves_the_band(design, layer, layout_place(design, layer).carrier) &&
        may_add_iris(design, layer))
        return true;
    if (orientation_is_listed(design) &&
        (stray_stop(design, stack, layer, turn) || stray_meets_field_stop(design, stack, layer)))
        return true;
    bool lensed = optics_count(optics, COMPONENT_LENS, optics_place(optics, layers, layer),
                               optics_place(optics, layers, layer + 1));
    double path =
        fabs(layout_spread(design, stack, layer)) + fabs(layout_spread(design, stack, layer + 1));
    return stray_clears(design, stack, layer, turn,
                        lensed ? 0 : layout_cone(design, stack, layer) * path);
}

static bool refuse_flat(const struct design *design, int layer, struct diag *diag)
{
    return rules_refuse(design, diag, design_place(design, "slm.background"),
                        "use background=\"grating\", or \"aperture\" for the same flat "
                        "frames behind a stop",
                        "a flat background sends on the light that misses layer %d, which "
                        "the simulation takes to be stopped",
                        layer + 1);
}

/* A lens gathers what the gratings turn away, and a wider plane takes it in. */
static bool check_gratings(const struct design *design, int stack, int layer, struct diag *diag)
{
    if (!(stray_background_share(design, stack, layer) > MOST_FROM_GRATINGS))
        return true;
    return rules_refuse(design, diag, design_layer_place(design, layer, "pixels"),
                        "make the layer larger, give it surround=\"open\", list a smaller "
                        "<aperture> in a Fourier plane after it, or use background=\"aperture\"",
                        "light that misses layer %d reaches the %s in spite of the gratings round "
                        "it, and the simulation takes it to be stopped",
                        layer + 1, layer + 1 < design->layers.count ? "next layer" : "output");
}

static bool check_background(const struct design *design, int stack, struct diag *diag)
{
    bool valid = true;
    for (int layer = 0; layer < design->layers.count; layer++) {
        if (design->layers.list[layer].surround == SURROUND_OPEN)
            continue;
        if (design->slm.background == BACKGROUND_GRATING && !design->optics.abridged)
            valid &= check_gratings(design, stack, layer, diag);
        if (design->slm.background == BACKGROUND_FLAT &&
            !escapes_the_surround(design, stack, layer))
            return refuse_flat(design, layer, diag);
    }
    return valid;
}

bool rules_check_stray(const struct design *design, int stack, struct diag *diag)
{
    bool valid = true;
    for (int layer = 0; layer < design->slm.place_count; layer++)
        valid &= check_separation(design, stack, layer, diag);
    return check_background(design, stack, diag) && valid;
}
