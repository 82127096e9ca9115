/* The levels that lithography offers, and its design rules. One turn of phase is a depth of
 * h = wavelength / (n - 1), with their medium's index in place of 1 for immersed layers. Binary
 * level l of L stands l h / L above the deepest etch. */
#include "export/litho/litho.h"

#include "base/numeric.h"
#include "base/units.h"
#include "export/immersion.h"
#include "export/kit.h"
#include "export/layers.h"
#include "export/litho/curve.h"
#include "export/litho/marks.h"

#include <stdio.h>

enum { DEFAULT_LEVELS = 8 };
#define FINEST_PITCH 10e-9
#define LARGEST_WAFER 0.3
#define ROUNDING 1e-9 /* a share that arithmetic may be off by */

#define LENGTH(value) (units_show(UNIT_LENGTH, (value)).text)

static bool new_levels(struct medium *medium, int levels, struct diag *diag)
{
    medium->levels = levels;
    medium->delay = ARENA_NEW(&medium->arena, double, levels);
    medium->height = ARENA_NEW(&medium->arena, double, levels);
    return !medium->arena.failed || diag_no_memory(diag);
}

static bool binary_levels(const struct design *design, double turn, struct medium *medium,
                          struct diag *diag)
{
    int levels = design->levels ? design->levels : DEFAULT_LEVELS;
    if (levels < 2 || levels > MAX_BINARY_LEVELS || (levels & (levels - 1)))
        return diag_error(diag, design_place(design, "lithography.levels"),
                          "N masks make 2^N levels: use 2, 4, 8, 16 and so on, or "
                          "method=\"greyscale\"",
                          "binary lithography needs a power of two from 2 to %d, not %d levels",
                          MAX_BINARY_LEVELS, levels);
    if (!new_levels(medium, levels, diag))
        return false;
    while (1 << medium->etch_masks < levels)
        medium->etch_masks++;
    for (int level = 0; level < levels; level++)
        medium->height[level] = level * turn / levels;
    medium->base = design->litho.thickness - medium_relief(medium);
    return true;
}

/* The greys that give distinct depths within a turn of the shallowest, shallowest first. */
struct reach {
    int count;
    int *grey;
    double *depth;
};

static void find_reach(const struct curve *curve, double turn, struct reach *reach)
{
    bool falling = curve->depth[0] > curve->depth[curve->count - 1];
    for (int i = 0; i < curve->count; i++) {
        int at = falling ? curve->count - 1 - i : i;
        double depth = curve->depth[at];
        if (i > 0 && depth - reach->depth[0] >= turn * (1 - ROUNDING))
            break;
        if (i > 0 && depth - reach->depth[reach->count - 1] <= turn * ROUNDING)
            continue;
        reach->grey[reach->count] = curve->first + at;
        reach->depth[reach->count++] = depth;
    }
}

/* Keeps `levels` different greys, each as near as it can be to an even step. */
static void thin_reach(struct reach *reach, int levels, double turn)
{
    for (int i = 1, at = 1; i < levels; i++, at++) {
        double target = reach->depth[0] + i * turn / levels;
        while (at < reach->count - (levels - i) &&
               fabs(reach->depth[at + 1] - target) < fabs(reach->depth[at] - target))
            at++;
        reach->grey[i] = reach->grey[at];
        reach->depth[i] = reach->depth[at];
    }
    reach->count = levels;
}

static bool check_curve_depth(const struct design *design, const struct curve *curve, int levels,
                              double turn, struct diag *diag)
{
    double span = fabs(curve->depth[curve->count - 1] - curve->depth[0]);
    double needed = turn * (levels - 1) / levels;
    if (span >= needed * (1 - ROUNDING))
        return true;
    char hint[160];
    int length = snprintf(hint, sizeof hint,
                          "check curve-unit, or use a deeper process or a "
                          "material of higher index");
    if (2 * span >= turn)
        snprintf(hint + length, sizeof hint - length, "; levels=\"%d\" would fit",
                 (int)(turn / (turn - span)));
    return diag_error(diag, design_place(design, "lithography.curve"), hint,
                      "the design is deeper than the contrast curve: %d levels span %s, and the "
                      "curve only %s",
                      levels, LENGTH(needed), LENGTH(span));
}

/* The default does not depend on the formats, so that asking for another trains nothing. */
static bool choose_greys(const struct design *design, const struct curve *curve, double turn,
                         struct reach *reach, struct diag *diag)
{
    struct place place = design_place(design, "lithography.levels");
    int levels = MIN(design->levels ? design->levels : MAX_GDS_GREYS, reach->count);
    if (!check_curve_depth(design, curve, MAX(levels, 2), turn, diag))
        return false;
    if (levels < 2)
        return diag_error(diag, design_place(design, "lithography.curve"),
                          "check curve-unit, or measure the curve at finer doses",
                          "the contrast curve has only one depth within a turn of phase (%s)",
                          LENGTH(turn));
    if (levels < design->levels)
        diag_warning(diag, place, "leave levels out to take what the curve gives",
                     "the contrast curve has only %d depths within a turn, not %d", levels,
                     design->levels);
    if (levels > MAX_GDS_GREYS && (design->formats & FORMAT_GDS))
        return diag_error(diag, place, "use fewer levels, or formats=\"png\"",
                          "GDS has layers for %d greys, not for %d", MAX_GDS_GREYS, levels);
    thin_reach(reach, levels, turn);
    return true;
}

static bool levels_from_curve(const struct design *design, const struct curve *curve, double turn,
                              struct medium *medium, struct diag *diag)
{
    struct arena *arena = &medium->arena;
    struct reach reach = {0, ARENA_NEW(arena, int, curve->count),
                          ARENA_NEW(arena, double, curve->count)};
    medium->code = ARENA_NEW(arena, int, curve->count);
    if (arena->failed)
        return diag_no_memory(diag);
    find_reach(curve, turn, &reach);
    if (!choose_greys(design, curve, turn, &reach, diag) || !new_levels(medium, reach.count, diag))
        return false;
    int deepest = reach.count - 1;
    for (int level = 0; level <= deepest; level++) {
        medium->height[level] = reach.depth[deepest] - reach.depth[deepest - level];
        medium->code[level] = reach.grey[deepest - level];
    }
    medium->base = design->litho.thickness - reach.depth[deepest];
    medium->code_bits = curve_bits(curve);
    return true;
}

static bool greyscale_levels(const struct design *design, double turn, struct medium *medium,
                             struct diag *diag)
{
    if (!design->litho.curve)
        return diag_error(diag, design_place(design, "lithography.method"),
                          "add curve=\"FILE\", a table of grey and the depth that it reaches",
                          "greyscale lithography needs the process's contrast curve");
    struct curve curve;
    bool ok =
        curve_read(design, &curve, diag) && levels_from_curve(design, &curve, turn, medium, diag);
    if (ok && curve.misfit > turn / 16)
        diag_warning(diag, (struct place){design->litho.curve, curve.misfit_line},
                     "check this row, or measure again", "this depth is %s from the monotonic fit",
                     LENGTH(curve.misfit));
    curve_free(&curve);
    return ok;
}

static bool check_method(const struct design *design, struct diag *diag)
{
    const struct litho_spec *litho = &design->litho;
    if (litho->method == LITHO_BINARY && (litho->curve || litho->curve_unit > 0))
        return diag_error(
            diag,
            design_place(design, litho->curve ? "lithography.curve" : "lithography.curve-unit"),
            "add method=\"greyscale\", or remove curve and curve-unit",
            "binary lithography has no contrast curve");
    if (litho->method == LITHO_GREYSCALE && litho->tone == TONE_PROTECTED)
        return diag_error(diag, design_place(design, "lithography.tone"),
                          "remove tone; for a negative resist, give a curve whose depth falls as "
                          "grey rises",
                          "a grey stands for a depth, so greyscale has no protected tone");
    return true;
}

static bool check_pitch(const struct design *design, int layer, struct diag *diag)
{
    struct place place = design_layer_place(design, layer, "pitch");
    double pitch = design->layers.list[layer].pitch, steps = pitch / GDS_GRID;
    if (pitch < design->litho.min_feature * (1 - ROUNDING))
        return diag_error(diag, place, "one neuron is the smallest feature: use a larger pitch",
                          "a pitch of %s is below the process's min-feature of %s", LENGTH(pitch),
                          LENGTH(design->litho.min_feature));
    if (!(design->formats & FORMAT_GDS))
        return true;
    if (pitch < FINEST_PITCH * (1 - ROUNDING))
        return diag_error(diag, place, "use a pitch of 10 nm or more",
                          "a pitch of %s is too fine for the layout's 1 nm grid", LENGTH(pitch));
    if (fabs(steps - round(steps)) > 1e-4) {
        char hint[80];
        snprintf(hint, sizeof hint, "pitch=\"%.0f nm\" makes all neurons equal", steps);
        diag_warning(diag, place, hint,
                     "the pitch is off the layout's 1 nm grid, so neurons differ by 1 nm");
    }
    return true;
}

/* The layer that sets the size of all chips. */
static int widest_layer(const struct design *design)
{
    int widest = 0;
    for (int layer = 1; layer < design->layers.count; layer++) {
        struct vec2 size = layer_used_size(design, layer), most = layer_used_size(design, widest);
        widest = hypot(size.x, size.y) > hypot(most.x, most.y) ? layer : widest;
    }
    return widest;
}

static bool check_extent(const struct design *design, const struct medium *medium,
                         struct diag *diag)
{
    int layer = widest_layer(design);
    struct place place = design_layer_place(design, layer, "pitch");
    struct chip chip = marks_layer_chip(design, layer);
    struct die die = marks_plan(design, medium, &chip);
    if ((design->formats & FORMAT_GDS) && !marks_check(&die, place, diag))
        return false;
    double diagonal = 2 * hypot(die.half.x, die.half.y) * GDS_GRID;
    if (diagonal > LARGEST_WAFER)
        diag_warning(diag, place,
                     layer_is_open(design, layer)
                         ? "use surround=\"opaque\", or shorter gaps beside the layer"
                         : "use fewer pixels or a finer pitch",
                     "a chip is %s across its corners, more than a 300 mm wafer", LENGTH(diagonal));
    return true;
}

static bool check_thickness(const struct design *design, const struct medium *medium,
                            struct diag *diag)
{
    double thickness = design->litho.thickness;
    return medium->base > 0 ||
           diag_error(diag, design_place(design, "lithography.thickness"),
                      "use a thicker wafer, or a material of higher index",
                      "the wafer is %s thick, and the deepest etch of %s goes through it",
                      LENGTH(thickness), LENGTH(thickness - medium->base));
}

static bool make_levels(const struct design *design, int stack, struct medium *medium,
                        struct diag *diag)
{
    double n = design->material.n[stack];
    if (!immersion_check(design, stack, "lithography.n", diag))
        return false;
    if (!(n > 1))
        return diag_error(diag, design_place(design, "lithography.n"),
                          "give a material, or n above 1",
                          "an index of %g makes no phase delay to etch", n);
    double turn = design->source.wavelength[stack] / design_contrast(design, stack);
    bool binary = design->litho.method == LITHO_BINARY;
    if (!(binary ? binary_levels : greyscale_levels)(design, turn, medium, diag))
        return false;
    for (int level = 0; level < medium->levels; level++)
        medium->delay[level] = TWO_PI * medium->height[level] / turn;
    return check_thickness(design, medium, diag);
}

bool litho_describe(const struct design *design, int stack, struct medium *medium,
                    struct diag *diag)
{
    *medium = (struct medium){0};
    bool ok = check_method(design, diag);
    for (int layer = 0; layer < design->layers.count; layer++)
        ok = (layer_repeats_pitch(design, layer) || check_pitch(design, layer, diag)) && ok;
    ok = kit_check_relief(design, stack, "lithography.kit", diag) && ok;
    ok = make_levels(design, stack, medium, diag) && ok;
    ok = (!design->optics.abridged || check_extent(design, medium, diag)) && ok;
    if (!ok)
        medium_free(medium);
    return ok;
}

/* The chips of the short form are known from the start, and litho_describe has checked them. */
bool litho_check(const struct stack *stack, struct diag *diag)
{
    return stack->design->optics.abridged || check_extent(stack->design, stack->medium, diag);
}
