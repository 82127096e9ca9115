/* A head's plan as an ONNX graph of operator set 13. Pictures there are [feature][row][column],
 * so weights are reordered on the way out. */
#include "nn/onnx.h"

#include "base/numeric.h"
#include "ir/head.h"
#include "nn/protobuf.h"

#include <stdio.h>

enum { IR_VERSION = 7, OPERATOR_SET = 13 };

/* Field numbers and constants of onnx.proto. */
enum { MODEL_IR_VERSION = 1, MODEL_PRODUCER = 2, MODEL_PRODUCER_VERSION = 3, MODEL_DOC = 6 };
enum { MODEL_GRAPH = 7, MODEL_OPERATOR_SET = 8, OPERATOR_SET_VERSION = 2 };
enum { GRAPH_NODE = 1, GRAPH_NAME = 2, GRAPH_CONSTANT = 5, GRAPH_INPUT = 11, GRAPH_OUTPUT = 12 };
enum { NODE_INPUT = 1, NODE_OUTPUT = 2, NODE_OPERATOR = 4, NODE_ATTRIBUTE = 5 };
enum { ATTRIBUTE_NAME = 1, ATTRIBUTE_FLOAT = 2, ATTRIBUTE_INTEGER = 3, ATTRIBUTE_TEXT = 4 };
enum { ATTRIBUTE_INTEGERS = 8, ATTRIBUTE_TYPE = 20 };
enum { IS_FLOAT = 1, IS_INTEGER = 2, IS_TEXT = 3, IS_INTEGERS = 7 };
enum { TENSOR_SIZE = 1, TENSOR_TYPE = 2, TENSOR_INTEGER = 7, TENSOR_NAME = 8, TENSOR_BYTES = 9 };
enum { ELEMENT_FLOAT = 1, ELEMENT_INTEGER = 7 };
enum { VALUE_NAME = 1, VALUE_TYPE = 2, TYPE_TENSOR = 1, TYPE_ELEMENT = 1, TYPE_SHAPE = 2 };
enum { SHAPE_AXIS = 1, AXIS_SIZE = 1, AXIS_NAME = 2 };

struct name {
    char text[40];
};

struct writer {
    const float *values;
    struct strbuf graph, node;
    int index;       /* of the operation being written */
    struct name tip; /* the tensor that the next node takes */
    struct name outputs[MAX_HEAD_OPERATIONS];
};

static struct name name_of(const struct writer *writer, const char *role)
{
    struct name name;
    snprintf(name.text, sizeof name.text, "layer%d.%s", writer->index, role);
    return name;
}

static void begin_node(struct writer *writer, const char *type)
{
    protobuf_text(&writer->node, NODE_OPERATOR, type);
    protobuf_text(&writer->node, NODE_INPUT, writer->tip.text);
}

static void end_node_as(struct writer *writer, struct name output)
{
    writer->tip = output;
    protobuf_text(&writer->node, NODE_OUTPUT, output.text);
    protobuf_nest(&writer->graph, GRAPH_NODE, &writer->node);
}

static void end_node(struct writer *writer, const char *role)
{
    end_node_as(writer, name_of(writer, role));
}

static void add_attribute(struct writer *writer, const char *name, int type, struct strbuf *value)
{
    protobuf_text(value, ATTRIBUTE_NAME, name);
    protobuf_integer(value, ATTRIBUTE_TYPE, type);
    protobuf_nest(&writer->node, NODE_ATTRIBUTE, value);
}

static void add_repeated_attribute(struct writer *writer, const char *name, int value, int count)
{
    struct strbuf attribute = {0};
    for (int i = 0; i < count; i++)
        protobuf_integer(&attribute, ATTRIBUTE_INTEGERS, value);
    add_attribute(writer, name, IS_INTEGERS, &attribute);
}

static void add_window_attributes(struct writer *writer, const struct operation *operation)
{
    add_repeated_attribute(writer, "kernel_shape", operation->kernel, 2);
    add_repeated_attribute(writer, "strides", operation->stride, 2);
    add_repeated_attribute(writer, "pads", operation->padding, 4);
}

/* Makes `tensor` a constant of the graph, and the node's next input. */
static void add_constant(struct writer *writer, const char *role, int type, struct strbuf *tensor)
{
    struct name name = name_of(writer, role);
    protobuf_integer(tensor, TENSOR_TYPE, type);
    protobuf_text(tensor, TENSOR_NAME, name.text);
    protobuf_nest(&writer->graph, GRAPH_CONSTANT, tensor);
    protobuf_text(&writer->node, NODE_INPUT, name.text);
}

static void add_vector(struct writer *writer, const char *role, const float *values, size_t count)
{
    struct strbuf tensor = {0};
    protobuf_integer(&tensor, TENSOR_SIZE, (int64_t)count);
    protobuf_floats(&tensor, TENSOR_BYTES, values, count);
    add_constant(writer, role, ELEMENT_FLOAT, &tensor);
}

static void add_range(struct writer *writer, const char *role, struct value_range range)
{
    if (range.count)
        add_vector(writer, role, writer->values + range.start, range.count);
}

static void add_integers(struct writer *writer, const char *role, const int *values, int count)
{
    struct strbuf tensor = {0};
    protobuf_integer(&tensor, TENSOR_SIZE, count);
    for (int i = 0; i < count; i++)
        protobuf_integer(&tensor, TENSOR_INTEGER, values[i]);
    add_constant(writer, role, ELEMENT_INTEGER, &tensor);
}

static float *new_floats(struct writer *writer, size_t count)
{
    float *floats = MEM_NEW(float, count);
    writer->graph.failed |= !floats;
    return floats;
}

/* `sizes` is the shape of the constant. */
static void add_weights(struct writer *writer, const struct operation *operation, const int *sizes,
                        int axes)
{
    size_t count = operation->weights.count, features = operation->in.features;
    size_t patch = count / operation->out.features, pixels = patch / features;
    float *weights = new_floats(writer, count);
    if (!weights)
        return;
    const float *next = writer->values + operation->weights.start;
    for (size_t start = 0; start < count; start += patch)
        for (size_t pixel = 0; pixel < pixels; pixel++)
            for (size_t feature = 0; feature < features; feature++)
                weights[start + feature * pixels + pixel] = *next++;
    struct strbuf tensor = {0};
    for (int i = 0; i < axes; i++)
        protobuf_integer(&tensor, TENSOR_SIZE, sizes[i]);
    protobuf_floats(&tensor, TENSOR_BYTES, weights, count);
    add_constant(writer, "weights", ELEMENT_FLOAT, &tensor);
    mem_free(weights);
}

/* Not BatchNormalization: runtimes fold its mean into an offset, and lose faint contrast. */
static void write_standardize(struct writer *writer, const struct operation *operation)
{
    struct volume out = operation->out;
    const float *mean = writer->values + operation->statistics.start;
    begin_node(writer, "Sub");
    add_vector(writer, "mean", mean, volume_size(out));
    end_node(writer, "centred");
    begin_node(writer, "Div");
    add_vector(writer, "deviation", mean + volume_size(out), volume_size(out));
    end_node(writer, "scaled");
    begin_node(writer, "Reshape");
    add_integers(writer, "shape", (int[]){-1, out.features, out.rows, out.columns}, 4);
}

static void write_dense(struct writer *writer, const struct operation *operation)
{
    begin_node(writer, "Flatten");
    end_node(writer, "flat");
    begin_node(writer, "Gemm");
    add_weights(writer, operation,
                (int[]){operation->out.features, (int)volume_size(operation->in)}, 2);
    add_range(writer, "biases", operation->biases);
    struct strbuf attribute = {0};
    protobuf_integer(&attribute, ATTRIBUTE_INTEGER, 1);
    add_attribute(writer, "transB", IS_INTEGER, &attribute);
}

static void write_convolution(struct writer *writer, const struct operation *operation)
{
    int kernel = operation->kernel;
    begin_node(writer, "Conv");
    add_weights(writer, operation,
                (int[]){operation->out.features, operation->in.features, kernel, kernel}, 4);
    add_range(writer, "biases", operation->biases);
    add_window_attributes(writer, operation);
}

static void write_pool(struct writer *writer, const struct operation *operation)
{
    begin_node(writer, operation->pooling == POOLING_MAX ? "MaxPool" : "AveragePool");
    add_window_attributes(writer, operation);
}

static void write_normalize(struct writer *writer, const struct operation *operation)
{
    size_t features = operation->out.features;
    const float *mean = writer->values + operation->statistics.start;
    float *variance = new_floats(writer, features);
    if (!variance)
        return;
    for (size_t i = 0; i < features; i++)
        variance[i] = (float)square(mean[features + i]);
    begin_node(writer, "BatchNormalization");
    add_range(writer, "gains", operation->weights);
    add_range(writer, "biases", operation->biases);
    add_vector(writer, "mean", mean, features);
    add_vector(writer, "variance", variance, features);
    mem_free(variance);
    struct strbuf attribute = {0};
    protobuf_float(&attribute, ATTRIBUTE_FLOAT, 0); /* the deviations hold it already */
    add_attribute(writer, "epsilon", IS_FLOAT, &attribute);
}

/* Sizes, as scale factors would be rounded. They include that of the batch, known only then. */
static void write_resize(struct writer *writer, const struct operation *operation)
{
    struct name picture = writer->tip;
    begin_node(writer, "Shape");
    end_node(writer, "shape");
    begin_node(writer, "Mul");
    add_integers(writer, "kept", (int[]){1, 1, 0, 0}, 4);
    end_node(writer, "leading");
    begin_node(writer, "Add");
    add_integers(writer, "pixels", (int[]){0, 0, operation->out.rows, operation->out.columns}, 4);
    end_node(writer, "sizes");

    struct name sizes = writer->tip;
    writer->tip = picture;
    begin_node(writer, "Resize");
    protobuf_text(&writer->node, NODE_INPUT, ""); /* no region */
    protobuf_text(&writer->node, NODE_INPUT, ""); /* no scales */
    protobuf_text(&writer->node, NODE_INPUT, sizes.text);
    struct strbuf attribute = {0};
    protobuf_text(&attribute, ATTRIBUTE_TEXT, "linear");
    add_attribute(writer, "mode", IS_TEXT, &attribute);
}

static void write_sum(struct writer *writer, const struct operation *operation)
{
    begin_node(writer, "Add");
    protobuf_text(&writer->node, NODE_INPUT, writer->outputs[operation->addend].text);
}

/* Each leaves its last node open. */
static void (*const writers[OPERATION_KINDS])(struct writer *, const struct operation *) = {
    [OPERATION_STANDARDIZE] = write_standardize,
    [OPERATION_DENSE] = write_dense,
    [OPERATION_CONVOLUTION] = write_convolution,
    [OPERATION_POOL] = write_pool,
    [OPERATION_NORMALIZE] = write_normalize,
    [OPERATION_RESIZE] = write_resize,
    [OPERATION_SUM] = write_sum,
};

static void write_operations(struct writer *writer, const struct head_plan *plan)
{
    for (int i = 0; i < plan->count; i++) {
        const struct operation *operation = &plan->operations[i];
        writer->index = i;
        writer->tip = i ? writer->outputs[operation->input] : (struct name){"readings"};
        writers[operation->kind](writer, operation);
        end_node_as(writer,
                    i == plan->count - 1 ? (struct name){"scores"} : name_of(writer, "output"));
        if (operation->rectified) {
            begin_node(writer, "Relu");
            end_node(writer, "rectified");
        }
        writer->outputs[i] = writer->tip;
    }
}

/* Declares the graph's input or output as [batch][width]. */
static void declare(struct strbuf *graph, int field, const char *name, int width)
{
    struct strbuf axis = {0}, shape = {0}, tensor = {0}, type = {0}, value = {0};
    protobuf_text(&axis, AXIS_NAME, "batch");
    protobuf_nest(&shape, SHAPE_AXIS, &axis);
    protobuf_integer(&axis, AXIS_SIZE, width);
    protobuf_nest(&shape, SHAPE_AXIS, &axis);
    protobuf_integer(&tensor, TYPE_ELEMENT, ELEMENT_FLOAT);
    protobuf_nest(&tensor, TYPE_SHAPE, &shape);
    protobuf_nest(&type, TYPE_TENSOR, &tensor);
    protobuf_text(&value, VALUE_NAME, name);
    protobuf_nest(&value, VALUE_TYPE, &type);
    protobuf_nest(graph, field, &value);
}

bool head_write_onnx(const struct design *design, const float *values, struct strbuf *file)
{
    const struct head_plan *plan = design->head.plan;
    struct writer writer = {.values = values};
    protobuf_text(&writer.graph, GRAPH_NAME, head_type_name(design->head.type));
    write_operations(&writer, plan);
    declare(&writer.graph, GRAPH_INPUT, "readings", design_readings(design));
    declare(&writer.graph, GRAPH_OUTPUT, "scores", design->class_count);

    struct strbuf operator_set = {0};
    protobuf_integer(&operator_set, OPERATOR_SET_VERSION, OPERATOR_SET);
    protobuf_integer(file, MODEL_IR_VERSION, IR_VERSION);
    protobuf_text(file, MODEL_PRODUCER, "d2nnc");
    protobuf_text(file, MODEL_PRODUCER_VERSION, PACKAGE_VERSION);
    protobuf_text(file, MODEL_DOC,
                  shape_area(design->sensor.pixels)
                      ? "Readings go row by row from the top left, looking back at the source."
                      : "Readings go in the order of the detectors in the manifest.");
    protobuf_nest(file, MODEL_GRAPH, &writer.graph);
    protobuf_nest(file, MODEL_OPERATOR_SET, &operator_set);
    return !file->failed;
}
