/* The README of the SLM's kit: what each frame should show. */
#include "export/slm/kit.h"

#include "base/numeric.h"
#include "base/units.h"
#include "export/kit.h"
#include "export/slm/dither.h"
#include "export/slm/layout.h"
#include "export/slm/slm.h"
#include "ir/orientation.h"
#include "ir/rays.h"

/* How much larger than the object its shadow is at a place: negative if inverted, and 0 at a focus.
 */
static double shadow_scale(const struct stack *stack, int place)
{
    const struct design *design = stack->design;
    const struct source_spec *source = &design->source;
    struct rays rays = rays_between(&design->optics, stack->index, -1, place);
    double scale = rays.a + (source->distance > 0 ? rays.b / source->distance : 0);
    double side = fmin(design->input.size.x, design->input.size.y);
    bool focus = optics_count(&design->optics, COMPONENT_LENS, -1, place) &&
                 fabs(scale) * square(side) < source->wavelength[stack->index] * fabs(rays.b);
    return focus ? 0 : scale;
}

/* How a letter on a layer looks in the output plane; -1 is the object. */
static const char *letter_look(const struct stack *stack, int layer)
{
    const struct design *design = stack->design;
    const struct optics *optics = &design->optics;
    int place = optics_place(optics, &design->layers, layer);
    double scale = shadow_scale(stack, place) * shadow_scale(stack, optics->count);
    if (scale == 0)
        return "no letter, since one of the two planes is at a focus";
    return slm_flip_look(
        (scale < 0 ? FLIP_XY : FLIP_NONE) ^ orientation_of_output(design) ^
        (rays_between(optics, stack->index, place, optics->count).flipped ? FLIP_X : FLIP_NONE));
}

static void describe_letters(const struct stack *stack, struct strbuf *text)
{
    const struct design *design = stack->design;
    if (!orientation_is_listed(design)) {
        strbuf_puts(text, "             Looking back from the detectors it must be upright and\n"
                          "             unmirrored. If it is not, change that layer's flip.\n");
        return;
    }
    strbuf_puts(text, "             If the light at the detectors, looking back, is not as below,\n"
                      "             count the reflections after that layer against BUILD.txt.\n");
    for (int layer = 0; layer < design->layers.count; layer++)
        strbuf_printf(text, "               Layer %d: %s\n", layer + 1, letter_look(stack, layer));
}

static const char *ramp_side(const struct design *design)
{
    if (!orientation_is_listed(design))
        return "the detectors' right (+x)";
    return layout_place(design, 0).flip & FLIP_X ? "the frame's left" : "the frame's right";
}

static void describe_calibration(const struct stack *stack, struct strbuf *text)
{
    const struct design *design = stack->design;
    double angle = design->source.wavelength[stack->index] /
                   (RAMP_PERIOD * design->slm.pitch * cos(design->slm.incidence));
    strbuf_printf(
        text,
        "Show these frames in turn, with a collimated beam and no object. Each has the\n"
        "layers' places, flips and carriers, and the same correction as the trained\n"
        "frames. Keep every other panel on its flat frame.\n\n"
        "flat_NN      Frame NN with no pattern. Align the beam through all layers.\n"
        "lens         A lens on layer 1, which focuses %s after it. If the beam\n"
        "             spreads instead, change the design's sign.\n"
        "ramp         A ramp of %d pixels on layer 1, which turns the beam %s deg to\n"
        "             %s. If light stays behind, or the spot\n"
        "             splits, grey-2pi or the table is wrong.\n"
        "letter_f_NN  A letter F on layer NN, half a turn deep, seen as a dark outline.\n",
        units_show(UNIT_LENGTH, slm_kit_focal_length(stack)).text, RAMP_PERIOD,
        units_figures(angle * 180 / M_PI, 3).text, ramp_side(design));
    describe_letters(stack, text);
    strbuf_puts(text,
                "cross_NN     Four quadrants on layer NN, which leave a dark cross in the beam.\n"
                "             Change that layer's x and y until the four lobes are equal.\n\n");
}

static void describe_input_frames(const struct stack *stack, struct strbuf *text)
{
    const struct design *design = stack->design;
    struct shape size = slm_kit_object_size(design);
    strbuf_printf(text,
                  "input_NN     A test object of %d x %d pixels, centred on a panel in the\n"
                  "             object plane with the same calibration and incidence.\n",
                  size.columns, size.rows);
    int stripe = dither_for(design).stripe;
    double sine =
        design->source.wavelength[stack->index] / (2 * MAX(stripe, 1) * design->slm.pitch);
    strbuf_printf(text,
                  "             Grey and black, the surround included, are drawn as %s of\n"
                  "             phase. Relay the panel to the object plane through an iris that\n"
                  "             stops their orders, %s deg from the axis along a row.\n",
                  stripe ? "stripes" : "squares",
                  units_figures(asin(fmin(sine, 1)) * 180 / M_PI, 3).text);
    if (orientation_is_listed(design))
        strbuf_printf(
            text,
            "             Each frame is the object as it must stand in that plane, looking\n"
            "             back: if that relay inverts or mirrors it, turn the frame first.\n"
            "input_f      A letter F as the object. Looking back at the detectors' light:\n"
            "               %s\n",
            letter_look(stack, -1));
    else
        strbuf_puts(text,
                    "input_f      A letter F as the object. Looking back from the detectors it\n"
                    "             must be upright and unmirrored. If it is mirrored, count the\n"
                    "             reflections on the way to layer 1 against BUILD.txt.\n");
}

static void describe_objects(const struct stack *stack, struct strbuf *text)
{
    const struct design *design = stack->design;
    if (slm_kit_object_size(design).columns == 0)
        strbuf_puts(text, "The test objects do not fit this panel, so they have no frames.\n\n");
    else
        describe_input_frames(stack, text);
    strbuf_printf(text,
                  "picture_NN   A test object as a plain picture, for another modulator or a\n"
                  "             slide. It covers %s x %s, and grey is %s.\n\n",
                  units_show(UNIT_LENGTH, design->input.size.x).text,
                  units_show(UNIT_LENGTH, design->input.size.y).text,
                  design->input.encoding == ENCODING_PHASE       ? "phase"
                  : design->input.encoding == ENCODING_INTENSITY ? "intensity"
                                                                 : "amplitude");
    if (orientation_of_object(design))
        strbuf_printf(text,
                      "The objects here are already %s, as the bench needs.\n"
                      "Do the same to your own.\n\n",
                      slm_flip_look(orientation_of_object(design)));
    if (orientation_of_output(design))
        strbuf_printf(text, "On the bench, the output plane is %s\nagainst the files below.\n\n",
                      slm_flip_look(orientation_of_output(design)));
}

bool slm_kit_guide(const struct stack *stack, struct folder *folder, struct diag *diag)
{
    struct strbuf text = {0};
    strbuf_puts(&text, "The bench kit\n\n");
    describe_calibration(stack, &text);
    describe_objects(stack, &text);
    kit_describe_signals(stack->design, &text);
    bool written = kit_write_text(stack, "README.txt", &text, folder, diag);
    strbuf_free(&text);
    return written;
}
