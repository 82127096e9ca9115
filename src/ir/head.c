/* The shapes of the named heads and of users' own. */
#include "ir/head.h"

#include "base/numeric.h"

#define MAX_PARAMETERS 2.5e8
#define MAX_LAYER_SIZE 1.6e7 /* numbers for one image, as stored or as unrolled into patches */
#define MAX_BATCH_BYTES 16e9
#define EASY_BATCH_BYTES 1.5e9

/* After a failure nothing more is added. */
struct planner {
    const struct design *design;
    struct head_plan *plan;
    struct diag *diag;
    struct place place;
    int tip; /* the operation that the next one follows */
    bool failed;
};

#define REFUSE(planner, ...)                                                                       \
    ((planner)->failed = !diag_error((planner)->diag, (planner)->place, __VA_ARGS__))

static struct volume tip_volume(const struct planner *planner)
{
    struct shape cells = planner->design->sensor.pixels;
    if (planner->tip >= 0)
        return planner->plan->operations[planner->tip].out;
    return shape_area(cells) ? (struct volume){cells.rows, cells.columns, 1}
                             : (struct volume){1, 1, design_readings(planner->design)};
}

/* The inputs behind one output; 0 for an operation that multiplies no matrices. */
static double fan_in(const struct operation *operation)
{
    if (operation->kind == OPERATION_DENSE)
        return (double)volume_size(operation->in);
    if (operation->kind == OPERATION_CONVOLUTION)
        return square(operation->kernel) * operation->in.features;
    return 0;
}

static void append(struct planner *planner, struct operation operation)
{
    if (planner->failed)
        return;
    struct head_plan *plan = planner->plan;
    operation.input = planner->tip;
    operation.in = tip_volume(planner);
    double pixels = (double)operation.out.rows * operation.out.columns;
    double size = pixels * fmax(operation.out.features, fan_in(&operation));
    double weights = fan_in(&operation) * operation.out.features;
    const char *hint = "use fewer features or pixels, or pool before this layer";
    if (size > MAX_LAYER_SIZE)
        REFUSE(planner, hint, "a layer of the head holds %.3g numbers an image; the limit is %.3g",
               size, MAX_LAYER_SIZE);
    else if ((double)plan->weights + weights > MAX_PARAMETERS)
        REFUSE(planner, hint, "the head has %.3g weights or more; the limit is %.3g",
               (double)plan->weights + weights, MAX_PARAMETERS);
    if (planner->failed)
        return;
    operation.weights.count += (size_t)weights;
    plan->weights += (size_t)weights;
    plan->flops += 2 * weights * pixels;
    if (operation.kind != OPERATION_SUM) /* which works in place */
        plan->training_bytes += (double)(volume_size(operation.out) * sizeof(float));
    planner->tip = plan->count++;
    plan->operations[planner->tip] = operation;
}

static void rectify(struct planner *planner)
{
    if (!planner->failed)
        planner->plan->operations[planner->tip].rectified = true;
}

static void add_dense(struct planner *planner, int features)
{
    append(planner, (struct operation){.kind = OPERATION_DENSE,
                                       .out = {1, 1, features},
                                       .biases.count = features});
}

static bool has_picture(struct planner *planner)
{
    if (!planner->failed && !shape_area(planner->design->sensor.pixels))
        REFUSE(planner, "use a <sensor> in place of <detectors>, or a head of dense layers, as fc",
               "this head works on a picture, but detectors give only a list of readings");
    return !planner->failed;
}

static void add_window(struct planner *planner, struct operation operation)
{
    if (!has_picture(planner))
        return;
    struct volume in = tip_volume(planner);
    const char *name = operation.kind == OPERATION_POOL ? "pooling window" : "convolution";
    long margin = 2L * operation.padding - operation.kernel;
    if (operation.padding >= operation.kernel)
        REFUSE(planner, "keep the padding below the kernel's size",
               "a padding of %d puts a %dx%d %s wholly outside the picture", operation.padding,
               operation.kernel, operation.kernel, name);
    else if (MIN(in.rows, in.columns) + margin < 0)
        REFUSE(planner,
               planner->design->head.type == HEAD_CUSTOM
                   ? "use a smaller kernel, some padding, or a sensor of more pixels"
                   : "use a sensor of more pixels, or the head fc",
               "a %dx%d %s does not fit the %dx%d pixels that reach it", operation.kernel,
               operation.kernel, name, in.columns, in.rows);
    operation.out.rows = (int)((in.rows + margin) / operation.stride + 1);
    operation.out.columns = (int)((in.columns + margin) / operation.stride + 1);
    append(planner, operation);
}

static void add_convolution(struct planner *planner, int features, int kernel, int stride,
                            int padding)
{
    add_window(planner, (struct operation){.kind = OPERATION_CONVOLUTION,
                                           .out.features = features,
                                           .kernel = kernel,
                                           .stride = stride,
                                           .padding = padding,
                                           .biases.count = features});
}

static void add_pool(struct planner *planner, enum pooling pooling, int kernel, int stride,
                     int padding)
{
    add_window(planner, (struct operation){.kind = OPERATION_POOL,
                                           .out.features = tip_volume(planner).features,
                                           .kernel = kernel,
                                           .stride = stride,
                                           .padding = padding,
                                           .pooling = pooling});
}

static void add_resize(struct planner *planner, struct shape pixels)
{
    struct volume out = {pixels.rows, pixels.columns, tip_volume(planner).features};
    if (has_picture(planner))
        append(planner, (struct operation){.kind = OPERATION_RESIZE, .out = out});
}

static void add_normalize(struct planner *planner)
{
    if (planner->failed)
        return;
    struct operation *before = &planner->plan->operations[planner->tip];
    if (fan_in(before) > 0) /* subtracting the mean would cancel its biases */
        before->biases.count = 0;
    size_t features = before->out.features;
    append(planner, (struct operation){.kind = OPERATION_NORMALIZE,
                                       .out = before->out,
                                       .weights.count = features,
                                       .biases.count = features,
                                       .statistics.count = 2 * features + 1});
}

static void plan_2c2f_1(struct planner *planner)
{
    struct volume in = tip_volume(planner);
    int stride = MIN(in.rows, in.columns) < 20 ? 1 : 2;
    for (int kernel = 6; kernel >= 3; kernel -= 3) {
        add_convolution(planner, 1, kernel, stride, 0);
        rectify(planner);
    }
    add_dense(planner, 30);
    rectify(planner);
}

static void add_pooled_convolution(struct planner *planner, int features, int padding)
{
    add_convolution(planner, features, 5, 1, padding);
    rectify(planner);
    add_pool(planner, POOLING_MAX, 2, 2, 0);
}

static void plan_lenet(struct planner *planner)
{
    add_resize(planner, (struct shape){32, 32});
    add_pooled_convolution(planner, 6, 0);
    add_pooled_convolution(planner, 16, 0);
    add_dense(planner, 120);
    rectify(planner);
    add_dense(planner, 84);
    rectify(planner);
}

static void plan_2c2f_64(struct planner *planner)
{
    add_pooled_convolution(planner, 32, 2);
    add_pooled_convolution(planner, 64, 2);
    add_dense(planner, 1024);
    rectify(planner);
}

static void add_normalized_convolution(struct planner *planner, int features, int kernel,
                                       int stride)
{
    add_convolution(planner, features, kernel, stride, kernel / 2);
    add_normalize(planner);
}

/* The bottleneck of He et al. (2016), with the stride on its 3x3 convolution. */
static void add_residual_block(struct planner *planner, int width, int stride)
{
    int start = planner->tip, shortcut = start;
    if (tip_volume(planner).features != 4 * width) {
        add_normalized_convolution(planner, 4 * width, 1, stride);
        shortcut = planner->tip;
        planner->tip = start;
    }
    add_normalized_convolution(planner, width, 1, 1);
    rectify(planner);
    add_normalized_convolution(planner, width, 3, stride);
    rectify(planner);
    add_normalized_convolution(planner, 4 * width, 1, 1);
    append(planner, (struct operation){
                        .kind = OPERATION_SUM, .addend = shortcut, .out = tip_volume(planner)});
    rectify(planner);
}

static void plan_resnet_50(struct planner *planner)
{
    static const int blocks[] = {3, 4, 6, 3};
    add_resize(planner, (struct shape){224, 224});
    add_normalized_convolution(planner, 64, 7, 2);
    rectify(planner);
    add_pool(planner, POOLING_MAX, 3, 2, 1);
    for (size_t stage = 0; stage < COUNT_OF(blocks); stage++)
        for (int block = 0; block < blocks[stage]; block++)
            add_residual_block(planner, 64 << stage, stage > 0 && block == 0 ? 2 : 1);
    add_pool(planner, POOLING_MEAN, 7, 1, 0);
}

static void add_step(struct planner *planner, const struct head_step *step)
{
    /* A pooling window moves by its own size unless told otherwise. */
    int stride = step->stride > 0 ? step->stride : step->kind == STEP_POOL ? step->kernel : 1;
    switch (step->kind) {
    case STEP_DENSE:
        add_dense(planner, step->features);
        break;
    case STEP_CONVOLUTION:
        add_convolution(planner, step->features, step->kernel, stride, step->padding);
        break;
    case STEP_POOL:
        add_pool(planner, step->pooling, step->kernel, MAX(stride, 1), step->padding);
        break;
    case STEP_NORMALIZE:
        add_normalize(planner);
        break;
    case STEP_RESIZE:
        add_resize(planner, step->pixels);
        break;
    }
}

static void plan_custom(struct planner *planner)
{
    const struct head_spec *head = &planner->design->head;
    bool flat = false, unrectified = false;
    for (int i = 0; i < head->step_count && !planner->failed; i++) {
        const struct head_step *step = &head->steps[i];
        planner->place = step->place;
        if (i == MAX_HEAD_STEPS)
            REFUSE(planner, NULL, "a head may list at most %d layers", MAX_HEAD_STEPS);
        else if (flat && step->kind != STEP_DENSE && step->kind != STEP_NORMALIZE)
            REFUSE(planner, "put the dense layers last",
                   "this layer works on a picture, but a dense layer before it leaves none");
        add_step(planner, step);
        flat |= step->kind == STEP_DENSE;
        unrectified |= step->kind == STEP_DENSE || step->kind == STEP_CONVOLUTION;
        bool normalize_next = i + 1 < head->step_count && step[1].kind == STEP_NORMALIZE;
        if (unrectified && !normalize_next) {
            rectify(planner);
            unrectified = false;
        }
    }
}

static const struct {
    const char *name;
    void (*plan)(struct planner *planner); /* what lies between the readings and the scores */
} heads[] = {
    [HEAD_NONE] = {"none", NULL},
    [HEAD_FC] = {"fc", NULL},
    [HEAD_2C2F_1] = {"2c2f-1", plan_2c2f_1},
    [HEAD_LENET] = {"lenet", plan_lenet},
    [HEAD_2C2F_64] = {"2c2f-64", plan_2c2f_64},
    [HEAD_RESNET_50] = {"resnet-50", plan_resnet_50},
    [HEAD_CUSTOM] = {"custom", plan_custom},
};

const char *head_type_name(enum head_type type)
{
    return heads[type].name;
}

static void reserve(struct head_plan *plan, struct value_range *range)
{
    range->start = plan->values;
    plan->values += range->count;
}

static void lay_out_values(struct head_plan *plan)
{
    for (int i = 0; i < plan->count; i++) {
        reserve(plan, &plan->operations[i].weights);
        reserve(plan, &plan->operations[i].biases);
    }
    plan->parameters = plan->values;
    for (int i = 0; i < plan->count; i++)
        reserve(plan, &plan->operations[i].statistics);
}

static bool make_plan(const struct design *design, struct head_plan *plan, struct diag *diag)
{
    *plan = (struct head_plan){0};
    struct planner planner = {design, plan, diag, design_place(design, "head.type"), -1, false};
    struct volume readings = tip_volume(&planner);
    append(&planner, (struct operation){.kind = OPERATION_STANDARDIZE,
                                        .out = readings,
                                        .statistics.count = 2 * volume_size(readings) + 1});
    if (heads[design->head.type].plan)
        heads[design->head.type].plan(&planner);
    add_dense(&planner, design->class_count);
    lay_out_values(plan);
    plan->energy = plan->flops / 2 * HEAD_JOULES_PER_MULTIPLY;
    return !planner.failed;
}

static bool check_batch(const struct design *design, const struct head_plan *plan,
                        struct diag *diag)
{
    struct place place = design_place(design, "train.batch");
    double bytes = plan->training_bytes * design->train.batch;
    if (design->train.batch == 1)
        return diag_error(diag, place, "use a batch of 8 or more, or leave it out",
                          "a head normalises over the batch, so it cannot train on single images");
    if (bytes > MAX_BATCH_BYTES)
        return diag_error(diag, place, "use a smaller batch, or leave it out",
                          "the head needs %.0f GB for a batch of %d; the limit is %.0f GB",
                          bytes / 1e9, design->train.batch, MAX_BATCH_BYTES / 1e9);
    return true;
}

bool head_finish(struct design *design, struct diag *diag)
{
    design->head.plan = NULL;
    if (design->head.type == HEAD_NONE)
        return true;
    struct head_plan *plan = ARENA_NEW(&design->arena, struct head_plan, 1);
    if (!plan)
        return diag_no_memory(diag);
    if (!make_plan(design, plan, diag) || !check_batch(design, plan, diag))
        return false;
    design->head.plan = plan;
    return true;
}

int head_batch_limit(const struct head_plan *plan)
{
    return (int)clamp(EASY_BATCH_BYTES / fmax(plan->training_bytes, 1), 2, 1 << 20);
}
