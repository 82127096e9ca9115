/* Dense layers and convolutions on a card, as in linear.c: output = patches x transposed weights +
 * biases. The product reads the patches from the picture, so nothing is unrolled. */
#include "base/numeric.h"
#include "nn/card_layers.h"

static int patch_size(const struct operation *operation)
{
    return (int)(operation->weights.count / operation->out.features);
}

/* Digits that move `pixels` at a time over a picture. */
static struct gpu_digit down(struct volume picture, int count, int pixels)
{
    return (struct gpu_digit){count, pixels * picture.columns * picture.features, .down = pixels};
}

static struct gpu_digit across(struct volume picture, int count, int pixels)
{
    return (struct gpu_digit){count, pixels * picture.features, .across = pixels};
}

/* So many pictures, whose rows and columns count `spacing` pixels at a time. */
static struct gpu_axis places_in(struct volume picture, int images, int rows, int columns,
                                 int spacing)
{
    return (struct gpu_axis){{.count = images, .step = (int)volume_size(picture)},
                             down(picture, rows, spacing),
                             across(picture, columns, spacing)};
}

static struct gpu_axis window_in(struct volume picture, int rows, int columns, int spacing)
{
    return (struct gpu_axis){down(picture, rows, spacing),
                             across(picture, columns, spacing),
                             {.count = picture.features, .step = 1}};
}

/* Entry (0, 0) is at the pixel (corner, corner). */
static struct gpu_layout on_picture(struct volume picture, int corner, struct gpu_axis rows,
                                    struct gpu_axis columns)
{
    return (struct gpu_layout){.rows = rows,
                               .columns = columns,
                               .offset = corner * (picture.columns + 1) * picture.features,
                               .top = corner,
                               .left = corner,
                               .height = picture.rows,
                               .width = picture.columns};
}

static struct gpu_layout patches_of(const struct card_layer *layer)
{
    const struct operation *operation = layer->operation;
    struct volume in = operation->in, out = operation->out;
    if (operation->kind == OPERATION_DENSE)
        return gpu_plain_layout(0, layer->count, patch_size(operation), 0);
    return on_picture(in, -operation->padding,
                      places_in(in, layer->count, out.rows, out.columns, operation->stride),
                      window_in(in, operation->kernel, operation->kernel, 1));
}

static struct gpu_layout weights_of(const struct operation *operation)
{
    return gpu_plain_layout((int)operation->weights.start, operation->out.features,
                            patch_size(operation), 0);
}

static struct gpu_layout outputs_of(const struct card_layer *layer)
{
    struct volume out = layer->operation->out;
    return gpu_plain_layout(layer->output_offset, layer->count * out.rows * out.columns,
                            out.features, 0);
}

void card_linear_forward(const struct card_layer *layer)
{
    const struct operation *operation = layer->operation;
    struct gpu_product product = {.a = layer->input,
                                  .b = layer->values,
                                  .c = layer->output,
                                  .a_layout = patches_of(layer),
                                  .b_layout = gpu_transposed(weights_of(operation)),
                                  .c_layout = outputs_of(layer),
                                  .biases = operation->biases.count ? layer->values : NULL,
                                  .bias_offset = (int)operation->biases.start,
                                  .rectify = operation->rectified};
    gpu_multiply_general(layer->multiplier, &product);
}

static void add_gradient(const struct card_layer *layer)
{
    const struct operation *operation = layer->operation;
    struct gpu_product product = {.a = layer->by_output,
                                  .b = layer->input,
                                  .c = layer->gradient,
                                  .a_layout = gpu_transposed(outputs_of(layer)),
                                  .b_layout = patches_of(layer),
                                  .c_layout = weights_of(operation),
                                  .add = true,
                                  .row_sums = operation->biases.count > 0,
                                  .sum_offset = (int)operation->biases.start};
    gpu_multiply_general(layer->multiplier, &product);
}

/* Patches overlap, so each input pixel gathers its gradient. Cut the padded input into cells of
 * one stride. Along an axis, pixel r of cell i lay under the kernel's pixel r + t stride for the
 * output i - t. So the result has a row for each cell and a column for each r and feature, and
 * the sum is over t and the output's features. */
static void lay_out_adjoint(const struct card_layer *layer, struct gpu_product *product)
{
    const struct operation *operation = layer->operation;
    struct volume in = operation->in, out = operation->out;
    struct volume kernel = {operation->kernel, operation->kernel, in.features};
    int stride = operation->stride, padding = operation->padding, first = padding / stride;
    int rows = (padding + in.rows - 1) / stride - first + 1;
    int columns = (padding + in.columns - 1) / stride - first + 1;
    int reach = (operation->kernel + stride - 1) / stride;
    /* Pixels that the kernel steps over have nothing to add. */
    int side = product->add ? MIN(stride, operation->kernel) : stride;
    int high = MIN(side, padding + in.rows), wide = MIN(side, padding + in.columns);

    struct gpu_axis taps = window_in(kernel, reach, reach, stride);
    taps.last = (struct gpu_digit){.count = out.features, .step = patch_size(operation)};
    product->a_layout = on_picture(out, first, places_in(out, layer->count, rows, columns, 1),
                                   window_in(out, reach, reach, -1));
    product->b_layout = on_picture(kernel, 0, taps, window_in(kernel, high, wide, 1));
    product->b_layout.offset = (int)operation->weights.start;
    product->c_layout =
        on_picture(in, first * stride - padding, places_in(in, layer->count, rows, columns, stride),
                   window_in(in, high, wide, 1));
}

void card_linear_backward(const struct card_layer *layer)
{
    struct gpu_product product = {.a = layer->by_output,
                                  .b = layer->values,
                                  .c = layer->by_input.buffer,
                                  .a_layout = outputs_of(layer),
                                  .b_layout = weights_of(layer->operation),
                                  .c_layout = patches_of(layer),
                                  .gate = layer->by_input.gated ? layer->input : NULL,
                                  .add = layer->by_input.added};
    if (layer->operation->kind == OPERATION_CONVOLUTION)
        lay_out_adjoint(layer, &product);
    gpu_multiply_general(layer->multiplier, &product);
    add_gradient(layer);
}
