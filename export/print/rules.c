/* The design rules of printing. */
#include "export/print/print.h"

#include "base/numeric.h"
#include "export/immersion.h"
#include "export/kit.h"
#include "export/layers.h"
#include "export/print/formats.h"
#include "export/print/mesh.h"
#include "export/print/pitch.h"
#include "export/print/plate.h"
#include "export/print/stl.h"
#include "export/print/zgrid.h"

enum { FEW_LEVELS = 4 };
static const double slicer_bytes = 150e6; /* slicers crawl above this */
static const double dim_share = 1e-3;
static const double dark_share = 1e-20; /* intensities would leave the range of a float */

static bool repeats_outline(const struct design *design, int layer)
{
    struct box own = plate_of_layer(design, &(struct medium){0}, layer).outline;
    for (int earlier = 0; earlier < layer; earlier++) {
        struct box other = plate_of_layer(design, &(struct medium){0}, earlier).outline;
        if (box_is_within(own, other) && box_is_within(other, own))
            return true;
    }
    return false;
}

/* Of the layers that share an outline, the first that has no room to spare in it; -1 if
 * the kit's object or detector plate sets it. */
static int widest_sharing(const struct design *design, int first)
{
    for (int layer = first; layer < design->layers.count; layer++) {
        struct plate plate = plate_of_layer(design, &(struct medium){0}, layer);
        if (plate.clear.right == plate.inner.right || plate.clear.top == plate.inner.top)
            return layer;
    }
    return -1;
}

static void check_bed(const struct design *design, struct diag *diag)
{
    const struct print_spec *print = &design->print;
    for (int layer = 0; layer < design->layers.count; layer++) {
        struct box outline = plate_of_layer(design, &(struct medium){0}, layer).outline;
        if (plate_fits_bed(print, outline) || repeats_outline(design, layer))
            continue;
        int cause = widest_sharing(design, layer);
        bool open = cause >= 0 && layer_is_open(design, cause);
        const char *hint =
            cause < 0 ? "the kit's holder takes plates as large as the object and the detectors: "
                        "set kit=\"no\", or use a larger printer"
            : open ? "use surround=\"opaque\", shorter gaps beside the layer, or a larger printer"
                   : "use fewer pixels, a finer pitch, a narrower frame or a larger printer";
        diag_fail(diag, D2NNC_BAD_INPUT, design_layer_place(design, MAX(cause, layer), "pixels"),
                  hint, "a plate is %s x %s with its %s, and the printer's bed is %s x %s",
                  LENGTH_TEXT(2 * outline.right / MILLIMETRES),
                  LENGTH_TEXT(2 * outline.top / MILLIMETRES),
                  open ? "open surround and its frame" : "frame", LENGTH_TEXT(print->bed.x),
                  LENGTH_TEXT(print->bed.y));
    }
}

static void check_frame(const struct design *design, struct diag *diag)
{
    const struct print_spec *print = &design->print;
    double legible = 5 * print->least_pitch;
    if (print->frame <= 0 || print->frame < legible)
        diag_warning(diag, design_place(design, "print.frame"),
                     "widen the frame, or mark each plate's top left corner as it is printed",
                     "a frame of %s has no room to print the orientation key and the number",
                     LENGTH_TEXT(print->frame));
}

static void check_file_size(const struct design *design, int layer, struct diag *diag)
{
    size_t pixels = shape_area(design->layers.list[layer].pixels);
    double bytes = STL_TRIANGLE_BYTES * MESH_TRIANGLES_PER_CELL * (double)pixels;
    struct place place = design_layer_place(design, layer, "pixels");
    const char *hint = "use fewer pixels, or formats=\"png\" for height maps alone";
    if (!plate_formats_have_mesh(design->formats))
        return;
    if (pixels > MESH_MAX_PIXELS)
        diag_fail(diag, D2NNC_BAD_INPUT, place, hint,
                  "a layer has %zu pixels, and the limit for a mesh is %d (2048 x 2048)", pixels,
                  MESH_MAX_PIXELS);
    else if (bytes > slicer_bytes)
        diag_warning(diag, place, hint,
                     "a plate may take %.0f MB as STL, and slicers crawl above about %.0f MB",
                     bytes / 1e6, slicer_bytes / 1e6);
}

static void check_base(const struct design *design, struct diag *diag)
{
    if (design->print.layer_height <= 0 && design->print.base <= 0)
        diag_fail(diag, D2NNC_BAD_INPUT, design_place(design, "print.base"),
                  "give a base such as base=\"0.5 mm\"",
                  "with no base, the lowest pixels would be holes");
}

static void check_grid(const struct design *design, const struct medium *medium, struct diag *diag)
{
    if (design->print.layer_height <= 0)
        diag_warning(diag, design_place(design, "print"),
                     "name a printer, or give layer-height and first-layer",
                     "no layer height is known, so the plates are made for layers of %s",
                     LENGTH_TEXT(zgrid_printer(design, medium).layer_height));
}

/* The number of levels to use; 0 after an error. */
static int choose_levels(const struct design *design, int stack, struct diag *diag)
{
    if (!immersion_check(design, stack, "print.n", diag))
        return 0;
    if (design->material.n[stack] <= 1) {
        diag_fail(diag, D2NNC_BAD_INPUT, design_place(design, "print.n"),
                  "printed polymers have n from about 1.4 to 1.9",
                  "a relief with n = %g delays nothing: n must be above 1",
                  design->material.n[stack]);
        return 0;
    }
    double layer = design->print.layer_height, turn = zgrid_turn(design, stack);
    int capacity = zgrid_capacity(design, stack);
    int levels = design->levels ? design->levels : layer > 0 ? capacity : LEVELS_WITHOUT_GRID;
    if (capacity < 2)
        diag_fail(diag, D2NNC_BAD_INPUT, design_place(design, "print.layer-height"),
                  "use thinner layers, a longer wavelength, or <lithography>",
                  "too few levels: one turn of phase is %s tall, and one printed layer is %s",
                  LENGTH_TEXT(turn), LENGTH_TEXT(layer));
    else if (levels > capacity)
        diag_fail(diag, D2NNC_BAD_INPUT, design_place(design, "print.levels"),
                  "leave `levels` out to use all there are, or use thinner layers",
                  "%d levels were asked for, but layers of %s give %d in one turn of %s", levels,
                  LENGTH_TEXT(layer), capacity, LENGTH_TEXT(turn));
    else if (levels < 2)
        diag_fail(diag, D2NNC_BAD_INPUT, design_place(design, "print.levels"),
                  "leave `levels` out to use all there are", "too few levels: a plate needs 2");
    else
        return levels;
    return 0;
}

static void check_few_levels(const struct design *design, int levels, struct diag *diag)
{
    if (levels < FEW_LEVELS)
        diag_warning(diag, design_place(design, "print.levels"),
                     "use 4 levels or more, with thinner layers if need be",
                     "with only %d levels, each plate sends %.0f%% of its light astray", levels,
                     100 * (1 - square(sin(M_PI / levels) * levels / M_PI)));
}

/* The power that the stack passes, with all levels equally common. */
static double mean_transmission(const struct design *design, const struct medium *medium,
                                int channel)
{
    double loss = 2 * TWO_PI * cimag(immersion_excess_index(design, channel)) /
                  design->source.wavelength[channel];
    double sum = 0;
    for (int level = 0; level < medium->levels; level++)
        sum += exp(-loss * (medium->base + medium->height[level]));
    return pow(sum / medium->levels, design->layers.count);
}

static void check_absorption(const struct design *design, int stack, const struct medium *medium,
                             struct diag *diag)
{
    const char *hint = "use a thinner base, fewer layers or a clearer material";
    struct place place = design_place(design, "print.material");
    for (int channel = 0; channel < design->source.channel_count; channel++) {
        if (design_stack_of(design, channel) != stack)
            continue;
        double share = mean_transmission(design, medium, channel);
        struct shown wavelength = units_show(UNIT_LENGTH, design->source.wavelength[channel]);
        if (share < dark_share)
            diag_fail(diag, D2NNC_BAD_INPUT, place, hint,
                      "the plates absorb all the light at %s, where k is %g", wavelength.text,
                      design->material.k[channel]);
        else if (share < dim_share)
            diag_warning(diag, place, hint,
                         "the plates absorb almost all the light at %s: about %.2g%% passes",
                         wavelength.text, 100 * share);
    }
}

static void check_plates(const struct design *design, struct diag *diag)
{
    for (int layer = 0; layer < design->layers.count; layer++)
        if (!layer_repeats_pitch(design, layer))
            pitch_check(design, layer, diag);
    if (design->optics.abridged)
        check_bed(design, diag);
    check_frame(design, diag);
    for (int layer = 0; layer < design->layers.count; layer++)
        if (!layer_repeats_pixels(design, layer))
            check_file_size(design, layer, diag);
    check_base(design, diag);
}

bool print_describe(const struct design *design, int stack, struct medium *medium,
                    struct diag *diag)
{
    int errors = diag->errors;
    *medium = (struct medium){0};
    /* What all stacks share is said once. */
    if (stack == 0)
        check_plates(design, diag);
    int levels = choose_levels(design, stack, diag);
    if (levels == 0)
        return false;
    if (!zgrid_medium(design, stack, levels, medium))
        return diag_no_memory(diag);
    check_grid(design, medium, diag);
    check_few_levels(design, levels, diag);
    check_absorption(design, stack, medium, diag);
    kit_check_relief(design, stack, "print.kit", diag);
    if (design->optics.abridged)
        print_check_kit(design, stack, medium, diag);
    if (diag->errors > errors)
        medium_free(medium);
    return diag->errors == errors;
}

/* The outlines of the short form are known from the start, and print_describe has checked them. */
bool print_check(const struct stack *stack, struct diag *diag)
{
    int errors = diag->errors;
    if (stack->design->optics.abridged)
        return true;
    if (stack->index == 0)
        check_bed(stack->design, diag);
    if (diag->errors == errors)
        print_check_kit(stack->design, stack->index, stack->medium, diag);
    return diag->errors == errors;
}
