/* Convolution by pruned, cache-blocked transforms. Only the strips that hold input are transformed
 * along y. Then each block of 16 frequencies is transformed along x, filtered and brought back
 * while it is in cache. Only the strips that hold output go back along y. */
#include "optics/hop.h"

#include "base/numeric.h"

struct hop {
    struct arena arena;
    const struct kernels *kernels;
    struct shape in, out, size;
    struct transform along_x, along_y;
    struct lanes *gain; /* [block of y frequencies][x frequency] */
};

/* The parts of the working space. */
struct space {
    struct lanes *blocks; /* [block of y frequencies][column] */
    int stride;
    struct lanes *line, *scratch, *lane_ramp;
    float complex *ramp;
};

static size_t space_for(struct shape size, int columns)
{
    size_t longest = MAX(size.columns, size.rows), blocks = field_strips(size.rows);
    return blocks * columns + 2 * longest + blocks + field_strips(size.columns);
}

static struct space divide(struct lanes *start, struct shape size, int columns)
{
    size_t longest = MAX(size.columns, size.rows), blocks = field_strips(size.rows);
    struct space space = {.blocks = start, .stride = columns, .line = start + blocks * columns};
    space.scratch = space.line + longest;
    space.lane_ramp = space.scratch + longest;
    space.ramp = (float complex *)(space.lane_ramp + blocks);
    return space;
}

static struct shape padded(struct shape least)
{
    return (struct shape){transform_size(least.columns), transform_size(least.rows)};
}

static struct shape offsets(struct shape in, struct shape out)
{
    return (struct shape){in.columns + out.columns - 1, in.rows + out.rows - 1};
}

size_t hop_space_between(struct shape in, struct shape out)
{
    return space_for(padded(offsets(in, out)), MAX(in.columns, out.columns));
}

size_t hop_space(const struct hop *hop)
{
    return space_for(hop->size, MAX(hop->in.columns, hop->out.columns));
}

double hop_cost(struct shape in, struct shape out, struct shape least)
{
    struct shape size = padded(least);
    double strips = field_strips(in.columns) + field_strips(out.columns);
    return strips * size.rows * (transform_cost(size.rows) + 12) +
           2.0 * field_strips(size.rows) * size.columns * (transform_cost(size.columns) + 4);
}

static void transform_strips(const struct hop *hop, const struct lanes *field, struct shape shape,
                             const struct space *space)
{
    for (int column = 0; column < shape.columns; column += LANES, field += shape.rows) {
        hop->kernels->forward(&hop->along_y, field, shape.rows, space->line, space->scratch);
        struct lanes *tile = space->blocks + column;
        for (int k = 0; k < hop->size.rows; k += LANES, tile += space->stride)
            hop->kernels->transpose(space->line + k, MIN(LANES, hop->size.rows - k), tile,
                                    MIN(LANES, shape.columns - column));
    }
}

static void restore_strips(const struct hop *hop, struct lanes *field, struct shape shape,
                           const struct space *space)
{
    for (int column = 0; column < shape.columns; column += LANES, field += shape.rows) {
        const struct lanes *tile = space->blocks + column;
        for (int k = 0; k < hop->size.rows; k += LANES, tile += space->stride)
            hop->kernels->transpose(tile, MIN(LANES, shape.columns - column), space->line + k,
                                    MIN(LANES, hop->size.rows - k));
        hop->kernels->inverse(&hop->along_y, space->line, field, shape.rows, space->scratch);
    }
}

static float complex ramp_at(const struct transform *transform, int place, double shift)
{
    float angle = (float)(TWO_PI * shift * transform->frequency[place] / transform->size);
    return cosf(angle) + sinf(angle) * I;
}

static void apply(const struct hop *hop, const struct lanes *from, struct lanes *to,
                  struct vec2 shift, struct lanes *start, bool adjoint)
{
    struct shape in = adjoint ? hop->out : hop->in, out = adjoint ? hop->in : hop->out;
    struct space space = divide(start, hop->size, MAX(in.columns, out.columns));
    struct filter filter = {.conjugate = adjoint};
    int blocks = field_strips(hop->size.rows);
    if (shift.x != 0 || shift.y != 0) {
        for (int k = 0; k < hop->size.columns; k++)
            space.ramp[k] = ramp_at(&hop->along_x, k, shift.x);
        for (int k = 0; k < blocks * LANES; k++) /* rows run down, and y runs up */
            field_set(space.lane_ramp, k,
                      k < hop->size.rows ? ramp_at(&hop->along_y, k, -shift.y) : 0);
        filter.ramp = space.ramp;
    }
    transform_strips(hop, from, in, &space);
    for (int block = 0; block < blocks; block++) {
        filter.gain = hop->gain + (size_t)block * hop->size.columns;
        filter.lane_ramp = space.lane_ramp + block;
        hop->kernels->convolve(&hop->along_x, space.blocks + (size_t)block * space.stride,
                               in.columns, out.columns, &filter, space.scratch);
    }
    restore_strips(hop, to, out, &space);
}

void hop_forward(const struct hop *hop, const struct lanes *from, struct lanes *to,
                 struct vec2 shift, struct lanes *space)
{
    apply(hop, from, to, shift, space, false);
}

void hop_adjoint(const struct hop *hop, const struct lanes *from, struct lanes *to,
                 struct vec2 shift, struct lanes *space)
{
    apply(hop, from, to, shift, space, true);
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

/* Lays the response on the transform's grid, with the offset from point 0 to point 0 first. */
static void wrap_response(const struct hop *hop, const float complex *response, struct lanes *field)
{
    struct shape count = offsets(hop->in, hop->out), size = hop->size;
    float scale = 1.0F / (float)shape_area(size);
    for (int row = 0; row < count.rows; row++) {
        int y = (row - (hop->in.rows - 1) + size.rows) % size.rows;
        for (int column = 0; column < count.columns; column++) {
            int x = column - (hop->in.columns - 1);
            field_set(field, field_index(size, x < 0 ? x + size.columns : x, y),
                      scale * *response++);
        }
    }
}

struct hop *hop_from_response(const struct kernels *kernels, struct shape in, struct shape out,
                              const float complex *response)
{
    struct hop *hop = hop_new(kernels, in, out, offsets(in, out));
    if (!hop)
        return NULL;
    struct shape size = hop->size;
    struct arena arena = {0};
    struct lanes *field = field_new(&arena, size);
    struct lanes *start = ARENA_NEW(&arena, struct lanes, space_for(size, 0));
    if (arena.failed) {
        hop_free(hop);
        hop = NULL;
    } else {
        struct space space = divide(start, size, 0);
        space.blocks = hop->gain;
        space.stride = size.columns;
        wrap_response(hop, response, field);
        transform_strips(hop, field, size, &space);
        for (int block = 0; block < field_strips(size.rows); block++) {
            struct lanes *gain = hop->gain + (size_t)block * size.columns;
            kernels->forward(&hop->along_x, gain, size.columns, gain, space.scratch);
        }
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
