/* Parts of relief, and the medium that they stand in. */
#include "export/immersion.h"

#include "export/emitter.h"

static bool is_air(const struct design *design, const struct material_spec *material)
{
    for (int channel = 0; channel < design->source.channel_count; channel++)
        if (material_index(material, channel, 0) != 1)
            return false;
    return true;
}

static const struct material_spec *round_plates(const struct design *design)
{
    return optics_ambient(&design->optics, &design->layers);
}

static const struct material_spec *round_object(const struct design *design)
{
    for (int i = 0; i < design->optics.count; i++)
        if (design->optics.list[i].length > 0)
            return design->optics.list[i].material;
    return NULL;
}

bool immersion_of_plates(const struct design *design)
{
    return !is_air(design, round_plates(design));
}

double complex immersion_excess_index(const struct design *design, int channel)
{
    return material_index(&design->material, channel, 0) -
           material_index(round_plates(design), channel, 0);
}

double complex immersion_object_index(const struct design *design, int channel)
{
    return material_index(round_object(design), channel, 0);
}

double immersion_object_contrast(const struct design *design, int channel)
{
    return design->material.n[channel] - creal(immersion_object_index(design, channel));
}

bool immersion_check(const struct design *design, int channel, const char *key, struct diag *diag)
{
    if (!immersion_of_plates(design) || design_contrast(design, channel) > 0)
        return true;
    return diag_error(diag, design_place(design, key),
                      "use a material of higher index, or a medium of lower index after layer 1",
                      "a relief with n = %g delays nothing in a medium with n = %g",
                      design->material.n[channel],
                      creal(material_index(round_plates(design), channel, 0)));
}

static void describe(const struct design *design, int channel, const struct material_spec *medium,
                     const char *parts, struct strbuf *text)
{
    if (is_air(design, medium))
        return;
    strbuf_puts(text, "\nMedium\n");
    emitter_paragraph(text,
                      "The %s stand in %.60s, with n = %.4f and k = %.4g. It must fill their "
                      "relief, with no bubbles. The heights are made for an index step of %.4f: in "
                      "air they are another optic.",
                      parts, medium->name ? medium->name : "a medium", medium->n[channel],
                      medium->k[channel], design->material.n[channel] - medium->n[channel]);
}

void immersion_sheet(const struct design *design, int channel, struct strbuf *text)
{
    describe(design, channel, round_plates(design), "layers", text);
}

void immersion_sheet_objects(const struct design *design, int channel, struct strbuf *text)
{
    if (design->input.encoding == ENCODING_PHASE)
        describe(design, channel, round_object(design), "test objects", text);
}
