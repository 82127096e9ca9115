/* Planning transforms for a card, and launching its two kernels. A hop's gain is the processor's.
 */
#include "device/card_hop.h"

#include "base/numeric.h"

enum { MOST_LINES_LOG = 4, BACK = 1, ADDING = 2 };

extern const char card_hop_kernels[];

static struct card_axis axis_of(int size)
{
    static const int radices[] = {4, 2, 3, 5};
    struct card_axis axis = {.size = size};
    for (size_t i = 0; i < COUNT_OF(radices); i++)
        for (; size % radices[i] == 0; size /= radices[i])
            axis.radices |= radices[i] << 3 * axis.passes++;
    return axis;
}

static int frequency_at(struct card_axis axis, int place)
{
    int frequency = 0, weight = 1, length = axis.size;
    for (int pass = 0; pass < axis.passes; pass++) {
        int radix = axis.radices >> 3 * pass & 7;
        length /= radix;
        frequency += place / length * weight;
        place %= length;
        weight *= radix;
    }
    return 2 * frequency < axis.size ? frequency : frequency - axis.size;
}

static bool plan_line(struct card_lines *lines, struct card_line *line, int size)
{
    struct arena scratch = {0};
    float complex *twiddle = ARENA_NEW(&scratch, float complex, (size_t)size);
    float *cycles = ARENA_NEW(&scratch, float, (size_t)size);
    *line = (struct card_line){axis_of(size), ARENA_NEW(&lines->arena, int, (size_t)size),
                               .next = lines->first};
    if (line->frequency && twiddle && cycles) {
        for (int k = 0; k < size; k++) {
            twiddle[k] = cexp(-TWO_PI * k / size * I);
            line->frequency[k] = frequency_at(line->axis, k);
            cycles[k] = (float)line->frequency[k] / (float)size;
        }
        line->twiddle = gpu_copy_of(&lines->buffers, twiddle, size * sizeof *twiddle);
        line->cycles = gpu_copy_of(&lines->buffers, cycles, size * sizeof *cycles);
    }
    arena_free(&scratch);
    lines->buffers.failed = false; /* a later plan may find room */
    return line->twiddle && line->cycles;
}

static const struct card_line *line_of(struct card_lines *lines, int size)
{
    struct card_line *line = lines->first;
    while (line && line->axis.size != size)
        line = line->next;
    if (line)
        return line;
    line = ARENA_NEW(&lines->arena, struct card_line, 1);
    return line && plan_line(lines, line, size) ? lines->first = line : NULL;
}

void card_lines_free(struct card_lines *lines)
{
    gpu_arena_free(&lines->buffers);
    arena_free(&lines->arena);
    lines->first = NULL;
}

/* The power of 2 of the lines that a group takes. */
static int lines_for(const struct gpu *gpu, int size)
{
    int lines = 0;
    while (lines < MOST_LINES_LOG && size << (lines + 1) <= gpu_local_points(gpu) &&
           2 << lines <= gpu_group(gpu))
        lines++;
    return lines;
}

bool card_hop_fits(const struct gpu *gpu, struct shape least)
{
    return MAX(transform_size(least.columns), transform_size(least.rows)) <= gpu_local_points(gpu);
}

size_t card_hop_spectrum(struct shape least, int rows)
{
    return ((size_t)transform_size(least.columns) + (1 << MOST_LINES_LOG)) * (size_t)rows;
}

/* For each of our places, the processor's with the same frequency. */
static void match(const struct card_line *line, const int *theirs, int *place_of, int *places)
{
    int size = line->axis.size;
    for (int place = 0; place < size; place++)
        place_of[(theirs[place] + size) % size] = place;
    for (int place = 0; place < size; place++)
        places[place] = place_of[(line->frequency[place] + size) % size];
}

static bool send_gain(const struct card_hop *own, const struct hop_gain *theirs, struct gpu *gpu)
{
    size_t both = (size_t)theirs->size.columns + theirs->size.rows;
    int *places = MEM_NEW(int, 2 * both);
    if (!places)
        return false;
    match(own->across, theirs->across, places + both, places);
    match(own->down, theirs->down, places + both, places + theirs->size.columns);
    struct gpu_arena scratch = {.gpu = gpu};
    struct gpu_buffer *gain = gpu_copy_of(&scratch, theirs->values, theirs->floats * sizeof(float));
    struct gpu_buffer *order = gpu_copy_of(&scratch, places, both * sizeof *places);
    bool ok = !scratch.failed;
    if (ok)
        GPU_RUN(gpu, card_hop_kernels, "arrange",
                ((size_t)own->spectrum.tiles << own->spectrum.tile) * theirs->size.rows, own->gain,
                gain, order, theirs->width, GPU_VALUE(own->spectrum), theirs->size.rows);
    gpu_arena_free(&scratch);
    mem_free(places);
    return ok;
}

bool card_hop_send(struct card_hop *own, const struct hop *hop, struct card_lines *lines,
                   struct gpu_arena *buffers)
{
    struct arena scratch = {0};
    struct hop_gain theirs = hop_gain(hop, &scratch);
    int tile = lines_for(buffers->gpu, theirs.size.rows);
    int tiles = (theirs.size.columns + (1 << tile) - 1) >> tile;
    *own = (struct card_hop){
        theirs.in,
        theirs.out,
        line_of(lines, theirs.size.columns),
        line_of(lines, theirs.size.rows),
        {axis_of(theirs.size.columns), tile, tiles, MAX(theirs.in.rows, theirs.out.rows)},
        GPU_NEW(buffers, float complex, ((size_t)tiles << tile) * theirs.size.rows)};
    bool ok = theirs.values && own->across && own->down && own->gain &&
              send_gain(own, &theirs, buffers->gpu);
    arena_free(&scratch);
    return ok;
}

void card_stream_count(const struct card_stream *stream, double own, double shared)
{
    gpu_counts(stream->gpu)->own_bytes += sizeof(float complex) * own * stream->count;
    gpu_counts(stream->gpu)->shared_bytes += sizeof(float complex) * shared;
}

/* From what was put off to the next hop's spectrum, in spectra[1]; or with no hop to `out`. */
static void launch_rows(struct card_stream *stream, const struct card_hop *next,
                        struct gpu_buffer *out, bool adding)
{
    static const struct card_spectrum none;
    const struct card_hop *last = stream->hop;
    const struct card_spectrum *from = last ? &last->spectrum : &none,
                               *to = next ? &next->spectrum : &none;
    struct card_product product = stream->multiplies ? stream->product : (struct card_product){0};
    struct shape shape = stream->shape;
    int loaded = MAX(from->along.size, shape.columns), stored = MAX(to->along.size, shape.columns);
    int lines = lines_for(stream->gpu, MAX(loaded, stored));
    GPU_RUN_GROUPS(stream->gpu, card_hop_kernels, "rows",
                   ((size_t)stream->count * shape.rows + (1 << lines) - 1) >> lines,
                   last ? stream->spectra[0] : stream->field, GPU_VALUE(*from),
                   last ? last->across->twiddle : GPU_NONE, next ? stream->spectra[1] : out,
                   GPU_VALUE(*to), next ? next->across->twiddle : GPU_NONE, product.screen,
                   product.bias, product.kept, product.kept_bias, shape.columns, shape.rows,
                   stream->count, lines, (stream->back ? BACK : 0) | (adding ? ADDING : 0));
    int fields =
        adding + (product.kept ? 1 + stream->back : 0) + (product.kept_bias && stream->back);
    card_stream_count(stream, (double)shape.rows * (loaded + stored + fields * shape.columns),
                      (double)shape_area(shape) * (!!product.screen + !!product.bias));
    stream->hop = NULL;
    stream->multiplies = false;
}

void card_stream_hop(struct card_stream *stream, const struct card_hop *hop,
                     const struct gpu_buffer *shifts, int first_shift)
{
    struct gpu_buffer *spectra = stream->spectra[1];
    struct shape in = stream->shape, out = stream->back ? hop->in : hop->out;
    launch_rows(stream, hop, NULL, false);
    stream->spectra[1] = stream->spectra[0];
    stream->spectra[0] = spectra;
    GPU_RUN_GROUPS(stream->gpu, card_hop_kernels, "columns",
                   (size_t)stream->count * hop->spectrum.tiles, spectra, GPU_VALUE(hop->spectrum),
                   GPU_VALUE(hop->down->axis), hop->down->twiddle, hop->gain, in.rows, out.rows,
                   stream->back, shifts, first_shift, hop->across->cycles, hop->down->cycles);
    double width = hop->across->axis.size;
    card_stream_count(stream, width * (in.rows + out.rows), width * hop->down->axis.size);
    stream->hop = hop;
    stream->shape = out;
}

struct gpu_buffer *card_stream_settle(struct card_stream *stream)
{
    if (stream->hop || stream->multiplies)
        launch_rows(stream, NULL, stream->field, false);
    return stream->field;
}

void card_stream_add(struct card_stream *stream)
{
    launch_rows(stream, NULL, stream->field, true);
}

void card_stream_multiply(struct card_stream *stream, struct card_product product)
{
    if (stream->multiplies)
        card_stream_settle(stream);
    stream->product = product;
    stream->multiplies = true;
}

void card_stream_filter(const struct card_stream *stream, const struct card_hop *hop, bool adjoint,
                        struct gpu_buffer *from, struct gpu_buffer *to, bool adding)
{
    struct card_stream aside = *stream;
    aside.back = adjoint;
    aside.field = from;
    card_stream_hop(&aside, hop, NULL, 0);
    launch_rows(&aside, NULL, to, adding);
}
