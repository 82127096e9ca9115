/* Merges presets into the process and the tolerances. Attributes override what a preset says. */
#include "front/reader.h"

#include "front/presets.h"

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

/* In resolved.xml a preset is only a name, which may or may not still lead to it. */
static bool load_quietly(struct merging *merge, enum preset_kind kind, const char *name,
                         struct preset *preset)
{
    struct diag quiet = {0};
    bool loaded = name && preset_load(kind, name, merge->design->path, NOWHERE, preset, &quiet);
    merge->reader->arena.failed |= quiet.status == D2NNC_SYSTEM_FAILURE;
    diag_free(&quiet);
    return loaded;
}

static void load_typical(struct merging *merge)
{
    const struct design *design = merge->design;
    if (!merge->has_material)
        merge->has_material =
            load_quietly(merge, PRESET_MATERIAL, design->material.name, &merge->material);
    if (design->process == PROCESS_LITHOGRAPHY)
        merge->has_machine =
            preset_load(PRESET_LITHOGRAPHY,
                        design->litho.method == LITHO_BINARY ? PRESET_BINARY_LITHOGRAPHY
                                                             : PRESET_GREYSCALE_LITHOGRAPHY,
                        NULL, merge->node->place, &merge->machine, merge->reader->diag);
    else if (!merge->has_machine && design->process == PROCESS_PRINT)
        merge->has_machine =
            load_quietly(merge, PRESET_PRINTER, design->print.printer, &merge->machine);
    else if (!merge->has_machine)
        merge->has_machine = load_quietly(merge, PRESET_SLM, design->slm.device, &merge->machine);
}

static void assume_typical(struct merging *merge, const struct node *node)
{
    struct tolerances_spec *tolerances = &merge->design->tolerances;
    if (merge->node)
        load_typical(merge);
    if (!merge->has_machine || !error_sizes_any(&merge->machine.typical)) {
        reader_fail(merge->reader, "tolerances.typical",
                    "name a printer or a device whose preset has them, or give each error here",
                    "no typical errors are known for %s",
                    merge->node ? "this process" : "ideal masks");
        return;
    }
    for (int kind = 0; kind < ERROR_COUNT; kind++) {
        double size = merge->machine.typical.size[kind];
        if (merge->has_material && merge->material.typical.size[kind] > 0)
            size = merge->material.typical.size[kind];
        if (size > 0 && !node_entry(node, error_info[kind].name)) {
            tolerances->errors.size[kind] = size;
            tolerances->assumed[kind] = true;
        }
    }
}

/* `assumed` lists the errors that an earlier compile took from presets. */
static void recall_assumed(struct merging *merge, const struct node *node)
{
    struct tolerances_spec *tolerances = &merge->design->tolerances;
    for (int kind = 0; kind < ERROR_COUNT; kind++) {
        const struct entry *entry = node_entry(node, error_info[kind].name);
        if (!(merge->reader->draft.assumed >> kind & 1) || !entry || entry->from_setting)
            continue;
        tolerances->assumed[kind] = tolerances->typical;
        if (!tolerances->typical)
            tolerances->errors.size[kind] = 0;
    }
    if (!tolerances->typical)
        node_remove_entry(node_child(merge->reader->root, "tolerances", 0), "assumed");
}

/* A classifier is accepted on its accuracy, and a picture on its PSNR. */
static void complete_accept(struct reader *reader)
{
    struct design *design = &reader->draft.design;
    if (design->task == TASK_IMAGE && design->tolerances.accept > 0)
        reader_fail(reader, "tolerances.accept", "give the least PSNR, such as \"15 dB\"",
                    "task=\"image\" has no accuracy to accept");
    else if (design->task == TASK_IMAGE)
        design->tolerances.accept = reader->draft.least_psnr;
    else if (reader->draft.least_psnr > 0 && reader_sound(reader, "design"))
        reader_fail(reader, "tolerances.accept", "give the least accuracy, such as \"90%\"",
                    "a classifier has no PSNR to accept");
}

static void complete_tolerances(struct merging *merge)
{
    struct reader *reader = merge->reader;
    const struct source_spec *source = &merge->design->source;
    struct error_sizes *errors = &merge->design->tolerances.errors;
    const struct node *node = node_child(reader->root, "tolerances", 0);
    if (!node || !reader_sound(reader, "tolerances") || !reader_sound(reader, "source"))
        return;
    complete_accept(reader);
    if (reader->draft.wavelength_error > 0)
        errors->size[ERROR_WAVELENGTH] = reader->draft.wavelength_error / source->wavelength[0];
    errors->noise_is_power = reader->draft.noise_power > 0;
    if (errors->noise_is_power && source->power == 0)
        reader_fail(
            reader, "tolerances.detector-noise",
            "add power=\"...\" to <source>, or give the noise as a share, such as \"0.01%\"",
            "noise in watts needs the power of the source");
    else if (errors->noise_is_power)
        errors->size[ERROR_DETECTOR_NOISE] = reader->draft.noise_power / source->power;
    if (node_entry(node, "assumed"))
        recall_assumed(merge, node);
    else if (merge->design->tolerances.typical && reader_sound(reader, merge->element))
        assume_typical(merge, node);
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
    complete_tolerances(&merge);
    if (imager)
        set_aside_errors(&merge);
    preset_free(&merge.material);
    preset_free(&merge.machine);
}
