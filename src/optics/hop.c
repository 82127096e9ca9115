/* The sizes of hops, and their gains from a response or a transfer function. */
#include "optics/hop_parts.h"

#include "base/numeric.h"

#include <stdlib.h>
#include <string.h>

enum { COST_WIDTH = 8, LEAST_PAGED_POINTS = 80000 };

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
    return hop_space_for(padded(offsets(in, out)), MAX(in.columns, out.columns), threads);
}

size_t hop_space_filtering(struct shape shape, int threads)
{
    return hop_space_for(padded(with_margin(shape)), shape.columns, threads);
}

size_t hop_space_shared(const struct hop *hop, int threads)
{
    return hop_space_for(hop->size, MAX(hop->in.columns, hop->out.columns), threads);
}

double hop_cost(struct shape in, struct shape out, struct shape least)
{
    struct shape size = padded(least);
    double groups = parts_of(in.columns, COST_WIDTH) + parts_of(out.columns, COST_WIDTH);
    return groups * size.rows * (transform_cost(size.rows) + 12) +
           2.0 * parts_of(size.rows, COST_WIDTH) * size.columns *
               (transform_cost(size.columns) + 4);
}

double hop_cost_separable(struct shape in, struct shape out, struct shape least)
{
    struct shape size = padded(least);
    return 2.0 * parts_of(in.columns, COST_WIDTH) * size.rows * (transform_cost(size.rows) + 4) +
           2.0 * parts_of(out.rows, COST_WIDTH) * size.columns * (transform_cost(size.columns) + 4);
}

static size_t gain_floats(const struct hop *hop)
{
    return parts_of(hop->size.rows, hop->kernels->width) * floats_in(hop, hop->size.columns);
}

static void set_gain(const struct hop *hop, float *gain, int column, int row, float complex value)
{
    int width = hop->kernels->width;
    set_point(gain + floats_in(hop, (size_t)(row / width) * hop->size.columns + column), width,
              row % width, value);
}

struct hop_gain hop_gain(const struct hop *hop, struct arena *arena)
{
    float *gain = hop->gain ? hop->gain : ARENA_NEW(arena, float, gain_floats(hop));
    for (int row = 0; gain && !hop->gain && row < hop->size.rows; row++)
        for (int column = 0; column < hop->size.columns; column++)
            set_gain(hop, gain, column, row, hop->gain_x[column] * hop->gain_y[row]);
    return (struct hop_gain){hop->in,
                             hop->out,
                             hop->size,
                             hop->along_x.frequency,
                             hop->along_y.frequency,
                             hop->kernels->width,
                             gain,
                             gain_floats(hop)};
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
                           struct shape size, bool separable)
{
    struct hop *hop = MEM_NEW(struct hop, 1);
    if (!hop)
        return NULL;
    *hop = (struct hop){.kernels = kernels, .in = in, .out = out, .size = size};
    hop->arena.for_fields = shape_area(hop->size) >= LEAST_PAGED_POINTS;
    if (separable) {
        hop->gain_x = ARENA_NEW(&hop->arena, float complex, 2 * (size_t)hop->size.columns);
        hop->gain_y = ARENA_NEW(&hop->arena, float complex, 2 * (size_t)hop->size.rows);
    } else {
        hop->gain =
            (float *)field_new(&hop->arena, (struct shape){hop->size.rows, hop->size.columns});
    }
    if (!hop->arena.failed && kernels->plan(&hop->along_x, hop->size.columns, &hop->arena) &&
        kernels->plan(&hop->along_y, hop->size.rows, &hop->arena))
        return hop;
    hop_free(hop);
    return NULL;
}

/* How many offsets at each end of an axis are too faint to matter, less room for a shift. */
static int faint_offsets(const double *energy, int count)
{
    double allowed = 0;
    int ends = 0;
    for (int i = 0; i < count; i++)
        allowed += HOP_DROPPED_ENERGY / 2 * energy[i];
    while (2 * ends + 2 < count && (allowed -= energy[ends] + energy[count - 1 - ends]) >= 0)
        ends++;
    return MAX(0, ends - HOP_SHIFT_ROOM);
}

static void add_energies(const float complex *values, struct shape count, double *columns,
                         double *rows)
{
    for (int row = 0; row < count.rows; row++) {
        for (int column = 0; column < count.columns; column++) {
            float energy = power_of(*values++);
            columns[column] += energy;
            rows[row] += energy;
        }
    }
}

/* False when memory runs out. */
static bool find_faint_border(struct hop_response response, struct shape count,
                              struct shape *border)
{
    double *columns = MEM_NEW(double, (size_t)count.columns + count.rows);
    if (!columns)
        return false;
    double *rows = columns + count.columns;
    if (response.across) {
        add_energies(response.across, (struct shape){count.columns, 1}, columns, &(double){0});
        add_energies(response.down, (struct shape){count.rows, 1}, rows, &(double){0});
    } else {
        add_energies(response.whole, count, columns, rows);
    }
    *border =
        (struct shape){faint_offsets(columns, count.columns), faint_offsets(rows, count.rows)};
    mem_free(columns);
    return true;
}

/* A response along one axis, as it lies on a transform's grid. That starts with the offset from
 * point 0 to point 0. */
struct wrapping {
    int in, count, border, size;
};

/* The offset at a place on the grid, or -1 for none. */
static int offset_at(struct wrapping axis, int place)
{
    int offset = place + axis.in - 1;
    offset -= offset >= axis.count - axis.border ? axis.size : 0;
    return offset >= axis.border ? offset : -1;
}

struct wrapped {
    const float complex *response;
    struct wrapping x, y;
};

static void lay_response(const void *context, int strip, struct lanes *lanes)
{
    const struct wrapped *wrapped = context;
    struct wrapping x = wrapped->x, y = wrapped->y;
    float scale = 1.0F / ((float)x.size * (float)y.size);
    int columns[LANES];
    for (int lane = 0, place = strip * LANES; lane < LANES; lane++, place++)
        columns[lane] = place < x.size ? offset_at(x, place) : -1;
    memset(lanes, 0, y.size * sizeof *lanes);
    for (int row = y.border; row < y.count - y.border; row++) {
        struct lanes *own = &lanes[(row - (y.in - 1) + y.size) % y.size];
        const float complex *values = wrapped->response + (size_t)row * x.count;
        for (int lane = 0; lane < LANES; lane++)
            if (columns[lane] >= 0)
                field_set(own, lane, scale * values[columns[lane]]);
    }
}

static bool transform_factor(const struct hop *hop, const struct transform *transform,
                             const float complex *factor, struct wrapping axis, float complex *gain)
{
    int width = hop->kernels->width;
    float *line = MEM_NEW(float, 2 * floats_in(hop, axis.size));
    if (!line)
        return false;
    for (int place = 0; place < axis.size; place++)
        if (offset_at(axis, place) >= 0)
            set_point(line + floats_in(hop, place), width, 0,
                      factor[offset_at(axis, place)] / (float)axis.size);
    hop->kernels->forward(transform, bundle_of_line(line, width, axis.size), NULL, line,
                          line + floats_in(hop, axis.size), &(struct ahead){0});
    for (int place = 0; place < axis.size; place++) {
        gain[place] = line[floats_in(hop, place)] + line[floats_in(hop, place) + width] * I;
        gain[axis.size + place] = conjf(gain[place]);
    }
    mem_free(line);
    return true;
}

static bool transform_response(struct hop *hop, struct hop_response response, struct shape border)
{
    struct shape count = offsets(hop->in, hop->out);
    struct wrapping x = {hop->in.columns, count.columns, border.columns, hop->size.columns};
    struct wrapping y = {hop->in.rows, count.rows, border.rows, hop->size.rows};
    if (!response.across)
        return hop_transform_gain(hop, lay_response, &(struct wrapped){response.whole, x, y});
    return transform_factor(hop, &hop->along_x, response.across, x, hop->gain_x) &&
           transform_factor(hop, &hop->along_y, response.down, y, hop->gain_y);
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

struct hop *hop_within_reach(const struct kernels *kernels, struct shape in, struct shape out,
                             struct hop_response response, int reach)
{
    struct shape count = offsets(in, out), least = hop_least_size(in, out, reach);
    /* With a reach, it keeps all the offsets that its transforms have room for. */
    struct shape border = {MAX(0, count.columns - padded(least).columns),
                           MAX(0, count.rows - padded(least).rows)};
    if (!reach && !find_faint_border(response, count, &border))
        return NULL;
    struct hop *hop = hop_new(
        kernels, in, out, padded(reach ? least : least_inside(in, out, border)), response.across);
    if (hop && transform_response(hop, response, border))
        return hop;
    hop_free(hop);
    return NULL;
}

struct hop *hop_from_response(const struct kernels *kernels, struct shape in, struct shape out,
                              const float complex *response)
{
    return hop_within_reach(kernels, in, out, (struct hop_response){.whole = response}, 0);
}

struct hop *hop_from_transfer(const struct kernels *kernels, struct shape shape,
                              transfer_function *transfer, const void *context)
{
    struct shape size = padded(with_margin(shape));
    struct hop *hop = hop_new(kernels, shape, shape, size, false);
    struct shape quarter = {size.columns / 2 + 1, size.rows / 2 + 1};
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
        for (int column = 0; column < size.columns; column++)
            set_gain(hop, hop->gain, column, row, gain[abs(hop->along_x.frequency[column])]);
    }
    mem_free(gains);
    return hop;
}

struct hop *hop_of_products(const struct kernels *kernels, struct shape size)
{
    return hop_new(kernels, size, size, size, false);
}

static int point_of(const struct transform *transform, int place)
{
    return transform->frequency[place] + (transform->frequency[place] < 0 ? transform->size : 0);
}

void hop_set_products(struct hop *hop, const float complex *values)
{
    float scale = 1 / (float)shape_area(hop->size);
    int width = hop->kernels->width;
    for (int row = 0; row < hop->size.rows; row++) {
        const float complex *own =
            values + (size_t)point_of(&hop->along_y, row) * hop->size.columns;
        float *line = hop->gain + floats_in(hop, (size_t)(row / width) * hop->size.columns);
        for (int column = 0, lane = row % width; column < hop->size.columns; column++)
            set_point(line + floats_in(hop, column), width, lane,
                      scale * own[point_of(&hop->along_x, column)]);
    }
}
