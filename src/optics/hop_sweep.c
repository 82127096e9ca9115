/* Convolution by pruned, cache-blocked transforms. Only the columns that hold input are transformed
 * along y, a group at a time. Then each block of frequencies is transposed, transformed along x,
 * filtered and brought back while it is in cache. Only the columns of the output go back along y.
 * Groups and blocks are as wide as the kernels are.
 *
 * A separable hop finishes with y in the first step, so its blocks are only the output's rows. */
#include "optics/hop_parts.h"

#include "base/numeric.h"

#include <string.h>

/* A worker's lines. */
enum { LINE, SCRATCH, LINES_EACH };

/* One application of a hop, with the parts of its working space. */
struct sweep {
    const struct hop *hop;
    bool adjoint;
    struct shape in, out;
    const struct lanes *from;
    struct lanes *to;
    struct hop_sequel sequel;
    const struct sweep *next; /* the sequel's hop */
    int length;               /* of a group's line: y frequencies, or the output's rows */
    size_t step;              /* floats from one group to the next */
    float *groups;
    struct lanes *ramp_x, *ramp_y;
    struct lanes *lines; /* [worker][LINES_EACH] */
    struct filter across, down;
};

/* The points that a line is given: whole tiles, and one more so that lines fall in different sets
 * of the cache. */
static size_t line_points(int count)
{
    return (size_t)field_strips(count) * LANES + 1;
}

static size_t longest(struct shape size)
{
    return line_points(MAX(size.columns, size.rows));
}

size_t hop_space_for(struct shape size, int columns, int threads)
{
    return field_strips(columns) * line_points(size.rows) + field_strips(size.rows) +
           field_strips(size.columns) + LINES_EACH * longest(size) * threads;
}

static int most_columns(const struct hop *hop)
{
    return MAX(hop->in.columns, hop->out.columns);
}

static size_t group_points(const struct hop *hop)
{
    return line_points(hop->gain ? hop->size.rows : MAX(hop->in.rows, hop->out.rows));
}

static struct sweep sweep_in(struct lanes *space, const struct hop *hop, int columns, bool adjoint)
{
    struct sweep sweep = {hop,
                          adjoint,
                          adjoint ? hop->out : hop->in,
                          adjoint ? hop->in : hop->out,
                          .groups = (float *)space,
                          .step = floats_in(hop, group_points(hop))};
    sweep.length = hop->gain ? hop->size.rows : sweep.out.rows;
    sweep.ramp_y = space + field_strips(columns) * group_points(hop);
    sweep.ramp_x = sweep.ramp_y + field_strips(hop->size.rows);
    sweep.lines = sweep.ramp_x + field_strips(hop->size.columns);
    return sweep;
}

bool hop_can_begin(const struct hop *hop, const struct hop *next)
{
    return hop->kernels == next->kernels && !hop->gain == !next->gain &&
           (!hop->gain || shapes_equal(hop->size, next->size)) &&
           most_columns(hop) == most_columns(next) && group_points(hop) == group_points(next);
}

static struct bundle bundle_of(const struct hop *hop, const struct lanes *strip, int rows,
                               size_t group)
{
    size_t lane = group * hop->kernels->width % LANES;
    return (struct bundle){(float *)strip->re + lane, (float *)strip->im + lane, 2 * LANES, rows};
}

static float *line_of(const struct sweep *sweep, int worker, int which)
{
    return (float *)(sweep->lines + (LINES_EACH * worker + which) * longest(sweep->hop->size));
}

/* A thread takes all the groups of a strip, since they share lines of the cache. */
static size_t groups_before(const struct hop *hop, size_t strip, struct shape shape)
{
    return parts_of(MIN((int)strip * LANES, shape.columns), hop->kernels->width);
}

static void want(struct ahead *ahead, const void *start, size_t bytes)
{
    ahead->list[ahead->count++] = (struct stretch){start, bytes, .pieces = 1};
}

/* A separable hop's groups are small enough to stay in cache. */
static void want_groups(const struct sweep *sweep, size_t strip, struct shape shape,
                        struct ahead *ahead)
{
    size_t first = groups_before(sweep->hop, strip, shape),
           end = groups_before(sweep->hop, strip + 1, shape);
    if (sweep->hop->gain)
        want(ahead, sweep->groups + first * sweep->step,
             (end - first) * sweep->step * sizeof(float));
}

/* So many lanes of each of the sequel's fields. */
static void want_for_sequel(const struct sweep *sweep, size_t first, size_t count,
                            struct ahead *ahead)
{
    const struct product *product = &sweep->sequel.product;
    bool multiplies = sweep->sequel.to || sweep->sequel.next;
    const struct lanes *fields[] = {multiplies ? product->screen : NULL,
                                    product->sum ? product->kept : sweep->to, product->sum};
    for (size_t i = 0; i < COUNT_OF(fields) && first < field_size(sweep->out); i++)
        if (fields[i])
            want(ahead, fields[i] + first, count * sizeof(struct lanes));
}

static struct bundle group_line(const struct sweep *sweep, size_t group, int count)
{
    return bundle_of_line(sweep->groups + group * sweep->step, sweep->hop->kernels->width, count);
}

static void begin_group(const struct sweep *sweep, struct bundle signal,
                        const struct screening *screening, size_t group, int worker,
                        struct ahead *ahead)
{
    const struct hop *hop = sweep->hop;
    struct bundle line = group_line(sweep, group, sweep->length);
    float *scratch = line_of(sweep, worker, SCRATCH);
    size_t used = floats_in(hop, sweep->length);
    if (hop->gain)
        hop->kernels->forward(&hop->along_y, signal, screening, line.re, scratch, ahead);
    else
        hop->kernels->convolve(&hop->along_y, signal, screening, line, line_of(sweep, worker, LINE),
                               &sweep->down, scratch, ahead);
    memset(line.re + used, 0,
           (floats_in(hop, line_points(sweep->length) - 1) - used) * sizeof(float));
}

static void begin_lanes(const struct sweep *sweep, const struct lanes *lanes, size_t strip,
                        int worker, struct ahead *ahead)
{
    size_t end = groups_before(sweep->hop, strip + 1, sweep->in);
    for (size_t group = groups_before(sweep->hop, strip, sweep->in); group < end; group++)
        begin_group(sweep, bundle_of(sweep->hop, lanes, sweep->in.rows, group), NULL, group, worker,
                    ahead);
}

static bool begin_strip(void *context, size_t strip, int worker)
{
    const struct sweep *sweep = context;
    struct ahead ahead = {0};
    want_groups(sweep, strip + 1, sweep->in, &ahead);
    begin_lanes(sweep, sweep->from + strip * sweep->in.rows, strip, worker, &ahead);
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
        hop->kernels->transpose(line, tile, tiles, sweep->step,
                                parts_of(sweep->out.columns, width));
    else
        hop->kernels->transpose(tiles, sweep->step, line, tile, parts_of(sweep->in.columns, width));
}

static void want_after_block(const struct sweep *sweep, size_t block, struct ahead *ahead)
{
    const struct hop *hop = sweep->hop;
    int width = hop->kernels->width;
    size_t tile = floats_in(hop, width);
    size_t share = (size_t)width * field_strips(sweep->out.columns);
    if (hop->gain)
        ahead->list[ahead->count++] =
            (struct stretch){sweep->groups + (block + 1) * tile, tile * sizeof(float),
                             sweep->step * sizeof(float), parts_of(most_columns(hop), width)};
    else if (!sweep->sequel.next) /* no transform comes later */
        want_for_sequel(sweep, block * share, share, ahead);
}

static bool filter_block(void *context, size_t block, int worker)
{
    const struct sweep *sweep = context;
    const struct hop *hop = sweep->hop;
    struct filter filter = sweep->across;
    struct ahead ahead = {0};
    int width = hop->kernels->width, columns = sweep->out.columns;
    float *line = line_of(sweep, worker, LINE);
    if (hop->gain) {
        filter.gain = hop->gain + block * floats_in(hop, hop->size.columns);
        filter.each_lane = (const float *)sweep->ramp_y + floats_in(hop, block);
    }
    want_after_block(sweep, block, &ahead);
    turn_block(sweep, block, line, false);
    hop->kernels->convolve(&hop->along_x, bundle_of_line(line, width, sweep->in.columns), NULL,
                           bundle_of_line(line, width, columns), line, &filter,
                           line_of(sweep, worker, SCRATCH), &ahead);
    memset(line + floats_in(hop, columns), 0,
           floats_in(hop, parts_of(columns, width) * width - columns) * sizeof *line);
    turn_block(sweep, block, line, true);
    return true;
}

/* Those that no group writes to. */
static void clear_last_lanes(const struct sweep *sweep, size_t strip, struct lanes *row)
{
    int width = sweep->hop->kernels->width;
    int written = parts_of(sweep->out.columns, width) * width - (int)strip * LANES;
    for (int i = 0; written < LANES && i < sweep->out.rows; i++, row++) {
        for (int lane = written; lane < LANES; lane++)
            row->re[lane] = row->im[lane] = 0;
    }
}

static void restore_lanes(const struct sweep *sweep, struct lanes *lanes, size_t strip, int worker,
                          struct ahead *ahead)
{
    const struct hop *hop = sweep->hop;
    size_t end = groups_before(hop, strip + 1, sweep->out);
    for (size_t group = groups_before(hop, strip, sweep->out); group < end; group++) {
        float *line = sweep->groups + group * sweep->step;
        struct bundle signal = bundle_of(hop, lanes, sweep->out.rows, group);
        if (hop->gain)
            hop->kernels->inverse(&hop->along_y, line, signal, line_of(sweep, worker, SCRATCH),
                                  ahead);
        else
            hop->kernels->copy(bundle_of_line(line, hop->kernels->width, signal.count), signal);
    }
    clear_last_lanes(sweep, strip, lanes);
}

static bool finish_strip(void *context, size_t strip, int worker)
{
    const struct sweep *sweep = context;
    const struct hop_sequel *sequel = &sweep->sequel;
    size_t rows = sweep->out.rows, at = strip * rows;
    struct lanes *arrived =
        sweep->to ? sweep->to + at : (struct lanes *)line_of(sweep, worker, LINE);
    struct ahead ahead = {0};
    want_for_sequel(sweep, at, rows, &ahead);
    want_groups(sweep, strip + 1, sweep->out, &ahead);
    restore_lanes(sweep, arrived, strip, worker, &ahead);
    if (sequel->product.screen)
        product_apply(sweep->hop->kernels, &sequel->product, sweep->adjoint, at, rows, arrived,
                      sequel->to ? sequel->to + at : NULL);
    return true;
}

static struct screening screening_of(const struct sweep *sweep, size_t strip, size_t group)
{
    const struct product *product = &sweep->sequel.product;
    const struct lanes *kept = product->sum ? product->kept : sweep->to;
    size_t at = strip * sweep->out.rows, lane = group * sweep->hop->kernels->width % LANES;
    return (struct screening){product->screen[at].re + lane, sweep->adjoint,
                              kept ? (float *)kept[at].re + lane : NULL,
                              product->sum ? product->sum[at].re + lane : NULL};
}

/* Finishes each group in its own line, and there begins the next hop. */
static bool pass_strip_on(void *context, size_t strip, int worker)
{
    const struct sweep *sweep = context;
    const struct hop *hop = sweep->hop;
    size_t rows = sweep->out.rows, end = groups_before(hop, strip + 1, sweep->out);
    struct ahead ahead = {0};
    want_for_sequel(sweep, (strip + 1) * rows, rows, &ahead);
    want_groups(sweep, strip + 1, sweep->out, &ahead);
    for (size_t group = groups_before(hop, strip, sweep->out); group < end; group++) {
        struct bundle signal = group_line(sweep, group, sweep->out.rows);
        struct screening screening = screening_of(sweep, strip, group);
        if (hop->gain)
            hop->kernels->inverse(&hop->along_y, signal.re, signal, line_of(sweep, worker, SCRATCH),
                                  &ahead);
        begin_group(sweep->next, signal, &screening, group, worker, &ahead);
    }
    return true;
}

static float complex ramp_at(const struct sweep *sweep, const struct transform *transform,
                             int place, double shift)
{
    float angle = (float)(TWO_PI * shift * transform->frequency[place] / transform->size);
    return cosf(angle) + sinf(sweep->adjoint ? -angle : angle) * I;
}

/* An axis's gain, or ones for NULL, moved by a shift. */
static const float complex *shifted(const struct sweep *sweep, const struct transform *transform,
                                    const float complex *gains, double shift, struct lanes *space)
{
    const float complex *gain = gains && sweep->adjoint ? gains + transform->size : gains;
    float complex *ramp = (float complex *)space;
    if (gain && shift == 0)
        return gain;
    for (int k = 0; k < transform->size; k++)
        ramp[k] = (gain ? gain[k] : 1) * ramp_at(sweep, transform, k, shift);
    return ramp;
}

/* Rows run down, and y runs up. */
static void set_filter_down(struct sweep *sweep, struct vec2 shift)
{
    const struct hop *hop = sweep->hop;
    if (!hop->gain)
        sweep->down = (struct filter){
            .common = shifted(sweep, &hop->along_y, hop->gain_y, -shift.y, sweep->ramp_y)};
}

static void set_filter_across(struct sweep *sweep, struct vec2 shift)
{
    const struct hop *hop = sweep->hop;
    int width = hop->kernels->width;
    sweep->across.conjugate = sweep->adjoint;
    if (hop->gain && shift.x == 0 && shift.y == 0)
        return;
    sweep->across.common = shifted(sweep, &hop->along_x, hop->gain_x, shift.x, sweep->ramp_x);
    for (int k = 0; hop->gain && k < parts_of(hop->size.rows, width) * width; k++)
        set_point((float *)sweep->ramp_y + floats_in(hop, k / width), width, k % width,
                  k < hop->size.rows ? ramp_at(sweep, &hop->along_y, k, -shift.y) : 0);
}

void hop_apply_then(const struct hop *hop, const struct lanes *from, struct lanes *to,
                    struct vec2 shift, bool adjoint, struct hop_space space,
                    struct hop_sequel sequel)
{
    struct sweep sweep = sweep_in(space.lanes, hop, most_columns(hop), adjoint), next;
    sweep.from = from;
    sweep.to = to;
    sweep.sequel = sequel;
    if (from) {
        set_filter_down(&sweep, shift);
        pool_run(space.pool, field_strips(sweep.in.columns), begin_strip, &sweep);
    }
    set_filter_across(&sweep, shift);
    pool_run(space.pool, parts_of(sweep.length, hop->kernels->width), filter_block, &sweep);
    if (sequel.next) {
        next = sweep_in(space.lanes, sequel.next, most_columns(hop), adjoint);
        set_filter_down(&next, sequel.next_shift);
        sweep.next = &next;
    }
    pool_run(space.pool, field_strips(sweep.out.columns),
             sequel.next ? pass_strip_on : finish_strip, &sweep);
}

void hop_apply(const struct hop *hop, const struct lanes *from, struct lanes *to, struct vec2 shift,
               bool adjoint, struct hop_space space)
{
    hop_apply_then(hop, from, to, shift, adjoint, space, (struct hop_sequel){0});
}

bool hop_transform_gain(struct hop *hop, strip_layer *lay, const void *context)
{
    struct shape size = hop->size;
    struct lanes *space = MEM_NEW(struct lanes, hop_space_for(size, size.columns, 1));
    if (!space)
        return false;
    struct sweep sweep = sweep_in(space, hop, size.columns, false);
    struct lanes *lanes = (struct lanes *)line_of(&sweep, 0, LINE);
    float *line = line_of(&sweep, 0, LINE);
    int width = hop->kernels->width;
    sweep.in = size;
    for (int strip = 0; strip < field_strips(size.columns); strip++) {
        lay(context, strip, lanes);
        begin_lanes(&sweep, lanes, strip, 0, &(struct ahead){0});
    }
    for (int block = 0; block < parts_of(size.rows, width); block++) {
        turn_block(&sweep, block, line, false);
        hop->kernels->forward(&hop->along_x, bundle_of_line(line, width, size.columns), NULL,
                              hop->gain + block * floats_in(hop, size.columns),
                              line_of(&sweep, 0, SCRATCH), &(struct ahead){0});
    }
    mem_free(space);
    return true;
}
