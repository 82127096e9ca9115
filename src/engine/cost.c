/* Time and memory, from the shapes alone. The constants are fitted to the scaling benchmark. */
#include "engine/cost.h"

#include "base/numeric.h"
#include "ir/head.h"
#include "optics/shadow.h"
#include "optics/store.h"

#define SECONDS_PER_OPERATION 0.125e-9 /* on 8 lanes, as hop_cost counts them */
#define SECONDS_PER_FLOP 1.6e-11       /* in a matrix product */
#define SECONDS_PER_POINT 1e-9         /* of a pointwise pass */
#define SECONDS_PER_NODE 4e-9          /* of the quadrature of a response */
/* Hops between larger layers than this are slower by so much. */
#define CACHED_POINTS 5e5
#define UNCACHED 1.5
#define STEP_PASSES 20
#define PLACING_PASSES 300
#define EFFICIENCY_SECONDS 10.0
#define MOST_MATRIX_BYTES 4e8
#define MOST_KEPT_BYTES 3e8

static double hop_seconds(const struct plan *plan, const struct layout *layout, int hop)
{
    struct shape in = hop ? layout->layer : layout->object;
    struct shape out = hop < plan->design->layers.count ? layout->layer : layout->window;
    return SECONDS_PER_OPERATION *
           ((double)shape_area(layout->layer) > CACHED_POINTS ? UNCACHED : 1) *
           hop_cost(in, out, hop_least_size(in, out, layout_reach(plan, 0, hop)));
}

static double slice_seconds(struct shape shape)
{
    struct shape padded = {shape.columns + HOP_MARGIN, shape.rows + HOP_MARGIN};
    return 2 * SECONDS_PER_OPERATION * hop_cost(shape, shape, padded) +
           2 * SECONDS_PER_POINT * (double)shape_area(shape);
}

static double points_read(const struct plan *plan, const struct layout *layout)
{
    const struct design *design = plan->design;
    double points = 0;
    for (int i = 0; i < design->detectors.count; i++) {
        struct vec2 size = design->detectors.list[i].size;
        points += (size.x / layout->pitch.x + 1) * (size.y / layout->pitch.y + 1);
    }
    bool whole = shape_area(design->sensor.pixels) || plan->view != VIEW_READINGS;
    return whole ? (double)shape_area(layout->window) : points;
}

double cost_forward(const struct plan *plan)
{
    struct layout layout = layout_of(plan);
    int layers = plan->design->layers.count;
    double pass = SECONDS_PER_POINT * (double)shape_area(layout.layer);
    double seconds =
        SECONDS_PER_POINT * 3 * ((double)shape_area(layout.object) + points_read(plan, &layout));
    if (layers)
        seconds += hop_seconds(plan, &layout, 0) + (layers - 1) * hop_seconds(plan, &layout, 1) +
                   hop_seconds(plan, &layout, layers) + layers * pass / 2;
    if (layout.thick)
        seconds += layers * layout_most_slices(plan) * slice_seconds(layout.layer);
    return plan->design->source.channel_count * seconds;
}

static double head_seconds(const struct design *design)
{
    struct head_plan head;
    head_plan(design, &head);
    return 2 * SECONDS_PER_FLOP * head.flops;
}

double cost_gradient(const struct plan *plan)
{
    return 2 * cost_forward(plan) + 3 * head_seconds(plan->design);
}

static double plate_points(const struct plan *plan)
{
    return (double)shape_area(layout_of(plan).layer) * plan->design->source.channel_count *
           plan->design->layers.count;
}

/* Casting the shadows of all plates, or the adjoint of that. */
static double shadow_seconds(const struct plan *plan)
{
    struct layout layout = layout_of(plan);
    struct shape fine = {SHADOW_SAMPLES * layout.layer.columns, SHADOW_SAMPLES * layout.layer.rows};
    return layout.shadow_slices ? plan->design->source.channel_count * plan->design->layers.count *
                                      (layout.shadow_slices + 1) * slice_seconds(fine)
                                : 0;
}

double cost_step(const struct plan *plan)
{
    return 2 * shadow_seconds(plan) + SECONDS_PER_POINT * (STEP_PASSES * plate_points(plan) +
                                                           4.0 * (double)plan->design->head.values);
}

double cost_placing(const struct plan *plan)
{
    return shadow_seconds(plan) + SECONDS_PER_POINT * PLACING_PASSES * plate_points(plan);
}

double cost_matrix_bytes(const struct plan *plan, double cells)
{
    struct layout layout = layout_of(plan);
    return cells * 2 * sizeof(float) * points_read(plan, &layout) *
           plan->design->source.channel_count;
}

double cost_by_matrix(const struct plan *plan, double cells, double images)
{
    const struct design *design = plan->design;
    double bytes = cost_matrix_bytes(plan, cells);
    if (design->layers.bias || bytes > MOST_MATRIX_BYTES) /* a bias is not linear in the input */
        return INFINITY;
    double flops = 2 * bytes / sizeof(float) * (design->input.encoding == ENCODING_PHASE ? 2 : 1);
    return cells * cost_forward(plan) + images * flops * SECONDS_PER_FLOP;
}

double cost_scoring(const struct plan *plan, double images)
{
    double optics = fmin(images * cost_forward(plan),
                         cost_by_matrix(plan, (double)shape_area(plan->image), images));
    return cost_placing(plan) + optics + images * head_seconds(plan->design);
}

double cost_unit(const struct plan *plan, double images)
{
    const struct design *design = plan->design;
    int layers = design->layers.count, channels = design->source.channel_count;
    double steps = 2.0 * layout_tilt_steps(design, design->tolerances.errors.size[ERROR_TILT]);
    double tilting = steps * layers * channels * slice_seconds(layout_of(plan).layer);
    double seconds = cost_scoring(plan, images) * (1 + tilting / cost_forward(plan));
    struct crossing crossings[MAX_LAYERS + 1];
    layout_crossings(plan, 0, NULL, crossings);
    for (int hop = 0; layers && hop <= layers; hop++)
        seconds += SECONDS_PER_NODE * channels * response_nodes(&crossings[hop]);
    return seconds;
}

double cost_efficiency_images(const struct plan *plan, double images)
{
    return fmin(images, floor(clamp(EFFICIENCY_SECONDS / cost_forward(plan), 16, 1000)));
}

static double bytes_of(struct shape shape)
{
    return (double)field_size(shape) * sizeof(struct lanes);
}

static double hop_bytes(struct shape in, struct shape out)
{
    return bytes_of((struct shape){in.columns + out.columns, in.rows + out.rows});
}

static int distinct_gaps(const struct layers_spec *layers)
{
    int distinct = 0;
    for (int i = 1; i < layers->count; i++)
        distinct += i == 1 || layers->gap[i] != layers->gap[i - 1];
    return distinct;
}

static double flight_bytes(const struct plan *plan, const struct layout *layout, int slots)
{
    return plan->design->source.channel_count *
           (bytes_of(layout->object) + bytes_of(layout->window) + slots * bytes_of(layout->layer));
}

double cost_hop_bytes(const struct plan *plan)
{
    struct layout layout = layout_of(plan);
    return plan->design->source.channel_count *
           (hop_bytes(layout.object, layout.layer) + hop_bytes(layout.layer, layout.window) +
            distinct_gaps(&plan->design->layers) * hop_bytes(layout.layer, layout.layer));
}

double cost_bytes(const struct plan *plan, struct staffing staffing)
{
    const struct design *design = plan->design;
    struct layout layout = layout_of(plan);
    double field = bytes_of(layout.layer), channels = design->source.channel_count;
    double plates = channels * design->layers.count;
    double system = cost_hop_bytes(plan) + plates * field * (layout.thick ? 4.7 : 1.5) +
                    24 * points_read(plan, &layout);
    if (layout.shadow_slices)
        system += plates * field * SHADOW_FIELDS * square(SHADOW_SAMPLES);
    double shard = field * (3 + layout.thick + (staffing.slots ? plates : 0));
    /* Building a hop takes its response and a padded copy, before the shards are in use. Threads
     * build small hops side by side. */
    int builders = (double)shape_area(layout.layer) > LARGE_HOP ? 1 : MIN(staffing.shards, 3);
    double passing = fmax(2 * builders * hop_bytes(layout.layer, layout.layer),
                          staffing.shards * shard +
                              staffing.flights * flight_bytes(plan, &layout, staffing.slots));
    double vectors = staffing.slots ? 6 * sizeof(float) *
                                          ((double)design_stacks(design) * design->layers.count *
                                               (double)shape_area(design->layers.pixels) +
                                           (double)design->head.values)
                                    : 0;
    return system + passing + vectors;
}

struct staffing cost_staffing(const struct plan *plan, int threads, int batch, bool training,
                              bool keep, double bytes)
{
    struct layout layout = layout_of(plan);
    int shards = batch < threads ? 1 : threads,
        slots = training ? MAX(plan->design->layers.count, 1) : 0;
    struct staffing staffing = {shards, slots, batch};
    if (keep && batch * flight_bytes(plan, &layout, slots) < MOST_KEPT_BYTES &&
        cost_bytes(plan, staffing) <= bytes)
        return staffing;
    staffing.flights = shards;
    if (cost_bytes(plan, staffing) > bytes)
        staffing.shards = staffing.flights = 1;
    while (staffing.slots > 1 && cost_bytes(plan, staffing) > bytes)
        staffing.slots--;
    return staffing;
}
