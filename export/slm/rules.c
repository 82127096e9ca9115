/* The design rules of an SLM, and the levels that it offers. The levels depend on no place, flip or
 * correction, so changing those trains nothing. */
#include "export/slm/slm.h"

#include "base/numeric.h"
#include "base/units.h"
#include "export/slm/formats.h"
#include "export/slm/layout.h"
#include "export/slm/panel.h"
#include "export/slm/rules.h"
#include "ir/orientation.h"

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
    for (int layer = 0; layer < (design->optics.abridged ? 1 : design->layers.count); layer++)
        if (design->layers.list[layer].modulation != MODULATION_PHASE)
            valid = diag_error(diag, design_layer_place(design, layer, "modulation"),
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

static void warn_of_unlisted_optics(const struct design *design, struct diag *diag)
{
    for (int layer = 1; layer < design->slm.place_count; layer++)
        if (orientation_missing(design, layer))
            diag_warning(diag, design->slm.places[layer].place,
                         "if the bench is as listed, leave out one of the two flips",
                         "the flips need %s between layers %d and %d, besides what is listed",
                         slm_flip_optics(orientation_missing(design, layer)), layer, layer + 1);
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
    valid &= rules_check_layout(design, stack, diag);

    struct slm_panel panel;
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

bool slm_check(const struct stack *stack, struct diag *diag)
{
    const struct design *design = stack->design;
    if (design->optics.abridged)
        return true;
    if (stack->index == 0)
        warn_of_unlisted_optics(design, diag);
    bool margins = rules_check_margins(design, diag);
    return rules_check_stray(design, stack->index, diag) && margins;
}
