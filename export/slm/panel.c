/* One panel with its calibration. A pixel shows the code whose delay is nearest, round the circle,
 * to  phase + carrier + sign 2 pi map / wrap.  The map is in panel codes, so on a linear panel this
 * is  code = round(sign (phase + carrier) G / 2 pi + map G / wrap) mod G. */
#include "export/slm/panel.h"

#include "base/numeric.h"
#include "base/units.h"
#include "export/slm/formats.h"
#include "export/slm/layout.h"

#include <stdio.h>
#include <stdlib.h>

/* How far past its largest value a map may be said to wrap. */
static const double WRAP_SLACK = 1.03;

static int largest_sample(const struct image *map)
{
    int largest = 0;
    for (size_t i = 0; i < (size_t)map->columns * map->rows; i++)
        largest = MAX(largest, map->sample[i]);
    return largest;
}

/* Whether neighbours jump by nearly the whole range, as they do where a smooth map wraps. */
static bool shows_wraps(const struct image *map, int largest)
{
    int jump = largest - largest / 16, count = 0;
    for (size_t row = 1; row < (size_t)map->rows; row++)
        for (size_t column = 1; column < (size_t)map->columns; column++) {
            const uint16_t *here = map->sample + row * map->columns + column;
            count += abs(*here - here[-1]) > jump || abs(*here - here[-map->columns]) > jump;
        }
    return count >= MIN(map->columns, map->rows) / 2;
}

static bool check_wrap(const struct panel *panel, struct diag *diag)
{
    const struct design *design = panel->design;
    bool given = design->slm.correction_wrap > 0;
    struct place place = design_place(design, given ? "slm.correction-wrap" : "slm.correction");
    int largest = largest_sample(&panel->correction);
    bool wraps = shows_wraps(&panel->correction, largest);
    char hint[128];
    snprintf(hint, sizeof hint, "give the map's value for one turn, such as correction-wrap=\"%d\"",
             largest + largest % 2);
    if (largest > panel->wrap && (wraps || (!given && largest >= panel->response.codes)))
        return diag_error(diag, place, hint,
                          "the correction reaches %d, but is taken to wrap at %s", largest,
                          units_figures(panel->wrap, 6).text);
    if (wraps && panel->wrap > WRAP_SLACK * (largest + 1))
        diag_warning(diag, place, hint,
                     "the correction jumps back at about %d, but is taken to wrap at %s: each jump "
                     "would leave a step in the wavefront",
                     largest, units_figures(panel->wrap, 6).text);
    return true;
}

bool panel_open(const struct design *design, struct panel *panel, struct diag *diag)
{
    const struct slm_spec *slm = &design->slm;
    *panel = (struct panel){.design = design};
    bool valid = response_load(design, &panel->response, diag);
    if (!slm->correction)
        return valid;
    panel->wrap = slm->correction_wrap > 0 ? slm->correction_wrap
                  : slm->grey_2pi > 0      ? slm->grey_2pi
                                           : panel->response.codes;
    return frame_read_grey(slm, slm->correction, &panel->correction, diag) &&
           check_wrap(panel, diag) && valid;
}

void panel_free(struct panel *panel)
{
    response_free(&panel->response);
    image_free(&panel->correction);
}

static double correction_at(const struct panel *panel, size_t index)
{
    if (!panel->correction.sample)
        return 0;
    return panel->response.sign * TWO_PI * panel->correction.sample[index] / panel->wrap;
}

void panel_set(const struct panel *panel, struct image *frame, size_t index, double delay)
{
    /* The nudge sends a delay halfway between two codes to the higher, whatever the rounding. */
    double nudge = panel->response.sign * 1e-10;
    frame->sample[index] =
        response_code(&panel->response, delay + correction_at(panel, index) + nudge);
}

double panel_delay(const struct panel *panel, const struct image *frame, size_t index)
{
    return panel->response.delay[frame->sample[index]] - correction_at(panel, index);
}

double panel_grating(const struct panel *panel, const struct slm_place *place, size_t index)
{
    struct vec2 step = grating_step(place->carrier);
    int columns = panel->design->slm.pixels.columns;
    int column = (int)(index % columns), row = (int)(index / columns);
    return step.x * (column - place->x) + step.y * (row - place->y);
}

void panel_fill(const struct panel *panel, struct image *frame, struct vec2 periods)
{
    struct vec2 step = grating_step(periods);
    size_t index = 0;
    for (int row = 0; row < frame->rows; row++)
        for (int column = 0; column < frame->columns; column++)
            panel_set(panel, frame, index++, step.x * column + step.y * row);
}

void panel_draw(const struct panel *panel, struct image *frame, const struct slm_place *place,
                double (*delay)(const void *context, int column, int row), const void *context)
{
    struct shape size = layout_size(panel->design);
    for (int row = 0; row < size.rows; row++)
        for (int column = 0; column < size.columns; column++) {
            double wanted = delay(context, column, row);
            size_t index = layout_index(panel->design, place, column, row);
            if (!isnan(wanted))
                panel_set(panel, frame, index, wanted + panel_grating(panel, place, index));
        }
}
