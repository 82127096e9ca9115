/* The lithography emitter: each layer's files, and its entry in the manifest. */
#include "export/litho/chip.h"
#include "export/litho/marks.h"

/* What belongs to a format that was not asked for is null. */
static void list_masks(const struct stack *stack, const char *stem, struct json_cursor masks)
{
    const struct medium *medium = stack->medium;
    for (int mask = 0; mask < litho_masks(medium); mask++) {
        struct json_cursor entry = json_add_object(masks, NULL);
        if (stack->design->formats & FORMAT_GDS)
            json_add_integer(entry, "gds_layer", mask + 1);
        else
            json_add_string(entry, "gds_layer", NULL);
        json_add_number(entry, "depth", litho_mask_depth(stack, mask));
        if (stack->design->formats & FORMAT_PNG)
            json_add_string(entry, "png", litho_png_name(medium, stem, mask).text);
        else
            json_add_string(entry, "png", NULL);
        if (!medium->etch_masks)
            json_add_integer(entry, "grey", litho_mask_grey(medium, mask));
    }
}

static void add_metres(struct json_cursor object, const char *key, struct vec2 nanometres)
{
    json_add_numbers(object, key, (double[]){nanometres.x / 1e9, nanometres.y / 1e9}, 2);
}

static void list_marks(const struct stack *stack, const struct chip *chip, struct json_cursor layer)
{
    struct die die = marks_plan(stack->design, stack->medium, chip);
    json_add_string(layer, "cell", chip_cell(stack, chip).text);
    json_add_integer(layer, "aperture_layer", litho_aperture_layer(stack->medium));
    json_add_integer(layer, "dicing_layer", litho_dicing_layer(stack->medium));
    add_metres(layer, "chip", (struct vec2){2 * die.half.x, 2 * die.half.y});
    add_metres(layer, "stacking_marks", die.stacking);
    struct json_cursor pads = json_add_object(layer, "depth_pads");
    add_metres(pads, "first", die.first_pad);
    add_metres(pads, "step", die.pad_step);
    json_add_integer(pads, "columns", PADS_IN_ROW);
    json_add_number(pads, "size", die.pad / 1e9);
}

static void list_layer(const struct stack *stack, const struct chip *chip, struct json_cursor layer)
{
    const struct litho_spec *litho = &stack->design->litho;
    json_add_string(layer, "file", chip_file(stack, chip).text);
    json_add_string(layer, "method", litho->method == LITHO_BINARY ? "binary" : "greyscale");
    json_add_number(layer, "thickness", litho->thickness);
    json_add_string(layer, "tone", litho->tone == TONE_ETCHED ? "etched" : "protected");
    json_add_bool(layer, "mirror", litho->mirror);
    list_masks(stack, chip->stem, json_add_array(layer, "masks"));
    if (stack->design->formats & FORMAT_GDS)
        list_marks(stack, chip, layer);
}

static bool litho_write(const struct stack *stack, struct folder *folder,
                        const struct json_cursor *layers, struct diag *diag)
{
    const struct layers_spec *spec = &stack->design->layers;
    for (int layer = 0; layer < spec->count; layer++) {
        struct file_name stem = litho_layer_stem(stack, layer);
        struct chip chip = marks_layer_chip(stack->design, layer);
        chip.stem = stem.text;
        chip.level = stack->model->level + model_offset(stack->model, stack->index, layer);
        if (!chip_write(stack, &chip, folder, diag))
            return false;
        list_layer(stack, &chip, layers[layer]);
    }
    return true;
}

const struct emitter litho_emitter = {.name = "lithography",
                                      .describe = litho_describe,
                                      .check = litho_check,
                                      .write = litho_write,
                                      .read = litho_read,
                                      .sheet = litho_sheet,
                                      .kit = litho_kit};
