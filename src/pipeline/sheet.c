/* BUILD.txt: where each part of the bench goes. The back end adds how the layers are made. */
#include "pipeline/publish.h"

#include "base/numeric.h"
#include "base/units.h"
#include "report/page.h"

#define LENGTH(metres) (units_show(UNIT_LENGTH, (metres)).text)

static const double MILLIMETRES = 1e3;

static void add_paragraph(struct strbuf *text, const char *paragraph)
{
    strbuf_puts(text, "  ");
    strbuf_wrap(text, 2, paragraph);
}

static void add_source(const struct design *design, struct strbuf *text)
{
    const struct source_spec *source = &design->source;
    strbuf_puts(text, "\nSource\n");
    for (int i = 0; i < source->channel_count; i++) {
        strbuf_printf(text, "  Wavelength    %s (%s)", LENGTH(source->wavelength[i]),
                      units_show(UNIT_FREQUENCY, SPEED_OF_LIGHT / source->wavelength[i]).text);
        if (source->channel_count > 1)
            strbuf_printf(text, ", channel %d", i + 1);
        strbuf_puts(text, "\n");
    }
    if (source->waist > 0)
        strbuf_printf(text,
                      "  Beam          Gaussian, of 1/e^2 intensity radius %s at the object\n",
                      LENGTH(source->waist));
    if (source->distance > 0)
        strbuf_printf(text, "  Beam          diverging from a point %s before the object\n",
                      LENGTH(source->distance));
    if (!(source->waist > 0 || source->distance > 0))
        strbuf_puts(text, "  Beam          a plane wave, even over the object\n");
    if (source->power > 0)
        strbuf_printf(text, "  Power         %s, falling on the object\n",
                      units_show(UNIT_POWER, source->power).text);
}

static void add_object(const struct design *design, struct strbuf *text)
{
    const struct input_spec *input = &design->input;
    strbuf_printf(text, "\nObject\n  Size          %s x %s, with an opaque surround\n",
                  LENGTH(input->size.x), LENGTH(input->size.y));
    if (input->encoding == ENCODING_PHASE)
        strbuf_printf(text, "  Encoding      phase: white is delayed by %.4g pi more than black\n",
                      input->phase_range / M_PI);
    else
        strbuf_printf(text, "  Encoding      %s follows grey: white is clear, black opaque\n",
                      input->encoding == ENCODING_INTENSITY ? "intensity" : "amplitude");
    if (input->threshold >= 0)
        strbuf_printf(text, "  Threshold     grey above %.4g of full scale counts as white\n",
                      input->threshold);
}

static void add_distances(const struct design *design, struct strbuf *text)
{
    const struct layers_spec *layers = &design->layers;
    strbuf_puts(text, "\nDistances\n");
    if (layers->count == 0) {
        add_paragraph(text, "There are no layers: image the object onto the output plane, upright "
                            "and at a magnification of 1.");
        return;
    }
    strbuf_printf(text, "  %-14s %14s %18s\n  %-14s %14.3f\n", "", "z (mm)", "from the last (mm)",
                  "Object", 0.0);
    for (int layer = 0; layer <= layers->count; layer++) {
        if (layer < layers->count)
            strbuf_printf(text, "  Layer %-8d", layer + 1);
        else
            strbuf_printf(text, "  %-14s", "Output plane");
        strbuf_printf(text, " %14.3f %18.3f\n", MILLIMETRES * design_z(design, layer),
                      MILLIMETRES * layers->gap[layer]);
    }
    strbuf_printf(text, "  Each layer has %d x %d pixels of %s, centred on the axis.\n",
                  layers->pixels.columns, layers->pixels.rows, LENGTH(layers->pitch));
}

static void add_detectors(const struct project *project, struct strbuf *text)
{
    const struct detectors_spec *detectors = &project->design.detectors;
    strbuf_printf(text, "\nDetectors\n  %10s %10s %10s %11s %5s  %s\n", "x (mm)", "y (mm)",
                  "width (mm)", "height (mm)", "sign", "class");
    for (int i = 0; i < detectors->count; i++) {
        const struct detector *detector = &detectors->list[i];
        strbuf_printf(text, "  %10.4f %10.4f %10.4f %11.4f %5s  %s\n",
                      MILLIMETRES * detector->centre.x, MILLIMETRES * detector->centre.y,
                      MILLIMETRES * detector->size.x, MILLIMETRES * detector->size.y,
                      detector->sign < 0 ? "-" : "+",
                      project->data.class_names[detector->class_index]);
    }
}

static void add_output(const struct project *project, struct strbuf *text)
{
    const struct design *design = &project->design;
    const struct sensor_spec *sensor = &design->sensor;
    if (shape_area(sensor->pixels))
        strbuf_printf(text, "\nSensor\n  %d x %d cells over %s x %s, centred on the axis.\n",
                      sensor->pixels.columns, sensor->pixels.rows, LENGTH(sensor->size.x),
                      LENGTH(sensor->size.y));
    else
        add_detectors(project, text);
    if (design->head.type != HEAD_NONE)
        add_paragraph(text, "The network in " HEAD_FILE " turns the readings into class scores.");
    else if (design->task == TASK_CLASSIFY)
        add_paragraph(text, design->detectors.readout == READOUT_DIFFERENTIAL
                                ? "The class with the largest (I+ - I-) / (I+ + I-) wins."
                                : "The class that gets the most light wins.");
}

static void add_tolerances(const struct project *project, struct strbuf *text)
{
    const struct design *design = &project->design;
    const struct tolerance_result *result = &project->state.results.tolerance;
    bool budget = project->shown[PASS_TOLERANCE] && result->has_budget;
    if (!error_sizes_any(&design->tolerances.errors))
        return;
    strbuf_puts(text, "\nTolerances\n");
    for (int kind = 0; kind < ERROR_COUNT; kind++) {
        double size = design->tolerances.errors.size[kind];
        if (!(size > 0))
            continue;
        strbuf_printf(text, "  %-15s designed for %s", error_info[kind].name,
                      show_error(design, kind, size).text);
        if (budget)
            strbuf_printf(text, "; for 90%% yield, %s",
                          show_error(design, kind, result->budget.size[kind]).text);
        strbuf_puts(text, "\n");
    }
}

void sheet_write(const struct project *project, struct strbuf *text)
{
    const struct design *design = &project->design;
    strbuf_printf(text, "Build sheet for %s\n\n", design->name);
    strbuf_wrap(text, 0,
                "Light travels along +z from the object, at z = 0. Every file shows the view from "
                "the detectors, looking back at the source: x runs right, y runs up, and the "
                "optical axis is at x = y = 0.");
    add_source(design, text);
    add_object(design, text);
    add_distances(design, text);
    add_output(project, text);
    add_tolerances(project, text);
    for (int index = 0; design->layers.count > 0 && index < design_stacks(design); index++) {
        struct stack stack = project_stack(project, index, project_model(project));
        strbuf_puts(text, "\n");
        if (stack.prefix[0])
            strbuf_printf(text, "The stack in %s\n\n", stack.prefix);
        backend_for(design->process)->sheet(&stack, text);
    }
}
