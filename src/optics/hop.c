/* Convolution by pruned, cache-blocked transforms. Only the strips that hold input are transformed
 * along y. Then each block of 16 frequencies is transformed along x, filtered and brought back
 * while it is in cache. Only the strips that hold output go back along y. */
#include "optics/hop.h"

#include "base/numeric.h"

enum { SHIFT_ROOM = 8 };

struct hop {
    struct arena arena;
    const struct kernels *kernels;
    struct shape in, out, size;
    struct transform along_x, along_y;
    struct lanes *gain; /* [block of y frequencies][x frequency] */
};

/* One application of a hop, with the parts of its working space. */
struct sweep {
    const struct hop *hop;
    const struct lanes *from;
    struct lanes *to;
    struct shape in, out;
    struct lanes *blocks; /* [block of y frequencies][column] */
    int stride;
    struct filter filter;
    struct lanes *lines; /* [worker][line, scratch][longest] */
};

static size_t longest(struct shape size)
{
    return MAX(size.columns, size.rows);
}

static size_t space_for(struct shape size, int columns, int threads)
{
    size_t blocks = field_strips(size.rows);
    return blocks * columns + blocks + field_strips(size.columns) + 2 * longest(size) * threads;
}

static struct shape padded(struct shape least)
{
    return (struct shape){transform_size(least.columns), transform_size(least.rows)};
}

static struct shape offsets(struct shape in, struct shape out)
{
    return (struct shape){in.columns + out.columns - 1, in.rows + out.rows - 1};
}

size_t hop_space_between(struct shape in, struct shape out, int threads)
{
    return space_for(padded(offsets(in, out)), MAX(in.columns, out.columns), threads);
}

size_t hop_space_shared(const struct hop *hop, int threads)
{
    return space_for(hop->size, MAX(hop->in.columns, hop->out.columns), threads);
}

size_t hop_space(const struct hop *hop)
{
    return hop_space_shared(hop, 1);
}

double hop_cost(struct shape in, struct shape out, struct shape least)
{
    struct shape size = padded(least);
    double strips = field_strips(in.columns) + field_strips(out.columns);
    return strips * size.rows * (transform_cost(size.rows) + 12) +
           2.0 * field_strips(size.rows) * size.columns * (transform_cost(size.columns) + 4);
}

static bool transform_strip(void *context, size_t strip, int worker)
{
    const struct sweep *sweep = context;
    const struct hop *hop = sweep->hop;
    struct lanes *line = sweep->lines + 2 * longest(hop->size) * worker;
    hop->kernels->forward(&hop->along_y, sweep->from + strip * sweep->in.rows, sweep->in.rows, line,
                          line + longest(hop->size));
    struct lanes *tile = sweep->blocks + strip * LANES;
    int columns = MIN(LANES, sweep->in.columns - (int)strip * LANES);
    for (int k = 0; k < hop->size.rows; k += LANES, tile += sweep->stride)
        hop->kernels->transpose(line + k, MIN(LANES, hop->size.rows - k), tile, columns);
    return true;
}

static bool filter_block(void *context, size_t block, int worker)
{
    const struct sweep *sweep = context;
    const struct hop *hop = sweep->hop;
    struct filter filter = sweep->filter;
    filter.gain = hop->gain + block * hop->size.columns;
    filter.lane_ramp += block;
    hop->kernels->convolve(&hop->along_x, sweep->blocks + block * sweep->stride, sweep->in.columns,
                           sweep->out.columns, &filter,
                           sweep->lines + 2 * longest(hop->size) * worker);
    return true;
}

static bool restore_strip(void *context, size_t strip, int worker)
{
    const struct sweep *sweep = context;
    const struct hop *hop = sweep->hop;
    struct lanes *line = sweep->lines + 2 * longest(hop->size) * worker;
    const struct lanes *tile = sweep->blocks + strip * LANES;
    int columns = MIN(LANES, sweep->out.columns - (int)strip * LANES);
    for (int k = 0; k < hop->size.rows; k += LANES, tile += sweep->stride)
        hop->kernels->transpose(tile, columns, line + k, MIN(LANES, hop->size.rows - k));
    hop->kernels->inverse(&hop->along_y, line, sweep->to + strip * sweep->out.rows, sweep->out.rows,
                          line + longest(hop->size));
    return true;
}

static float complex ramp_at(const struct transform *transform, int place, double shift)
{
    float angle = (float)(TWO_PI * shift * transform->frequency[place] / transform->size);
    return cosf(angle) + sinf(angle) * I;
}

void hop_apply(const struct hop *hop, const struct lanes *from, struct lanes *to, struct vec2 shift,
               bool adjoint, struct hop_room room)
{
    struct sweep sweep = {.hop = hop,
                          .from = from,
                          .to = to,
                          .in = adjoint ? hop->out : hop->in,
                          .out = adjoint ? hop->in : hop->out,
                          .blocks = room.space,
                          .stride = MAX(hop->in.columns, hop->out.columns)};
    int blocks = field_strips(hop->size.rows);
    struct lanes *lane_ramp = room.space + (size_t)blocks * sweep.stride;
    float complex *ramp = (float complex *)(lane_ramp + blocks);
    sweep.lines = lane_ramp + blocks + field_strips(hop->size.columns);
    sweep.filter = (struct filter){.lane_ramp = lane_ramp, .conjugate = adjoint};
    if (shift.x != 0 || shift.y != 0) {
        for (int k = 0; k < hop->size.columns; k++)
            ramp[k] = ramp_at(&hop->along_x, k, shift.x);
        for (int k = 0; k < blocks * LANES; k++) /* rows run down, and y runs up */
            field_set(lane_ramp, k, k < hop->size.rows ? ramp_at(&hop->along_y, k, -shift.y) : 0);
        sweep.filter.ramp = ramp;
    }
    pool_run(room.pool, field_strips(sweep.in.columns), transform_strip, &sweep);
    pool_run(room.pool, blocks, filter_block, &sweep);
    pool_run(room.pool, field_strips(sweep.out.columns), restore_strip, &sweep);
}

void hop_forward(const struct hop *hop, const struct lanes *from, struct lanes *to,
                 struct vec2 shift, struct lanes *space)
{
    hop_apply(hop, from, to, shift, false, (struct hop_room){space, NULL});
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
    hop->gain = field_new(&hop->arena, (struct shape){hop->size.rows, hop->size.columns});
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

/* Lays the response on the transform's grid, with the offset from point 0 to point 0 first. */
static void wrap_response(const struct hop *hop, const float complex *response, struct shape border,
                          struct lanes *field)
{
    struct shape count = offsets(hop->in, hop->out), size = hop->size;
    float scale = 1.0F / (float)shape_area(size);
    for (int row = border.rows; row < count.rows - border.rows; row++) {
        int y = (row - (hop->in.rows - 1) + size.rows) % size.rows;
        for (int column = border.columns; column < count.columns - border.columns; column++) {
            int x = column - (hop->in.columns - 1);
            field_set(field, field_index(size, x < 0 ? x + size.columns : x, y),
                      scale * response[(size_t)row * count.columns + column]);
        }
    }
}

static bool transform_response(struct hop *hop, const float complex *response, struct shape border,
                               struct arena *arena)
{
    struct shape size = hop->size;
    struct lanes *field = field_new(arena, size);
    struct sweep sweep = {.hop = hop,
                          .from = field,
                          .in = size,
                          .blocks = hop->gain,
                          .stride = size.columns,
                          .lines = ARENA_NEW(arena, struct lanes, 2 * longest(size))};
    if (arena->failed)
        return false;
    wrap_response(hop, response, border, field);
    pool_run(NULL, field_strips(size.columns), transform_strip, &sweep);
    for (int block = 0; block < field_strips(size.rows); block++) {
        struct lanes *gain = hop->gain + (size_t)block * size.columns;
        hop->kernels->forward(&hop->along_x, gain, size.columns, gain, sweep.lines);
    }
    return true;
}

/* Never more than the whole response would take, so that hop_space_between is a bound. */
static int least_size(int in, int out, int border)
{
    int whole = in + out - 1, least = MAX(whole - border, MAX(in, out));
    return transform_size(least) < transform_size(whole) ? least : whole;
}

struct hop *hop_from_response(const struct kernels *kernels, struct shape in, struct shape out,
                              const float complex *response)
{
    struct arena arena = {0};
    struct shape border = faint_border(response, offsets(in, out), &arena);
    struct shape least = {least_size(in.columns, out.columns, border.columns),
                          least_size(in.rows, out.rows, border.rows)};
    struct hop *hop = hop_new(kernels, in, out, least);
    if (hop && !transform_response(hop, response, border, &arena)) {
        hop_free(hop);
        hop = NULL;
    }
    arena_free(&arena);
    return hop;
}

struct hop *hop_from_transfer(const struct kernels *kernels, struct shape shape, int margin,
                              transfer_function *transfer, const void *context)
{
    struct shape least = {shape.columns + margin, shape.rows + margin};
    struct hop *hop = hop_new(kernels, shape, shape, least);
    if (!hop)
        return NULL;
    struct shape size = hop->size, stored = {size.rows, size.columns};
    for (int row = 0; row < size.rows; row++) {
        double along_y = (double)hop->along_y.frequency[row] / size.rows;
        for (int column = 0; column < size.columns; column++) {
            double along_x = (double)hop->along_x.frequency[column] / size.columns;
            field_set(hop->gain, field_index(stored, row, column),
                      transfer(context, along_x, along_y) / (double)shape_area(size));
        }
    }
    return hop;
}
