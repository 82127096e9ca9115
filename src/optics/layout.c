/* The geometry of a stack. A misplaced layer keeps its own grid, and the hops to and from it carry
 * the offset. */
#include "optics/layout.h"

#include "base/numeric.h"
#include "optics/object.h"
#include "optics/relief.h"
#include "optics/tilt.h"

/* Relief is tall when light spreads by more than this share of a neuron in crossing it. */
#define TALL 0.25
/* A square's spectrum is a sinc. Three taps follow it with 0.04 near the axis, and with 0.09 at the
 * edge of the band. */
#define SPILL 0.06F
/* Four points give a cosine, for which those figures are 0.03 and 0.07. */
#define BLOCK_SPILL 0.035F
/* Shadows take about 250 bytes a neuron. */
#define MOST_SHADOW_NEURONS 1e6

enum { REACH_MARGIN = 3, LEAST_WALK = 16, LEAST_GAP = 4, LEAST_SHADOW_LEVELS = 8 };

double layout_least_gap(const struct design *design)
{
    double gap = INFINITY;
    for (int i = 0; i <= design->layers.count; i++)
        gap = fmin(gap, design->layers.gap[i]);
    return gap;
}

static const struct medium *medium_of(const struct plan *plan, int channel)
{
    return &plan->media[design_stack_of(plan->design, channel)];
}

/* Whether the higher orders of a neuron walk many neurons away from it in every gap. */
static bool orders_leave(const struct plan *plan)
{
    const struct design *design = plan->design;
    double pitch = design->layers.pitch;
    for (int channel = 0; channel < design->source.channel_count; channel++) {
        const struct medium *medium = medium_of(plan, channel);
        double wavelength = design->source.wavelength[channel];
        double gap = layout_least_gap(design) - (medium->base + medium_relief(medium));
        if (wavelength * gap < LEAST_WALK * square(pitch) ||
            gap < LEAST_GAP * fmax(pitch, wavelength))
            return false;
    }
    return true;
}

/* Etch masks leave slivers, and few levels are trained along chords; shadows have neither. */
static bool suits_shadows(const struct design *design, const struct medium *media)
{
    double neurons = (double)shape_area(design->layers.pixels) * design->layers.count *
                     design->source.channel_count;
    return layout_any_tall(design, media) && !media->etch_masks &&
           media_least_levels(design, media) >= LEAST_SHADOW_LEVELS &&
           neurons <= MOST_SHADOW_NEURONS;
}

static int slices_for(const struct plan *plan, int channel)
{
    const struct design *design = plan->design;
    return relief_slices(medium_relief(medium_of(plan, channel)),
                         design->source.wavelength[channel], design->layers.pitch);
}

static int most_slices(const struct plan *plan)
{
    int slices = 0;
    for (int channel = 0; channel < plan->design->source.channel_count; channel++)
        slices = MAX(slices, slices_for(plan, channel));
    return slices;
}

struct layout layout_of(const struct plan *plan)
{
    const struct design *design = plan->design;
    struct layout layout = {.samples = MAX(plan->samples, 1)};
    if (!design->layers.count) { /* a perfect imager shows the cells themselves */
        layout.pitch = (struct vec2){design->input.size.x / plan->image.columns,
                                     design->input.size.y / plan->image.rows};
        layout.object = layout.layer = layout.window = plan->image;
        return layout;
    }
    struct vec2 pitch = design_beam_pitch(design);
    layout.pitch = (struct vec2){pitch.x / layout.samples, pitch.y / layout.samples};
    layout.layer = (struct shape){design->layers.pixels.columns * layout.samples,
                                  design->layers.pixels.rows * layout.samples};
    layout.object = object_grid(design->input.size, layout.pitch);
    layout.window = detection_window(design, layout.layer, layout.pitch, plan->view);
    layout.thick = plan->thick && medium_relief(plan->media) > 0;
    if (design->layers.model == NEURON_PIXEL && layout.samples == 1 && !layout.thick &&
        orders_leave(plan))
        layout.spill = plan->blocks ? BLOCK_SPILL : SPILL;
    if (plan->shadows && layout.spill > 0 && suits_shadows(design, plan->media))
        layout.shadow_slices = (most_slices(plan) + 1) / 2;
    return layout;
}

bool layout_is_tall(const struct design *design, const struct medium *media, int stack)
{
    double wavelength = design->source.masks == MASKS_SEPARATE ? design->source.wavelength[stack]
                                                               : design_longest_wavelength(design);
    return design->layers.count &&
           sqrt(wavelength * medium_relief(&media[stack])) > TALL * design->layers.pitch;
}

bool layout_any_tall(const struct design *design, const struct medium *media)
{
    for (int stack = 0; stack < design_stacks(design); stack++)
        if (layout_is_tall(design, media, stack))
            return true;
    return false;
}

int layout_slices(const struct plan *plan, int channel)
{
    return layout_of(plan).thick ? slices_for(plan, channel) : 0;
}

int layout_most_slices(const struct plan *plan)
{
    return layout_of(plan).thick ? most_slices(plan) : 0;
}

int layout_tilt_steps(const struct design *design, double tilt)
{
    double pitch = design->layers.pitch;
    struct vec2 reach = {pitch * design->layers.pixels.columns / 2,
                         pitch * design->layers.pixels.rows / 2};
    if (design->process == PROCESS_SLM) /* whose tilt only turns the beam */
        return 0;
    return tilt_repeats((struct vec2){tilt, tilt}, reach, design_longest_wavelength(design), pitch);
}

struct passage layout_passage(const struct design *design, int channel,
                              const struct unit_flaws *flaws)
{
    const struct material_spec *material = &design->material;
    double longer = flaws->wavelength;
    struct passage passage = {.wavelength = design->source.wavelength[channel] * (1 + longer),
                              .n = 1};
    if (design->process == PROCESS_PRINT || design->process == PROCESS_LITHOGRAPHY) {
        passage.n = material->n[channel] + longer * material->n_slope[channel] + flaws->index;
        passage.k = fmax(material->k[channel] + longer * material->k_slope[channel], 0);
    }
    return passage;
}

void layout_shifts(const struct plan *plan, int channel, const struct unit *unit,
                   struct vec2 *shifts)
{
    const struct design *design = plan->design;
    const struct medium *medium = medium_of(plan, channel);
    struct unit_flaws flaws = flaws_of_unit(unit);
    double n = layout_passage(design, channel, &flaws).n;
    double thickness = medium->base + medium_relief(medium) / 2;
    double foreshortening =
        design->layers.count ? design_beam_pitch(design).x / design->layers.pitch : 1;
    struct vec2 from = flaws.input_shift;
    for (int layer = 0; layer < design->layers.count; layer++) {
        struct placement place = flaws_of_placement(unit, design_stack_of(design, channel), layer);
        /* A tilted plate carries its relief sideways, and the beam part of the way with it. */
        struct vec2 at = {foreshortening * place.lateral.x + thickness * place.tilt.x,
                          place.lateral.y + thickness * place.tilt.y};
        double walk = thickness * (1 - 1 / n);
        shifts[layer] =
            (struct vec2){at.x - from.x - walk * place.tilt.x, at.y - from.y - walk * place.tilt.y};
        from = at;
    }
    shifts[design->layers.count] =
        (struct vec2){flaws.detector_shift.x - from.x, flaws.detector_shift.y - from.y};
}

int layout_reach(const struct plan *plan, int channel, int hop)
{
    const struct design *design = plan->design;
    if (plan->steepest <= 0 || !design->layers.count)
        return 0;
    struct vec2 pitches = layout_of(plan).pitch;
    double pitch = fmin(pitches.x, pitches.y);
    double sine = design->source.wavelength[channel] / (2 * pitch);
    /* The steepest rays are those of the band's corners. */
    double tangent = sine / sqrt(fmax(1 - 2 * square(sine), 1e-6));
    return (int)fmin(ceil(fmin(tangent, plan->steepest) * design->layers.gap[hop] / pitch), 1e6) +
           REACH_MARGIN;
}

void layout_crossings(const struct plan *plan, int channel, const struct unit *unit,
                      struct crossing *crossings)
{
    const struct design *design = plan->design;
    const struct medium *medium = medium_of(plan, channel);
    struct layout layout = layout_of(plan);
    struct unit_flaws flaws = flaws_of_unit(unit);
    struct vec2 shifts[MAX_LAYERS + 1];
    layout_shifts(plan, channel, unit, shifts);
    double relief = medium_relief(medium), behind = 0;
    double entry = medium->base + (layout.thick ? 0 : relief / 2);
    double exit = medium->base + (layout.thick ? relief : relief / 2);
    for (int hop = 0, layers = design->layers.count; hop <= layers; hop++) {
        double axial = hop < layers
                           ? flaws_of_placement(unit, design_stack_of(design, channel), hop).axial
                           : 0;
        crossings[hop] =
            (struct crossing){.passage = layout_passage(design, channel, &flaws),
                              .pitch = layout.pitch,
                              .model = layout.samples > 1 ? NEURON_PIXEL : design->layers.model,
                              .in = hop ? layout.layer : layout.object,
                              .out = hop < layers ? layout.layer : layout.window,
                              .shift = shifts[hop],
                              .even_band = layout.spill > 0,
                              .reach = layout_reach(plan, channel, hop)};
        crossings[hop].passage.air = design->layers.gap[hop] + axial - behind;
        crossings[hop].passage.slab = hop < layers ? entry : 0;
        behind = axial + exit;
    }
}
