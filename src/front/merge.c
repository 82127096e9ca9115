/* Merging a preset with the attributes that override it. */
#include "front/reader.h"

#include "front/presets.h"

/* Dispersion is taken over this share of the wavelength, either way. */
#define SLOPE_SPAN 0.01

bool merge_preset(struct reader *reader, const struct node *node, int kind, const char *attribute,
                  const char *name, struct preset *preset, const char **label, bool *loaded)
{
    const struct entry *entry = node_entry(node, attribute);
    *loaded = false;
    if (!name || !entry)
        return true;
    if (*label)
        diag_warning(
            reader->diag, entry->place, "remove the attributes that the new preset should set",
            "the values here came from \"%s\", and override those of \"%s\"", *label, name);
    *loaded = preset_load((enum preset_kind)kind, name, reader_beside(reader, entry), entry->place,
                          preset, reader->diag);
    if (*loaded)
        *label = preset->name ? arena_strdup(&reader->syntax.design.arena, preset->name) : NULL;
    return *loaded;
}

bool merge_series(struct reader *reader, const struct node *node, const char *attribute,
                  const struct series *series, double *values)
{
    int channels = reader->syntax.design.source.channel_count;
    for (int i = 0; series->count > 0 && i < channels; i++)
        values[i] = series->value[series->count > 1 ? i : 0];
    return series->count <= 1 || series->count == channels ||
           diag_error(reader->diag, node_place(node, attribute),
                      "give one value for all channels, or one for each",
                      "%s lists %d values, but the source has %d channel%s", attribute,
                      series->count, channels, channels == 1 ? "" : "s");
}

/* A sample's own n and k still vary with the wavelength as its material's do. */
bool material_merge(struct reader *reader, const struct node *node,
                    const struct material_syntax *written, struct material_spec *material,
                    struct preset *preset, bool *loaded)
{
    const struct source_spec *source = &reader->syntax.design.source;
    bool own_k = node_entry(node, "k"), own = own_k && node_entry(node, "n");
    material->name = written->name;
    bool ok = merge_preset(reader, node, PRESET_MATERIAL, "material", written->preset, preset,
                           &material->name, loaded);
    if (!reader_sound(reader, "source"))
        return ok;
    for (int i = 0; *loaded && i < source->channel_count; i++) {
        ok &= own || preset_index(preset, source->wavelength[i], node_place(node, "material"),
                                  &material->n[i], own_k ? NULL : &material->k[i], reader->diag);
        preset_slopes(preset, source->wavelength[i], SLOPE_SPAN, &material->n_slope[i],
                      &material->k_slope[i]);
    }
    ok &= merge_series(reader, node, "n", &written->n, material->n);
    ok &= merge_series(reader, node, "k", &written->k, material->k);
    ok &= merge_series(reader, node, "n-slope", &written->n_slope, material->n_slope);
    return merge_series(reader, node, "k-slope", &written->k_slope, material->k_slope) && ok;
}
