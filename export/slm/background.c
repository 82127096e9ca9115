/* What a frame shows round its layers. A panel cannot absorb the light that misses a layer, nor
 * turn it through a much wider angle than the layer does. But that light is already on its way out,
 * so each side has a grating that turns it along that side: no order of it points back in, whatever
 * the crosstalk or the wavelength, and the wave from the layer's edge is taken off the axis. */
#include "export/slm/background.h"

#include "base/numeric.h"
#include "export/slm/layout.h"

/* The period of a carrier with the dump grating added, in the sense that keeps it coarse. */
static double with_dump(double carrier)
{
    double frequency = carrier != 0 ? 1 / carrier : 0;
    frequency += (frequency < 0 ? 1.0 : -1.0) / DUMP_PERIOD;
    return frequency != 0 ? 1 / frequency : 0;
}

/* The layer's carrier goes on over its surround, so that both keep to one axis. */
struct background_gratings background_round(const struct design *design, int layer)
{
    struct vec2 carrier = layout_place(design, layer).carrier;
    if (design->slm.background != BACKGROUND_GRATING)
        return (struct background_gratings){{0, 0}, {0, 0}};
    return (struct background_gratings){{carrier.x, with_dump(carrier.y)},
                                        {with_dump(carrier.x), carrier.y}};
}

struct backdrop {
    struct region extent;
    struct vec2 beside, above; /* steps of delay */
};

static struct vec2 step_at(const struct backdrop *surrounds, int count, int column, int row)
{
    struct vec2 step = {0, 0};
    for (int i = 0, nearest = INT32_MAX; i < count; i++) {
        const struct backdrop *layer = &surrounds[i];
        struct region own = layer->extent;
        int across = MAX(own.x - column, column - (own.x + own.size.columns - 1));
        int down = MAX(own.y - row, row - (own.y + own.size.rows - 1));
        if (MAX(across, down) < nearest) {
            nearest = MAX(across, down);
            step = across >= down ? layer->beside : layer->above;
        }
    }
    return step;
}

void background_fill(const struct slm_panel *panel, struct image *frame, int number)
{
    const struct design *design = panel->design;
    struct backdrop surrounds[MAX_LAYERS];
    int count = 0;
    for (int layer = 0; layer < design->layers.count; layer++) {
        struct slm_place place = layout_place(design, layer);
        struct background_gratings gratings = background_round(design, layer);
        if (place.frame == number)
            surrounds[count++] =
                (struct backdrop){layout_extent(design, layer), grating_step(gratings.beside),
                                  grating_step(gratings.above)};
    }
    size_t index = 0;
    for (int row = 0; row < frame->rows; row++)
        for (int column = 0; column < frame->columns; column++) {
            struct vec2 step = step_at(surrounds, count, column, row);
            panel_set(panel, frame, index++, step.x * column + step.y * row);
        }
}
