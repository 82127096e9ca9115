/* The set-up: a side view with its distances, a map of the detectors, and the design in words. */
#include "base/numeric.h"
#include "report/plot.h"

/* The side view, in its own units. */
enum {
    VIEW_WIDTH = 950,
    OBJECT_X = 130,
    OUTPUT_X = 895,
    AXIS_Y = 100,
    TALLEST = 140,
    RULE_Y = 196,
    PROFILE_STEPS = 48,
    LETTER_WIDTH = 7
};

struct view {
    const struct report *report;
    struct strbuf *html;
    double x[MAX_LAYERS + 2]; /* the object, each layer's flat face, the output plane */
    double scale;             /* units to the metre, across the beam */
};

/* Half of the length is shared evenly, so that a short gap among long ones keeps its label. */
static void lay_out(struct view *view)
{
    const struct design *design = view->report->design;
    int gaps = design->layers.count + 1;
    double length = design_z(design, gaps - 1);
    view->x[0] = OBJECT_X;
    for (int i = 0; i < gaps; i++) {
        double even = (i + 1.0) / gaps,
               true_share = length > 0 ? design_z(design, i) / length : even;
        view->x[i + 1] = OBJECT_X + (OUTPUT_X - OBJECT_X) * (even + true_share) / 2;
    }
    view->scale =
        TALLEST / fmax(beam_window(design).y, fmax(design->input.size.y, design->sensor.size.y));
}

static void draw_label(const struct view *view, double x, int y, const char *text)
{
    strbuf_printf(view->html, "<text x='%.1f' y='%d'>%s</text>", x, y, text);
}

static void draw_strip(const struct view *view, double x, double centre, double height,
                       const char *ink)
{
    strbuf_printf(view->html, "<rect x='%.1f' y='%.1f' width='5' height='%.1f' fill='%s'/>", x,
                  AXIS_Y - (centre + height / 2) * view->scale, height * view->scale, ink);
}

/* The opaque surround of an opening. */
static void draw_stop(const struct view *view, double x, double opening)
{
    double half = opening * view->scale / 2, reach = TALLEST / 2.0 + 10;
    strbuf_printf(view->html,
                  "<path stroke='#1a222b' stroke-width='3' d='M%.1f %.1fV%.1fM%.1f %.1fV%.1f'/>",
                  x + 1.5, AXIS_Y - reach, AXIS_Y - half, x + 1.5, AXIS_Y + reach, AXIS_Y + half);
}

static void draw_beam(const struct view *view)
{
    const struct design *design = view->report->design;
    double object = design->input.size.y * view->scale / 2;
    double layer = beam_window(design).y * view->scale / 2;
    strbuf_printf(view->html,
                  "<path fill='#fdf0d5' d='M20 %.1fH%dL%.1f %.1fH%dV%.1fH%.1fL%d %.1fH20z'/>"
                  "<path class='axis' stroke-dasharray='10 3 2 3' d='M20 %dH%d'/>",
                  AXIS_Y - object, OBJECT_X, view->x[1], AXIS_Y - layer, OUTPUT_X, AXIS_Y + layer,
                  view->x[1], OBJECT_X, AXIS_Y + object, AXIS_Y, OUTPUT_X + 25);
    for (int side = -1; side <= 1; side += 2)
        strbuf_printf(view->html,
                      "<path fill='none' stroke='" INK_ORANGE "' stroke-width='1.5' "
                      "d='M35 %.1fh65m-7 -4l7 4l-7 4'/>",
                      AXIS_Y + side * object / 2);
    draw_label(view, 55, 13, "Source");
    draw_label(view, OBJECT_X, 13, "Object");
    draw_strip(view, OBJECT_X - 1, 0, design->input.size.y, INK_ORANGE);
    draw_stop(view, OBJECT_X, design->input.size.y);
}

/* Relief is drawn from the middle column of the first stack, and points away from the source. */
static void draw_layer(const struct view *view, int layer, double depth)
{
    const struct report *report = view->report;
    const struct model *model = report->model;
    double window = beam_window(report->design).y, height = window * view->scale;
    double x = view->x[layer + 1];
    bool relief = model && model->level && medium_relief(report->media) > 0;
    int steps = relief ? MIN(PROFILE_STEPS, model->pixels[0].rows) : 1;
    strbuf_printf(view->html, "<path fill='" INK_BLUE "' d='M%.1f %.1f", x, AXIS_Y - height / 2);
    for (int step = 0; step < steps; step++) {
        double rise = 0;
        if (relief) {
            size_t row = (size_t)step * model->pixels[0].rows / steps;
            size_t at = row * model->pixels[0].columns + model->pixels[0].columns / 2;
            int level = model->level[model_offset(model, 0, layer) + at];
            rise = report->media->height[level] / medium_relief(report->media);
        }
        strbuf_printf(view->html, "H%.1fV%.1f", x + 3 + depth * rise,
                      AXIS_Y - height / 2 + height * (step + 1) / steps);
    }
    strbuf_printf(view->html, "H%.1fz'/>", x);
    draw_stop(view, x, window);
}

static void draw_layers(const struct view *view)
{
    int count = view->report->design->layers.count;
    double labelled = OBJECT_X + 12;
    for (int layer = 0; layer < count; layer++) {
        double x = view->x[layer + 1];
        draw_layer(view, layer, fmin(12, 0.4 * (view->x[layer + 2] - x)));
        if (x - labelled < 18 || OUTPUT_X - x < 38)
            continue;
        draw_label(view, x + 2, 13, show_text("%s%d", count <= 5 ? "Layer " : "", layer + 1).text);
        labelled = x;
    }
}

static void draw_output(const struct view *view)
{
    const struct design *design = view->report->design;
    bool sensor = has_sensor(design);
    strbuf_printf(view->html, "<path class='axis' d='M%d %dv%d'/>", OUTPUT_X, AXIS_Y - TALLEST / 2,
                  TALLEST);
    if (sensor)
        draw_strip(view, OUTPUT_X, 0, design->sensor.size.y, INK_GREEN);
    for (int i = 0; i < design->detectors.count && !sensor; i++)
        draw_strip(view, OUTPUT_X, design->detectors.list[i].centre.y,
                   design->detectors.list[i].size.y, INK_GREEN);
    draw_label(view, OUTPUT_X, 13, sensor ? "Sensor" : "Detectors");
}

static void draw_dimension(const struct view *view, double from, double to, int y,
                           struct shown label)
{
    strbuf_printf(view->html, "<path class='axis' d='M%.1f %dv10m0 -5H%.1fm0 -5v10'/>", from, y - 5,
                  to);
    if (to - from >= 8 * LETTER_WIDTH)
        draw_label(view, (from + to) / 2, y - 4, label.text);
}

/* With many layers, equal gaps share one label. Every z is also listed under the drawing. */
static void draw_distances(const struct view *view)
{
    const struct design *design = view->report->design;
    const double *gap = design->layers.gap;
    int gaps = design->layers.count + 1;
    for (int first = 0, end = 0; first < gaps; first = end) {
        for (end = first + 1; gaps > 9 && end < gaps && gap[end] == gap[first];)
            end++;
        struct shown one = show_length(gap[first]);
        draw_dimension(view, view->x[first], view->x[end], RULE_Y + 4,
                       end - first > 1 ? show_text("%d × %s", end - first, one.text) : one);
    }
    draw_dimension(view, OBJECT_X, OUTPUT_X, RULE_Y + 28,
                   show_text("%s in all", show_length(design_z(design, gaps - 1)).text));
}

static void add_side_view(const struct report *report, struct strbuf *html)
{
    struct view view = {.report = report, .html = html};
    lay_out(&view);
    strbuf_printf(html, "<figure><svg role='img' aria-label='side view' viewBox='0 0 %d %d'>",
                  VIEW_WIDTH, RULE_Y + 38);
    draw_beam(&view);
    draw_layers(&view);
    draw_output(&view);
    draw_distances(&view);
    strbuf_puts(html, "</svg><figcaption>From the side, not to scale along the beam. Black is "
                      "opaque. ");
    if (report->design->process == PROCESS_SLM)
        strbuf_puts(html, "The path is drawn unfolded: each layer is one pass of a panel.");
    else if (report->design->process != PROCESS_IDEAL)
        strbuf_puts(html, "Flat faces look at the source, and distances run between flat faces.");
    strbuf_puts(html, "</figcaption></figure>\n");
}

static void describe_source(const struct report *report, struct strbuf *html)
{
    const struct source_spec *source = &report->design->source;
    const float *weight = report->model ? report->model->weight : NULL;
    strbuf_puts(html, "<dt>Source</dt><dd>");
    for (int channel = 0; channel < source->channel_count; channel++) {
        double wavelength = source->wavelength[channel];
        strbuf_printf(html, "%s (%s", show_length(wavelength).text,
                      show_quantity(UNIT_FREQUENCY, SPEED_OF_LIGHT / wavelength).text);
        if (source->channel_count > 1 && weight)
            strbuf_printf(html, ", weight %.2f", weight[channel]);
        strbuf_puts(html, channel + 1 < source->channel_count ? "), " : ")");
    }
    if (source->waist > 0)
        strbuf_printf(html, "; Gaussian, waist %s", show_length(source->waist).text);
    if (source->distance > 0)
        strbuf_printf(html, "; diverging from %s before the object",
                      show_length(source->distance).text);
    if (source->waist <= 0 && source->distance <= 0)
        strbuf_puts(html, "; plane wave");
    if (source->power > 0)
        strbuf_printf(html, "; %s on the object", show_quantity(UNIT_POWER, source->power).text);
    if (source->channel_count > 1)
        strbuf_printf(html, "; %s, merged by %s",
                      source->masks == MASKS_SHARED ? "one stack for all" : "a stack for each",
                      source->merge == MERGE_INTENSITY ? "intensity" : "modulus");
    strbuf_puts(html, "</dd>\n");
}

static void describe_object(const struct report *report, struct strbuf *html)
{
    static const char *const encodings[] = {"amplitude", "intensity", "phase"};
    const struct design *design = report->design;
    const struct dataset *data = report->data;
    const char *name = design->data.dataset ? design->data.dataset : design->data.path;
    strbuf_puts(html, "<dt>Data</dt><dd>");
    strbuf_markup(html, name ? name : "");
    strbuf_printf(html, ": %s training, %s validation and %s test images",
                  show_count((double)data->train.count).text,
                  show_count((double)data->validation.count).text,
                  show_count((double)data->test.count).text);
    if (design->task == TASK_CLASSIFY)
        strbuf_printf(html, " in %d classes", data->class_count);
    strbuf_puts(html, "</dd>\n<dt>Object</dt><dd>");
    page_size(html, design->input.size);
    strbuf_printf(html, ", encoded in %s", encodings[design->input.encoding]);
    if (design->input.encoding == ENCODING_PHASE)
        strbuf_printf(html, " up to %.3gπ", design->input.phase_range / M_PI);
    if (design->input.threshold >= 0)
        strbuf_printf(html, ", cut at a grey of %.3g", design->input.threshold);
    strbuf_puts(html, "</dd>\n");
}

static void describe_layers(const struct design *design, struct strbuf *html)
{
    static const char *const modulations[] = {"phase", "amplitude", "complex"};
    const struct layers_spec *layers = &design->layers;
    if (layers->count == 0) {
        strbuf_puts(html, "<dt>Optics</dt><dd>a perfect imager of magnification 1</dd>\n");
        return;
    }
    strbuf_printf(html, "<dt>Layers</dt><dd>%d of %d × %d %s neurons at %s (%.3g λ); ",
                  layers->count, layers->pixels.columns, layers->pixels.rows,
                  modulations[layers->modulation], show_length(layers->pitch).text,
                  layers->pitch / design->source.wavelength[0]);
    page_size(html, (struct vec2){layers->pitch * layers->pixels.columns,
                                  layers->pitch * layers->pixels.rows});
    struct axis_unit unit = unit_for(UNIT_LENGTH, design_z(design, layers->count));
    strbuf_puts(html, "</dd>\n<dt>Planes</dt><dd>object at z = 0; layers at");
    for (int layer = 0; layer < layers->count; layer++)
        strbuf_printf(html, "%s %.6g", layer ? "," : "", design_z(design, layer) * unit.factor);
    strbuf_printf(html, " %s; output at %.6g %s</dd>\n", unit.name.text,
                  design_z(design, layers->count) * unit.factor, unit.name.text);
}

static void add_name(struct strbuf *html, const char *name)
{
    if (!name)
        return;
    strbuf_markup(html, name);
    strbuf_puts(html, "; ");
}

static void describe_process(const struct report *report, struct strbuf *html)
{
    const struct design *design = report->design;
    if (design->process == PROCESS_IDEAL)
        return;
    strbuf_puts(html, "<dt>Process</dt><dd>");
    if (design->process == PROCESS_PRINT)
        add_name(html, design->print.printer);
    else if (design->process == PROCESS_SLM)
        add_name(html, design->slm.device);
    else
        add_name(html, design->litho.method == LITHO_BINARY ? "binary masks" : "greyscale");
    add_name(html, design->material.name);
    for (int stack = 0; stack < design_stacks(design); stack++) {
        const struct medium *medium = &report->media[stack];
        strbuf_puts(html, stack ? "<br/>" : "");
        if (design->source.channel_count > 1)
            strbuf_printf(html, "at %s: ", show_length(design->source.wavelength[stack]).text);
        strbuf_printf(html, "%d levels", medium->levels);
        if (medium->height)
            strbuf_printf(html, " up to %s on a base of %s, n = %.5g, k = %.3g",
                          show_length(medium_relief(medium)).text, show_length(medium->base).text,
                          design->material.n[stack], design->material.k[stack]);
    }
    if (design->process == PROCESS_SLM && design->slm.incidence != 0)
        strbuf_printf(html, "; lit at %.3g°", design->slm.incidence * 180 / M_PI);
    strbuf_puts(html, "</dd>\n");
}

static void describe_output(const struct design *design, struct strbuf *html)
{
    strbuf_puts(html, "<dt>Readout</dt><dd>");
    if (has_sensor(design)) {
        strbuf_printf(html, "%d × %d cells over ", design->sensor.pixels.columns,
                      design->sensor.pixels.rows);
        page_size(html, design->sensor.size);
    } else {
        strbuf_printf(html, "%d detectors", design->detectors.count);
    }
    if (design->head.type != HEAD_NONE)
        strbuf_puts(html, "; the head's highest score wins");
    else if (!has_sensor(design))
        strbuf_printf(html, "; %s wins",
                      design->detectors.readout == READOUT_SINGLE
                          ? "the brightest class"
                          : "the greatest (I₊ − I₋) / (I₊ + I₋)");
    strbuf_puts(html, "</dd>\n");
}

static void draw_area(const struct plot *plot, struct vec2 centre, struct vec2 size,
                      const char *ink)
{
    plot_box(plot, (struct vec2){centre.x - size.x / 2, centre.y - size.y / 2},
             (struct vec2){centre.x + size.x / 2, centre.y + size.y / 2}, ink);
}

/* Half the side of a square about the axis that holds all that reads the light. */
static double output_reach(const struct design *design)
{
    double reach = fmax(design->sensor.size.x, design->sensor.size.y) / 2;
    for (int i = 0; i < design->detectors.count; i++) {
        const struct detector *detector = &design->detectors.list[i];
        reach = fmax(reach, fabs(detector->centre.x) + detector->size.x / 2);
        reach = fmax(reach, fabs(detector->centre.y) + detector->size.y / 2);
    }
    return 1.15 * reach;
}

static void add_detector_map(const struct design *design, struct strbuf *html)
{
    double reach = output_reach(design);
    struct axis x = {"x", unit_for(UNIT_LENGTH, reach), -reach, reach, .exact = true}, y = x;
    y.label = "y";
    struct plot plot = {html, 290, 290, x, y};
    bool sensor = has_sensor(design);
    bool paired = design->detectors.readout == READOUT_DIFFERENTIAL;
    strbuf_puts(html, "<figure id='detectors'>");
    plot_begin(&plot);
    if (sensor)
        draw_area(&plot, (struct vec2){0, 0}, design->sensor.size, INK_GREEN);
    for (int i = 0; i < design->detectors.count && !sensor; i++) {
        const struct detector *detector = &design->detectors.list[i];
        const char *sign = !paired ? "" : detector->sign > 0 ? "+" : "−";
        draw_area(&plot, detector->centre, detector->size,
                  detector->sign > 0 ? INK_GREEN : INK_ORANGE);
        plot_text(&plot, detector->centre, clamp(90 / sqrt(design->detectors.count), 4, 13),
                  show_text("%d%s", detector->class_index, sign).text);
    }
    plot_end(&plot);
    strbuf_printf(html, "<figcaption>%s, looking back at the source.</figcaption></figure>\n",
                  sensor ? "The sensor" : "The detectors by class");
}

void section_setup(const struct report *report, struct strbuf *html)
{
    strbuf_puts(html, "<section id='setup'>\n<h2>The set-up</h2>\n");
    if (report->design->layers.count > 0)
        add_side_view(report, html);
    strbuf_puts(html, "<div class='row wide keep'>\n<dl>\n");
    describe_source(report, html);
    describe_object(report, html);
    describe_layers(report->design, html);
    describe_process(report, html);
    describe_output(report->design, html);
    strbuf_puts(html, "</dl>\n");
    if (design_readings(report->design) > 0)
        add_detector_map(report->design, html);
    strbuf_puts(html, "</div>\n</section>\n");
}
