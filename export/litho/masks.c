/* The masks of a process: their depths, GDS layers and file names. */
#include "export/litho/litho.h"

#include "export/litho/gds.h"
#include "ir/formats.h"

#include <stdio.h>

/* Many mask writers take no higher layer, unless they write greys. */
enum { LAST_BINARY_LAYER = 63 };

int litho_masks(const struct medium *medium)
{
    return medium->etch_masks ? medium->etch_masks : medium->levels;
}

double litho_level_depth(const struct stack *stack, int level)
{
    const struct medium *medium = stack->medium;
    if (medium->etch_masks)
        return medium->height[medium->levels - 1 - level];
    return stack->design->litho.thickness - medium->base - medium->height[level];
}

double litho_mask_depth(const struct stack *stack, int mask)
{
    int etch_index = stack->medium->etch_masks ? 1 << mask : mask;
    return litho_level_depth(stack, stack->medium->levels - 1 - etch_index);
}

int litho_mask_grey(const struct medium *medium, int mask)
{
    return medium->code[medium->levels - 1 - mask];
}

bool litho_mask_etches(const struct medium *medium, int mask, int level)
{
    int etch_index = medium->levels - 1 - level;
    return medium->etch_masks ? etch_index >> mask & 1 : etch_index == mask;
}

int litho_dicing_layer(const struct medium *medium)
{
    return medium->etch_masks ? LAST_BINARY_LAYER : GDS_MAX_LAYER;
}

int litho_aperture_layer(const struct medium *medium)
{
    return litho_dicing_layer(medium) - 1;
}

int litho_bitmaps(const struct medium *medium)
{
    return medium->etch_masks ? medium->etch_masks : 1;
}

struct file_name litho_layer_stem(const struct stack *stack, int layer)
{
    return emitter_layer_name(stack, layer, "");
}

struct file_name litho_gds_name(const char *stem)
{
    struct file_name name;
    snprintf(name.text, sizeof name.text, "%.60s%s", stem, format_ending(FORMAT_GDS));
    return name;
}

struct file_name litho_png_name(const struct medium *medium, const char *stem, int mask)
{
    struct file_name name;
    if (medium->etch_masks)
        snprintf(name.text, sizeof name.text, "%.60s_mask_%d%s", stem, mask + 1,
                 format_ending(FORMAT_PNG));
    else
        snprintf(name.text, sizeof name.text, "%.60s%s", stem, format_ending(FORMAT_PNG));
    return name;
}
