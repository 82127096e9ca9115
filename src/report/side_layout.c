/* Fits a train to the side view, whose lengths and heights may each differ a hundredfold. */
#include "report/side_view.h"

#include "base/numeric.h"
#include "ir/rays.h"

enum {
    TOUCHING = 12,      /* between two parts that touch */
    ALL_TOUCHING = 240, /* at most, for all such */
    GREATEST_RATIO = 12 /* of two heights, as drawn */
};

/* Whether a part follows a place with no distance between. A gap of no length is not a part. */
static bool touches_next(const struct optics *optics, int place)
{
    if (place >= 0 && optics->list[place].kind == COMPONENT_GAP)
        return false;
    for (int i = place + 1; i < optics->count; i++)
        if (optics->list[i].kind != COMPONENT_GAP || optics->list[i].length > 0)
            return optics->list[i].length == 0;
    return true;
}

/* Half of the length is shared evenly, so that a short gap among long ones keeps its label. */
static void lay_out_lengths(struct view *view)
{
    const struct optics *optics = &view->report->design->optics;
    int gaps = 0, touches = touches_next(optics, -1);
    for (int i = 0; i < optics->count; i++) {
        gaps += optics->list[i].length > 0;
        touches += touches_next(optics, i);
    }
    double touch = gaps ? fmin(TOUCHING, (double)ALL_TOUCHING / MAX(touches, 1))
                        : (double)(OUTPUT_X - OBJECT_X) / touches;
    double shared = OUTPUT_X - OBJECT_X - touches * touch;
    view->x[0] = OBJECT_X + touch * touches_next(optics, -1);
    for (int i = 0; i < optics->count; i++) {
        double length = optics->list[i].length;
        double share = length > 0 ? (1.0 / gaps + length / optics_length(optics)) / 2 : 0;
        view->x[i + 1] = view->x[i] + shared * share + touch * touches_next(optics, i);
    }
}

/* The object, a layer or the output: what the light fills, and the detail that spreads it. */
static struct window window_at(const struct design *design, int layer)
{
    struct window object = design->optics.entrance;
    object.pitch.y = design->input.size.y / object.shape.rows;
    return layer < 0                      ? object
           : layer < design->layers.count ? design_layer_window(design, layer)
                                          : design->optics.exit;
}

/* A ray between two windows is fixed by its place in each. Where one is the image of the other,
 * only the detail of the first limits its slope. */
static void bound_light(struct view *view, int layer)
{
    const struct design *design = view->report->design;
    const struct optics *optics = &design->optics;
    int from = optics_place(optics, &design->layers, layer - 1);
    int to = optics_place(optics, &design->layers, layer);
    struct window first = window_at(design, layer - 1);
    double start = window_size(first).y / 2, end = window_size(window_at(design, layer)).y / 2;
    double slope = fmin(1, design->source.wavelength[0] / (2 * first.pitch.y));
    double whole = fabs(rays_between(optics, 0, from, to).b);
    bool lensed = false;
    for (int place = from + 1; place < to; place++)
        lensed |= optics->list[place].focal_length != 0;
    for (int place = from + 1; place < to; place++) {
        struct rays in = rays_between(optics, 0, from, place - 1);
        struct rays out = rays_between(optics, 0, place - 1, to);
        double joined = (fabs(out.b) * start + fabs(in.b) * end) / whole;
        double spread = fabs(in.a) * start + fabs(in.b) * slope;
        view->light[place] = whole == 0 ? spread : lensed ? fmin(joined, spread) : joined;
    }
    view->light[to] = end;
}

static void lay_out_heights(struct view *view)
{
    const struct design *design = view->report->design;
    double least = design->input.size.y / 2;
    view->widest = fmax(least, design->sensor.size.y / 2);
    for (int layer = 0; layer <= design->layers.count; layer++) {
        bound_light(view, layer);
        least = fmin(least, window_size(window_at(design, layer)).y / 2);
    }
    for (int place = 0; place <= design->optics.count; place++) {
        if (place < design->optics.count && design->optics.list[place].kind == COMPONENT_GAP)
            continue;
        view->light[place] = fmin(view->light[place], view_opening(view, place));
        view->widest = fmax(view->widest, view->light[place]);
        least = fmin(least, view_opening(view, place));
    }
    double ratio = view->widest / least;
    view->power = view->stack || ratio <= GREATEST_RATIO ? 1 : log(GREATEST_RATIO) / log(ratio);
}

void view_lay_out(struct view *view)
{
    lay_out_lengths(view);
    lay_out_heights(view);
}

double view_height(const struct view *view, double metres)
{
    return copysign(TALLEST / 2.0 * pow(fabs(metres) / view->widest, view->power), metres);
}

double view_opening(const struct view *view, int place)
{
    const struct design *design = view->report->design;
    if (place >= design->optics.count)
        return INFINITY;
    const struct component *part = &design->optics.list[place];
    double height = component_opening(part).y;
    if (part->kind == COMPONENT_LAYER &&
        design->layers.list[part->number].surround == SURROUND_OPAQUE)
        height = window_size(design_layer_window(design, part->number)).y;
    return height > 0 ? height / 2 : INFINITY;
}
