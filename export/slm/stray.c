/* Follows stray light by paraxial rays. A beam is taken to be the object's shadow, widened by half
 * the band of the object or of an earlier layer, which is where most of their light goes. */
#include "export/slm/stray.h"

#include "base/numeric.h"
#include "export/slm/background.h"
#include "export/slm/layout.h"
#include "ir/rays.h"

/* Across an object: half the band of a picture of 32 cells. */
enum { OBJECT_CYCLES = 8 };

static int place_of(const struct design *design, int layer)
{
    return optics_place(&design->optics, &design->layers, layer);
}

static struct rays rays_from(const struct design *design, int stack, int layer, int place)
{
    return rays_between(&design->optics, stack, place_of(design, layer), place);
}

static struct vec2 halved(struct vec2 size)
{
    return (struct vec2){size.x / 2, size.y / 2};
}

/* Half the width, at a place, of the light that arrived at `layer`, had that been flat. */
static struct vec2 beam_half(const struct design *design, int stack, int layer, int place)
{
    const struct source_spec *source = &design->source;
    struct vec2 size = design->input.size;
    struct rays rays = rays_from(design, stack, -1, place);
    double shadow = fabs(rays.a + (source->distance > 0 ? rays.b / source->distance : 0)) / 2;
    double far = fabs(rays.b) * source->wavelength[stack] * OBJECT_CYCLES;
    struct vec2 spread = {far / size.x, far / size.y};
    for (int earlier = 0; earlier < layer; earlier++) {
        double reach = fabs(rays_from(design, stack, earlier, place).b) *
                       layout_cone(design, stack, earlier) / 2;
        spread = (struct vec2){fmax(spread.x, reach), fmax(spread.y, reach)};
    }
    return (struct vec2){shadow * size.x + spread.x, shadow * size.y + spread.y};
}

/* Half the size of what takes in light at a layer, or at the output. */
static struct vec2 plane_half(const struct design *design, int layer)
{
    const struct detectors_spec *detectors = &design->detectors;
    if (design->optics.abridged)
        return halved(window_size(design_layer_window(design, 0)));
    if (layer < design->layers.count)
        return halved(window_size((struct window){layer_cells(&design->layers.list[layer]),
                                                  design_layer_window(design, layer).pitch}));
    struct vec2 half = halved(design->sensor.size);
    for (const struct detector *own = detectors->list; own < detectors->list + detectors->count;
         own++)
        half = (struct vec2){fmax(half.x, fabs(own->centre.x) + own->size.x / 2),
                             fmax(half.y, fabs(own->centre.y) + own->size.y / 2)};
    return half.x > 0 ? half : halved(window_size(design->optics.exit));
}

struct vec2 stray_plain_turn(const struct design *design, int stack, int layer)
{
    struct vec2 angle = grating_deflection(design, stack, layout_place(design, layer).carrier);
    return (struct vec2){-angle.x, -angle.y};
}

struct vec2 stray_offset(const struct design *design, int stack, int layer, struct vec2 turn,
                         int place)
{
    struct rays rays = rays_from(design, stack, layer, place);
    return (struct vec2){(rays.flipped ? -rays.b : rays.b) * tan(turn.x), rays.b * tan(turn.y)};
}

struct vec2 stray_next_offset(const struct design *design, int stack, int layer, struct vec2 turn)
{
    return stray_offset(design, stack, layer, turn, place_of(design, layer + 1));
}

static bool misses_opening(const struct component *component, struct vec2 offset, struct vec2 half)
{
    struct vec2 nearest = {fmax(fabs(offset.x) - half.x, 0), fmax(fabs(offset.y) - half.y, 0)};
    if (component->diameter > 0)
        return hypot(nearest.x, nearest.y) >= component->diameter / 2;
    return component->size.x > 0 &&
           (nearest.x >= component->size.x / 2 || nearest.y >= component->size.y / 2);
}

const struct component *stray_stop(const struct design *design, int stack, int layer,
                                   struct vec2 turn)
{
    for (int place = place_of(design, layer) + 1; place < place_of(design, layer + 1); place++)
        if (misses_opening(&design->optics.list[place],
                           stray_offset(design, stack, layer, turn, place),
                           beam_half(design, stack, layer, place)))
            return &design->optics.list[place];
    return NULL;
}

bool stray_clears(const struct design *design, int stack, int layer, struct vec2 turn,
                  double spread)
{
    int from = place_of(design, layer), to = place_of(design, layer + 1);
    struct vec2 offset = stray_offset(design, stack, layer, turn, to);
    struct vec2 next = plane_half(design, layer + 1);
    struct vec2 own = optics_count(&design->optics, COMPONENT_LENS, from, to)
                          ? beam_half(design, stack, layer, to)
                          : plane_half(design, layer);
    return fabs(offset.x) >= own.x + next.x + spread || fabs(offset.y) >= own.y + next.y + spread;
}

/* Of the gratings beside a layer, or else of those above and below it. */
static struct vec2 dump_turn(const struct design *design, int stack, bool beside)
{
    return grating_deflection(
        design, stack, beside ? (struct vec2){0, DUMP_PERIOD} : (struct vec2){DUMP_PERIOD, 0});
}

const struct component *stray_background_stop(const struct design *design, int stack, int layer)
{
    const struct component *beside =
        stray_stop(design, stack, layer, dump_turn(design, stack, true));
    const struct component *above =
        stray_stop(design, stack, layer, dump_turn(design, stack, false));
    return beside && above ? MAX(beside, above) : NULL;
}

/* Half the width of the lit part of the panel that sends light into the next plane, along one axis.
 * The gratings on those two sides turn light along the other. */
static double reaching(const struct design *design, int stack, int layer, bool beside)
{
    struct vec2 turn = dump_turn(design, stack, beside), next = plane_half(design, layer + 1);
    if (stray_stop(design, stack, layer, turn) || stray_clears(design, stack, layer, turn, 0))
        return 0;
    return (beside ? next.x : next.y) /
           fabs(rays_from(design, stack, layer, place_of(design, layer + 1)).a);
}

double stray_background_share(const struct design *design, int stack, int layer)
{
    struct vec2 lit = beam_half(design, stack, layer, place_of(design, layer));
    struct vec2 own = plane_half(design, layer);
    double inner = fmin(own.x, lit.x) * fmin(own.y, lit.y);
    double outer = fmin(fmax(reaching(design, stack, layer, true), own.x), lit.x) *
                   fmin(fmax(reaching(design, stack, layer, false), own.y), lit.y);
    return stray_meets_field_stop(design, stack, layer) ? 0 : (outer - inner) / (lit.x * lit.y);
}

bool stray_meets_field_stop(const struct design *design, int stack, int layer)
{
    struct vec2 own = plane_half(design, layer);
    int last = place_of(design, layer + 1);
    for (int place = place_of(design, layer) + 1; place <= last; place++) {
        struct vec2 half = place < last ? halved(component_opening(&design->optics.list[place]))
                                        : plane_half(design, layer + 1);
        struct rays rays = rays_from(design, stack, layer, place);
        double blur = fabs(rays.b) * layout_cone(design, stack, layer);
        double scale = fabs(rays.a) * (1 + 1e-6);
        if (half.x > 0 && half.x + blur <= scale * own.x && half.y + blur <= scale * own.y)
            return true;
    }
    return false;
}
