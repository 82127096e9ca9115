/* The SLM's part of the build sheet. */
#include "export/slm/slm.h"

#include "base/numeric.h"
#include "base/paths.h"
#include "base/units.h"
#include "export/slm/formats.h"
#include "export/slm/layout.h"
#include "export/slm/response.h"

static struct shown degrees(double angle)
{
    return units_figures(angle * 180 / M_PI, 4);
}

static void add_calibration(const struct stack *stack, struct strbuf *text)
{
    const struct design *design = stack->design;
    struct response response;
    struct diag silent = {0};
    if (response_load(design, &response, &silent))
        strbuf_printf(text, "  Phase         %s codes to a turn at %s; more grey is %s delay\n",
                      units_figures(response.turn, 5).text,
                      units_show(UNIT_LENGTH, design->source.wavelength[stack->index]).text,
                      response.sign > 0 ? "more" : "less");
    else
        text->failed = true;
    if (design->slm.lut)
        strbuf_printf(text, "  Table         %s\n", path_base(design->slm.lut));
    strbuf_printf(text, "  Levels        %d\n", stack->medium->levels);
    response_free(&response);
    diag_free(&silent);
}

static void add_panel(const struct stack *stack, struct strbuf *text)
{
    const struct slm_spec *slm = &stack->design->slm;
    strbuf_puts(text, "The panel\n\n");
    if (slm->device)
        strbuf_printf(text, "  Device        %s\n", path_base(slm->device));
    strbuf_printf(text, "  Pixels        %d x %d of %s, %d bits\n", slm->pixels.columns,
                  slm->pixels.rows, units_show(UNIT_LENGTH, slm->pitch).text, slm->bits);
    add_calibration(stack, text);
    strbuf_puts(text, "  Polarisation  ");
    strbuf_wrap(text, 16,
                slm->polarisation ? slm->polarisation
                                  : "linear, along the liquid crystal's director (see the panel's "
                                    "manual)");
    strbuf_puts(text, "\n");
    strbuf_wrap(text, 0,
                "Light in the other polarisation is not modulated. The sign and the codes in a "
                "turn differ from unit to unit, so measure them on yours. Keep the driver's "
                "settings as they were for that measurement, and show each frame pixel for pixel, "
                "with no scaling, gamma, dithering or colour management.");
    strbuf_puts(text, "\n");
    strbuf_wrap(text, 0,
                slm->correction
                    ? "The flatness correction IS in the frames (" SLM_CORRECTION_COPY
                      " is a copy). Turn it OFF in the panel's software, or it is applied twice."
                    : "No flatness correction is in the frames. Apply the panel's own in its "
                      "software, or give it as the design's correction.");
}

static void add_places(const struct stack *stack, struct strbuf *text)
{
    const struct design *design = stack->design;
    struct shape size = layout_size(design);
    int bin = layout_bin(design);
    strbuf_printf(text,
                  "\nThe frames\n\nA neuron is %d x %d panel pixels. Columns and rows count from 0 "
                  "at the top left.\n\n  Layer  Frame                    Columns      Rows         "
                  "Flip\n",
                  bin, bin);
    for (int layer = 0; layer < design->layers.count; layer++) {
        struct slm_place place = layout_place(design, layer);
        strbuf_printf(text, "  %5d  %-23s  %4d - %-4d  %4d - %-4d  %s\n", layer + 1,
                      frame_file(design, frame_stem(stack->prefix, place.frame).text).text, place.x,
                      place.x + size.columns - 1, place.y, place.y + size.rows - 1,
                      slm_flip_name(place.flip));
    }
    strbuf_puts(text, "\n");
    strbuf_wrap(text, 0,
                "With no flip, a frame shows its layer as the detectors see it, looking back along "
                "the beam at the panel's face. Distances are along the beam, from centre to "
                "centre. Each reflection mirrors the view, the panel's own included: a layer that "
                "is followed by an odd number of reflections on the way to the detectors needs a "
                "flip. So one panel facing a mirror needs none, but in a chain of panels with no "
                "mirrors between them every second layer does, counting back from the last but "
                "one. Moving or flipping a layer needs no new training.");
    if (design->slm.bits > 8)
        strbuf_puts(text, "\nA 16-bit PNG holds the codes unscaled, and so looks dark.\n");
}

static void add_carriers(const struct stack *stack, struct strbuf *text)
{
    const struct design *design = stack->design;
    strbuf_puts(text, "\n");
    strbuf_wrap(text, 0,
                "After a carrier the optical axis follows the FIRST ORDER. It leaves at these "
                "angles from the plain reflection, positive to the frame's right and top. Centre "
                "the next plane on it, and stop the plain reflection, which is this far away by "
                "then.");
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
                      units_show(UNIT_LENGTH, hypot(offset.x, offset.y)).text,
                      100 * square(grating_amplitude(carrier)));
        if (!grating_clears(design, stack->index, layer, carrier))
            strbuf_puts(text, "         The two still overlap there: use a relay with an iris.\n");
    }
}

static void add_background(const struct stack *stack, struct strbuf *text)
{
    const struct design *design = stack->design;
    struct vec2 dump = layout_dump(design), angle = grating_deflection(design, stack->index, dump);
    bool clears = true;
    for (int layer = 0; layer < design->layers.count; layer++)
        clears &= grating_clears(design, stack->index, layer, dump);
    strbuf_puts(text, "\nThe simulation stops all light that misses a layer.\n");
    if (!grating_present(dump))
        strbuf_puts(text, "The background is flat, and sends that light along the plain "
                          "reflection.\n");
    else if (!isnan(angle.x))
        strbuf_printf(text,
                      "The grating round the layers turns that light %s deg to the frame's "
                      "%s.\n",
                      degrees(hypot(angle.x, angle.y)).text,
                      dump.y != 0 ? (dump.y > 0 ? "top" : "bottom")
                                  : (dump.x > 0 ? "right" : "left"));
    if (!clears && (grating_present(dump) || layout_carriers(design) < design->layers.count))
        strbuf_wrap(text, 0,
                    "Some of it still reaches the next plane. If the report shows much light on "
                    "the stops, add an aperture the size of a layer.");
}

static void add_beam(const struct stack *stack, struct strbuf *text)
{
    const struct design *design = stack->design;
    struct vec2 pitch = design_beam_pitch(design);
    strbuf_puts(text, "\nThe beam\n\n");
    if (design->slm.incidence != 0)
        strbuf_printf(text,
                      "It meets the panel %s deg from the normal, in the plane of a row, and "
                      "leaves\ntowards the frame's %s. It sees a neuron as %s x %s.\n",
                      degrees(fabs(design->slm.incidence)).text,
                      design->slm.incidence > 0 ? "right" : "left",
                      units_show(UNIT_LENGTH, pitch.x).text, units_show(UNIT_LENGTH, pitch.y).text);
    else
        strbuf_puts(text, "It meets the panel along the normal.\n");
    if (design->slm.zero_order > 0)
        strbuf_printf(text, "Each layer is taken to leave %s%% of the light unmodulated.\n",
                      units_figures(100 * design->slm.zero_order, 3).text);
    if (layout_carriers(design))
        add_carriers(stack, text);
    add_background(stack, text);
}

void slm_sheet(const struct stack *stack, struct strbuf *text)
{
    add_panel(stack, text);
    add_places(stack, text);
    add_beam(stack, text);
}
