/* Bilinear resizing. The pictures' outer edges coincide (ONNX's "half_pixel"), and values beyond
 * the outermost centres are those of the edge. */
#include "base/numeric.h"
#include "nn/layers.h"

/* The two input pixels about an output pixel along one axis. */
struct neighbours {
    size_t index[2];
    float share[2];
};

static struct neighbours neighbours_of(int pixel, int in, int out)
{
    double position = clamp((pixel + 0.5) * in / out - 0.5, 0, in - 1);
    int before = (int)position;
    float share = (float)(position - before);
    return (struct neighbours){{before, MIN(before + 1, in - 1)}, {1 - share, share}};
}

static void resize_image(const struct head_layer *layer, size_t image, bool adjoint)
{
    struct volume in = layer->operation->in, out = layer->operation->out;
    size_t at = image * volume_size(out), features = in.features;
    for (int row = 0; row < out.rows; row++) {
        struct neighbours y = neighbours_of(row, in.rows, out.rows);
        for (int column = 0; column < out.columns; column++, at += features) {
            struct neighbours x = neighbours_of(column, in.columns, out.columns);
            for (int corner = 0; corner < 4; corner++) {
                size_t pixel = y.index[corner / 2] * in.columns + x.index[corner % 2];
                size_t from = image * volume_size(in) + pixel * features;
                float share = y.share[corner / 2] * x.share[corner % 2];
                for (size_t i = 0; i < features; i++)
                    if (adjoint)
                        layer->by_input[from + i] += share * layer->by_output[at + i];
                    else
                        layer->output[at + i] =
                            (corner ? layer->output[at + i] : 0) + share * layer->input[from + i];
            }
        }
    }
}

static void forward_images(const void *context, size_t first, size_t end)
{
    for (size_t image = first; image < end; image++)
        resize_image(context, image, false);
}

static void backward_images(const void *context, size_t first, size_t end)
{
    for (size_t image = first; image < end; image++)
        resize_image(context, image, true);
}

void resize_forward(struct head_layer *layer)
{
    spread(layer->pool, layer->count, 4 * volume_size(layer->operation->out), forward_images,
           layer);
}

void resize_backward(struct head_layer *layer)
{
    spread(layer->pool, layer->count, 4 * volume_size(layer->operation->out), backward_images,
           layer);
}
