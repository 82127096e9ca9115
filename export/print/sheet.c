/* The printing part of the build sheet. */
#include "export/print/print.h"

#include "export/kit.h"
#include "export/print/plate.h"
#include "export/print/zgrid.h"

#include <string.h>

static void describe_plates(const struct stack *stack, const struct plate *plate,
                            struct strbuf *text)
{
    const struct design *design = stack->design;
    const struct medium *medium = stack->medium;
    strbuf_printf(text, "Plates\n  Material      %s\n",
                  design->material.name ? design->material.name : "as given by n and k");
    strbuf_printf(text, "  Index         n = %.4f, k = %.4g at %s\n",
                  design->material.n[stack->index], design->material.k[stack->index],
                  LENGTH_TEXT(design->source.wavelength[stack->index]));
    strbuf_printf(text, "  Size          %.6g x %.6g x %.6g mm, with a frame of %.6g mm\n",
                  2 * plate->outline.right, 2 * plate->outline.top, plate->thickness, plate->frame);
    strbuf_printf(text, "  Relief        %d levels, up to %s above a base of %s\n", medium->levels,
                  LENGTH_TEXT(medium_relief(medium)), LENGTH_TEXT(medium->base));
    if (design->formats & FORMAT_PNG)
        strbuf_printf(text,
                      "  Height maps   0 is the top of the base, and 65535 is %.6g mm above\n",
                      MILLIMETRES * medium_relief(medium));
}

static void describe_facing(const struct plate *plate, struct strbuf *text)
{
    strbuf_puts(text, "\nFacing\n"
                      "  The flat face looks at the source, and the relief at the detectors.\n"
                      "  Distances are measured to and from the flat faces.\n");
    if (plate->frame > 0)
        strbuf_puts(text,
                    "  Seen from the detectors, the plate's number reads upright at the top left,\n"
                    "  and its key, a notch, is in the bottom edge, left of centre.\n");
    else
        strbuf_puts(text,
                    "  These plates have no frame, so no key or number. Mark each one as it\n"
                    "  leaves the bed: the slicer's +y is up, and its +x is to the right as seen\n"
                    "  from the detectors.\n");
}

static const char *advice_for(const char *technology)
{
    if (technology && strcmp(technology, "fdm") == 0)
        return "  Turn off ironing, variable layer height and the raft. Use dry filament.\n";
    if (technology && strcmp(technology, "resin") == 0)
        return "  Do not hollow or tilt the plates. Wash the relief clear of resin, and cure\n"
               "  all plates alike: the dose changes n.\n";
    if (technology && strcmp(technology, "polyjet") == 0)
        return "  Choose the glossy finish, so that no support material fills the relief.\n";
    return "";
}

void print_sheet_slicer(const struct stack *stack, struct strbuf *text)
{
    const struct print_spec *print = &stack->design->print;
    strbuf_puts(text, "\nSlicer settings\n");
    if (print->printer)
        strbuf_printf(text, "  Printer       %s\n", print->printer);
    if (print->layer_height > 0)
        strbuf_printf(text, "  Layer height  %.6g mm\n  First layer   %.6g mm\n",
                      MILLIMETRES * print->layer_height, MILLIMETRES * zgrid_first(print));
    else
        strbuf_puts(text, "  Layer height  the finest there is: the design names none, so the\n"
                          "                slicer will round the heights\n");
    strbuf_puts(text, "  Infill        100%: air inside a plate changes its delay\n"
                      "  Placing       flat face on the bed, no supports\n"
                      "  Scale         100%, in millimetres, not mirrored\n");
    strbuf_puts(text, advice_for(print->technology));
}

static void describe_foil(const struct plate *plate, struct strbuf *text)
{
    strbuf_printf(text,
                  "\nFoil\n"
                  "  The simulation passes no light outside the pixels. Cover the frame with\n"
                  "  aluminium foil on its flat face, leaving a window of %.6g x %.6g mm,\n"
                  "  and block any light that could go round the plates or the object.\n",
                  2 * plate->array.right, 2 * plate->array.top);
}

void print_sheet(const struct stack *stack, struct strbuf *text)
{
    struct plate plate = plate_of(stack->design, stack->medium);
    describe_plates(stack, &plate, text);
    describe_facing(&plate, text);
    print_sheet_slicer(stack, text);
    describe_foil(&plate, text);
    if (stack->design->kit)
        strbuf_printf(text, "\nKit\n  %s has the holder, test objects and foil templates.\n",
                      kit_name(stack, "ASSEMBLY.txt").text);
}
