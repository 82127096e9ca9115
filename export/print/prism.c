/* The prism. Light that enters the flat face squarely leaves a slope of angle A turned by D towards
 * the thick edge, with n sin A = sin(A + D). The slope is a staircase on the printer's z grid,
 * whose zero order obeys the same law. */
#include "export/print/prism.h"

#include "base/numeric.h"
#include "export/print/print.h"
#include "export/print/wedge.h"
#include "export/print/zgrid.h"

enum { STEPS_IN_TURN = 16, MOST_STEPS = 512 };
static const double degree = M_PI / 180;
static const double steepest = 20 * M_PI / 180; /* steeper is thicker, and too dark */
static const double most_exit_sine = 0.6;       /* far from total reflection, if n is off */

/* In millimetres. The thin edge is at the left. */
struct prism {
    double angle, thinnest, rise, tread, depth;
    int steps;
};

static struct prism prism_of(const struct stack *stack)
{
    const struct design *design = stack->design;
    struct print_spec print = zgrid_printer(design, stack->medium);
    double rise =
        zgrid_nearest_rise(&print, zgrid_turn_in_air(design, stack->index) / STEPS_IN_TURN);
    struct prism prism = {
        .angle = fmin(steepest, asin(most_exit_sine / design->material.n[stack->index])),
        .thinnest = MILLIMETRES * zgrid_above(&print, fmax(stack->medium->base, 0.5e-3)),
        .rise = MILLIMETRES * fmax(rise, print.layer_height),
        .depth = 2 * wedge_pad_size(stack)};
    prism.tread = prism.rise / tan(prism.angle);
    prism.steps = (int)clamp(prism.depth / prism.tread, 2, MOST_STEPS);
    return prism;
}

void prism_sketch(const struct stack *stack, struct sketch *sketch)
{
    struct prism prism = prism_of(stack);
    for (int step = 0; step < prism.steps; step++) {
        struct vec2 centre = {(step - (prism.steps - 1) / 2.0) * prism.tread, 0};
        sketch_box(sketch, box_about(centre, (struct vec2){prism.tread, prism.depth}),
                   prism.thinnest + step * prism.rise);
    }
}

static void list_deflections(const struct prism *prism, double n, struct strbuf *text)
{
    strbuf_puts(text, "         n   D (deg)\n");
    for (int row = -2; row <= 2; row++) {
        double index = n + 0.05 * row, turned = asin(index * sin(prism->angle)) - prism->angle;
        strbuf_printf(text, "    %.4f   %7.2f%s\n", index, turned / degree,
                      row ? "" : "   as designed");
    }
}

void prism_sheet(const struct stack *stack, struct strbuf *text)
{
    struct prism prism = prism_of(stack);
    strbuf_printf(text,
                  "\nMeasuring n\n"
                  "  Print the prism and the wedge first, with the plates' material, settings and\n"
                  "  cure. Both need only a detector of power. The prism is %.4g mm wide, and its\n"
                  "  slope has an angle A of %.2f deg: check that with callipers.\n\n"
                  "  1. Send a collimated beam through an aperture of half the prism's width.\n"
                  "     Scan the detector across the beam at two distances, both beyond %s,\n"
                  "     and note where the power peaks.\n"
                  "  2. Put the prism's flat face squarely on the aperture, and scan again. The\n"
                  "     peak moves towards the thick edge.\n"
                  "  3. Divide the difference of the two moves by that of the distances. This is\n"
                  "     tan D, free of the shift that absorption gives the beam.\n"
                  "  4. n = sin(A + D) / sin A.\n\n",
                  prism.steps * prism.tread, prism.angle / degree,
                  LENGTH_TEXT(square(prism.steps * prism.tread / 2 / MILLIMETRES) /
                              stack->design->source.wavelength[stack->index]));
    list_deflections(&prism, stack->design->material.n[stack->index], text);
}
