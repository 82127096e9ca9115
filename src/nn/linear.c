/* Dense layers and convolutions: output = patches x transposed weights + biases. A patch is the
 * input under the kernel at one output pixel; a dense layer has one, the whole input. The kernel
 * is not mirrored, as in ONNX. */
#include "base/numeric.h"
#include "nn/layers.h"

#include <string.h>

enum { PATCH_FLOATS = 1 << 21 }; /* unrolled at a time, unless one image needs more */

static int patch_size(const struct operation *operation)
{
    return (int)(operation->weights.count / operation->out.features);
}

static int patches_per_image(const struct operation *operation)
{
    return operation->out.rows * operation->out.columns;
}

static size_t unrolled_size(const struct operation *operation)
{
    return (size_t)patches_per_image(operation) * patch_size(operation);
}

static bool input_is_patches(const struct operation *operation)
{
    return operation->kind == OPERATION_DENSE || (operation->kernel == 1 && operation->stride == 1);
}

static int images_at_a_time(const struct operation *operation, int count)
{
    if (input_is_patches(operation))
        return count;
    return (int)MIN((size_t)count, MAX(PATCH_FLOATS / unrolled_size(operation), 1));
}

size_t linear_scratch(const struct operation *operation, int batch)
{
    if (input_is_patches(operation))
        return 0;
    return images_at_a_time(operation, batch) * unrolled_size(operation);
}

/* One row of a kernel where it lies on the picture: `count` numbers of the input from `source`
 * are those of the patch from `target`. */
struct overlap {
    size_t source, target, count;
};

static struct overlap overlap_at(const struct operation *operation, int row, int column, int line)
{
    struct volume in = operation->in;
    int y = row * operation->stride - operation->padding + line;
    int left = column * operation->stride - operation->padding;
    int first = MAX(left, 0), end = MIN(left + operation->kernel, in.columns);
    if (y < 0 || y >= in.rows)
        return (struct overlap){0};
    return (struct overlap){((size_t)y * in.columns + first) * in.features,
                            ((size_t)line * operation->kernel + first - left) * in.features,
                            (size_t)(end - first) * in.features};
}

/* Items are rows of the output, through all images. */
static void unroll_rows(const void *context, size_t first, size_t end)
{
    const struct head_layer *layer = context;
    const struct operation *operation = layer->operation;
    size_t size = patch_size(operation), rows = operation->out.rows;
    float *patch = layer->scratch + first * operation->out.columns * size;
    if (operation->padding)
        memset(patch, 0, (end - first) * operation->out.columns * size * sizeof *patch);
    for (size_t item = first; item < end; item++) {
        const float *image = layer->input + item / rows * volume_size(operation->in);
        int row = (int)(item % rows);
        for (int column = 0; column < operation->out.columns; column++, patch += size)
            for (int line = 0; line < operation->kernel; line++) {
                struct overlap overlap = overlap_at(operation, row, column, line);
                memcpy(patch + overlap.target, image + overlap.source,
                       overlap.count * sizeof *patch);
            }
    }
}

/* The adjoint of unrolling. Patches overlap, so items are whole images. */
static void roll_images(const void *context, size_t first, size_t end)
{
    const struct head_layer *layer = context;
    const struct operation *operation = layer->operation;
    size_t size = patch_size(operation);
    const float *patch = layer->scratch + first * unrolled_size(operation);
    for (size_t item = first; item < end; item++) {
        float *image = layer->by_input + item * volume_size(operation->in);
        for (int row = 0; row < operation->out.rows; row++)
            for (int column = 0; column < operation->out.columns; column++, patch += size)
                for (int line = 0; line < operation->kernel; line++) {
                    struct overlap overlap = overlap_at(operation, row, column, line);
                    for (size_t i = 0; i < overlap.count; i++)
                        image[overlap.source + i] += patch[overlap.target + i];
                }
    }
}

static const float *patches_of(const struct head_layer *layer)
{
    const struct operation *operation = layer->operation;
    if (input_is_patches(operation))
        return layer->input;
    spread(layer->pool, (size_t)layer->count * operation->out.rows,
           unrolled_size(operation) / operation->out.rows, unroll_rows, layer);
    return layer->scratch;
}

static void forward_part(const struct head_layer *layer)
{
    const struct operation *operation = layer->operation;
    int rows = layer->count * patches_per_image(operation), features = operation->out.features;
    if (operation->biases.count)
        for (size_t row = 0; row < (size_t)rows; row++)
            memcpy(layer->output + row * features, layer->values + operation->biases.start,
                   features * sizeof(float));
    spread_multiply(layer->pool, rows, features, patch_size(operation), patches_of(layer),
                    layer->values + operation->weights.start, layer->output,
                    BLAS_TRANSPOSE_B | (operation->biases.count ? BLAS_ADD : 0));
}

static void backward_part(const struct head_layer *layer)
{
    const struct operation *operation = layer->operation;
    int rows = layer->count * patches_per_image(operation), features = operation->out.features;
    float *by_bias = layer->gradient + operation->biases.start;
    for (size_t row = 0; row < (size_t)rows; row++)
        for (size_t i = 0; i < operation->biases.count; i++)
            by_bias[i] += layer->by_output[row * features + i];
    spread_multiply(layer->pool, features, patch_size(operation), rows, layer->by_output,
                    patches_of(layer), layer->gradient + operation->weights.start,
                    BLAS_TRANSPOSE_A | BLAS_ADD);

    bool direct = input_is_patches(operation);
    spread_multiply(layer->pool, rows, patch_size(operation), features, layer->by_output,
                    layer->values + operation->weights.start,
                    direct ? layer->by_input : layer->scratch, direct ? BLAS_ADD : 0);
    if (!direct)
        spread(layer->pool, layer->count, unrolled_size(operation), roll_images, layer);
}

static void in_parts(const struct head_layer *layer, void (*step)(const struct head_layer *part))
{
    int most = images_at_a_time(layer->operation, layer->count);
    size_t in = volume_size(layer->operation->in), out = volume_size(layer->operation->out);
    for (int done = 0; done < layer->count; done += most) {
        struct head_layer part = *layer;
        part.count = MIN(most, layer->count - done);
        part.input += done * in;
        part.output += done * out;
        if (step == backward_part) {
            part.by_input += done * in;
            part.by_output += done * out;
        }
        step(&part);
    }
}

void linear_forward(struct head_layer *layer)
{
    in_parts(layer, forward_part);
}

void linear_backward(struct head_layer *layer)
{
    in_parts(layer, backward_part);
}
