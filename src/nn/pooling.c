/* Pooling: the largest or the mean value in a window. Padding counts towards neither. */
#include "base/numeric.h"
#include "nn/layers.h"

/* The part of a window that lies on the picture, by where its first feature is in the input. */
struct pool_window {
    size_t start, row_step, column_step;
    int rows, columns;
};

static struct pool_window window_of(const struct operation *operation, size_t image, int pixel)
{
    struct volume in = operation->in;
    int top = pixel / operation->out.columns * operation->stride - operation->padding;
    int left = pixel % operation->out.columns * operation->stride - operation->padding;
    size_t row_step = (size_t)in.columns * in.features;
    return (struct pool_window){.start = image * volume_size(in) + MAX(top, 0) * row_step +
                                         (size_t)MAX(left, 0) * in.features,
                                .row_step = row_step,
                                .column_step = in.features,
                                .rows = MIN(top + operation->kernel, in.rows) - MAX(top, 0),
                                .columns =
                                    MIN(left + operation->kernel, in.columns) - MAX(left, 0)};
}

static size_t window_cell(struct pool_window window, int row, int column)
{
    return window.start + row * window.row_step + column * window.column_step;
}

/* Steps on one window; `at` is where its result is in the output. */
typedef void window_step(const struct head_layer *layer, struct pool_window window, size_t at);

static void largest_forward(const struct head_layer *layer, struct pool_window window, size_t at)
{
    float *restrict y = layer->output + at;
    for (size_t i = 0; i < window.column_step; i++)
        y[i] = -INFINITY;
    for (int row = 0; row < window.rows; row++)
        for (int column = 0; column < window.columns; column++) {
            const float *x = layer->input + window_cell(window, row, column);
            for (size_t i = 0; i < window.column_step; i++)
                y[i] = MAX(y[i], x[i]);
        }
}

static size_t first_cell_holding(const float *input, struct pool_window window, float value)
{
    for (int row = 0; row < window.rows; row++)
        for (int column = 0; column < window.columns; column++)
            if (input[window_cell(window, row, column)] == value)
                return window_cell(window, row, column);
    return window.start;
}

static void largest_backward(const struct head_layer *layer, struct pool_window window, size_t at)
{
    for (size_t i = 0; i < window.column_step; i++) {
        size_t cell = first_cell_holding(layer->input + i, window, layer->output[at + i]);
        layer->by_input[cell + i] += layer->by_output[at + i];
    }
}

static void mean_forward(const struct head_layer *layer, struct pool_window window, size_t at)
{
    float *restrict y = layer->output + at, share = 1.0F / (float)(window.rows * window.columns);
    for (size_t i = 0; i < window.column_step; i++)
        y[i] = 0;
    for (int row = 0; row < window.rows; row++)
        for (int column = 0; column < window.columns; column++)
            for (size_t i = 0; i < window.column_step; i++)
                y[i] += share * layer->input[window_cell(window, row, column) + i];
}

static void mean_backward(const struct head_layer *layer, struct pool_window window, size_t at)
{
    float share = 1.0F / (float)(window.rows * window.columns);
    for (int row = 0; row < window.rows; row++)
        for (int column = 0; column < window.columns; column++)
            for (size_t i = 0; i < window.column_step; i++)
                layer->by_input[window_cell(window, row, column) + i] +=
                    share * layer->by_output[at + i];
}

struct walk {
    const struct head_layer *layer;
    window_step *step;
};

static void walk_images(const void *context, size_t first, size_t end)
{
    const struct walk *walk = context;
    const struct operation *operation = walk->layer->operation;
    int pixels = operation->out.rows * operation->out.columns;
    for (size_t image = first; image < end; image++)
        for (int pixel = 0; pixel < pixels; pixel++)
            walk->step(walk->layer, window_of(operation, image, pixel),
                       (image * pixels + pixel) * operation->out.features);
}

static void walk_windows(const struct head_layer *layer, window_step *largest, window_step *mean)
{
    struct walk walk = {layer, layer->operation->pooling == POOLING_MAX ? largest : mean};
    spread(layer->pool, layer->count, volume_size(layer->operation->in), walk_images, &walk);
}

void pooling_forward(struct head_layer *layer)
{
    walk_windows(layer, largest_forward, mean_forward);
}

void pooling_backward(struct head_layer *layer)
{
    walk_windows(layer, largest_backward, mean_backward);
}
