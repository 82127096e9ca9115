/* How the elements go together, and the defaults that depend on other values. */
#include "front/reader.h"

#include "base/numeric.h"
#include "base/paths.h"
#include "front/layout.h"

#include <string.h>

enum { IMAGER_PIXELS = 200 }; /* of the grid on which a perfect imager is simulated */
static const double object_share = 0.42, sensor_share = 0.5; /* of a layer's shorter side */

static void complete_name(struct design *design)
{
    if (design->name)
        return;
    char *name = arena_strdup(&design->arena, path_base(design->path));
    char *dot = name ? strrchr(name, '.') : NULL;
    if (dot && dot != name)
        *dot = '\0';
    design->name = name;
}

static void complete_source(struct reader *reader)
{
    struct draft *draft = &reader->draft;
    struct source_spec *source = &draft->design.source;
    const char *hint = "give wavelength=\"633 nm\" or frequency=\"0.4 THz\"";
    draft->only_channel.place = design_place(&draft->design, "source");
    if (draft->channel_count == 0) {
        draft->channels = &draft->only_channel;
        draft->channel_count = 1;
    } else if (draft->only_channel.wavelength > 0 || draft->only_channel.frequency > 0) {
        reader_fail(reader, "source", "give each wavelength a <channel> of its own",
                    "<source> has both a wavelength and channels");
    }
    source->channel_count = draft->channel_count;
    for (int i = 0; i < draft->channel_count; i++) {
        const struct channel *channel = &draft->channels[i];
        source->wavelength[i] =
            channel->frequency > 0 ? SPEED_OF_LIGHT / channel->frequency : channel->wavelength;
        if (source->wavelength[i] > 0)
            continue;
        diag_fail(reader->diag, D2NNC_BAD_INPUT, channel->place, hint,
                  "the light has no wavelength");
        reader_break(reader, "source");
    }
}

static void complete_data(struct reader *reader)
{
    const struct design *design = &reader->draft.design;
    if (!design_given(design, "data.dataset") && !design_given(design, "data.path"))
        reader_fail(reader, "data", "give dataset=\"fashion-sample\", or path=\"FOLDER\"",
                    "<data> names no data");
    if (design->data.targets && design->task != TASK_IMAGE && reader_sound(reader, "design"))
        reader_fail(reader, "data.targets", "add task=\"image\" to <design>, or remove targets",
                    "a classifier has labels, not target pictures");
}

static void complete_gaps(struct reader *reader)
{
    struct draft *draft = &reader->draft;
    struct layers_spec *layers = &draft->design.layers;
    const struct series *spacing = &draft->spacing;
    bool ends = draft->first > 0 && draft->last > 0;
    if (spacing->count == 0 && (layers->count > 1 || !ends))
        reader_fail(reader, "layers", "add the distance between layers, as in spacing=\"30 mm\"",
                    "<layers> needs spacing");
    if (spacing->count > 1 && spacing->count != layers->count - 1)
        reader_fail(reader, "layers.spacing",
                    "list only the gaps between layers: first and last give the outer two",
                    "spacing lists %d gaps, but %d layers have %d", spacing->count, layers->count,
                    layers->count - 1);
    if (spacing->count > 1 && !ends)
        reader_fail(reader, "layers.spacing",
                    "add first (from the object) and last (to the detectors)",
                    "a list of gaps needs both first and last");
    for (int i = 1; i < layers->count; i++)
        layers->gap[i] = spacing->value[spacing->count > 1 ? i - 1 : 0];
    layers->gap[0] = draft->first > 0 ? draft->first : spacing->value[0];
    layers->gap[layers->count] = draft->last > 0 ? draft->last : spacing->value[0];
}

/* A perfect imager has no distances, and its grid only has to hold the object and the sensor. */
static void complete_imager(struct design *design)
{
    struct layers_spec *layers = &design->layers;
    double object = fmax(design->input.size.x, design->input.size.y) / object_share;
    double sensor = fmax(design->sensor.size.x, design->sensor.size.y) / sensor_share;
    double width = fmax(fmax(object, sensor), design->detectors.span);
    if (layers->pixels.columns == 0)
        layers->pixels = (struct shape){IMAGER_PIXELS, IMAGER_PIXELS};
    if (layers->pitch == 0)
        layers->pitch = width > 0 ? width / MIN(layers->pixels.columns, layers->pixels.rows)
                                  : design->source.wavelength[0];
}

static void complete_layers(struct reader *reader)
{
    struct design *design = &reader->draft.design;
    if (design->layers.count == 0) {
        complete_imager(design);
        if (design->task == TASK_IMAGE)
            reader_fail(reader, "layers.count",
                        "for free space over the same distance, use count=\"1\" and "
                        "<train epochs=\"0\"/>",
                        "count=\"0\" is a perfect imager, which leaves task=\"image\" nothing to "
                        "train");
        else if (!design_given(design, "head"))
            reader_fail(reader, "layers.count", "add <head type=\"fc\"/>, or use a layer or more",
                        "count=\"0\" is a perfect imager, which cannot classify without a head");
        return;
    }
    if (design->layers.pixels.columns == 0)
        reader_fail(reader, "layers", "add the neurons across a layer, as in pixels=\"200\"",
                    "<layers> needs pixels");
    if (design->layers.pitch == 0)
        reader_fail(reader, "layers", "add the size of a neuron, as in pitch=\"0.4 mm\"",
                    "<layers> needs pitch");
    complete_gaps(reader);
}

static void complete_head(struct reader *reader)
{
    struct head_spec *head = &reader->draft.design.head;
    if (head->step_count > 0 && head->type != HEAD_NONE)
        reader_fail(reader, "head.type", "remove type to use the layers that are listed",
                    "<head> has both a type and layers of its own");
    if (head->step_count == 0 && head->type == HEAD_NONE)
        reader_fail(reader, "head",
                    "give type=\"fc\", or children such as <dense features=\"30\"/>",
                    "<head> needs a type, or layers of its own");
    if (head->step_count > 0)
        head->type = HEAD_CUSTOM;
    for (int i = 0; i < head->step_count; i++)
        if (head->steps[i].kind == STEP_POOL && head->steps[i].stride == 0)
            head->steps[i].stride = head->steps[i].kernel;
}

static void complete_imaging(struct reader *reader)
{
    struct design *design = &reader->draft.design;
    if (design_given(design, "detectors"))
        reader_fail(reader, "detectors", "remove it; <sensor> sets the picture's size and pixels",
                    "task=\"image\" makes a picture, and has no class detectors");
    if (design_given(design, "head"))
        reader_fail(reader, "head", "remove <head>, or task=\"image\"",
                    "a head gives classes, so it does not go with task=\"image\"");
    if (design_given(design, "train.loss") && design->train.loss == LOSS_SCE &&
        reader_sound(reader, "train"))
        reader_fail(reader, "train.loss", "leave loss out, or use \"mse\"",
                    "loss=\"sce\" compares classes, and task=\"image\" has none");
    design->train.loss = LOSS_MSE;
}

static void complete_classifier(struct reader *reader)
{
    struct design *design = &reader->draft.design;
    if (design->detectors.count > 0 && design->detectors.span > 0)
        reader_fail(reader, "detectors.span", "remove span, or the <detector> children",
                    "span sizes the automatic layout, but these detectors are placed by hand");
    if (!design_given(design, "sensor"))
        return;
    if (design_given(design, "detectors"))
        reader_fail(reader, "sensor", "remove one of the two; a <head> works behind either",
                    "<sensor> stands in place of <detectors>");
    if (!design_given(design, "head"))
        reader_fail(reader, "sensor", "add <head type=\"fc\"/>, or task=\"image\" to <design>",
                    "a sensor needs a head to turn its pixels into a class");
    if (!design_given(design, "sensor.pixels") && reader_sound(reader, "sensor"))
        reader_fail(reader, "sensor", "add pixels=\"10\" for 10 x 10", "<sensor> needs pixels");
}

static void complete_sizes(struct design *design)
{
    if (design->input.size.x == 0) {
        double side = layout_share(design, object_share);
        design->input.size = (struct vec2){side, side};
    }
    struct shape cells = design->sensor.pixels;
    if (design->task == TASK_CLASSIFY && cells.columns > 0 && design->sensor.size.x == 0)
        design->sensor.size = layout_fit(layout_share(design, sensor_share), cells);
}

void complete_design(struct reader *reader)
{
    struct design *design = &reader->draft.design;
    complete_name(design);
    design->tolerances.present = design_given(design, "tolerances");
    /* A length in lambda fails with no message of its own when there is no wavelength. */
    if (reader_sound(reader, "source") || reader->diag->errors == reader->earlier_errors)
        complete_source(reader);
    if (reader_sound(reader, "data"))
        complete_data(reader);
    if (reader_sound(reader, "layers"))
        complete_layers(reader);
    if (design_given(design, "head") && reader_sound(reader, "head"))
        complete_head(reader);
    if (design->task == TASK_IMAGE)
        complete_imaging(reader);
    else if (reader_sound(reader, "design"))
        complete_classifier(reader);
    process_complete(reader);
    if (reader_sound(reader, "layers"))
        complete_sizes(design);
}
