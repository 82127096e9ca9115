/* Checks that each layer, with any open surround, has whole pixels of its own on the panel. */
#include "export/slm/rules.h"

#include "base/numeric.h"
#include "base/units.h"
#include "export/slm/layout.h"
#include "ir/fold.h"

#include <stdio.h>

static bool check_pitch(const struct design *design, int layer, struct diag *diag)
{
    double pitch = design->layers.list[layer].pitch;
    double pixel = design->slm.pitch, ratio = pitch / pixel;
    if (ratio > 0.5 && fabs(ratio - round(ratio)) <= 1e-4)
        return true;
    double below = fmax(floor(ratio), 1);
    char hint[128];
    snprintf(hint, sizeof hint, "use pitch=\"%s um\" or \"%s um\"",
             units_figures(below * pixel * 1e6, 8).text,
             units_figures((below + 1) * pixel * 1e6, 8).text);
    return diag_error(diag, design_layer_place(design, layer, "pitch"), hint,
                      "a neuron of %s is not a whole number of the panel's %s pixels",
                      units_show(UNIT_LENGTH, pitch).text, units_show(UNIT_LENGTH, pixel).text);
}

static bool check_fit(const struct design *design, int layer, struct diag *diag)
{
    double bin = round(design->layers.list[layer].pitch / design->slm.pitch);
    struct shape neurons = design->layers.list[layer].pixels, panel = design->slm.pixels;
    if (neurons.columns * bin <= panel.columns && neurons.rows * bin <= panel.rows)
        return true;
    char hint[128];
    snprintf(hint, sizeof hint, "at this pitch it has room for %.0f x %.0f neurons",
             floor(panel.columns / bin), floor(panel.rows / bin));
    return diag_error(
        diag, design_layer_place(design, layer, "pixels"), hint,
        "a layer takes %.0f x %.0f panel pixels, and does not fit the panel's %d x %d",
        neurons.columns * bin, neurons.rows * bin, panel.columns, panel.rows);
}

static bool lies_on_panel(const struct design *design, struct region region)
{
    return region.x >= 0 && region.y >= 0 &&
           region.x <= design->slm.pixels.columns - region.size.columns &&
           region.y <= design->slm.pixels.rows - region.size.rows;
}

static bool overlap(struct region a, struct region b)
{
    return a.x < b.x + b.size.columns && b.x < a.x + a.size.columns && a.y < b.y + b.size.rows &&
           b.y < a.y + a.size.rows;
}

static void hint_at_fold(const struct design *design, int layer, char *hint, size_t size)
{
    snprintf(hint, size,
             "the beam moves %.0f pixels with each pass, and a layer is %d wide: change x, the "
             "incidence or the spacing",
             fabs(fold_reach(design, fold_first(design, layer) + 1).x),
             layout_size(design, layer).columns);
}

static bool check_on_panel(const struct design *design, int layer, struct diag *diag)
{
    struct shape size = layout_size(design, layer), panel = design->slm.pixels;
    if (lies_on_panel(design, layout_region(design, layer)))
        return true;
    char hint[160];
    snprintf(hint, sizeof hint, "its top-left pixel may have x from 0 to %d, and y from 0 to %d",
             panel.columns - size.columns, panel.rows - size.rows);
    if (fold_first(design, layer) != fold_last(design, layer) && design->slm.incidence != 0)
        hint_at_fold(design, layer, hint, sizeof hint);
    return diag_error(diag, design->slm.places[layer].place, hint,
                      "layer %d runs off the %d x %d panel", layer + 1, panel.columns, panel.rows);
}

static bool check_apart(const struct design *design, int layer, int other, struct diag *diag)
{
    const struct slm_place *place = &design->slm.places[layer];
    struct region own = layout_region(design, layer), earlier = layout_region(design, other);
    if (design->slm.places[other].frame != place->frame || !overlap(own, earlier))
        return true;
    char hint[160];
    snprintf(hint, sizeof hint,
             "keep them %d pixels apart in x or %d in y, or give one another frame",
             (own.x < earlier.x ? own : earlier).size.columns,
             (own.y < earlier.y ? own : earlier).size.rows);
    if (fold_returns(design, layer) && design->slm.incidence != 0)
        hint_at_fold(design, layer, hint, sizeof hint);
    return diag_error(diag, place->place, hint, "layer %d overlaps layer %d in frame %d", layer + 1,
                      other + 1, place->frame + 1);
}

static bool check_way(const struct design *design, int layer, struct diag *diag)
{
    if (layer == 0 || design_gap(design, layer) > 0)
        return true;
    return diag_error(
        diag, design_layer_place(design, layer, "pixels"),
        "list the gap between them, or the relay that images one on the other",
        "layer %d touches layer %d, but a panel reflects, and so cannot touch another", layer + 1,
        layer);
}

bool rules_check_layout(const struct design *design, int stack, struct diag *diag)
{
    bool whole = true, fits = true, placed = true;
    for (int layer = 0; layer < (design->optics.abridged ? 1 : design->layers.count); layer++) {
        whole &= check_pitch(design, layer, diag);
        fits &= check_fit(design, layer, diag);
        fits &= check_way(design, layer, diag);
    }
    if (!fits)
        return false;
    for (int layer = 0; layer < design->slm.place_count; layer++) {
        placed &= check_on_panel(design, layer, diag);
        for (int other = 0; other < layer; other++)
            placed &= check_apart(design, layer, other, diag);
    }
    placed = placed && rules_check_fold(design, diag);
    bool aimed = fabs(design->slm.incidence) < M_PI / 2 && rules_check_beam(design, stack, diag);
    aimed = aimed && (!design->optics.abridged || rules_check_stray(design, stack, diag));
    return whole && placed && aimed;
}

static bool check_margin_fits(const struct design *design, int layer, struct diag *diag)
{
    const struct layer *own = &design->layers.list[layer];
    struct shape panel = design->slm.pixels;
    double bin = layout_bin(design, layer);
    double across = bin * own->margin.columns, down = bin * own->margin.rows;
    if (across < panel.columns && down < panel.rows &&
        lies_on_panel(design, layout_extent(design, layer)))
        return true;
    return diag_error(diag, design_layer_place(design, layer, "surround"),
                      "move the layer from the panel's edge, shorten the gaps round it, or use "
                      "surround=\"opaque\"",
                      "layer %d's open surround runs off the %d x %d panel: light uses %.0f pixels "
                      "to each side of the layer, and %.0f above and below",
                      layer + 1, panel.columns, panel.rows, across, down);
}

static bool has_flat_surround(const struct design *design, int layer)
{
    return design->layers.list[layer].surround == SURROUND_OPEN &&
           !grating_present(layout_place(design, layer).carrier);
}

/* Two flat surrounds show the same, and so may share pixels. */
static bool check_margin_apart(const struct design *design, int layer, int other, struct diag *diag)
{
    struct region extent = layout_extent(design, layer), own = layout_region(design, layer);
    bool alike = has_flat_surround(design, layer) && has_flat_surround(design, other);
    if (layout_place(design, other).frame != layout_place(design, layer).frame ||
        !overlap(extent, alike ? layout_region(design, other) : layout_extent(design, other)))
        return true;
    return diag_error(diag, design_layer_place(design, layer, "surround"),
                      "move them apart, give one another frame, or use surround=\"opaque\"",
                      "layer %d's open surround overlaps layer %d%s: light uses %d pixels to each "
                      "side of the layer, and %d above and below",
                      layer + 1, other + 1,
                      overlap(extent, layout_region(design, other)) ? "" : "'s", own.x - extent.x,
                      own.y - extent.y);
}

bool rules_check_margins(const struct design *design, struct diag *diag)
{
    const struct layers_spec *layers = &design->layers;
    bool fit = true, apart = true;
    for (int layer = 0; layer < layers->count; layer++)
        fit &= check_margin_fits(design, layer, diag);
    for (int layer = 0; fit && layer < layers->count; layer++)
        for (int other = 0; other < layers->count; other++)
            if (other != layer && layers->list[layer].surround == SURROUND_OPEN)
                apart &= check_margin_apart(design, layer, other, diag);
    return fit && apart;
}
