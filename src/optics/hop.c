/* Convolution by pruned, cache-blocked transforms. Only the columns that hold input are transformed
 * along y, a group at a time. Then each block of frequencies is transposed, transformed along x,
 * filtered and brought back while it is in cache. Only the columns of the output go back along y.
 * Groups and blocks are as wide as the kernels are. */
#include "optics/hop.h"

#include "base/numeric.h"

#include <stdlib.h>
#include <string.h>

enum { SHIFT_ROOM = 8, COST_WIDTH = 8, LEAST_PAGED_POINTS = 80000 };

struct hop {
    struct arena arena;
    const struct kernels *kernels;
    struct shape in, out, size;
    struct transform along_x, along_y;
    float *gain; /* a line of x frequencies for each block of y frequencies */
};

/* One application of a hop, with the parts of its working space. */
struct sweep {
    const struct hop *hop;
    const struct lanes *from;
    struct lanes *to;
    struct shape in, out;
    float *groups; /* a line of y frequencies for each group of columns */
    struct filter filter;
    struct hop_sequel sequel;
    float *lines; /* [worker][line, scratch] */
};

static int parts_of(int count, int width)
{
    return (count + width - 1) / width;
}

/* The points that a line is given: whole tiles, and one more so that lines fall in different sets
 * of the cache. */
static size_t line_points(int count)
{
    return (size_t)field_strips(count) * LANES + 1;
}

static size_t floats_in(const struct hop *hop, size_t points)
{
    return 2 * points * hop->kernels->width;
}

static size_t longest(struct shape size)
{
    return line_points(MAX(size.columns, size.rows));
}

static size_t space_for(struct shape size, int columns, int threads)
{
    return field_strips(columns) * line_points(size.rows) + field_strips(size.rows) +
           field_strips(size.columns) + 2 * longest(size) * threads;
}

static struct shape padded(struct shape least)
{
    return (struct shape){transform_size(least.columns), transform_size(least.rows)};
}

static struct shape offsets(struct shape in, struct shape out)
{
    return (struct shape){in.columns + out.columns - 1, in.rows + out.rows - 1};
}

static struct shape with_margin(struct shape shape)
{
    return (struct shape){shape.columns + HOP_MARGIN, shape.rows + HOP_MARGIN};
}

size_t hop_space_between(struct shape in, struct shape out, int threads)
{
    return space_for(padded(offsets(in, out)), MAX(in.columns, out.columns), threads);
}

size_t hop_space_filtering(struct shape shape, int threads)
{
    return space_for(padded(with_margin(shape)), shape.columns, threads);
}

size_t hop_space_shared(const struct hop *hop, int threads)
{
    return space_for(hop->size, MAX(hop->in.columns, hop->out.columns), threads);
}

double hop_cost(struct shape in, struct shape out, struct shape least)
{
    struct shape size = padded(least);
    double groups = parts_of(in.columns, COST_WIDTH) + parts_of(out.columns, COST_WIDTH);
    return groups * size.rows * (transform_cost(size.rows) + 12) +
           2.0 * parts_of(size.rows, COST_WIDTH) * size.columns *
               (transform_cost(size.columns) + 4);
}

static struct bundle bundle_of(const struct hop *hop, const struct lanes *strip, int rows,
                               size_t group)
{
    size_t lane = group * hop->kernels->width % LANES;
    return (struct bundle){(float *)strip->re + lane, (float *)strip->im + lane, 2 * LANES, rows};
}

static size_t group_step(const struct hop *hop)
{
    return floats_in(hop, line_points(hop->size.rows));
}

static float *line_of(const struct sweep *sweep, int worker, bool scratch)
{
    return sweep->lines + (2 * worker + scratch) * floats_in(sweep->hop, longest(sweep->hop->size));
}

/* A thread takes all the groups of a strip, since they share lines of the cache. */
static size_t groups_before(const struct hop *hop, size_t strip, struct shape shape)
{
    return parts_of(MIN((int)strip * LANES, shape.columns), hop->kernels->width);
}

/* What the next group will need. */
static struct ahead line_after(const struct hop *hop, const float *line)
{
    return (struct ahead){line + group_step(hop), floats_in(hop, hop->kernels->width),
                          hop->size.rows};
}

static void transform_lanes(const struct sweep *sweep, const struct lanes *lanes, size_t strip,
                            int worker)
{
    const struct hop *hop = sweep->hop;
    size_t used = floats_in(hop, hop->size.rows), end = groups_before(hop, strip + 1, sweep->in);
    for (size_t group = groups_before(hop, strip, sweep->in); group < end; group++) {
        float *line = sweep->groups + group * group_step(hop);
        hop->kernels->forward(&hop->along_y, bundle_of(hop, lanes, sweep->in.rows, group), line,
                              line_of(sweep, worker, true), line_after(hop, line));
        memset(line + used, 0, (group_step(hop) - used) * sizeof *line);
    }
}

static bool transform_strip(void *context, size_t strip, int worker)
{
    const struct sweep *sweep = context;
    transform_lanes(sweep, sweep->from + strip * sweep->in.rows, strip, worker);
    return true;
}

/* Moves a block's tiles from the groups to a line, or back. */
static void turn_block(const struct sweep *sweep, size_t block, float *line, bool back)
{
    const struct hop *hop = sweep->hop;
    int width = hop->kernels->width;
    size_t tile = floats_in(hop, width);
    float *tiles = sweep->groups + block * tile;
    if (back)
        hop->kernels->transpose(line, tile, tiles, group_step(hop),
                                parts_of(sweep->out.columns, width));
    else
        hop->kernels->transpose(tiles, group_step(hop), line, tile,
                                parts_of(sweep->in.columns, width));
}

static bool filter_block(void *context, size_t block, int worker)
{
    const struct sweep *sweep = context;
    const struct hop *hop = sweep->hop;
    struct filter filter = sweep->filter;
    int width = hop->kernels->width, columns = sweep->out.columns;
    float *line = line_of(sweep, worker, false);
    filter.gain = hop->gain + block * floats_in(hop, hop->size.columns);
    filter.lane_ramp += floats_in(hop, block);
    struct ahead next = {sweep->groups + floats_in(hop, (block + 1) * width), group_step(hop),
                         MAX(sweep->in.columns, columns)};
    turn_block(sweep, block, line, false);
    hop->kernels->convolve(&hop->along_x, line, sweep->in.columns, columns, &filter,
                           line_of(sweep, worker, true), next);
    memset(line + floats_in(hop, columns), 0,
           floats_in(hop, parts_of(columns, width) * width - columns) * sizeof *line);
    turn_block(sweep, block, line, true);
    return true;
}

/* Those that no group writes to. */
static void clear_last_lanes(const struct sweep *sweep, size_t strip)
{
    int width = sweep->hop->kernels->width;
    int written = parts_of(sweep->out.columns, width) * width - (int)strip * LANES;
    struct lanes *row = sweep->to + strip * sweep->out.rows;
    for (int i = 0; written < LANES && i < sweep->out.rows; i++, row++) {
        for (int lane = written; lane < LANES; lane++)
            row->re[lane] = row->im[lane] = 0;
    }
}

static bool restore_strip(void *context, size_t strip, int worker)
{
    const struct sweep *sweep = context;
    const struct hop *hop = sweep->hop;
    size_t end = groups_before(hop, strip + 1, sweep->out);
    for (size_t group = groups_before(hop, strip, sweep->out); group < end; group++) {
        float *line = sweep->groups + group * group_step(hop);
        hop->kernels->inverse(
            &hop->along_y, line,
            bundle_of(hop, sweep->to + strip * sweep->out.rows, sweep->out.rows, group),
            line_of(sweep, worker, true), line_after(hop, line));
    }
    clear_last_lanes(sweep, strip);
    return !sweep->sequel.task || sweep->sequel.task(sweep->sequel.context, strip, worker);
}

static float complex ramp_at(const struct transform *transform, int place, double shift)
{
    float angle = (float)(TWO_PI * shift * transform->frequency[place] / transform->size);
    return cosf(angle) + sinf(angle) * I;
}

static void set_point(float *point, int width, int lane, float complex value)
{
    point[lane] = crealf(value);
    point[width + lane] = cimagf(value);
}

void hop_apply_then(const struct hop *hop, const struct lanes *from, struct lanes *to,
                    struct vec2 shift, bool adjoint, struct hop_space space,
                    struct hop_sequel sequel)
{
    int width = hop->kernels->width, blocks = parts_of(hop->size.rows, width);
    struct lanes *lane_ramp = space.lanes + field_strips(MAX(hop->in.columns, hop->out.columns)) *
                                                line_points(hop->size.rows);
    struct lanes *ramps = lane_ramp + field_strips(hop->size.rows);
    struct sweep sweep = {.hop = hop,
                          .from = from,
                          .to = to,
                          .in = adjoint ? hop->out : hop->in,
                          .out = adjoint ? hop->in : hop->out,
                          .groups = (float *)space.lanes,
                          .filter = {.lane_ramp = (float *)lane_ramp, .conjugate = adjoint},
                          .sequel = sequel,
                          .lines = (float *)(ramps + field_strips(hop->size.columns))};
    if (shift.x != 0 || shift.y != 0) {
        float complex *ramp = (float complex *)ramps;
        for (int k = 0; k < hop->size.columns; k++)
            ramp[k] = ramp_at(&hop->along_x, k, shift.x);
        for (int k = 0; k < blocks * width; k++) /* rows run down, and y runs up */
            set_point((float *)lane_ramp + floats_in(hop, k / width), width, k % width,
                      k < hop->size.rows ? ramp_at(&hop->along_y, k, -shift.y) : 0);
        sweep.filter.ramp = ramp;
    }
    pool_run(space.pool, field_strips(sweep.in.columns), transform_strip, &sweep);
    pool_run(space.pool, blocks, filter_block, &sweep);
    pool_run(space.pool, field_strips(sweep.out.columns), restore_strip, &sweep);
}

void hop_apply(const struct hop *hop, const struct lanes *from, struct lanes *to, struct vec2 shift,
               bool adjoint, struct hop_space space)
{
    hop_apply_then(hop, from, to, shift, adjoint, space, (struct hop_sequel){0});
}

struct hop_gain hop_gain(const struct hop *hop)
{
    int width = hop->kernels->width;
    return (struct hop_gain){hop->in,
                             hop->out,
                             hop->size,
                             hop->along_x.frequency,
                             hop->along_y.frequency,
                             width,
                             hop->gain,
                             parts_of(hop->size.rows, width) * floats_in(hop, hop->size.columns)};
}

void hop_free(struct hop *hop)
{
    if (!hop)
        return;
    if (hop->kernels->release) {
        hop->kernels->release(&hop->along_x);
        hop->kernels->release(&hop->along_y);
    }
    arena_free(&hop->arena);
    mem_free(hop);
}

static struct hop *hop_new(const struct kernels *kernels, struct shape in, struct shape out,
                           struct shape least)
{
    struct hop *hop = MEM_NEW(struct hop, 1);
    if (!hop)
        return NULL;
    *hop = (struct hop){.kernels = kernels, .in = in, .out = out, .size = padded(least)};
    hop->arena.for_fields = shape_area(hop->size) >= LEAST_PAGED_POINTS;
    hop->gain = (float *)field_new(&hop->arena, (struct shape){hop->size.rows, hop->size.columns});
    if (hop->gain && kernels->plan(&hop->along_x, hop->size.columns, &hop->arena) &&
        kernels->plan(&hop->along_y, hop->size.rows, &hop->arena))
        return hop;
    hop_free(hop);
    return NULL;
}

/* How many offsets at each end of an axis hold no more than `allowed` between them. */
static int faint_offsets(const double *energy, int count, double allowed)
{
    int ends = 0;
    while (2 * ends + 2 < count && (allowed -= energy[ends] + energy[count - 1 - ends]) >= 0)
        ends++;
    return ends;
}

/* The border of a response that is too faint to matter, less room for a shift. */
static struct shape faint_border(const float complex *response, struct shape count,
                                 struct arena *arena)
{
    double *columns = ARENA_NEW(arena, double, count.columns), total = 0;
    double *rows = ARENA_NEW(arena, double, count.rows);
    if (!columns || !rows)
        return (struct shape){0, 0};
    for (int row = 0; row < count.rows; row++) {
        for (int column = 0; column < count.columns; column++) {
            float energy = power_of(*response++);
            columns[column] += energy;
            rows[row] += energy;
        }
        total += rows[row];
    }
    double allowed = HOP_DROPPED_ENERGY / 2 * total;
    return (struct shape){MAX(0, faint_offsets(columns, count.columns, allowed) - SHIFT_ROOM),
                          MAX(0, faint_offsets(rows, count.rows, allowed) - SHIFT_ROOM)};
}

/* Lays one strip of the response on the transform's grid, which starts with the offset from point 0
 * to point 0. */
static void wrap_response(const struct hop *hop, const float complex *response, struct shape border,
                          int strip, struct lanes *field)
{
    struct shape count = offsets(hop->in, hop->out), size = hop->size;
    float scale = 1.0F / (float)shape_area(size);
    memset(field, 0, size.rows * sizeof *field);
    for (int row = border.rows; row < count.rows - border.rows; row++) {
        struct lanes *lanes = &field[(row - (hop->in.rows - 1) + size.rows) % size.rows];
        for (int x = strip * LANES; x < MIN((strip + 1) * LANES, size.columns); x++) {
            int column = x + hop->in.columns - 1;
            column -= column >= count.columns - border.columns ? size.columns : 0;
            if (column >= border.columns)
                field_set(lanes, x % LANES, scale * response[(size_t)row * count.columns + column]);
        }
    }
}

static bool transform_response(struct hop *hop, const float complex *response, struct shape border,
                               struct arena *arena)
{
    struct shape size = hop->size;
    struct lanes *field = ARENA_NEW(arena, struct lanes, size.rows);
    struct sweep sweep = {
        .hop = hop,
        .in = size,
        .groups = (float *)ARENA_NEW(arena, struct lanes,
                                     field_strips(size.columns) * line_points(size.rows)),
        .lines = (float *)ARENA_NEW(arena, struct lanes, 2 * longest(size))};
    if (arena->failed)
        return false;
    int width = hop->kernels->width;
    for (int strip = 0; strip < field_strips(size.columns); strip++) {
        wrap_response(hop, response, border, strip, field);
        transform_lanes(&sweep, field, strip, 0);
    }
    for (int block = 0; block < parts_of(size.rows, width); block++) {
        turn_block(&sweep, block, sweep.lines, false);
        hop->kernels->forward(&hop->along_x, bundle_of_line(sweep.lines, width, size.columns),
                              hop->gain + block * floats_in(hop, size.columns),
                              line_of(&sweep, 0, true), (struct ahead){0});
    }
    return true;
}

/* Never more than the whole response would take, so that hop_space_between is a bound. */
static int least_size(int in, int out, int border)
{
    int whole = in + out - 1, least = MAX(whole - border, MAX(in, out));
    return transform_size(least) < transform_size(whole) ? least : whole;
}

static struct shape least_inside(struct shape in, struct shape out, struct shape border)
{
    return (struct shape){least_size(in.columns, out.columns, border.columns),
                          least_size(in.rows, out.rows, border.rows)};
}

struct shape hop_least_size(struct shape in, struct shape out, int reach)
{
    struct shape count = offsets(in, out);
    if (!reach)
        return count;
    return least_inside(
        in, out, (struct shape){MAX(0, count.columns / 2 - reach), MAX(0, count.rows / 2 - reach)});
}

/* With a `border` of NULL, it keeps all the offsets that its transforms have room for. */
static struct hop *hop_cropped(const struct kernels *kernels, struct shape in, struct shape out,
                               const float complex *response, struct shape least,
                               const struct shape *border)
{
    struct arena arena = {0};
    struct shape count = offsets(in, out), size = padded(least);
    struct shape beyond = {MAX(0, count.columns - size.columns), MAX(0, count.rows - size.rows)};
    struct hop *hop = hop_new(kernels, in, out, least);
    if (hop && !transform_response(hop, response, border ? *border : beyond, &arena)) {
        hop_free(hop);
        hop = NULL;
    }
    arena_free(&arena);
    return hop;
}

struct hop *hop_from_response(const struct kernels *kernels, struct shape in, struct shape out,
                              const float complex *response)
{
    struct arena arena = {0};
    struct shape border = faint_border(response, offsets(in, out), &arena);
    bool failed = arena.failed;
    arena_free(&arena);
    return failed ? NULL
                  : hop_cropped(kernels, in, out, response, least_inside(in, out, border), &border);
}

struct hop *hop_within_reach(const struct kernels *kernels, struct shape in, struct shape out,
                             const float complex *response, int reach)
{
    return hop_cropped(kernels, in, out, response, hop_least_size(in, out, reach), NULL);
}

struct hop *hop_from_transfer(const struct kernels *kernels, struct shape shape,
                              transfer_function *transfer, const void *context)
{
    struct shape least = with_margin(shape);
    struct hop *hop = hop_new(kernels, shape, shape, least);
    struct shape size = padded(least), quarter = {size.columns / 2 + 1, size.rows / 2 + 1};
    float complex *gains = MEM_NEW(float complex, shape_area(quarter)), *gain = gains;
    if (!hop || !gains) {
        hop_free(hop);
        mem_free(gains);
        return NULL;
    }
    for (int row = 0; row < quarter.rows; row++)
        for (int column = 0; column < quarter.columns; column++)
            *gain++ = transfer(context, (double)column / size.columns, (double)row / size.rows) /
                      (double)shape_area(size);
    for (int row = 0; row < size.rows; row++) {
        gain = gains + (size_t)abs(hop->along_y.frequency[row]) * quarter.columns;
        for (int column = 0; column < size.columns; column++) {
            size_t point = (size_t)(row / kernels->width) * size.columns + column;
            set_point(hop->gain + floats_in(hop, point), kernels->width, row % kernels->width,
                      gain[abs(hop->along_x.frequency[column])]);
        }
    }
    mem_free(gains);
    return hop;
}
