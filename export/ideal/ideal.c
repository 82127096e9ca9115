/* Ideal masks: each layer's transmission t = amplitude exp(i phase), and its bias if it has one, as
 * NumPy arrays of [row, column], with PNG previews. */
#include "export/emitter.h"

#include "base/image.h"
#include "base/npy.h"
#include "base/numeric.h"
#include "base/paths.h"

#include <stdio.h>

static const double rounding = 1e-5; /* of an amplitude of 1, in floats */

static bool ideal_describe(const struct design *design, int stack, struct medium *medium,
                           struct diag *diag)
{
    (void)design;
    (void)stack;
    (void)diag;
    *medium = (struct medium){0};
    return true;
}

/* Amplitudes run from black at 0 to white at 1. Phases wrap, in 256 greys. */
static bool write_preview(const float *values, struct shape shape, bool phases,
                          struct folder *folder, const char *name, struct diag *diag)
{
    struct image image;
    if (!image_new(&image, shape.columns, shape.rows, 1, 8))
        return diag_no_memory(diag);
    for (size_t i = 0; i < shape_area(shape); i++)
        image.sample[i] = phases ? lround(wrap_phase(values[i]) / TWO_PI * 256) % 256
                                 : lround(clamp(values[i], 0, 1) * 255);
    bool ok = image_write_png(&image, folder, name, diag);
    image_free(&image);
    return ok;
}

static bool sets_phase(const struct layer *layer)
{
    return layer->modulation != MODULATION_AMPLITUDE;
}

static bool sets_amplitude(const struct layer *layer)
{
    return layer->modulation != MODULATION_PHASE;
}

static bool write_previews(const struct stack *stack, int layer, struct folder *folder,
                           struct diag *diag)
{
    const struct model *model = stack->model;
    size_t first = model_offset(model, stack->index, layer);
    const struct layer *own = &stack->design->layers.list[layer];
    if (sets_phase(own) &&
        !write_preview(model->phase + first, model->pixels[layer], true, folder,
                       emitter_layer_name(stack, layer, "_phase.png").text, diag))
        return false;
    return !sets_amplitude(own) ||
           write_preview(model->amplitude + first, model->pixels[layer], false, folder,
                         emitter_layer_name(stack, layer, "_amplitude.png").text, diag);
}

/* `values` is room for one mask. */
static bool write_arrays(const struct stack *stack, int layer, float complex *values,
                         struct folder *folder, struct json_cursor entry)
{
    const struct model *model = stack->model;
    const struct layer *own = &stack->design->layers.list[layer];
    struct shape shape = model->pixels[layer];
    size_t first = model_offset(model, stack->index, layer);
    for (size_t i = 0; i < shape_area(shape); i++)
        values[i] =
            (float complex)((sets_amplitude(own) ? model->amplitude[first + i] : 1) *
                            (sets_phase(own) ? cexp(I * (double)model->phase[first + i]) : 1));
    struct file_name name = emitter_layer_name(stack, layer, ".npy");
    json_add_string(entry, "file", name.text);
    if (!npy_write_complex(folder, name.text, shape.rows, shape.columns, values))
        return false;
    if (!model->bias)
        return true;
    for (size_t i = 0; i < shape_area(shape); i++)
        values[i] = model->bias[2 * (first + i)] + I * model->bias[2 * (first + i) + 1];
    name = emitter_layer_name(stack, layer, "_bias.npy");
    json_add_string(entry, "bias_file", name.text);
    return npy_write_complex(folder, name.text, shape.rows, shape.columns, values);
}

static bool ideal_write(const struct stack *stack, struct folder *folder,
                        const struct json_cursor *layers, struct diag *diag)
{
    bool ok = true;
    for (int layer = 0; ok && layer < stack->design->layers.count; layer++) {
        float complex *values = MEM_NEW(float complex, shape_area(stack->model->pixels[layer]));
        ok = (values || diag_no_memory(diag)) && !diag_interrupted(diag) &&
             write_arrays(stack, layer, values, folder, layers[layer]) &&
             write_previews(stack, layer, folder, diag);
        mem_free(values);
    }
    return ok;
}

/* Spreads each neuron over `samples` x `samples` points, in place and so from the end. */
static void enlarge(float complex *values, struct shape pixels, int samples)
{
    size_t columns = (size_t)pixels.columns * samples;
    for (size_t i = shape_area(pixels) * samples * samples; i-- > 0;)
        values[i] = values[i / columns / samples * pixels.columns + i % columns / samples];
}

static bool check_passive(const char *path, const float complex *values, struct shape pixels,
                          struct diag *diag)
{
    for (size_t i = 0; i < shape_area(pixels); i++)
        if (cabsf(values[i]) > 1 + rounding)
            return diag_error(diag, IN_FILE(path),
                              "a mask holds amplitude * exp(i phase), with amplitudes from 0 to 1",
                              "the mask has gain: [%zu, %zu] has an amplitude of %g",
                              i / (size_t)pixels.columns, i % (size_t)pixels.columns,
                              cabsf(values[i]));
    return true;
}

/* A bias is light that is added, so it may be of any size. */
static bool read_array(const struct stack *stack, const char *directory, int layer, bool bias,
                       struct surface *surface, struct diag *diag)
{
    struct shape pixels = stack->design->layers.list[layer].pixels;
    char *path =
        path_join(directory, emitter_layer_name(stack, layer, bias ? "_bias.npy" : ".npy").text);
    float complex *values = MEM_NEW(float complex, shape_area(surface->shape));
    *(bias ? &surface->bias : &surface->transmission) = values;
    bool ok = path && values ? npy_read_complex(path, pixels.rows, pixels.columns, values, diag)
                             : diag_no_memory(diag);
    ok = ok && (bias || check_passive(path, values, pixels, diag));
    if (ok)
        enlarge(values, pixels, surface->shape.columns / pixels.columns);
    mem_free(path);
    return ok;
}

static bool ideal_read(const struct stack *stack, const char *directory, int layer, int samples,
                       struct surface *surface, struct diag *diag)
{
    struct shape pixels = stack->design->layers.list[layer].pixels;
    *surface = (struct surface){.shape = {pixels.columns * samples, pixels.rows * samples}};
    bool ok = read_array(stack, directory, layer, false, surface, diag);
    if (ok && stack->design->layers.bias)
        ok = read_array(stack, directory, layer, true, surface, diag);
    if (!ok)
        surface_free(surface);
    return ok;
}

static void ideal_sheet(const struct stack *stack, struct strbuf *text)
{
    const struct layers_spec *layers = &stack->design->layers;
    strbuf_wrap(text, 0,
                "These masks are ideal: thin, continuous, and tied to no process. To build them, "
                "add <print>, <lithography> or <slm> to the design, and compile it with --from "
                "and this folder's model.d2nn.");
    strbuf_puts(text, "\n");
    strbuf_wrap(text, 0,
                "layer_NN.npy is a layer's transmission, as complex64 in [row, column], seen from "
                "the detectors with row 0 at the top. Fields are exp(i(kz - wt)), so a larger "
                "phase is more delay.");
    struct model_shape shape = model_shape_for_layers(&stack->design->source, layers, 0);
    if (layers->bias)
        strbuf_wrap(text, 0, "layer_NN_bias.npy is its bias, in the same form.");
    if (shape.phase)
        strbuf_wrap(text, 0, "layer_NN_phase.png shows the phase: 256 greys make one turn.");
    if (shape.amplitude)
        strbuf_wrap(text, 0, "layer_NN_amplitude.png shows the amplitude: white is clear.");
}

const struct emitter ideal_emitter = {
    .name = "ideal",
    .describe = ideal_describe,
    .write = ideal_write,
    .read = ideal_read,
    .sheet = ideal_sheet,
};
