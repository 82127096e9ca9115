/* Lays out the marks round a pixel array.
 *
 *             titles, one for each mask
 *          +----------------------------+
 *          | +        F L01           + |    + stacking crosses
 *   align  |        [ array  ]          |  align
 *          | +      depth pads        + |
 *          +----------------------------+    dicing lane
 *
 * Chrome covers the chip but for the array, its open surround and the stacking crosses; what needs
 * to be seen through lies beyond the dicing lane. Marks are described as they are etched, and a
 * protected tone draws their complement, so both tones make the same wafer. Sizes are multiples of
 * the line width. */
#include "export/litho/marks.h"

#include "base/numeric.h"
#include "base/units.h"

#include <stdio.h>

#define NARROWEST_LINE 5e3
#define CLEAR_BORDER 1e6 /* of plain chrome round the array */
#define HALF_CHIP_GRID 5e4

enum {
    LANE = 20,
    PAD = 20,
    PAD_STEP = 32,
    CORNER = 60, /* the square that holds a stacking cross */
    LABEL_DOT = 8,
    TITLE_DOT = 4,
    TITLE_STEP = 28,
    TITLE_NAME = 20, /* letters of the design's name */
    SITE = 130,      /* the square that holds an alignment mark */
    VERNIER_TEETH = 12,
    VERNIER_PITCH = 3,
    VERNIER_STEPS_IN_LINE = 20
};

struct drawing {
    const struct stack *stack;
    const struct chip *chip;
    const struct die *die;
    struct artwork artwork;
    int etches;       /* exposures that make relief */
    struct pen first; /* etches the marks that the others are aligned to */
    struct pen chrome;
};

double marks_cell_edge(int index, int count, double pitch)
{
    /* Whole picometres, so that a tie at half a nanometre always falls the same way. */
    double picometres = round((index - count / 2.0) * pitch * 1e12);
    return floor(picometres / 1e3 + 0.5);
}

static double round_up(double value, double step)
{
    return step * ceil(value / step - 1e-9);
}

struct chip marks_layer_chip(const struct design *design, int layer)
{
    const struct layer *own = &design->layers.list[layer];
    return (struct chip){.kind = 'L',
                         .number = layer + 1,
                         .shape = own->pixels,
                         .pitch = {own->pitch, own->pitch},
                         .margin = own->margin,
                         .stacked = true};
}

static struct rectangle array_with(const struct chip *chip, struct shape margin)
{
    struct shape shape = chip->shape;
    return (struct rectangle){
        marks_cell_edge(-margin.columns, shape.columns, chip->pitch.x),
        marks_cell_edge(shape.rows + margin.rows, shape.rows, -chip->pitch.y),
        marks_cell_edge(shape.columns + margin.columns, shape.columns, chip->pitch.x),
        marks_cell_edge(-margin.rows, shape.rows, -chip->pitch.y)};
}

/* How far from the axis the marks keep away. */
static struct vec2 kept_free(const struct design *design, const struct chip *chip)
{
    struct rectangle clear = array_with(chip, chip->margin);
    struct vec2 half = {clear.right, clear.top};
    for (int layer = 0; chip->stacked && layer < design->layers.count; layer++) {
        struct chip other = marks_layer_chip(design, layer);
        clear = array_with(&other, other.margin);
        half = (struct vec2){fmax(half.x, clear.right), fmax(half.y, clear.top)};
    }
    return half;
}

struct die marks_plan(const struct design *design, const struct medium *medium,
                      const struct chip *chip)
{
    struct vec2 kept = kept_free(design, chip);
    double line = round_up(fmax(NARROWEST_LINE, design->litho.min_feature / GDS_GRID),
                           2 * VERNIER_STEPS_IN_LINE);
    struct die die = {.line = line,
                      .array = array_with(chip, (struct shape){0, 0}),
                      .clear = array_with(chip, chip->margin),
                      .vernier_step = line / VERNIER_STEPS_IN_LINE,
                      .lane = LANE * line,
                      .pad = PAD * line,
                      .pad_step = {PAD_STEP * line, -PAD_STEP * line}};
    int pads = MIN(medium->levels, MAX_BINARY_LEVELS), exposures = litho_bitmaps(medium);
    int pad_rows = (pads + PADS_IN_ROW - 1) / PADS_IN_ROW;
    double inner_x = fmax(kept.x + CLEAR_BORDER, PADS_IN_ROW * PAD_STEP * line / 2);
    double inner_y = round_up(kept.y + CLEAR_BORDER, HALF_CHIP_GRID);
    die.half.x = round_up(inner_x + CORNER * line, HALF_CHIP_GRID);
    die.half.y = round_up(inner_y + MAX(CORNER, (pad_rows + 1) * PAD_STEP) * line, HALF_CHIP_GRID);
    die.stacking = (struct vec2){die.half.x - CORNER * line / 2, die.half.y - CORNER * line / 2};
    die.first_pad =
        (struct vec2){-(MIN(pads, PADS_IN_ROW) - 1) * die.pad_step.x / 2, -inner_y - die.pad / 2};
    die.alignment_x = die.half.x + (2 * LANE + SITE / 2.0) * line;
    die.field.x = die.alignment_x + SITE * line / 2;
    die.field.y = fmax(die.half.y + (2 * LANE + (exposures + 1) * TITLE_STEP) * line,
                       exposures * SITE * line / 2);
    return die;
}

bool marks_check(const struct die *die, struct place place, struct diag *diag)
{
    double reach = fmax(die->field.x, die->field.y);
    if (reach <= INT32_MAX)
        return true;
    return diag_error(diag, place, "use fewer pixels, a finer pitch or a smaller min-feature",
                      "the layout reaches %s from the axis, and the 32-bit coordinates of GDSII "
                      "end at 2.147 m",
                      units_show(UNIT_LENGTH, reach * GDS_GRID).text);
}

static struct pen opposite(struct pen pen)
{
    return (struct pen){pen.layer, !pen.erase};
}

static struct pen etch_pen(const struct drawing *drawing, int mask)
{
    return (struct pen){mask + 1, drawing->stack->design->litho.tone == TONE_PROTECTED};
}

static struct rectangle about_axis(struct vec2 half, double extra)
{
    return (struct rectangle){-half.x - extra, -half.y - extra, half.x + extra, half.y + extra};
}

static struct vec2 moved(const struct drawing *drawing, struct vec2 at, double x, double y)
{
    return (struct vec2){at.x + x * drawing->die->line, at.y + y * drawing->die->line};
}

static void bar(struct drawing *drawing, struct pen pen, struct vec2 centre, double width,
                double height)
{
    struct vec2 low = moved(drawing, centre, -width / 2, -height / 2);
    struct vec2 high = moved(drawing, centre, width / 2, height / 2);
    artwork_box(&drawing->artwork, pen, (struct rectangle){low.x, low.y, high.x, high.y});
}

static void cross(struct drawing *drawing, struct pen pen, struct vec2 centre, double span,
                  double width)
{
    bar(drawing, pen, centre, span, width);
    bar(drawing, pen, centre, width, span);
}

static void centred_text(struct drawing *drawing, struct pen pen, struct vec2 top, int dot,
                         const char *text, int length)
{
    struct vec2 corner = moved(drawing, top, -(length * LETTER_ADVANCE - 1) * dot / 2.0, 0);
    artwork_text(&drawing->artwork, pen, corner, dot * drawing->die->line, text);
}

static void number(struct drawing *drawing, struct vec2 top, int dot, int value)
{
    char text[16];
    centred_text(drawing, drawing->first, top, dot, text, snprintf(text, sizeof text, "%d", value));
}

/* The fixed and the moving teeth meet end to end. The moving ones are a step closer together, so
 * a mask that is n steps too far right (or up) lines up at tooth n to the right (or up). */
static void verniers(struct drawing *drawing, struct vec2 site, struct pen moving)
{
    const double seam = 48, moving_length = 8;
    for (int tooth = -VERNIER_TEETH; tooth <= VERNIER_TEETH; tooth++) {
        double length = tooth == 0 ? 10 : tooth % 4 == 0 ? 8 : 6;
        double along = tooth * VERNIER_PITCH, across = seam - length / 2;
        bar(drawing, drawing->first, moved(drawing, site, along, -across), 1, length);
        bar(drawing, drawing->first, moved(drawing, site, across, along), length, 1);
        along -= (double)tooth / VERNIER_STEPS_IN_LINE;
        across = seam + moving_length / 2;
        bar(drawing, moving, moved(drawing, site, along, -across), 1, moving_length);
        bar(drawing, moving, moved(drawing, site, across, along), moving_length, 1);
    }
}

/* A cross that goes between four squares. An etch mask opens a window round its cross, through
 * which the squares are seen. The last site is the chrome's. */
static void alignment_mark(struct drawing *drawing, struct vec2 site, int exposure)
{
    struct pen moving = drawing->chrome;
    if (exposure < drawing->etches) {
        bar(drawing, etch_pen(drawing, exposure), site, SITE - 10, SITE - 10);
        moving = opposite(etch_pen(drawing, exposure));
        number(drawing, moved(drawing, site, -40, 52), TITLE_DOT, exposure + 1);
    } else {
        centred_text(drawing, drawing->first, moved(drawing, site, -40, 52), TITLE_DOT, "CR", 2);
    }
    bar(drawing, drawing->first, site, 24, 24);
    cross(drawing, opposite(drawing->first), site, 24, 4);
    cross(drawing, moving, site, 40, 2);
    verniers(drawing, site, moving);
}

static void alignment_marks(struct drawing *drawing)
{
    const struct die *die = drawing->die;
    for (int exposure = 1; exposure <= drawing->etches; exposure++) {
        double y = ((drawing->etches + 1) / 2.0 - exposure) * SITE * die->line;
        alignment_mark(drawing, (struct vec2){-die->alignment_x, y}, exposure);
        alignment_mark(drawing, (struct vec2){die->alignment_x, y}, exposure);
    }
}

/* One for each level, numbered by its etch index. */
static void depth_pads(struct drawing *drawing)
{
    const struct medium *medium = drawing->stack->medium;
    const struct die *die = drawing->die;
    for (int pad = 0; pad < medium->levels; pad++) {
        int column = pad % PADS_IN_ROW, row = pad / PADS_IN_ROW;
        struct vec2 centre = {die->first_pad.x + column * die->pad_step.x,
                              die->first_pad.y + row * die->pad_step.y};
        for (int mask = 0; mask < litho_masks(medium); mask++)
            if (litho_mask_etches(medium, mask, medium->levels - 1 - pad))
                bar(drawing, etch_pen(drawing, mask), centre, PAD, PAD);
        number(drawing, moved(drawing, centre, 0, -PAD / 2.0 - 2), 1, pad);
    }
}

static void corner_marks(struct drawing *drawing)
{
    const struct die *die = drawing->die;
    for (int corner = 0; corner < 4; corner++) {
        double x = corner & 1 ? 1 : -1, y = corner & 2 ? 1 : -1;
        struct vec2 stacking = {x * die->stacking.x, y * die->stacking.y};
        cross(drawing, opposite(drawing->chrome), stacking, 30, 3);
        cross(drawing, drawing->first, stacking, 28, 1);
        struct vec2 cut = {x * (die->half.x + die->lane / 2), y * (die->half.y + die->lane / 2)};
        cross(drawing, drawing->chrome, cut, 2 * LANE, 2);
        cross(drawing, drawing->first, cut, 2 * LANE, 2);
    }
}

/* The chip's label starts with an F, which shows at a glance whether it is mirrored or turned. */
static void labels(struct drawing *drawing)
{
    const struct stack *stack = drawing->stack;
    const struct chip *chip = drawing->chip;
    char part[32], text[96];
    if (design_stacks(stack->design) > 1)
        snprintf(part, sizeof part, "C%d %c%02d", stack->index + 1, chip->kind, chip->number);
    else
        snprintf(part, sizeof part, "%c%02d", chip->kind, chip->number);
    struct vec2 edge = {0, drawing->die->half.y};
    int length = snprintf(text, sizeof text, "F %s", part);
    struct pen label = chip->level ? drawing->first : opposite(drawing->chrome);
    centred_text(drawing, label, moved(drawing, edge, 0, -10), LABEL_DOT, text, length);
    const char *name = stack->design->name ? stack->design->name : "";
    for (int exposure = 0; exposure <= drawing->etches; exposure++) {
        bool chrome = exposure == drawing->etches;
        if (chrome)
            length = snprintf(text, sizeof text, "%.*s %s CR", TITLE_NAME, name, part);
        else
            length = snprintf(text, sizeof text, "%.*s %s MASK %d", TITLE_NAME, name, part,
                              exposure + 1);
        struct pen pen = chrome     ? drawing->chrome
                         : exposure ? etch_pen(drawing, exposure)
                                    : drawing->first;
        double top = 2 * LANE + (drawing->etches + 1 - exposure) * TITLE_STEP - TITLE_DOT;
        centred_text(drawing, pen, moved(drawing, edge, 0, top), TITLE_DOT, text, length);
    }
}

static void ring(struct drawing *drawing, int layer, struct rectangle outer, struct rectangle inner)
{
    artwork_box(&drawing->artwork, (struct pen){layer, false}, outer);
    artwork_box(&drawing->artwork, (struct pen){layer, true}, inner);
}

static void backgrounds(struct drawing *drawing)
{
    const struct die *die = drawing->die;
    struct rectangle edge = about_axis(die->half, 0);
    ring(drawing, drawing->chrome.layer, edge, die->clear);
    ring(drawing, litho_dicing_layer(drawing->stack->medium), about_axis(die->half, die->lane),
         edge);
    if (drawing->stack->design->litho.tone == TONE_PROTECTED)
        for (int mask = 0; mask < drawing->etches; mask++)
            ring(drawing, mask + 1, about_axis(die->field, 0), die->clear);
}

/* Each mask draws over an open surround what it would over a neuron of its level. */
static void open_surround(struct drawing *drawing)
{
    const struct medium *medium = drawing->stack->medium;
    for (int mask = 0; mask < litho_masks(medium); mask++)
        if (litho_mask_etches(medium, mask, SURROUND_LEVEL) != etch_pen(drawing, mask).erase)
            ring(drawing, mask + 1, drawing->die->clear, drawing->die->array);
}

bool marks_write(const struct stack *stack, const struct chip *chip, const struct die *die,
                 const struct gds_writer *writer)
{
    const struct medium *medium = stack->medium;
    struct drawing drawing = {stack, chip, die, .chrome = {litho_aperture_layer(medium), false}};
    if (chip->level) {
        drawing.etches = litho_bitmaps(medium);
        /* The shallowest grey may leave no trace, so greyscale marks take the deepest. */
        drawing.first = etch_pen(&drawing, medium->etch_masks ? 0 : medium->levels - 1);
    }
    backgrounds(&drawing);
    if (shape_area(chip->margin))
        open_surround(&drawing);
    corner_marks(&drawing);
    labels(&drawing);
    alignment_marks(&drawing);
    if (chip->level)
        depth_pads(&drawing);
    bool ok = artwork_write(&drawing.artwork, writer);
    artwork_free(&drawing.artwork);
    return ok;
}
