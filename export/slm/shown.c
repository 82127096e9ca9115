/* The light that leaves a layer, worked out from the codes of its frame. A point passes
 *
 *     (amplitude[code] exp(i (blur(delay[code]) - correction)) + stray) exp(-i carrier).
 *
 * Crosstalk blurs the delay as the codes wrap it, with the carrier and the correction in it. The
 * carrier that is taken off is a smooth ramp, so its staircase loses light as it does on the panel.
 */
#include "export/slm/shown.h"

#include "base/numeric.h"
#include "export/slm/layout.h"

/* Points across a pixel, where anything changes within one; and the reach of crosstalk. */
enum { FEWEST_POINTS = 4, MOST_POINTS = 12, MOST_REACH = 64 };

struct raster {
    const struct shown_layer *layer;
    struct shape size; /* the layer's, in pixels */
    int points, reach;
    double weight[MOST_POINTS]
                 [2 * MOST_REACH + 1]; /* of each neighbour, at each point of a pixel */
    double *line;                      /* a row of delays, blurred down the columns */
};

static int points_across(const struct shown_layer *layer)
{
    if (layer->crosstalk > 0)
        return (int)clamp(ceil(1.2 / layer->crosstalk), FEWEST_POINTS, MOST_POINTS);
    return grating_present(layer->place.carrier) ? FEWEST_POINTS : 1;
}

static void set_weights(struct raster *raster)
{
    for (int point = 0; point < raster->points; point++) {
        double place = (point + 0.5) / raster->points - 0.5, below = 0;
        for (int k = -raster->reach; k <= raster->reach; k++) {
            double above = k == raster->reach
                               ? 1
                               : erfc((place - k - 0.5) / (raster->layer->crosstalk * M_SQRT2)) / 2;
            raster->weight[point][k + raster->reach] = above - below;
            below = above;
        }
    }
}

/* `column` and `row` count from the layer's top left in the frame, and may lie outside it. */
static size_t index_of(const struct shown_layer *layer, int column, int row)
{
    const struct image *frame = layer->frame;
    return (size_t)MIN(MAX(layer->place.y + row, 0), frame->rows - 1) * frame->columns +
           MIN(MAX(layer->place.x + column, 0), frame->columns - 1);
}

static void blur_down(const struct raster *raster, int y)
{
    const struct shown_layer *layer = raster->layer;
    const double *weight = raster->weight[y % raster->points] + raster->reach;
    for (int column = -raster->reach; column < raster->size.columns + raster->reach; column++) {
        double sum = 0;
        for (int k = -raster->reach; k <= raster->reach; k++) {
            size_t index = index_of(layer, column, y / raster->points + k);
            sum += weight[k] * layer->panel->response.delay[layer->frame->sample[index]];
        }
        raster->line[column + raster->reach] = sum;
    }
}

static double complex point_transmission(const struct raster *raster, int x, int y)
{
    const struct shown_layer *layer = raster->layer;
    const struct response *response = &layer->panel->response;
    int points = raster->points;
    size_t index = index_of(layer, x / points, y / points);
    int code = layer->frame->sample[index];
    double delay = panel_delay(layer->panel, layer->frame, index) - response->delay[code];
    for (int k = 0; k <= 2 * raster->reach; k++)
        delay += raster->weight[x % points][k] * raster->line[x / points + k];
    double complex shown = (response->amplitude ? response->amplitude[code] : 1) * cexp(I * delay);
    if (!grating_present(layer->place.carrier))
        return shown + layer->stray;
    struct vec2 step = grating_step(layer->place.carrier);
    double ramp = step.x * ((x + 0.5) / points - 0.5) + step.y * ((y + 0.5) / points - 0.5);
    return (shown + layer->stray) * cexp(-I * ramp);
}

/* The share of a cell that a point covers along an axis that has so many of each. In units of
 * 1 / (points cells) of the axis the sums are exact. */
static double coverage(int64_t cell, int64_t cells, int64_t point, int64_t points)
{
    int64_t start = MAX(cell * points, point * cells);
    int64_t end = MIN((cell + 1) * points, (point + 1) * cells);
    return (double)(end - start) / (double)points;
}

static void add_point(struct surface *surface, struct shape points, int64_t x, int64_t y,
                      double complex value)
{
    int64_t columns = surface->shape.columns, rows = surface->shape.rows;
    for (int64_t row = y * rows / points.rows; row * points.rows < (y + 1) * rows; row++)
        for (int64_t column = x * columns / points.columns;
             column * points.columns < (x + 1) * columns; column++)
            surface->transmission[row * columns + column] +=
                (float complex)(value * coverage(row, rows, y, points.rows) *
                                coverage(column, columns, x, points.columns));
}

bool shown_add(const struct shown_layer *layer, struct surface *surface)
{
    struct vec2 carrier = layer->place.carrier;
    struct raster raster = {.layer = layer,
                            .size = layout_size(layer->panel->design, layer->place.layer),
                            .points = points_across(layer),
                            .reach = (int)fmin(ceil(4 * layer->crosstalk), MOST_REACH)};
    raster.line = MEM_NEW(double, (size_t)raster.size.columns + 2 * (size_t)raster.reach);
    if (!raster.line)
        return false;
    set_weights(&raster);
    int across = raster.points;
    struct shape points = {raster.size.columns * across, raster.size.rows * across};
    double ramp_mean = grating_amplitude((struct vec2){carrier.x * across, carrier.y * across});
    for (int y = 0; y < points.rows; y++) {
        blur_down(&raster, y);
        for (int x = 0; x < points.columns; x++)
            add_point(surface, points, layer->place.flip & FLIP_X ? points.columns - 1 - x : x,
                      layer->place.flip & FLIP_Y ? points.rows - 1 - y : y,
                      ramp_mean * point_transmission(&raster, x, y));
    }
    mem_free(raster.line);
    return true;
}
