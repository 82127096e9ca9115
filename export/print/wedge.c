/* The step wedge. A thickness d delays by 2 pi (n - 1) d / wavelength, and passes
 * exp(-4 pi k d / wavelength) of the power. */
#include "export/print/wedge.h"

#include "base/numeric.h"
#include "export/print/print.h"
#include "export/print/zgrid.h"

enum { PAD_COLUMNS = 4, PAD_ROWS = 2, PADS = PAD_COLUMNS * PAD_ROWS };

/* In metres. Steps of a third of a turn can be unwrapped even if n is well off. */
static double pad_thickness(const struct stack *stack, int pad)
{
    struct print_spec print = zgrid_printer(stack->design, stack->medium);
    double step = zgrid_nearest_rise(&print, zgrid_turn_in_air(stack->design, stack->index) / 3);
    return zgrid_above(&print, fmax(stack->medium->base, 0.5e-3)) +
           pad * fmax(step, print.layer_height);
}

double wedge_pad_size(const struct stack *stack)
{
    struct vec2 bed = stack->design->print.bed;
    double size = fmax(15e-3, 15 * stack->design->source.wavelength[stack->index]);
    if (bed.x > 0)
        size = fmin(size,
                    0.95 * fmin(fmax(bed.x, bed.y) / PAD_COLUMNS, fmin(bed.x, bed.y) / PAD_ROWS));
    return MILLIMETRES * size;
}

void wedge_sketch(const struct stack *stack, struct sketch *sketch)
{
    double size = wedge_pad_size(stack);
    for (int pad = 0; pad < PADS; pad++) {
        int row = pad / PAD_COLUMNS, column = pad % PAD_COLUMNS;
        struct vec2 centre = {(column - (PAD_COLUMNS - 1) / 2.0) * size,
                              ((PAD_ROWS - 1) / 2.0 - row) * size};
        sketch_box(sketch, box_about(centre, (struct vec2){size, size}),
                   MILLIMETRES * pad_thickness(stack, pad));
    }
}

static void list_pads(const struct stack *stack, struct strbuf *text)
{
    const struct design *design = stack->design;
    double loss =
        2 * TWO_PI * design->material.k[stack->index] / design->source.wavelength[stack->index];
    strbuf_puts(text, "    pad   thickness (mm)   delay (rad)   power\n");
    for (int pad = 0; pad < PADS; pad++) {
        double extra = pad_thickness(stack, pad) - pad_thickness(stack, 0);
        strbuf_printf(text, "    %3d   %14.4f   %11.3f   %.4f\n", pad + 1,
                      MILLIMETRES * pad_thickness(stack, pad),
                      TWO_PI * extra / zgrid_turn_in_air(design, stack->index), exp(-loss * extra));
    }
}

void wedge_sheet(const struct stack *stack, struct strbuf *text)
{
    strbuf_printf(text,
                  "\nMeasuring k\n"
                  "  The wedge has %d pads, each %.4g mm square. If the design's n and k are\n"
                  "  right, they give, against the thinnest, at a wavelength L of %s:\n\n",
                  PADS, wedge_pad_size(stack),
                  LENGTH_TEXT(stack->design->source.wavelength[stack->index]));
    list_pads(stack, text);
    strbuf_puts(text,
                "\n  1. Measure each pad's thickness d with a micrometer.\n"
                "  2. Send the beam squarely through each, behind an aperture of half its size,\n"
                "     and record the power P.\n"
                "  3. Fit a line to ln P against d:  k = -slope L / (4 pi).\n"
                "     The faces reflect alike on every pad, which leaves the slope as it is.\n"
                "     Echoes inside the pads add a ripple, so use all of them.\n"
                "  4. If you can measure delay, the pads check the prism. Fit a line to the\n"
                "     unwrapped delay against d:  n = 1 + slope L / (2 pi).\n"
                "  5. Put n and k on <print>, and compile again.\n");
}
