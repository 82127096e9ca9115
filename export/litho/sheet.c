/* The run sheet: what a clean room needs to know besides the files. */
#include "export/litho/litho.h"

#include "base/units.h"
#include "export/immersion.h"
#include "export/layers.h"
#include "export/litho/marks.h"

#define LENGTH(value) (units_show(UNIT_LENGTH, (value)).text)
#define DRAWN(nanometres) LENGTH((nanometres)*GDS_GRID)

static void list_arrays(const struct design *design, struct strbuf *text)
{
    bool alike = layers_alike(&design->layers);
    for (int layer = 0; layer < (alike ? 1 : design->layers.count); layer++) {
        struct window window = design_layer_window(design, layer);
        if (alike)
            strbuf_puts(text, "  Pixel array  ");
        else
            strbuf_printf(text, "  Layer %-6d ", layer + 1);
        strbuf_printf(text, "%s x %s, in squares of %s\n", LENGTH(window_size(window).x),
                      LENGTH(window_size(window).y), LENGTH(window.pitch.y));
    }
}

static void wafer_section(const struct stack *stack, struct strbuf *text)
{
    const struct design *design = stack->design;
    double wavelength = design->source.wavelength[stack->index];
    double n = design->material.n[stack->index];
    strbuf_printf(text, "Wafer\n  Material     %.60s\n",
                  design->material.name ? design->material.name : "your own");
    strbuf_printf(text, "  Index        %.5f at %s\n", n, LENGTH(wavelength));
    strbuf_printf(text, "  Thickness    %s before etching; it counts in the optical path\n",
                  LENGTH(design->litho.thickness));
    strbuf_printf(text, "  Relief       %d levels, down to %s; one turn is %s\n",
                  stack->medium->levels, LENGTH(litho_level_depth(stack, 0)),
                  LENGTH(wavelength / design_contrast(design, stack->index)));
    list_arrays(design, text);
    strbuf_puts(text, "  Facing       flat face to the source, patterned face to the detectors\n");
}

static void view_section(const struct design *design, struct strbuf *text)
{
    strbuf_puts(text, "\nView\n");
    if (design->litho.mirror)
        strbuf_puts(text,
                    "  MIRRORED: x is negated, as on the chrome side of a contact mask. Tell the\n"
                    "  mask shop not to mirror the data again.\n");
    else
        strbuf_puts(text,
                    "  The files show the wafer with its patterned face up. Write them directly\n"
                    "  as they are; order a contact mask right-reading with its chrome down.\n");
    if (design->formats & FORMAT_GDS)
        strbuf_puts(text, "  On the patterned face the label must start with a normal F.\n");
}

static void binary_section(const struct stack *stack, struct strbuf *text)
{
    const struct design *design = stack->design;
    const struct medium *medium = stack->medium;
    strbuf_puts(text, "\nEtches, for every layer, in this order; depths add\n"
                      "  mask  GDS layer  depth (nm)  drawn is   view      bitmap\n");
    for (int mask = 0; mask < medium->etch_masks; mask++) {
        strbuf_printf(text, "  %4d  ", mask + 1);
        if (design->formats & FORMAT_GDS)
            strbuf_printf(text, "%9d", mask + 1);
        else
            strbuf_printf(text, "%9s", "-");
        strbuf_printf(text, "  %10.1f  %-9s  %-8s  %s\n", litho_mask_depth(stack, mask) * 1e9,
                      design->litho.tone == TONE_ETCHED ? "etched" : "protected",
                      design->litho.mirror ? "mirrored" : "wafer",
                      design->formats & FORMAT_PNG ? litho_png_name(medium, "layer_NN", mask).text
                                                   : "-");
    }
}

static void greyscale_section(const struct stack *stack, struct strbuf *text)
{
    const struct medium *medium = stack->medium;
    strbuf_puts(text, "\nGreys, for every layer, in one exposure\n"
                      "  Use the dose, resist and development that gave the contrast curve. The\n"
                      "  greys already allow for it: switch the writer's own correction off.\n");
    if (!(stack->design->formats & FORMAT_GDS)) {
        int last = medium->levels - 1;
        strbuf_printf(text, "  From grey %d (%s deep) to %d (%s); manifest.json lists all.\n",
                      litho_mask_grey(medium, 0), LENGTH(litho_mask_depth(stack, 0)),
                      litho_mask_grey(medium, last), LENGTH(litho_mask_depth(stack, last)));
        return;
    }
    strbuf_puts(text, "  A GDS layer's number is not its grey: assign them as listed.\n"
                      "  GDS layer   grey  depth (nm)  pad\n");
    for (int mask = 0; mask < medium->levels; mask++)
        strbuf_printf(text, "  %9d  %5d  %10.1f  %3d\n", mask + 1, litho_mask_grey(medium, mask),
                      litho_mask_depth(stack, mask) * 1e9, mask);
}

static void bitmap_section(const struct stack *stack, struct strbuf *text)
{
    strbuf_puts(text, "\nBitmaps\n");
    if (stack->medium->etch_masks)
        strbuf_puts(text, "  White is what is drawn.\n");
    else
        strbuf_printf(text, "  Each %d-bit sample is the grey itself.\n", stack->medium->code_bits);
    if (layers_alike(&stack->design->layers))
        strbuf_printf(text,
                      "  One pixel is %s. Enlarge only by repeating pixels, never smoothly.\n",
                      LENGTH(stack->design->layers.list[0].pitch));
    else
        strbuf_puts(text, "  One pixel is one of the layer's squares. Enlarge only by repeating\n"
                          "  pixels, never smoothly.\n");
    strbuf_puts(text, "  They hold the pixel array alone, with no marks.\n");
    if (stack->design->formats & FORMAT_GDS ||
        layers_open(stack->design) == stack->design->layers.count)
        return;
    strbuf_puts(text, "  All round the array must be opaque: add a stop of your own, or ask\n"
                      "  for GDS, which has a chrome aperture and alignment marks.\n");
    if (layers_open(stack->design))
        strbuf_puts(text, "  A layer with an open surround takes no stop.\n");
}

static void surround_section(const struct stack *stack, struct strbuf *text)
{
    const struct design *design = stack->design;
    strbuf_puts(text, "\nOpen surround\n");
    emitter_paragraph(text,
                      "Light passes round the pixels of these layers, through an apron that is "
                      "etched as deep as the deepest neurons, %s. %s Keep chrome, marks, glue and "
                      "mounts out of this much, about the axis:",
                      LENGTH(litho_level_depth(stack, SURROUND_LEVEL)),
                      design->formats & FORMAT_GDS ? "The GDS has it, and bitmaps leave it out."
                                                   : "The bitmaps leave it out: add it.");
    for (int layer = 0; layer < design->layers.count; layer++) {
        struct vec2 size = layer_used_size(design, layer);
        if (layer_is_open(design, layer))
            strbuf_printf(text, "  Layer %-6d %s x %s\n", layer + 1, LENGTH(size.x),
                          LENGTH(size.y));
    }
}

static void marks_section(const struct stack *stack, const struct die *die, struct strbuf *text)
{
    const struct medium *medium = stack->medium;
    strbuf_printf(text,
                  "\nMarks (positions on the wafer, from the axis)\n"
                  "  Alignment    at x = +/-%s; centre each later mask's cross between\n"
                  "               the four squares that carry its number (CR for chrome)\n",
                  DRAWN(die->alignment_x));
    strbuf_printf(text,
                  "  Verniers     %s a tooth, from the longest; the pair that lines up\n"
                  "               lies on the side to which the later mask is off\n",
                  DRAWN(die->vernier_step));
    strbuf_printf(text, "  Depth pads   %s squares, %s apart, in rows of %d;\n", DRAWN(die->pad),
                  DRAWN(die->pad_step.x), PADS_IN_ROW);
    strbuf_printf(text, "               pad 0 is at x = %s, y = %s\n", DRAWN(die->first_pad.x),
                  DRAWN(die->first_pad.y));
    if (medium->etch_masks)
        strbuf_printf(text, "               pad i must be i x %s deep\n",
                      LENGTH(litho_mask_depth(stack, 0)));
}

static void finishing_section(const struct stack *stack, const struct die *die, struct strbuf *text)
{
    strbuf_printf(text,
                  "\nAfter etching\n"
                  "  1. Measure the depth pads with a profilometer.\n"
                  "  2. Pattern opaque chrome on the etched face from GDS layer %d. What is\n"
                  "     drawn there stays chrome, whatever the etches' tone.\n",
                  litho_aperture_layer(stack->medium));
    strbuf_printf(text,
                  "  3. Dice along the %s lanes of GDS layer %d, which is not exposed.\n"
                  "     A chip is %s x %s, with the axis at its centre.\n",
                  DRAWN(die->lane), litho_dicing_layer(stack->medium), DRAWN(2 * die->half.x),
                  DRAWN(2 * die->half.y));
    strbuf_printf(text,
                  "  4. Stack the chips, labels at the top, by the clear crosses at\n"
                  "     x = +/-%s, y = +/-%s. Then black the crosses out, and let no\n"
                  "     light pass round the chips.\n",
                  DRAWN(die->stacking.x), DRAWN(die->stacking.y));
    if (train_count(stack->design, COMPONENT_LENS) || train_count(stack->design, COMPONENT_MIRROR))
        strbuf_puts(text,
                    "     Across a lens or a mirror, centre each chip's crosses on the axis.\n");
}

void litho_sheet(const struct stack *stack, struct strbuf *text)
{
    const struct design *design = stack->design;
    wafer_section(stack, text);
    immersion_sheet(design, stack->index, text);
    view_section(design, text);
    train_sheet_mirrors(design, text);
    (stack->medium->etch_masks ? binary_section : greyscale_section)(stack, text);
    if (design->formats & FORMAT_PNG)
        bitmap_section(stack, text);
    if (layers_open(design))
        surround_section(stack, text);
    if (design->formats & FORMAT_GDS) {
        struct chip chip = marks_layer_chip(design, 0);
        struct die die = marks_plan(design, stack->medium, &chip);
        marks_section(stack, &die, text);
        finishing_section(stack, &die, text);
    }
}
