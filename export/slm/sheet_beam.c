/* The build sheet's account of the beam: its folds, its carriers, and the light that misses. */
#include "export/slm/slm.h"

#include "base/numeric.h"
#include "base/units.h"
#include "export/slm/layout.h"
#include "ir/fold.h"

#include <stdio.h>

#define LENGTH(metres) (units_show(UNIT_LENGTH, (metres)).text)

static struct shown degrees(double angle)
{
    return units_figures(angle * 180 / M_PI + 0.0, 4);
}

static void add_incidence(const struct design *design, struct strbuf *text)
{
    struct vec2 pitch = design_beam_pitch(design);
    int folded = 0;
    for (int layer = 0; layer < design->layers.count; layer++)
        folded += fold_first(design, layer) != fold_last(design, layer);
    if (design->slm.incidence != 0)
        strbuf_printf(text,
                      "It meets the panel %s deg from the normal, in the plane of a row, and "
                      "leaves\ntowards the frame's %s. It sees a neuron as %s x %s.\n",
                      degrees(fabs(design->slm.incidence)).text,
                      design->slm.incidence > 0 ? "right" : "left", LENGTH(pitch.x),
                      LENGTH(pitch.y));
    else if (folded < design->layers.count)
        strbuf_printf(text, "It meets %s along the normal, through a beam splitter.\n",
                      folded ? "a panel that faces no mirror" : "the panel");
    if (design->slm.zero_order > 0)
        strbuf_printf(text, "Each layer is taken to leave %s%% of the light unmodulated.\n",
                      units_figures(100 * design->slm.zero_order, 3).text);
}

/* What the optics on the way to `plane` must do to the picture. A layer is drawn as the detectors
 * see it through all later reflections, and the next panel's own is one of those. */
static enum flip mirroring_before(const struct design *design, int plane)
{
    unsigned before = plane > 0 ? layout_place(design, plane - 1).flip : FLIP_NONE;
    if (plane == design->layers.count)
        return (enum flip)before;
    return (enum flip)(before ^ layout_place(design, plane).flip ^ FLIP_X);
}

static void add_reflections(const struct design *design, struct strbuf *text)
{
    static const char *const needs[] = {[FLIP_NONE] = "0, or an even number",
                                        [FLIP_X] = "1, or an odd number",
                                        [FLIP_Y] = "an odd number, and a relay that inverts",
                                        [FLIP_XY] = "an even number, and a relay that inverts"};
    strbuf_puts(text, "\n");
    strbuf_wrap(text, 0,
                "The frames are drawn for these reflections, in the plane of a row. Count mirrors "
                "and beam splitters, but not the panels. The object and the detectors are upright "
                "to someone who looks back along the beam where they stand. For another count, "
                "turn the object over or change the flips: that needs no new training.");
    strbuf_puts(text, "\n  On the way to  Reflections\n");
    for (int plane = 0; plane <= design->layers.count; plane++) {
        if (plane < design->layers.count)
            strbuf_printf(text, "  Layer %-7d  ", plane + 1);
        else
            strbuf_puts(text, "  Output plane   ");
        strbuf_printf(text, "%s\n",
                      fold_returns(design, plane) ? "1, at the facing mirror"
                                                  : needs[mirroring_before(design, plane)]);
    }
}

static void add_mirror(const struct design *design, int first, struct strbuf *text)
{
    int last = fold_last(design, first);
    const struct slm_place *places = design->slm.places;
    double length = design->slm.pitch * hypot((double)places[last].x - places[first].x,
                                              (double)places[last].y - places[first].y);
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

static void add_carriers(const struct stack *stack, struct strbuf *text)
{
    const struct design *design = stack->design;
    strbuf_puts(text, "\n");
    strbuf_wrap(text, 0,
                "After a carrier the optical axis follows the FIRST ORDER. It leaves at these "
                "angles from the plain reflection, positive to the frame's right and top. Centre "
                "the next plane on it. The plain reflection is this far away by then, and the "
                "efficiency is that of a panel with no crosstalk.");
    strbuf_puts(text, "\n  Layer  Periods (pixels)  Right (deg)  Up (deg)  Apart     Efficiency\n");
    for (int layer = 0; layer < design->layers.count; layer++) {
        struct vec2 carrier = layout_place(design, layer).carrier;
        if (!grating_present(carrier))
            continue;
        struct vec2 angle = grating_deflection(design, stack->index, carrier);
        struct vec2 offset = grating_offset(design, stack->index, layer, carrier);
        strbuf_printf(text, "  %5d  %7s, %-7s  %-11s  %-8s  %-8s  %.0f%%\n", layer + 1,
                      units_figures(carrier.x, 5).text, units_figures(carrier.y, 5).text,
                      degrees(angle.x).text, degrees(angle.y).text,
                      LENGTH(hypot(offset.x, offset.y)), 100 * square(grating_amplitude(carrier)));
        if (!grating_clears(design, stack->index, layer, carrier))
            strbuf_puts(text,
                        grating_leaves_the_band(design, carrier)
                            ? "         The two overlap there: stop it with an iris in a relay.\n"
                            : "         The two overlap there, and are simulated so.\n");
    }
}

static void add_background(const struct design *design, struct strbuf *text)
{
    strbuf_puts(text, "\nThe simulation stops all light that misses a layer.\n");
    if (design->slm.background == BACKGROUND_GRATING)
        strbuf_puts(text, "The gratings round each layer keep that light from the next plane.\n");
    else if (design->slm.background == BACKGROUND_FLAT)
        strbuf_puts(text, "The background is flat, and sends it along the plain reflection.\n");
    else
        strbuf_printf(text,
                      "The background is flat, so PUT A BLACK STOP on the panel's face, with an\n"
                      "opening of %s x %s over each layer.\n",
                      LENGTH(design->layers.pixels.columns * design->layers.pitch),
                      LENGTH(design->layers.pixels.rows * design->layers.pitch));
}

void slm_sheet_beam(const struct stack *stack, struct strbuf *text)
{
    const struct design *design = stack->design;
    strbuf_puts(text, "\nThe beam\n\nDistances are along the beam, from centre to centre.\n");
    add_incidence(design, text);
    add_reflections(design, text);
    for (int first = 0; first < design->layers.count; first = fold_last(design, first) + 1)
        if (fold_returns(design, first + 1))
            add_mirror(design, first, text);
    if (layout_carriers(design))
        add_carriers(stack, text);
    add_background(design, text);
}
