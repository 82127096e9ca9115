/* The design rules of an SLM, and the levels that it offers. The levels depend on no place, flip or
 * correction, so changing those trains nothing. */
#include "export/slm/slm.h"

#include "base/numeric.h"
#include "base/units.h"
#include "export/slm/formats.h"
#include "export/slm/layout.h"
#include "export/slm/panel.h"
#include "export/slm/rules.h"
#include "ir/fold.h"

#include <stdio.h>

enum { MOST_BITS = 16 };
/* Within this ratio a panel's phase differs by about as much as its typical error of stroke. */
static const double NEAR_WAVELENGTHS = 1.03;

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
    return valid;
}

/* A calibration, and a flatness map, each hold at one wavelength. Channels that share frames need
 * the turn at each. Separate ones need it too, unless each panel is set to a turn of all its codes.
 */
static bool check_channels(const struct design *design, struct diag *diag)
{
    const struct slm_spec *slm = &design->slm;
    double shortest = INFINITY, longest = 0;
    for (int i = 0; i < design->source.channel_count; i++) {
        shortest = fmin(shortest, design->source.wavelength[i]);
        longest = fmax(longest, design->source.wavelength[i]);
    }
    bool separate = design_stacks(design) > 1, valid = true;
    if (longest <= NEAR_WAVELENGTHS * shortest)
        return true;
    if (separate && slm->lut)
        valid = rules_refuse(design, diag, design_place(design, "slm.lut"),
                             "load each table in its panel's software, and list grey-2pi for each "
                             "channel here",
                             "one table cannot serve the frames of channels from %s to %s",
                             units_show(UNIT_LENGTH, shortest).text,
                             units_show(UNIT_LENGTH, longest).text);
    else if (slm->turn_count < 2 && (!separate || slm->grey_2pi != 1 << slm->bits))
        valid = rules_refuse(design, diag, design_place(design, "slm.grey-2pi"),
                             "measure grey-2pi at each wavelength, and list them in the channels' "
                             "order, such as grey-2pi=\"210, 262\"",
                             "one calibration cannot serve channels from %s to %s: the liquid "
                             "crystal's phase changes faster than the wavelength",
                             units_show(UNIT_LENGTH, shortest).text,
                             units_show(UNIT_LENGTH, longest).text);
    if (slm->correction)
        valid &=
            rules_refuse(design, diag, design_place(design, "slm.correction"),
                         "remove it; with masks=\"separate\", each panel's software can add "
                         "the map for its wavelength",
                         "a flatness map wraps at one wavelength, and would leave steps in the "
                         "other channels");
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
    if (slm->lut && slm->turn_count < 2 && slm->grey_2pi > 0 && slm->grey_2pi != 1 << slm->bits &&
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
    if (fold_first(design, layer) != fold_last(design, layer) && design->slm.incidence != 0)
        snprintf(hint, sizeof hint,
                 "the beam moves %.0f pixels with each pass, and a layer is %d wide: change x, the "
                 "incidence or the spacing",
                 fabs(fold_reach(design, fold_first(design, layer) + 1).x), size.columns);
    if (place->x < 0 || place->y < 0 || place->x > panel.columns - size.columns ||
        place->y > panel.rows - size.rows)
        valid = diag_error(diag, place->place, hint, "layer %d runs off the %d x %d panel",
                           layer + 1, panel.columns, panel.rows);
    if (!fold_returns(design, layer) || design->slm.incidence == 0)
        snprintf(hint, sizeof hint,
                 "keep them %d pixels apart in x or %d in y, or give one another frame",
                 size.columns, size.rows);
    for (const struct slm_place *other = places; other < place; other++)
        if (other->frame == place->frame && fabs((double)other->x - place->x) < size.columns &&
            fabs((double)other->y - place->y) < size.rows)
            valid = diag_error(diag, place->place, hint, "layer %d overlaps layer %d in frame %d",
                               layer + 1, (int)(other - places) + 1, place->frame + 1);
    return valid;
}

static bool check_layout(const struct design *design, int stack, struct diag *diag)
{
    bool whole = check_pitch(design, diag);
    if (!check_fit(design, diag))
        return false;
    bool placed = true;
    for (int layer = 0; layer < design->slm.place_count; layer++)
        placed &= check_place(design, layer, diag);
    placed = placed && rules_check_fold(design, diag);
    bool aimed = fabs(design->slm.incidence) < M_PI / 2 && rules_check_beam(design, stack, diag);
    return whole && placed && aimed;
}

bool slm_describe(const struct design *design, int stack, struct medium *medium, struct diag *diag)
{
    *medium = (struct medium){0};
    bool valid = check_light(design, diag);
    if (!check_panel(design, diag))
        return false;
    check_idle_attributes(design, diag);
    valid &= check_channels(design, diag);
    valid &= frame_check_formats(design, diag);
    valid &= check_layout(design, stack, diag);

    struct panel panel;
    struct design own = slm_design_of(design, stack);
    valid &= panel_open(&own, &panel, diag);
    if (valid && design->slm.correction && design->slm.correction_wrap <= 0)
        diag_note(diag, "the flatness map wraps at %g, which is taken as one turn", panel.wrap);
    if (panel.response.palette.levels >= 2 && !panel.response.palette.arena.failed)
        valid &= response_medium(design, &panel.response, medium, diag);
    panel_free(&panel);
    /* A carrier takes the signal away from the unmodulated light. */
    medium->leak = layout_carriers(design) < design->layers.count ? design->slm.zero_order : 0;
    if (!valid)
        medium_free(medium);
    return valid;
}
