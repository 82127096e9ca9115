/* Reads a layer back from its frame. Each panel pixel passes
 *     amplitude[code] exp(i (delay[code] - correction - carrier)),
 * times the carrier's first-order amplitude, and a sample is the mean of that over its cell. */
#include "export/slm/slm.h"

#include "base/numeric.h"
#include "export/slm/formats.h"
#include "export/slm/layout.h"
#include "export/slm/panel.h"

struct shown_layer {
    const struct panel *panel;
    const struct image *frame;
    struct slm_place place;
    int bin, samples;
};

static double complex pixel_transmission(const struct shown_layer *layer, int column, int row)
{
    const struct panel *panel = layer->panel;
    size_t index = layout_index(panel->design, &layer->place, column, row);
    double delay =
        panel_delay(panel, layer->frame, index) - panel_grating(panel, &layer->place, index);
    const double *amplitude = panel->response.amplitude;
    return (amplitude ? amplitude[layer->frame->sample[index]] : 1) * cexp(I * delay);
}

/* The share of a cell that a pixel covers along one axis. In units of 1 / samples of a pixel, cells
 * are `bin` wide and pixels `samples` wide, so the sums are exact. */
static double coverage(const struct shown_layer *layer, int cell, int pixel)
{
    int start = MAX(cell * layer->bin, pixel * layer->samples);
    int end = MIN((cell + 1) * layer->bin, (pixel + 1) * layer->samples);
    return (double)(end - start) / layer->bin;
}

static double complex cell_mean(const struct shown_layer *layer, int column, int row)
{
    int bin = layer->bin, samples = layer->samples;
    double complex sum = 0;
    for (int y = row * bin / samples; y * samples < (row + 1) * bin; y++)
        for (int x = column * bin / samples; x * samples < (column + 1) * bin; x++)
            sum += coverage(layer, row, y) * coverage(layer, column, x) *
                   pixel_transmission(layer, x, y);
    return sum;
}

/* The engine makes sqrt(1 - leak) t + sqrt(leak) of every layer. Behind a carrier the unmodulated
 * light is lost to the beam instead, so t is given such that the engine's sum comes to that. */
static void fill_surface(const struct stack *stack, const struct shown_layer *layer,
                         struct surface *surface)
{
    double scale = 1, offset = 0, leak = stack->medium->leak;
    if (grating_present(layer->place.carrier)) {
        scale = grating_amplitude(layer->place.carrier) *
                sqrt((1 - stack->design->slm.zero_order) / (1 - leak));
        offset = -sqrt(leak / (1 - leak));
    }
    float complex *next = surface->transmission;
    for (int row = 0; row < surface->shape.rows; row++)
        for (int column = 0; column < surface->shape.columns; column++)
            *next++ = (float complex)(scale * cell_mean(layer, column, row) + offset);
}

static bool check_measured(const struct shown_layer *layer, const char *directory, const char *name,
                           struct diag *diag)
{
    const struct design *design = layer->panel->design;
    const struct response *response = &layer->panel->response;
    struct shape size = layout_size(design);
    for (int row = 0; row < size.rows; row++)
        for (int column = 0; column < size.columns; column++) {
            int code = layer->frame->sample[layout_index(design, &layer->place, column, row)];
            if (code < response->first || code > response->last)
                return diag_error(diag, IN_FILE(directory), "compile again with this table",
                                  "%s shows code %d, but the table covers only %d to %d", name,
                                  code, response->first, response->last);
        }
    return true;
}

bool slm_read(const struct stack *stack, const char *directory, int layer, int samples,
              struct surface *surface, struct diag *diag)
{
    const struct design *design = stack->design;
    struct shape neurons = design->layers.pixels;
    *surface = (struct surface){.shape = {neurons.columns * samples, neurons.rows * samples}};
    struct panel panel;
    struct image frame = {0};
    struct frame_name name;
    struct shown_layer shown = {&panel, &frame, layout_place(design, layer), layout_bin(design),
                                samples};
    bool read = panel_open(design, &panel, diag) &&
                frame_read(design, directory, frame_stem(stack->prefix, shown.place.frame).text,
                           &frame, &name, diag) &&
                check_measured(&shown, directory, name.text, diag);
    if (read) {
        surface->transmission = MEM_NEW(float complex, shape_area(surface->shape));
        read = surface->transmission || diag_no_memory(diag);
    }
    if (read)
        fill_surface(stack, &shown, surface);
    image_free(&frame);
    panel_free(&panel);
    return read;
}
