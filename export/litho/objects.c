/* The bench kit: test objects made in the layers' own process. An amplitude object is a chrome
 * picture, which is binary, and a phase object is relief on the process's levels. */
#include "export/litho/litho.h"

#include "base/numeric.h"
#include "base/units.h"
#include "export/immersion.h"
#include "export/kit.h"
#include "export/layers.h"
#include "export/litho/chip.h"

#include <string.h>

enum { FULL_SCALE = 255 };
#define DEFAULT_THRESHOLD 0.5

static bool is_relief(const struct design *design)
{
    return design->input.encoding == ENCODING_PHASE;
}

static double threshold_of(const struct design *design)
{
    return design->input.threshold >= 0 ? design->input.threshold : DEFAULT_THRESHOLD;
}

static uint8_t cut(const struct design *design, uint8_t grey)
{
    return grey > threshold_of(design) * FULL_SCALE ? FULL_SCALE : 0;
}

static double greatest_delay(const struct medium *medium)
{
    return medium->delay[medium->levels - 1];
}

/* The delay of a level in the object's medium, over that in the layers'. */
static double delay_scale(const struct stack *stack)
{
    return immersion_object_contrast(stack->design, stack->index) /
           design_contrast(stack->design, stack->index);
}

static int nearest_level(const struct stack *stack, double delay)
{
    const struct medium *medium = stack->medium;
    double scale = delay_scale(stack);
    if (scale == 1)
        return medium_nearest(medium, delay);
    int nearest = 0;
    for (int level = 1; level < medium->levels; level++)
        if (fabs(remainder(scale * medium->delay[level] - delay, TWO_PI)) <
            fabs(remainder(scale * medium->delay[nearest] - delay, TWO_PI)))
            nearest = level;
    return nearest;
}

/* The level that a grey is etched at. The grey becomes its share of the greatest delay. */
static uint16_t etch(const struct stack *stack, uint8_t *grey)
{
    const struct design *design = stack->design;
    const struct medium *medium = stack->medium;
    double value = design->input.threshold >= 0 ? cut(design, *grey) : *grey;
    int level = nearest_level(stack, design->input.phase_range * value / FULL_SCALE);
    *grey = (uint8_t)lround(FULL_SCALE * medium->delay[level] / greatest_delay(medium));
    return (uint16_t)level;
}

/* Pixels under the process's least feature merge. */
static struct shape cells_of(const struct design *design, struct shape pixels)
{
    double least = design->litho.min_feature * (1 - 1e-9);
    if (least <= 0)
        return pixels;
    return (struct shape){(int)clamp(design->input.size.x / least, 1, pixels.columns),
                          (int)clamp(design->input.size.y / least, 1, pixels.rows)};
}

static struct vec2 cell_size(const struct design *design, struct shape shape)
{
    return (struct vec2){design->input.size.x / shape.columns, design->input.size.y / shape.rows};
}

static bool write_object(struct kit_signals *signals, size_t index, struct folder *folder,
                         struct diag *diag)
{
    const struct stack *stack = signals->stack;
    const struct images *images = &signals->objects->images;
    const uint8_t *picture = images->grey + index * shape_area(images->shape);
    struct shape shape = cells_of(stack->design, images->shape);
    size_t area = shape_area(shape);
    struct kit_name stem = kit_name(stack, "object_%02zu", index + 1);
    uint8_t *grey = MEM_NEW(uint8_t, area);
    uint16_t *level = MEM_NEW(uint16_t, area);
    bool relief = is_relief(stack->design), ok = (grey && level) || diag_no_memory(diag);
    for (size_t cell = 0; ok && cell < area; cell++) {
        grey[cell] = (uint8_t)lround(kit_mean_grey(picture, images->shape, shape, (int)cell));
        if (relief)
            level[cell] = etch(stack, &grey[cell]);
        else
            grey[cell] = cut(stack->design, grey[cell]);
    }
    struct chip chip = {.stem = stem.text,
                        .kind = 'T',
                        .number = (int)index + 1,
                        .shape = shape,
                        .pitch = cell_size(stack->design, shape),
                        .level = relief ? level : NULL,
                        .grey = relief ? NULL : grey};
    ok = ok && chip_write(stack, &chip, folder, diag) &&
         kit_signals_add(signals, strrchr(chip_file(stack, &chip).text, '/') + 1,
                         images->label[index], grey, shape, diag);
    mem_free(grey);
    mem_free(level);
    return ok;
}

static bool write_notes(const struct stack *stack, struct vec2 cell, struct folder *folder,
                        struct diag *diag)
{
    const struct design *design = stack->design;
    struct strbuf text = {0};
    strbuf_printf(&text, "Test objects\n  Each object_NN is one test image, in cells of %s x %s.\n",
                  units_show(UNIT_LENGTH, cell.x).text, units_show(UNIT_LENGTH, cell.y).text);
    if (is_relief(design))
        strbuf_puts(
            &text,
            "  They are relief: make them just as the layers, by BUILD.txt. Each is\n"
            "  simulated with the depths that it has, and its wafer's loss and reflection.\n");
    else
        strbuf_printf(&text,
                      "  They are chrome on glass, clear where the image is above %g of full\n"
                      "  scale. What is drawn stays chrome: GDS layer %d, or white in a bitmap.\n"
                      "  The GDS has a clear label and stacking crosses: black them out once\n"
                      "  the object is in place. The glass dims all signals alike, which the list\n"
                      "  of signals leaves out: compare ratios.\n",
                      threshold_of(design), litho_aperture_layer(stack->medium));
    strbuf_printf(&text, "  The files show the patterned face%s.\n",
                  design->litho.mirror ? ", MIRRORED like the layers'" : ", not mirrored");
    strbuf_puts(&text, "  That face goes at z = 0 and looks at the detectors.\n");
    if (train_count(design, COMPONENT_GAP) + design->layers.count < design->optics.count ||
        design_has_media(design))
        emitter_paragraph(&text, "The kit has none of the train's lenses, mirrors, apertures or "
                                 "media. The signals are those with all of them in place.");
    immersion_sheet_objects(design, stack->index, &text);
    strbuf_puts(&text, "\n");
    kit_describe_signals(design, &text);
    bool ok = kit_write_text(stack, "README.txt", &text, folder, diag);
    strbuf_free(&text);
    return ok;
}

bool litho_kit(const struct stack *stack, const struct kit_objects *objects, struct folder *folder,
               struct diag *diag)
{
    struct kit_signals signals = {.stack = stack,
                                  .objects = objects,
                                  .relief = is_relief(stack->design),
                                  .relief_delay =
                                      delay_scale(stack) * greatest_delay(stack->medium)};
    struct vec2 cell = cell_size(stack->design, cells_of(stack->design, objects->images.shape));
    bool ok = true;
    for (size_t index = 0; ok && index < objects->images.count; index++)
        ok = write_object(&signals, index, folder, diag);
    ok = ok && kit_signals_write(&signals, folder, diag) &&
         kit_write_detectors(stack, objects, folder, diag) &&
         write_notes(stack, cell, folder, diag);
    kit_signals_free(&signals);
    return ok;
}
