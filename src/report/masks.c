/* The masks, each seen from just after it. */
#include "base/numeric.h"
#include "report/page.h"
#include "report/parts.h"
#include "report/picture.h"

enum { DETAIL_SIDE = 64, MOST_DETAILS = 12 };

enum quantity { HEIGHT, PHASE, AMPLITUDE, BIAS };

/* A centred window on one mask. */
struct mask {
    const struct model *model;
    const struct medium *medium;
    enum quantity quantity;
    double low, high; /* the ends of the palette */
    size_t offset;
    struct shape pixels, window;
};

static double bias_modulus(const struct model *model, size_t neuron)
{
    return hypotf(model->bias[2 * neuron], model->bias[2 * neuron + 1]);
}

static double mask_value(const void *source, size_t index)
{
    const struct mask *mask = source;
    const struct model *model = mask->model;
    size_t row = index / mask->window.columns + (mask->pixels.rows - mask->window.rows) / 2;
    size_t column =
        index % mask->window.columns + (mask->pixels.columns - mask->window.columns) / 2;
    size_t neuron = mask->offset + row * mask->pixels.columns + column;
    switch (mask->quantity) {
    case HEIGHT:
        return (mask->medium->height[model->level[neuron]] - mask->low) / (mask->high - mask->low);
    case PHASE:
        return wrap_phase(model->phase[neuron]) / TWO_PI;
    case AMPLITUDE:
        return model->amplitude[neuron];
    default:
        return bias_modulus(model, neuron) / mask->high;
    }
}

static enum palette palette_of(enum quantity quantity)
{
    return quantity == HEIGHT ? PALETTE_HEIGHT : quantity == PHASE ? PALETTE_PHASE : PALETTE_GREY;
}

/* A model holds a phase and an amplitude for every layer if any layer sets them. */
static bool sets(const struct layer *layer, enum quantity quantity)
{
    return quantity == BIAS ||
           layer->modulation != (quantity == AMPLITUDE ? MODULATION_PHASE : MODULATION_AMPLITUDE);
}

static void add_caption(const struct layers_spec *layers, int index, const struct shape *detail,
                        struct strbuf *html)
{
    const struct layer *layer = &layers->list[index];
    strbuf_printf(html, "<figcaption>Layer %d%s", index + 1, layer->fixed ? ", fixed" : "");
    if (detail)
        strbuf_printf(html, ", middle %d × %d", detail->columns, detail->rows);
    else if (!layers_alike(layers))
        strbuf_printf(html, ": %d × %d of %s", layer->pixels.columns, layer->pixels.rows,
                      show_length(layer->pitch).text);
    strbuf_puts(html, "</figcaption>");
}

static void add_row(const struct layers_spec *layers, struct mask mask, int stack, bool detail,
                    struct strbuf *html)
{
    const struct model *model = mask.model;
    strbuf_printf(html, "<div class='row' style='--n:%d'>\n",
                  (int)clamp(model->layers, 3, model->layers > 12 ? 8 : 6));
    for (int layer = 0; layer < model->layers; layer++) {
        if (!sets(&layers->list[layer], mask.quantity))
            continue;
        mask.offset = model_offset(model, stack, layer);
        mask.window = mask.pixels = model->pixels[layer];
        if (detail)
            mask.window = (struct shape){MIN(DETAIL_SIDE, mask.pixels.columns),
                                         MIN(DETAIL_SIDE, mask.pixels.rows)};
        struct picture picture = {mask.window, mask_value, &mask, palette_of(mask.quantity),
                                  .longest = picture_side(model->stacks * model->layers)};
        strbuf_puts(html, "<figure>");
        double height = picture_open(html, &picture,
                                     (struct vec2){mask.window.columns, mask.window.rows}, "mask");
        if (mask.quantity == AMPLITUDE) /* a clear mask is as white as the page */
            strbuf_printf(html, "<rect class='axis' width='%d' height='%.1f'/>", PICTURE_WIDTH,
                          height);
        strbuf_puts(html, "</svg>");
        add_caption(layers, layer, detail ? &mask.window : NULL, html);
        strbuf_puts(html, "</figure>\n");
    }
    strbuf_puts(html, "</div>\n");
}

static double greatest_bias(const struct model *model)
{
    double greatest = 0;
    for (size_t neuron = 0; neuron < model_neurons(model); neuron++)
        greatest = fmax(greatest, bias_modulus(model, neuron));
    return greatest;
}

/* Smooth relief uses few of the levels, and would look flat on the scale of them all. */
static void fit_heights(struct mask *mask, int stack)
{
    const struct model *model = mask->model;
    const uint16_t *level = model->level + model_offset(model, stack, 0);
    int lowest = level[0], highest = level[0];
    for (size_t i = 0; i < model->start[model->layers]; i++) {
        lowest = MIN(lowest, level[i]);
        highest = MAX(highest, level[i]);
    }
    mask->low = lowest < highest ? mask->medium->height[lowest] : 0;
    mask->high = lowest < highest ? mask->medium->height[highest] : medium_relief(mask->medium);
}

static int mask_stride(const struct model *model)
{
    int stride = 1, side = picture_side(model->stacks * model->layers);
    for (int layer = 0; layer < model->layers; layer++)
        stride = MAX(stride, picture_stride(model->pixels[layer], side));
    return stride;
}

static void add_quantity(const struct report *report, struct strbuf *html, int stack,
                         enum quantity quantity)
{
    static const char *const names[] = {"Height above the lowest level", "Phase delay",
                                        "Amplitude transmission", "Modulus of the bias"};
    const struct model *model = report->model;
    struct mask mask = {model, &report->media[stack], quantity, .high = 1};
    struct shown bottom = {"0"}, top = {"2π rad"};
    if (quantity == HEIGHT) {
        fit_heights(&mask, stack);
        bottom = show_length(mask.low);
        top = show_length(mask.high);
    } else if (quantity != PHASE) {
        mask.high = quantity == BIAS ? greatest_bias(model) : 1;
        top = show_text("%.3g", mask.high);
    }
    add_row(&report->design->layers, mask, stack, false, html);
    if (mask_stride(model) > 1 && model->stacks * model->layers <= MOST_DETAILS)
        add_row(&report->design->layers, mask, stack, true, html);
    picture_scale(html, palette_of(quantity), names[quantity], bottom.text, top.text);
}

static void add_stack(const struct report *report, struct strbuf *html, int stack)
{
    const struct model *model = report->model;
    if (model->stacks > 1)
        strbuf_printf(html, "<h3>Channel %d, %s</h3>\n", stack + 1,
                      show_length(report->design->source.wavelength[stack]).text);
    if (model->level && report->media[stack].height)
        add_quantity(report, html, stack, HEIGHT);
    else if (model->phase)
        add_quantity(report, html, stack, PHASE);
    if (model->amplitude)
        add_quantity(report, html, stack, AMPLITUDE);
    if (model->bias)
        add_quantity(report, html, stack, BIAS);
}

void section_masks(const struct report *report, struct strbuf *html)
{
    const struct model *model = report->model;
    if (!model || model->layers == 0)
        return;
    strbuf_printf(html,
                  "<section id='masks'>\n<h2>The masks</h2>\n<p class='lead'>As in every picture "
                  "here, you look %s: x runs right and y up.",
                  train_reflections(&report->design->optics)
                      ? "back up the beam from just after the plane, with no mirror between"
                      : "from the detectors back at the source");
    if (report->design->process == PROCESS_SLM)
        strbuf_puts(html, " Flips, carriers and the flatness correction are not shown.");
    if (report->design->process != PROCESS_IDEAL && !model->level)
        strbuf_puts(html, " These are not yet quantized.");
    if (mask_stride(model) > 1)
        strbuf_printf(html, " %s drawn from one neuron in %d, each way.",
                      layers_alike(&report->design->layers) ? "Whole layers are"
                                                            : "The largest layer is",
                      mask_stride(model));
    strbuf_puts(html, "</p>\n");
    for (int stack = 0; stack < model->stacks; stack++)
        add_stack(report, html, stack);
    strbuf_puts(html, "</section>\n");
}
