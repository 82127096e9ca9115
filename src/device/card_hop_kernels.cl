/* A hop in two kernels, each of which keeps a few lines in local memory from start to finish.
 *
 * `rows` brings lines back from one hop's spectrum along x, multiplies them by a mask, and
 * transforms them for the next hop. `columns` transforms along y, filters, and transforms back.
 * Between the two, only rows that hold light are stored, so the padding along y never reaches the
 * card's memory. Spectra stay in digit-reversed order, as on the processor.
 *
 * A group has 2^lines lines, with point k of line l at (k << lines) + l. A spectrum is stored as
 * [sample][tile][row][column of the tile], where a tile is what one group of `columns` takes. */

/* One axis of a hop. */
typedef struct {
    int size;
    int passes, radices; /* three bits each, the first pass's lowest */
} axis;

typedef struct {
    axis along; /* x; with no passes, there is no such spectrum */
    int tile, tiles, height; /* the first as a power of 2 */
} spectrum;

FUNCTION pair turned(pair a)
{
    return pair_of(a.im, -a.re);
}

FUNCTION void dft(pair *x, int radix)
{
    if (radix == 2) {
        pair sum = plus(x[0], x[1]);
        x[1] = minus(x[0], x[1]);
        x[0] = sum;
    } else if (radix == 3) {
        pair sum = plus(x[1], x[2]), odd = scaled(turned(minus(x[1], x[2])), 0.866025404F);
        pair even = minus(x[0], scaled(sum, 0.5F));
        x[0] = plus(x[0], sum);
        x[1] = plus(even, odd);
        x[2] = minus(even, odd);
    } else if (radix == 4) {
        pair a = plus(x[0], x[2]), b = minus(x[0], x[2]);
        pair c = plus(x[1], x[3]), d = turned(minus(x[1], x[3]));
        x[0] = plus(a, c);
        x[1] = plus(b, d);
        x[2] = minus(a, c);
        x[3] = minus(b, d);
    } else {
        pair outer = plus(x[1], x[4]), inner = plus(x[2], x[3]);
        pair a = minus(x[1], x[4]), b = minus(x[2], x[3]);
        pair middle = minus(x[0], scaled(plus(outer, inner), 0.25F));
        pair apart = scaled(minus(outer, inner), 0.559016994F);
        pair odd1 = turned(plus(scaled(a, 0.951056516F), scaled(b, 0.587785252F)));
        pair odd2 = turned(minus(scaled(a, 0.587785252F), scaled(b, 0.951056516F)));
        x[0] = plus(x[0], plus(outer, inner));
        x[1] = plus(plus(middle, apart), odd1);
        x[4] = minus(plus(middle, apart), odd1);
        x[2] = plus(minus(middle, apart), odd2);
        x[3] = minus(minus(middle, apart), odd2);
    }
}

/* Blocks of `length` points, in place. Twiddles follow the sums on the way to the spectrum, and
 * come before them on the way back. `twiddle` is exp(-2 pi i k / size). */
FUNCTION void butterflies(LOCAL pair *points, GLOBAL const pair *twiddle, int size, int length,
                          int radix, int lines, int back)
{
    int span = length / radix, stride = size / length, count = (size / radix) << lines;
    float inverse = 1.0F / (float)span;
    for (int i = MEMBER; i < count; i += GROUP) {
        int butterfly = i >> lines, block = (int)(((float)butterfly + 0.5F) * inverse);
        int j = butterfly - block * span;
        int at = ((block * length + j) << lines) + (i & ((1 << lines) - 1));
        pair x[5], by[5];
#pragma unroll
        for (int q = 0; q < 5; q++) {
            if (q < radix) {
                by[q] = q ? twiddle[q * j * stride] : pair_of(1, 0);
                x[q] = points[at + ((q * span) << lines)];
                x[q] = back && q ? times(x[q], by[q]) : x[q];
            }
        }
        dft(x, radix);
#pragma unroll
        for (int q = 0; q < 5; q++)
            if (q < radix)
                points[at + ((q * span) << lines)] = !back && q ? times(x[q], by[q]) : x[q];
    }
}

/* The way back is that of the conjugate: it takes one, and gives one. */
FUNCTION void transform(LOCAL pair *points, GLOBAL const pair *twiddle, axis along, int lines, int back)
{
    int length = back ? 1 : along.size;
    for (int pass = 0; pass < along.passes; pass++) {
        int radix = (along.radices >> (3 * (back ? along.passes - 1 - pass : pass))) & 7;
        length *= back ? radix : 1;
        butterflies(points, twiddle, along.size, length, radix, lines, back);
        length /= back ? 1 : radix;
        BARRIER();
    }
}

FUNCTION int place_in(spectrum of, int sample, int row, int k)
{
    return (((sample * of.tiles + (k >> of.tile)) * of.height + row) << of.tile) + (k & ((1 << of.tile) - 1));
}

enum { BACK = 1, ADDING = 2 };

/* Forward, `kept` takes the field as it arrives. Back, it becomes its conjugate times the adjoint,
 * and `kept_bias` takes the adjoint. */
FUNCTION pair masked(pair value, int point, int at, GLOBAL const pair *screen, GLOBAL const pair *bias,
                     GLOBAL pair *kept, GLOBAL pair *kept_bias, int back)
{
    if (kept)
        kept[at] = back ? times(conjugate(kept[at]), value) : value;
    if (kept_bias && back)
        kept_bias[at] = value;
    if (screen)
        value = times(value, back ? conjugate(screen[point]) : screen[point]);
    return bias && !back ? plus(value, bias[point]) : value;
}

KERNEL rows(GLOBAL const pair *in, spectrum from, GLOBAL const pair *from_twiddle, GLOBAL pair *out,
            spectrum to, GLOBAL const pair *to_twiddle, GLOBAL const pair *screen,
            GLOBAL const pair *bias, GLOBAL pair *kept, GLOBAL pair *kept_bias, int columns,
            int height, int samples, int lines, int flags)
{
    LOCAL_ARRAY pair points[LOCAL_POINTS];
    int line = (GROUP_INDEX << lines) + (MEMBER & ((1 << lines) - 1));
    int sample = line / height, row = line - sample * height, real = sample < samples;
    int loaded = from.along.passes ? from.along.size : columns;
    int stored = to.along.passes ? to.along.size : columns;
    for (int i = MEMBER; i < loaded << lines; i += GROUP) {
        int at = from.along.passes ? place_in(from, sample, row, i >> lines) : line * columns + (i >> lines);
        points[i] = real ? conjugate(in[at]) : pair_of(0, 0);
    }
    BARRIER();
    transform(points, from_twiddle, from.along, lines, 1);
    for (int i = MEMBER; i < stored << lines; i += GROUP) {
        int x = i >> lines;
        points[i] = real && x < columns ? masked(conjugate(points[i]), row * columns + x, line * columns + x,
                                                 screen, bias, kept, kept_bias, flags & BACK)
                                        : pair_of(0, 0);
    }
    BARRIER();
    transform(points, to_twiddle, to.along, lines, 0);
    for (int i = MEMBER; real && i < stored << lines; i += GROUP) {
        int at = to.along.passes ? place_in(to, sample, row, i >> lines) : line * columns + (i >> lines);
        out[at] = flags & ADDING ? plus(out[at], points[i]) : points[i];
    }
}

/* `gain` is laid out as one sample's spectrum of `down.size` rows. With `shifts`, each sample's
 * window moves by so many points, which needs each place's frequency in cycles a point. */
KERNEL columns(GLOBAL pair *spectra, spectrum of, axis down, GLOBAL const pair *twiddle,
               GLOBAL const pair *gain, int rows_in, int rows_out, int back, GLOBAL const pair *shifts,
               int first_shift, GLOBAL const float *across_frequency, GLOBAL const float *down_frequency)
{
    LOCAL_ARRAY pair points[LOCAL_POINTS];
    int sample = GROUP_INDEX / of.tiles, tile = GROUP_INDEX - sample * of.tiles;
    int column = (tile << of.tile) + (MEMBER & ((1 << of.tile) - 1)), real = column < of.along.size;
    int start = (GROUP_INDEX * of.height) << of.tile, count = down.size << of.tile;
    for (int i = MEMBER; i < count; i += GROUP)
        points[i] = real && i < rows_in << of.tile ? spectra[start + i] : pair_of(0, 0);
    BARRIER();
    transform(points, twiddle, down, of.tile, 0);
    for (int i = MEMBER; i < count; i += GROUP) {
        pair by = gain[tile * count + i];
        if (shifts && real) { /* rows run down, and y runs up */
            pair shift = shifts[first_shift + sample];
            float turns = shift.re * across_frequency[column] - shift.im * down_frequency[i >> of.tile];
            by = times(by, pair_of(cospi(2 * turns), sinpi(2 * turns)));
        }
        points[i] = conjugate(times(points[i], back ? conjugate(by) : by));
    }
    BARRIER();
    transform(points, twiddle, down, of.tile, 1);
    for (int i = MEMBER; real && i < rows_out << of.tile; i += GROUP)
        spectra[start + i] = conjugate(points[i]);
}

/* From the processor's gain, [row / width][column][re, im][row % width], to the card's. `places`
 * gives its column for each of ours, and then its row for each of ours. */
KERNEL arrange(GLOBAL pair *gain, GLOBAL const float *theirs, GLOBAL const int *places, int width,
               spectrum of, int height)
{
    int i = ITEM, tile = (i >> of.tile) / height;
    int column = (tile << of.tile) + (i & ((1 << of.tile) - 1));
    if (column >= of.along.size)
        return;
    int row = places[of.along.size + (i >> of.tile) - tile * height];
    int at = (row / width * of.along.size + places[column]) * 2 * width + row % width;
    gain[i] = pair_of(theirs[at], theirs[at + width]);
}
