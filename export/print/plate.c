/* The outline, key and label of a plate. One notch off the centre of one edge is moved by every
 * flip and turn. */
#include "export/print/plate.h"

#include "base/numeric.h"
#include "export/print/zgrid.h"

#include <stdio.h>
#include <string.h>

enum { GLYPH_COLUMNS = 3, GLYPH_ROWS = 5, LABEL_DOTS = 4 * (GLYPH_COLUMNS + 1) };

static const char glyph_names[] = "0123456789DT";
/* An octal digit is a row of dots, from the top. */
static const unsigned glyphs[] = {075557, 026227, 071747, 071717, 055711, 074717,
                                  074757, 071111, 075757, 075717, 065556, 072222};

/* At most `length`, and a whole multiple or fraction of the pitch: the edges of the key and the
 * label then leave no slivers beside those of the pixels. */
static double in_step(const struct plate *plate, double length)
{
    double pitches = length / plate->pitch;
    return plate->pitch * (pitches >= 1 ? floor(pitches + 1e-9) : 1 / ceil(1 / pitches - 1e-9));
}

static struct box key_of(const struct plate *plate)
{
    double width = plate->array.right - plate->array.left;
    double inset = in_step(plate, width / 8), notch = in_step(plate, fmin(plate->frame, width / 4));
    return (struct box){plate->array.left + inset, plate->outline.bottom,
                        plate->array.left + inset + notch,
                        plate->outline.bottom + plate->frame / 2};
}

struct plate plate_of(const struct design *design, const struct medium *medium)
{
    struct plate plate = {.print = &design->print,
                          .pitch = MILLIMETRES * design->layers.pitch,
                          .frame = MILLIMETRES * design->print.frame,
                          .thickness = MILLIMETRES * (medium->base + medium_relief(medium))};
    struct shape pixels = design->layers.pixels;
    plate.array = box_about((struct vec2){0, 0},
                            (struct vec2){pixels.columns * plate.pitch, pixels.rows * plate.pitch});
    plate.outline = box_grown(plate.array, plate.frame);
    if (plate.frame > 0)
        plate.key = key_of(&plate);
    return plate;
}

void sketch_label(struct sketch *sketch, const char *label, struct vec2 top_left, struct vec2 dot,
                  double height)
{
    for (int i = 0; label[i]; i++) {
        unsigned glyph = glyphs[strchr(glyph_names, label[i]) - glyph_names];
        for (int at = 0; at < GLYPH_ROWS * GLYPH_COLUMNS; at++) {
            int row = at / GLYPH_COLUMNS, column = i * (GLYPH_COLUMNS + 1) + at % GLYPH_COLUMNS;
            double left = top_left.x + column * dot.x, top = top_left.y - row * dot.y;
            if (glyph >> (GLYPH_ROWS * GLYPH_COLUMNS - 1 - at) & 1)
                sketch_box(sketch, (struct box){left, top - dot.y, left + dot.x, top}, height);
        }
    }
}

static void engrave(const struct plate *plate, const char *label, struct sketch *sketch)
{
    double width = plate->array.right - plate->array.left;
    struct vec2 dot = {.y = fmin(plate->frame / (GLYPH_ROWS + 2), width / LABEL_DOTS)};
    dot.x = in_step(plate, fmin(1.4 * dot.y, width / LABEL_DOTS));
    double top = plate->array.top + (plate->frame + GLYPH_ROWS * dot.y) / 2;
    double height = MILLIMETRES * zgrid_below(plate->print, plate->thickness / MILLIMETRES / 2);
    sketch_label(sketch, label, (struct vec2){plate->array.left, top}, dot, height);
}

void plate_sketch(const struct plate *plate, const char *label, struct sketch *sketch)
{
    sketch_box(sketch, plate->outline, plate->thickness);
    sketch_box(sketch, plate->key, 0);
    if (plate->frame > 0)
        engrave(plate, label, sketch);
}

bool plate_relief(const struct stack *stack, int layer, struct relief *relief)
{
    const struct medium *medium = stack->medium;
    struct shape pixels = stack->design->layers.pixels;
    float *heights = MEM_NEW(float, shape_area(pixels));
    if (!heights)
        return false;
    const uint16_t *level = stack->model->level + model_offset(stack->model, stack->index, layer);
    for (size_t i = 0; i < shape_area(pixels); i++)
        heights[i] = (float)(MILLIMETRES * (medium->base + medium->height[level[i]]));
    char label[16];
    snprintf(label, sizeof label, "%02d", layer + 1);
    struct plate plate = plate_of(stack->design, medium);
    struct sketch sketch = {0};
    plate_sketch(&plate, label, &sketch);
    sketch_cells(&sketch, plate.array, pixels, heights);
    bool ok = sketch_finish(&sketch, relief);
    mem_free(heights);
    return ok;
}

bool plate_fits_bed(const struct print_spec *print, struct box part)
{
    double width = (part.right - part.left) / MILLIMETRES - 1e-9;
    double depth = (part.top - part.bottom) / MILLIMETRES - 1e-9;
    struct vec2 bed = print->bed;
    return bed.x <= 0 || (width <= bed.x && depth <= bed.y) || (depth <= bed.x && width <= bed.y);
}
