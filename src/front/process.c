/* Merges presets into the process. Attributes override what a preset says. */
#include "front/reader.h"

#include "front/presets.h"

/* Dispersion is taken over this share of the wavelength, either way. */
#define SLOPE_SPAN 0.01

struct merging {
    struct reader *reader;
    struct design *design;
    const char *element; /* the process's */
    const struct node *node;
    struct preset material, machine;
    bool has_material, has_machine;
};

static const char *keep(struct merging *merge, const char *text)
{
    return text ? arena_strdup(&merge->design->arena, text) : NULL;
}

static bool given(const struct merging *merge, const char *attribute)
{
    return node_entry(merge->node, attribute);
}

static struct place place_of(const struct merging *merge, const char *attribute)
{
    const struct entry *entry = node_entry(merge->node, attribute);
    return entry ? entry->place : merge->node->place;
}

/* Loads the preset that `attribute` names, and sets `label` to its name. */
static bool load(struct merging *merge, enum preset_kind kind, const char *attribute,
                 const char *name, struct preset *preset, const char **label)
{
    const struct entry *entry = node_entry(merge->node, attribute);
    if (!name || !entry)
        return false;
    if (*label)
        diag_warning(merge->reader->diag, entry->place,
                     "remove the attributes that the new preset should set",
                     "the values here came from \"%s\", and override those of \"%s\"", *label,
                     name);
    if (!preset_load(kind, name, reader_beside(merge->reader, entry), entry->place, preset,
                     merge->reader->diag)) {
        reader_break(merge->reader, merge->element);
        return false;
    }
    *label = keep(merge, preset->name);
    return true;
}

/* Spreads n or k over the channels. */
static void take_series(struct merging *merge, const char *attribute, const struct series *series,
                        double *values)
{
    int channels = merge->design->source.channel_count;
    if (series->count > 1 && series->count != channels) {
        diag_fail(merge->reader->diag, D2NNC_BAD_INPUT, place_of(merge, attribute),
                  "give one value for all channels, or one for each",
                  "%s lists %d values, but the source has %d channel%s", attribute, series->count,
                  channels, channels == 1 ? "" : "s");
        reader_break(merge->reader, merge->element);
    }
    for (int i = 0; series->count > 0 && i < channels; i++)
        values[i] = series->value[series->count > 1 ? i : 0];
}

/* A sample's own n and k still vary with the wavelength as its material's do. */
static void merge_dispersion(struct merging *merge)
{
    const struct source_spec *source = &merge->design->source;
    struct material_spec *material = &merge->design->material;
    for (int i = 0; merge->has_material && i < source->channel_count; i++)
        preset_slopes(&merge->material, source->wavelength[i], SLOPE_SPAN, &material->n_slope[i],
                      &material->k_slope[i]);
    take_series(merge, "n-slope", &merge->reader->draft.n_slope, material->n_slope);
    take_series(merge, "k-slope", &merge->reader->draft.k_slope, material->k_slope);
}

static void merge_material(struct merging *merge)
{
    struct reader *reader = merge->reader;
    const struct draft *draft = &reader->draft;
    struct material_spec *material = &merge->design->material;
    merge->has_material = load(merge, PRESET_MATERIAL, "material", draft->material,
                               &merge->material, &material->name);
    if (!given(merge, "material") && !given(merge, "n") && reader_sound(reader, merge->element))
        reader_fail(reader, merge->element,
                    "name one that `d2nnc materials` lists, or give its index as n and k",
                    "<%s> needs a material", merge->element);
    if (!reader_sound(reader, "source"))
        return;
    bool needed = merge->has_material && !(given(merge, "n") && given(merge, "k"));
    for (int i = 0; needed && i < merge->design->source.channel_count; i++)
        if (!preset_index(&merge->material, merge->design->source.wavelength[i],
                          place_of(merge, "material"), &material->n[i],
                          given(merge, "k") ? NULL : &material->k[i], reader->diag))
            reader_break(reader, merge->element);
    take_series(merge, "n", &draft->n, material->n);
    take_series(merge, "k", &draft->k, material->k);
    merge_dispersion(merge);
    if (merge->design->process == PROCESS_PRINT && given(merge, "n") && !given(merge, "k") &&
        !given(merge, "material"))
        diag_warning(reader->diag, place_of(merge, "n"), "give k, or k=\"0\" to say so",
                     "with no k, the plates are taken to absorb nothing");
}

#define TAKE(attribute, into, from)                                                                \
    do {                                                                                           \
        if (!given(merge, attribute))                                                              \
            (into) = (from);                                                                       \
    } while (0)

static void check_layer_height(struct merging *merge)
{
    const struct preset *printer = &merge->machine;
    double height = merge->design->print.layer_height;
    bool thick = printer->thickest_layer > 0 && height > printer->thickest_layer;
    if (thick || height < printer->thinnest_layer)
        diag_fail(merge->reader->diag, D2NNC_BAD_INPUT, place_of(merge, "layer-height"),
                  "leave layer-height out, or name another printer",
                  "%s prints layers of %s at %s, not %s", printer->name,
                  LENGTH(thick ? printer->thickest_layer : printer->thinnest_layer),
                  thick ? "most" : "least", LENGTH(height));
}

static void merge_printer(struct merging *merge)
{
    struct print_spec *print = &merge->design->print;
    const struct print_spec *preset = &merge->machine.print;
    merge->has_machine = load(merge, PRESET_PRINTER, "printer", merge->reader->draft.machine,
                              &merge->machine, &print->printer);
    if (merge->has_machine) {
        TAKE("layer-height", print->layer_height, preset->layer_height);
        TAKE("first-layer", print->first_layer, preset->first_layer);
        TAKE("least-pitch", print->least_pitch, preset->least_pitch);
        TAKE("distorted-pitch", print->distorted_pitch, preset->distorted_pitch);
        TAKE("bed", print->bed, preset->bed);
        TAKE("technology", print->technology, keep(merge, preset->technology));
        check_layer_height(merge);
    }
    if (print->first_layer == 0)
        print->first_layer = print->layer_height;
}

/* A preset lists the formats of every controller that its panel is sold with. */
static unsigned formats_at_depth(unsigned formats, int bits)
{
    if (bits > 8)
        formats &= ~(unsigned)FORMAT_BMP;
    if (bits != PACKED_BITS)
        formats &= ~(unsigned)FORMATS_PACKED;
    return formats;
}

static void merge_device(struct merging *merge)
{
    struct slm_spec *slm = &merge->design->slm;
    const struct slm_spec *preset = &merge->machine.slm;
    merge->has_machine = load(merge, PRESET_SLM, "device", merge->reader->draft.machine,
                              &merge->machine, &slm->device);
    const struct series *turns = &merge->reader->draft.turns;
    take_series(merge, "grey-2pi", turns, slm->turns);
    slm->turn_count = turns->count;
    slm->grey_2pi = slm->turns[0];
    if (merge->has_machine) {
        TAKE("pixels", slm->pixels, preset->pixels);
        TAKE("pitch", slm->pitch, preset->pitch);
        TAKE("bits", slm->bits, preset->bits ? preset->bits : slm->bits);
        TAKE("polarisation", slm->polarisation, keep(merge, preset->polarisation));
        TAKE("grey-2pi", slm->grey_2pi, preset->grey_2pi);
        TAKE("sign", slm->sign, preset->sign);
        unsigned formats = formats_at_depth(merge->machine.formats, slm->bits);
        TAKE("formats", merge->design->formats, formats ? formats : merge->design->formats);
        TAKE("zero-order", slm->zero_order, preset->zero_order);
    }
    if (slm->grey_2pi == 0)
        slm->grey_2pi = 1 << slm->bits;
    if ((slm->pixels.columns == 0 || slm->pitch == 0) && reader_sound(merge->reader, "slm"))
        reader_fail(merge->reader, "slm",
                    "name a device that `d2nnc materials` lists, or give pixels and pitch",
                    "the panel's size is not known");
    places_complete(merge->reader);
}

/* The same design with count="0" is the baseline to compare with, so its process and its layers'
 * errors are set aside rather than refused. */
static void set_aside_process(struct merging *merge)
{
    struct design *design = merge->design;
    if (design->process != PROCESS_IDEAL)
        diag_warning(merge->reader->diag, merge->node->place, "it can be left out",
                     "with no layers, <%s> has nothing to make", merge->element);
    design->process = PROCESS_IDEAL;
    design->print = (struct print_spec){0};
    design->litho = (struct litho_spec){0};
    design->slm = (struct slm_spec){0};
    design->material.name = NULL;
    design->levels = 0;
    design->formats = 0;
    design->kit = design->tolerances.typical = false;
    design->verify_model = OPTICS_AUTOMATIC;
}

static void set_aside_errors(struct merging *merge)
{
    struct design *design = merge->design;
    for (int kind = 0; kind < ERROR_COUNT; kind++) {
        if (kind == ERROR_INPUT_SHIFT || kind == ERROR_DETECTOR_SHIFT ||
            kind == ERROR_DETECTOR_NOISE || design->tolerances.errors.size[kind] == 0)
            continue;
        diag_warning(merge->reader->diag, design_place(design, "tolerances"), "it can be left out",
                     "%s in <tolerances> has no effect with no layers", error_info[kind].name);
        design->tolerances.errors.size[kind] = 0;
    }
}

void process_complete(struct reader *reader)
{
    struct design *design = &reader->draft.design;
    struct merging merge = {.reader = reader, .design = design, .element = "design"};
    for (int i = 0; i < MAX_CHANNELS; i++)
        design->material.n[i] = 1;
    for (size_t i = 0; i < language_size; i++)
        if (design->process && language[i].process == design->process)
            merge.element = language[i].name;
    merge.node = design->process ? node_child(reader->root, merge.element, 0) : NULL;
    bool imager = design->layers.count == 0 && reader_sound(reader, "layers");
    if (imager)
        set_aside_process(&merge);
    if (design->process == PROCESS_PRINT || design->process == PROCESS_LITHOGRAPHY)
        merge_material(&merge);
    if (design->process == PROCESS_PRINT)
        merge_printer(&merge);
    if (design->process == PROCESS_SLM)
        merge_device(&merge);
    if (reader_sound(reader, merge.element))
        tolerances_complete(reader, merge.has_material ? &merge.material : NULL,
                            merge.has_machine ? &merge.machine : NULL);
    if (imager)
        set_aside_errors(&merge);
    preset_free(&merge.material);
    preset_free(&merge.machine);
}
