/* The build sheet's account of the beam: its folds, its carriers, and the light that misses. */
#include "export/slm/slm.h"

#include "base/numeric.h"
#include "base/units.h"
#include "export/slm/layout.h"
#include "export/slm/stray.h"
#include "ir/fold.h"
#include "ir/orientation.h"

#include <stdio.h>

#define LENGTH(metres) (units_show(UNIT_LENGTH, (metres)).text)

static struct shown degrees(double angle)
{
    return units_figures(angle * 180 / M_PI + 0.0, 4);
}

static void add_slant(const struct design *design, struct strbuf *text)
{
    double incidence = design->slm.incidence;
    struct vec2 pitch = design_layer_window(design, 0).pitch;
    bool alike = true;
    for (int layer = 1; layer < design->layers.count; layer++)
        alike &= layout_bin(design, layer) == layout_bin(design, 0);
    strbuf_printf(text,
                  "It meets the panel %s deg from the normal, in the plane of a row, and "
                  "leaves\ntowards the frame's %s. It sees a neuron %sas %s x %s.\n",
                  degrees(fabs(incidence)).text, incidence > 0 ? "right" : "left",
                  alike ? "" : "of layer 1 ", LENGTH(pitch.x), LENGTH(pitch.y));
}

static void add_incidence(const struct design *design, struct strbuf *text)
{
    int folded = 0;
    for (int layer = 0; layer < design->layers.count; layer++)
        folded += fold_first(design, layer) != fold_last(design, layer);
    if (design->slm.incidence != 0)
        add_slant(design, text);
    else if (folded < design->layers.count)
        strbuf_printf(text, "It meets %s along the normal%s.\n",
                      folded ? "a panel that faces no mirror" : "the panel",
                      orientation_is_listed(design)
                          ? ".\nEach beam splitter that this takes must be among the listed mirrors"
                          : ", through a beam splitter");
    if (design->slm.zero_order > 0)
        strbuf_printf(text, "Each layer is taken to leave %s%% of the light unmodulated.\n",
                      units_figures(100 * design->slm.zero_order, 3).text);
}

static void add_mirror(const struct design *design, int first, struct strbuf *text)
{
    int last = fold_last(design, first);
    struct region from = layout_region(design, first), to = layout_region(design, last);
    double length =
        design->slm.pitch * hypot(to.x - from.x + (to.size.columns - from.size.columns) / 2.0,
                                  to.y - from.y + (to.size.rows - from.size.rows) / 2.0);
    char paragraph[512];
    snprintf(
        paragraph, sizeof paragraph,
        "Layers %d to %d share a panel. A flat mirror faces it, parallel and %s away. It is %s "
        "long, from opposite the centre of layer %d to opposite that of layer %d, so that the "
        "beam passes its ends. The beam arrives at these angles from the normal, heading for "
        "the frame's right and top.",
        first + 1, last + 1, LENGTH(fold_mirror_distance(design, first + 1)), LENGTH(length),
        first + 1, last + 1);
    strbuf_puts(text, "\n");
    strbuf_wrap(text, 0, paragraph);
    strbuf_puts(text, "\n  Layer  Right (deg)  Up (deg)\n");
    for (int layer = first; layer <= last; layer++) {
        struct vec2 beam =
            layer > first ? fold_crossing(design, layer) : fold_arrival(design, layer);
        strbuf_printf(text, "  %5d  %-11s  %s\n", layer + 1, degrees(asin(beam.x)).text,
                      degrees(asin(beam.y)).text);
    }
}

/* Where the plain reflection meets a stop, as someone sees it who looks back from just after. */
static void add_stop(const struct stack *stack, int layer, const struct component *stop,
                     struct strbuf *text)
{
    const struct design *design = stack->design;
    struct vec2 offset =
        stray_offset(design, stack->index, layer, stray_plain_turn(design, stack->index, layer),
                     (int)(stop - design->optics.list));
    char across[64] = "", down[64] = "", paragraph[320];
    if (offset.x != 0)
        snprintf(across, sizeof across, "%s to the %s%s", LENGTH(fabs(offset.x)),
                 offset.x > 0 ? "right" : "left", offset.y != 0 ? " and " : "");
    if (offset.y != 0)
        snprintf(down, sizeof down, "%s %s", LENGTH(fabs(offset.y)),
                 offset.y > 0 ? "higher" : "lower");
    snprintf(paragraph, sizeof paragraph,
             "%s %d is centred on the first order, and stops the plain reflection. Looking back "
             "along the beam, that lands %s%s.",
             component_info[stop->kind].title, stop->number + 1, across, down);
    strbuf_puts(text, "         ");
    strbuf_wrap(text, 9, paragraph);
}

static void add_carrier(const struct stack *stack, int layer, struct strbuf *text)
{
    const struct design *design = stack->design;
    struct vec2 carrier = layout_place(design, layer).carrier;
    struct vec2 angle = grating_deflection(design, stack->index, carrier);
    struct vec2 turn = stray_plain_turn(design, stack->index, layer);
    struct vec2 offset = stray_next_offset(design, stack->index, layer, turn);
    double apart = hypot(offset.x, offset.y);
    strbuf_printf(text, "  %5d  %7s, %-7s  %-11s  %-8s  %-8s  %.0f%%\n", layer + 1,
                  units_figures(carrier.x, 5).text, units_figures(carrier.y, 5).text,
                  degrees(angle.x).text, degrees(angle.y).text, LENGTH(apart > 1e-12 ? apart : 0),
                  100 * square(grating_amplitude(carrier)));
    const struct component *stop = stray_stop(design, stack->index, layer, turn);
    if (stop)
        add_stop(stack, layer, stop, text);
    else if (!stray_clears(design, stack->index, layer, turn, 0))
        strbuf_puts(text, grating_leaves_the_band(design, layer, carrier)
                              ? "         The two overlap there: stop it with an iris in a relay.\n"
                              : "         The two overlap there, and are simulated so.\n");
}

static void add_carriers(const struct stack *stack, struct strbuf *text)
{
    const struct design *design = stack->design;
    strbuf_puts(text, "\n");
    strbuf_wrap(text, 0,
                "After a carrier the optical axis follows the FIRST ORDER. It leaves at these "
                "angles from the plain reflection, positive to the frame's right and top. Centre "
                "the next plane on it. The plain reflection is this far away by then, and the "
                "efficiency is that of a panel with no crosstalk.");
    if (orientation_is_listed(design))
        strbuf_wrap(text, 0,
                    "Every later lens, aperture and mirror is centred on the first order too.");
    strbuf_puts(text, "\n  Layer  Periods (pixels)  Right (deg)  Up (deg)  Apart     Efficiency\n");
    for (int layer = 0; layer < design->layers.count; layer++)
        if (grating_present(layout_place(design, layer).carrier))
            add_carrier(stack, layer, text);
}

static struct vec2 opening_over(const struct design *design, int layer)
{
    struct shape cells = layer_cells(&design->layers.list[layer]);
    double pitch = design->layers.list[layer].pitch;
    return (struct vec2){cells.columns * pitch, cells.rows * pitch};
}

static void add_black_stop(const struct design *design, struct strbuf *text)
{
    bool alike = layers_alike(&design->layers) && design->layers.list->surround == SURROUND_OPAQUE;
    strbuf_puts(text, "The background is flat, so PUT A BLACK STOP on the panel's face, with an\n"
                      "opening of");
    if (alike)
        strbuf_printf(text, " %s x %s over each layer", LENGTH(opening_over(design, 0).x),
                      LENGTH(opening_over(design, 0).y));
    for (int layer = 0; !alike && layer < design->layers.count; layer++)
        strbuf_printf(text, "%s\n  %s x %s over layer %d", layer ? "," : "",
                      LENGTH(opening_over(design, layer).x), LENGTH(opening_over(design, layer).y),
                      layer + 1);
    strbuf_puts(text, ".\n");
}

static void add_surround(const struct stack *stack, int layer, struct strbuf *text)
{
    const struct design *design = stack->design;
    struct region all = layout_extent(design, layer);
    const struct component *stop = stray_background_stop(design, stack->index, layer);
    if (design->layers.list[layer].surround == SURROUND_OPEN)
        strbuf_printf(text,
                      "Layer %d has an OPEN surround: the light that goes round it is simulated, "
                      "and\nused. Keep columns %d - %d and rows %d - %d of its frame clear.\n",
                      layer + 1, all.x, all.x + all.size.columns - 1, all.y,
                      all.y + all.size.rows - 1);
    else if (stop && design->slm.background == BACKGROUND_GRATING)
        strbuf_printf(text, "%s %d stops what those round layer %d turn away.\n",
                      component_info[stop->kind].title, stop->number + 1, layer + 1);
}

static void add_background(const struct stack *stack, struct strbuf *text)
{
    const struct design *design = stack->design;
    bool open = false;
    for (int layer = 0; layer < design->layers.count; layer++)
        open |= design->layers.list[layer].surround == SURROUND_OPEN;
    strbuf_printf(text, "\nThe simulation stops all light that misses a layer%s.\n",
                  open ? " with an opaque surround" : "");
    if (design->slm.background == BACKGROUND_GRATING)
        strbuf_puts(text, "The gratings round each layer keep that light from the next plane.\n");
    else if (design->slm.background == BACKGROUND_FLAT)
        strbuf_puts(text, "The background is flat, and sends it along the plain reflection.\n");
    else
        add_black_stop(design, text);
    for (int layer = 0; layer < design->layers.count; layer++)
        add_surround(stack, layer, text);
}

void slm_sheet_beam(const struct stack *stack, struct strbuf *text)
{
    const struct design *design = stack->design;
    strbuf_puts(text, "\nThe beam\n\nDistances are along the beam, from centre to centre.\n");
    add_incidence(design, text);
    slm_sheet_orientation(design, text);
    for (int first = 0; first < design->layers.count; first = fold_last(design, first) + 1)
        if (fold_returns(design, first + 1))
            add_mirror(design, first, text);
    if (layout_carriers(design))
        add_carriers(stack, text);
    add_background(stack, text);
}
