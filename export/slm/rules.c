/* The design rules of an SLM, and the levels that it offers. The levels depend on no place, flip or
 * correction, so changing those trains nothing. */
#include "export/slm/slm.h"

#include "base/numeric.h"
#include "base/units.h"
#include "export/slm/formats.h"
#include "export/slm/layout.h"
#include "export/slm/panel.h"

#include <stdio.h>

enum { MOST_BITS = 16 };
/* In panel pixels: a period of 2 is the finest there is, and under 4 it wastes much light. */
enum { LEAST_PERIOD = 2, GOOD_PERIOD = 4 };
static const double STEEP_INCIDENCE = 15.001 * M_PI / 180;
/* In neurons: how far a layer's edge may lie from where the simulation has it. */
static const double EDGE_SLIP = 0.25;

static bool check_panel(const struct design *design, struct diag *diag)
{
    const struct slm_spec *slm = &design->slm;
    bool valid = true;
    if (slm->pixels.columns < 1 || slm->pixels.rows < 1 || !(slm->pitch > 0))
        valid = diag_error(diag, design_place(design, "slm"), "give device, or pixels and pitch",
                           "the panel's size is not known");
    if (MAX(slm->pixels.columns, slm->pixels.rows) > MAX_PANEL_SIDE ||
        shape_area(slm->pixels) > MAX_PANEL_PIXELS)
        valid = diag_error(diag, design_place(design, "slm.pixels"), NULL,
                           "a panel may have at most %d pixels a side, and %d in all",
                           MAX_PANEL_SIDE, MAX_PANEL_PIXELS);
    if (slm->bits < 1 || slm->bits > MOST_BITS)
        valid = diag_error(diag, design_place(design, "slm.bits"), "most panels have 8 or 10",
                           "bits must be from 1 to %d", MOST_BITS);
    return valid;
}

static bool check_light(const struct design *design, struct diag *diag)
{
    const struct slm_spec *slm = &design->slm;
    bool valid = true;
    if (design->layers.modulation != MODULATION_PHASE)
        valid = diag_error(diag, design_place(design, "layers.modulation"),
                           "use modulation=\"phase\", or remove <slm> for ideal masks",
                           "an SLM sets only the phase of each neuron, not its amplitude");
    if (!(slm->zero_order >= 0 && slm->zero_order < 1))
        valid = diag_error(diag, design_place(design, "slm.zero-order"), "a few percent is typical",
                           "zero-order must be under 100%%, or no light is modulated");
    if (!(fabs(slm->incidence) < M_PI / 2))
        valid =
            diag_error(diag, design_place(design, "slm.incidence"),
                       "it is measured from the panel's normal", "incidence must be under 90 deg");
    else if (fabs(slm->incidence) > STEEP_INCIDENCE && !slm->lut &&
             !design_given(design, "slm.grey-2pi"))
        diag_warning(diag, design_place(design, "slm.incidence"),
                     "measure grey-2pi or a lut at this angle",
                     "a panel's phase changes with the angle of incidence, and this one is steep");
    if (design->source.channel_count > 1)
        diag_warning(diag, design_place(design, "slm"),
                     "check the panel's phase at each wavelength",
                     design->source.masks == MASKS_SEPARATE
                         ? "one calibration serves the frames of every channel"
                         : "the panel's calibration holds at the first channel; the dispersion of "
                           "its liquid crystal is not simulated");
    return valid;
}

static void check_idle_attributes(const struct design *design, struct diag *diag)
{
    const struct slm_spec *slm = &design->slm;
    if (slm->correction_wrap > 0 && !slm->correction)
        diag_warning(diag, design_place(design, "slm.correction-wrap"), "give correction too",
                     "correction-wrap has no effect without a flatness map");
    if (slm->lut_unit > 0 && !slm->lut)
        diag_warning(diag, design_place(design, "slm.lut-unit"), "give lut too",
                     "lut-unit has no effect without a table");
    if (slm->lut && slm->grey_2pi > 0 && slm->grey_2pi != 1 << slm->bits &&
        design_given(design, "slm.grey-2pi") && (!slm->correction || slm->correction_wrap > 0))
        diag_warning(diag, design_place(design, "slm.grey-2pi"), "remove one of the two",
                     "grey-2pi has no effect, since the table gives the phase of each code");
}

static bool check_pitch(const struct design *design, struct diag *diag)
{
    double pixel = design->slm.pitch, ratio = design->layers.pitch / pixel;
    if (ratio > 0.5 && fabs(ratio - round(ratio)) <= 1e-4)
        return true;
    double below = fmax(floor(ratio), 1);
    char hint[128];
    snprintf(hint, sizeof hint, "use pitch=\"%s um\" or \"%s um\"",
             units_figures(below * pixel * 1e6, 8).text,
             units_figures((below + 1) * pixel * 1e6, 8).text);
    return diag_error(diag, design_place(design, "layers.pitch"), hint,
                      "a neuron of %s is not a whole number of the panel's %s pixels",
                      units_show(UNIT_LENGTH, design->layers.pitch).text,
                      units_show(UNIT_LENGTH, pixel).text);
}

static bool check_fit(const struct design *design, struct diag *diag)
{
    double bin = round(design->layers.pitch / design->slm.pitch);
    struct shape neurons = design->layers.pixels, panel = design->slm.pixels;
    if (neurons.columns * bin <= panel.columns && neurons.rows * bin <= panel.rows)
        return true;
    char hint[128];
    snprintf(hint, sizeof hint, "at this pitch it has room for %.0f x %.0f neurons",
             floor(panel.columns / bin), floor(panel.rows / bin));
    return diag_error(
        diag, design_place(design, "layers.pixels"), hint,
        "a layer takes %.0f x %.0f panel pixels, and does not fit the panel's %d x %d",
        neurons.columns * bin, neurons.rows * bin, panel.columns, panel.rows);
}

static bool check_place(const struct design *design, int layer, struct diag *diag)
{
    const struct slm_place *places = design->slm.places, *place = &places[layer];
    struct shape size = layout_size(design), panel = design->slm.pixels;
    char hint[160];
    bool valid = true;
    snprintf(hint, sizeof hint, "its top-left pixel may have x from 0 to %d, and y from 0 to %d",
             panel.columns - size.columns, panel.rows - size.rows);
    if (place->x < 0 || place->y < 0 || place->x > panel.columns - size.columns ||
        place->y > panel.rows - size.rows)
        valid = diag_error(diag, place->place, hint, "layer %d runs off the %d x %d panel",
                           layer + 1, panel.columns, panel.rows);
    snprintf(hint, sizeof hint,
             "keep them %d pixels apart in x or %d in y, or give one another frame", size.columns,
             size.rows);
    for (const struct slm_place *other = places; other < place; other++)
        if (other->frame == place->frame && fabs((double)other->x - place->x) < size.columns &&
            fabs((double)other->y - place->y) < size.rows)
            valid = diag_error(diag, place->place, hint, "layer %d overlaps layer %d in frame %d",
                               layer + 1, (int)(other - places) + 1, place->frame + 1);
    return valid;
}

static double finest_period(struct vec2 periods)
{
    return fmin(periods.x != 0 ? fabs(periods.x) : INFINITY,
                periods.y != 0 ? fabs(periods.y) : INFINITY);
}

/* A layer's own light fills the angles up to those of a period of two neurons. Beyond that, an iris
 * in a Fourier plane can take out the unmodulated light; otherwise only distance can. */
static void check_separation(const struct design *design, int stack, int layer, struct diag *diag)
{
    const struct slm_place *place = &design->slm.places[layer];
    if (finest_period(place->carrier) < 2 * layout_bin(design) ||
        grating_clears(design, stack, layer, place->carrier))
        return;
    struct vec2 offset = grating_offset(design, stack, layer, place->carrier);
    diag_warning(diag, place->place,
                 "use a period under two neurons and an iris, or a finer carrier, or a longer gap",
                 "layer %d's carrier does not separate its orders: at the next plane the "
                 "unmodulated light is only %s from the signal, and the simulation leaves it out",
                 layer + 1, units_show(UNIT_LENGTH, hypot(offset.x, offset.y)).text);
}

/* A beam that leaves at another angle than it came sees another foreshortening. */
static void check_stretch(const struct design *design, const struct slm_place *place,
                          struct vec2 angle, struct diag *diag)
{
    double incidence = design->slm.incidence;
    double slip = fmax(fabs(cos(incidence + angle.x) / cos(incidence) - 1) *
                           design->layers.pixels.columns / 2,
                       (1 - cos(angle.y)) * design->layers.pixels.rows / 2);
    if (slip > EDGE_SLIP)
        diag_warning(diag, place->place, "use a coarser carrier, or one along y",
                     "layer %d's carrier changes the beam's width, by %s neurons at each edge, "
                     "which is not simulated",
                     place->layer + 1, units_figures(slip, 2).text);
}

static bool check_carrier(const struct design *design, int stack, int layer, struct diag *diag)
{
    const struct slm_place *place = &design->slm.places[layer];
    if (!grating_present(place->carrier))
        return true;
    if (design->source.channel_count > design_stacks(design))
        return diag_error(diag, place->place, "remove the carrier, or use masks=\"separate\"",
                          "layer %d's carrier would send each channel a different way", layer + 1);
    if (finest_period(place->carrier) < LEAST_PERIOD)
        return diag_error(diag, place->place, "periods are in panel pixels, such as \"8,0\"",
                          "layer %d's carrier is too fine: a period takes at least %d pixels",
                          layer + 1, LEAST_PERIOD);
    struct vec2 angle = grating_deflection(design, stack, place->carrier);
    if (isnan(angle.x))
        return diag_error(diag, place->place, "use a longer period",
                          "layer %d's carrier is too fine: its first order cannot leave the panel",
                          layer + 1);
    if (finest_period(place->carrier) < GOOD_PERIOD)
        diag_warning(diag, place->place, "use a period of 4 pixels or more",
                     "layer %d's carrier puts only %.0f%% of the light into its first order",
                     layer + 1, 100 * square(grating_amplitude(place->carrier)));
    check_separation(design, stack, layer, diag);
    check_stretch(design, place, angle, diag);
    return true;
}

static void check_stray_light(const struct design *design, struct diag *diag)
{
    int carriers = layout_carriers(design);
    if (carriers == design->layers.count)
        return;
    if (carriers && design->slm.zero_order > 0)
        diag_warning(diag, design_place(design, "slm.zero-order"),
                     "give every layer a carrier, or none",
                     "only some layers have a carrier: training takes the unmodulated light to "
                     "stay in the beam at every layer, and only verification tells them apart");
    if (design->slm.background == BACKGROUND_FLAT)
        diag_warning(diag, design_place(design, "slm.background"),
                     "use background=\"grating\", a carrier, or an aperture round each layer",
                     "a flat background sends on the light that misses a layer, which the "
                     "simulation takes to be stopped");
}

static bool check_layout(const struct design *design, int stack, struct diag *diag)
{
    bool whole = check_pitch(design, diag);
    bool fits = check_fit(design, diag), valid = whole && fits;
    for (int layer = 0; fits && layer < design->slm.place_count; layer++) {
        valid &= check_place(design, layer, diag);
        valid &= check_carrier(design, stack, layer, diag);
    }
    check_stray_light(design, diag);
    return valid;
}

bool slm_describe(const struct design *design, int stack, struct medium *medium, struct diag *diag)
{
    *medium = (struct medium){0};
    bool valid = check_light(design, diag);
    if (!check_panel(design, diag))
        return false;
    check_idle_attributes(design, diag);
    valid &= frame_check_formats(design, diag);
    valid &= check_layout(design, stack, diag);

    struct panel panel;
    valid &= panel_open(design, &panel, diag);
    if (panel.response.palette.levels >= 2 && !panel.response.palette.arena.failed)
        valid &= response_medium(design, &panel.response, medium, diag);
    panel_free(&panel);
    /* A carrier takes the signal away from the unmodulated light. */
    medium->leak = layout_carriers(design) < design->layers.count ? design->slm.zero_order : 0;
    if (!valid)
        medium_free(medium);
    return valid;
}
