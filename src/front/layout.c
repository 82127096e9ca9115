/* The automatic layout of detectors. They stand in about sqrt(count) rows, the longer rows in the
 * middle, each spread over the whole span: 3-4-3 for ten. Classes run in reading order, and with a
 * differential readout the negative detectors follow all the positive ones. */
#include "front/layout.h"

#include "base/numeric.h"
#include "front/reader.h"
#include "ir/rays.h"

#include <stdio.h>

/* Shares of the window: a detector, the usual span, and the span at which detectors shrink. */
static const double detector_share = 0.06, span_share = 0.4, crowded_share = 0.6;
static const double usual_gap = 0.5; /* between neighbours, in detectors */

/* With no layers, the field of view is twice the object, in so many cells. */
enum { BARE_CELLS = 128 };

struct grid {
    int count, rows, columns;
};

/* Drops the last bits of a product, so that 84 pixels of 0.4 mm read as 33.6 mm. */
static double tidy(double length)
{
    (void)units_number(units_figures(length, 12).text, 0, &length);
    return length;
}

static double rounded(double length)
{
    (void)units_number(units_figures(length, 2).text, 0, &length);
    return length;
}

/* Through lenses, a grid is seen as its image or as the far field of its band, whichever is wider.
 */
static struct window seen_through(struct window window, double magnification, double distance,
                                  double wavelength)
{
    struct vec2 size = window_size(window), *pitch = &window.pitch;
    double far = fabs(distance) * wavelength;
    if (fabs(magnification) * size.y >= far / pitch->y)
        *pitch = (struct vec2){tidy(fabs(magnification) * pitch->x),
                               tidy(fabs(magnification) * pitch->y)};
    else
        *pitch = (struct vec2){rounded(far / size.x), rounded(far / size.y)};
    return window;
}

void layout_fields_of_view(struct design *design)
{
    struct optics *optics = &design->optics;
    const struct layers_spec *layers = &design->layers;
    double wavelength = design_least_wavelength(design);
    if (design_is_imager(design))
        return;
    int first = optics_place(optics, layers, 0),
        last = optics_place(optics, layers, layers->count - 1);
    struct rays in = rays_between(optics, 0, -1, first);
    struct rays out = rays_between(optics, 0, last, optics->count);
    if (!layers->count) {
        struct vec2 size = design->input.size;
        optics->entrance = (struct window){{BARE_CELLS, BARE_CELLS},
                                           {2 * size.x / BARE_CELLS, 2 * size.y / BARE_CELLS}};
        optics->exit = seen_through(optics->entrance, out.a, out.b, wavelength);
        return;
    }
    optics->entrance = design_layer_window(design, 0);
    optics->exit = design_layer_window(design, layers->count - 1);
    if (optics_count(optics, COMPONENT_LENS, -1, first))
        optics->entrance = seen_through(optics->entrance, in.d, in.b, wavelength);
    if (optics_count(optics, COMPONENT_LENS, last, optics->count))
        optics->exit = seen_through(optics->exit, out.a, out.b, wavelength);
}

/* By whole pitches on either side, so that the grid stays in step. */
static int widened(int count, double pitch, double length)
{
    return count + 2 * (int)clamp(ceil((length / pitch * (1 - ROUNDING) - count) / 2), 0, 1 << 20);
}

static void widen(struct window *window, struct vec2 size)
{
    window->shape = (struct shape){widened(window->shape.columns, window->pitch.x, size.x),
                                   widened(window->shape.rows, window->pitch.y, size.y)};
}

void layout_widen_exit(struct design *design)
{
    const struct detectors_spec *detectors = &design->detectors;
    if (design->optics.abridged)
        return;
    widen(&design->optics.exit, design->sensor.size);
    widen(&design->optics.exit, (struct vec2){detectors->span, detectors->span});
    for (const struct detector *own = detectors->list; own < detectors->list + detectors->count;
         own++)
        widen(&design->optics.exit, (struct vec2){2 * fabs(own->centre.x) + own->size.x,
                                                  2 * fabs(own->centre.y) + own->size.y});
}

static double shorter_side(struct window window)
{
    return fmin(window_size(window).x, window_size(window).y);
}

double layout_share(struct window window, double share)
{
    double pitch = window.pitch.y;
    return tidy(pitch * fmax(round(share * shorter_side(window) / pitch), 1));
}

struct vec2 layout_fit(double side, struct shape shape)
{
    double longer = MAX(shape.columns, shape.rows);
    return (struct vec2){tidy(side * shape.columns / longer), tidy(side * shape.rows / longer)};
}

static struct grid grid_for(int count)
{
    int rows = MAX((int)lround(sqrt(count)), 1);
    return (struct grid){count, rows, (count + rows - 1) / rows};
}

static int row_length(struct grid grid, int row)
{
    int longer = grid.count % grid.rows, first = (grid.rows - longer) / 2;
    return grid.count / grid.rows + (row >= first && row < first + longer);
}

/* The span that the grid takes with `gap` detectors between neighbours. */
static double span_needed(struct grid grid, struct vec2 size, double gap)
{
    return fmax(size.x * (grid.columns + gap * (grid.columns - 1)),
                size.y * (grid.rows + gap * (grid.rows - 1)));
}

static void choose_size(struct design *design, struct grid grid)
{
    struct detectors_spec *detectors = &design->detectors;
    if (detectors->size.x > 0)
        return;
    double pitch = design->optics.exit.pitch.y;
    double room =
        detectors->span > 0 ? detectors->span : crowded_share * shorter_side(design->optics.exit);
    double most = room / span_needed(grid, (struct vec2){1, 1}, usual_gap);
    double whole = pitch * fmax(floor(most / pitch + ROUNDING), 1);
    double side = fmin(layout_share(design->optics.exit, detector_share), whole);
    double touching = (detectors->span > 0 ? detectors->span : shorter_side(design->optics.exit)) /
                      span_needed(grid, (struct vec2){1, 1}, 0);
    side = tidy(fmin(side, touching));
    detectors->size = (struct vec2){side, side};
}

/* Where the detector `index` of `count` stands along one axis. Its edges move onto the pixels'
 * edges where there is room for that, so that each detector is simulated alike. */
static double position(int index, int count, double span, double size, double pitch, int pixels)
{
    double step = count > 1 ? (span - size) / (count - 1) : 0;
    double centre = (index - (count - 1) / 2.0) * step, distance = fabs(centre);
    double offset = pixels % 2 / 2.0, edge = (distance + size / 2) / pitch - offset;
    double snapped = (round(edge) + offset) * pitch - size / 2;
    if (snapped + size / 2 > span / 2 * (1 + ROUNDING))
        snapped -= pitch;
    bool room = distance > 0 && step - size >= 2 * pitch;
    return tidy(copysign(room ? snapped : distance, centre)) + 0.0;
}

static void place_detectors(struct design *design, struct grid grid)
{
    struct detectors_spec *detectors = &design->detectors;
    struct vec2 pitch = design->optics.exit.pitch, size = detectors->size;
    struct shape pixels = design->optics.exit.shape;
    for (int row = 0; row < grid.rows; row++)
        for (int column = 0, length = row_length(grid, row); column < length; column++) {
            int index = detectors->count++;
            detectors->list[index] = (struct detector){
                .class_index = index % design->class_count,
                .sign = index < design->class_count ? 1 : -1,
                .centre = {position(column, length, detectors->span, size.x, pitch.x,
                                    pixels.columns),
                           position(grid.rows - 1 - row, grid.rows, detectors->span, size.y,
                                    pitch.y, pixels.rows)},
                .size = size,
                .place = design_place(design, "detectors")};
        }
}

static bool check_span(const struct design *design, struct grid grid, struct diag *diag)
{
    const struct detectors_spec *detectors = &design->detectors;
    double window = shorter_side(design->optics.exit),
           needed = span_needed(grid, detectors->size, 0);
    char hint[160];
    (void)snprintf(hint, sizeof hint, "use a span of %s or less, or larger layers", LENGTH(window));
    if (detectors->span > window * (1 + ROUNDING))
        return diag_error(diag, design_place(design, "detectors.span"), hint,
                          "the detectors do not fit: they span %s, and the layers are %s across",
                          LENGTH(detectors->span), LENGTH(window));
    if (needed <= detectors->span * (1 + ROUNDING))
        return true;
    (void)snprintf(hint, sizeof hint, "use a size of %s or less, or %s",
                   LENGTH(detectors->span / MAX(grid.columns, grid.rows)),
                   needed <= window ? "a wider span" : "larger layers");
    return diag_error(diag, design_place(design, "detectors.size"), hint,
                      "%d detectors of %s overlap: they need %s across, and have %s", grid.count,
                      LENGTH(fmax(detectors->size.x, detectors->size.y)), LENGTH(needed),
                      LENGTH(detectors->span));
}

bool layout_detectors(struct design *design, struct diag *diag)
{
    struct detectors_spec *detectors = &design->detectors;
    struct grid grid =
        grid_for(design->class_count * (detectors->readout == READOUT_DIFFERENTIAL ? 2 : 1));
    choose_size(design, grid);
    if (detectors->span == 0)
        detectors->span = tidy(fmin(fmax(layout_share(design->optics.exit, span_share),
                                         span_needed(grid, detectors->size, usual_gap)),
                                    shorter_side(design->optics.exit)));
    if (!check_span(design, grid, diag))
        return false;
    detectors->list = ARENA_NEW(&design->arena, struct detector, (size_t)grid.count);
    if (!detectors->list)
        return diag_no_memory(diag);
    detectors->count = 0;
    place_detectors(design, grid);
    return true;
}

void layout_size_detectors(struct design *design)
{
    struct detectors_spec *detectors = &design->detectors;
    choose_size(design, grid_for(detectors->count));
    for (int i = 0; i < detectors->count; i++)
        if (detectors->list[i].size.x == 0)
            detectors->list[i].size = detectors->size;
}
