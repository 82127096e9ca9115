/* The matrix product. A group makes one tile of the result, stepping along the sum with a slab of
 * each operand in local memory, and an item keeps a block of 4 x 4 results. When a tile has fewer
 * blocks than the group has items, they share each slab's depth. The structs are those of
 * multiply.h and multiply.c. */
#define BLOCK 4
#define LONGEST_SIDE 128
#define TILE_FLOATS 4352
#define MOST_SHARES 32
#define FAR_OUTSIDE (-(1 << 29))

typedef struct {
    int count, step, down, across;
} digit;

typedef struct {
    digit first, middle, last;
} axis;

typedef struct {
    axis rows, columns;
    int offset, top, left;
    int height, width;
} layout;

typedef struct {
    int rows, columns, inner;
    int tile_rows, tile_columns, depth;
    int parts, part_length;
    int a_inner_fastest, b_inner_fastest;
} tiling;

typedef struct {
    int biased, bias_offset, rectify, gated, add;
    int ones_column, sum_offset;
} ending;

/* What a row or a column adds to an entry's address, and to its pixel. */
typedef struct {
    int offset, down, across;
} place;

/* So that a card reads a side of a block at once. */
typedef struct ALIGNED(16) {
    float at[BLOCK];
} strip;

FUNCTION LOCAL float *entry_of(LOCAL strip *strips, unsigned index)
{
    return &strips[index / BLOCK].at[index % BLOCK];
}

FUNCTION place place_of(axis along, int index)
{
    place found;
    found.offset = found.across = 0;
    found.down = FAR_OUTSIDE;
    if (index >= along.first.count * along.middle.count * along.last.count)
        return found;
    int rest = index / along.last.count, last = index - rest * along.last.count;
    int first = rest / along.middle.count, middle = rest - first * along.middle.count;
    found.offset = first * along.first.step + middle * along.middle.step + last * along.last.step;
    found.down = first * along.first.down + middle * along.middle.down + last * along.last.down;
    found.across =
        first * along.first.across + middle * along.middle.across + last * along.last.across;
    return found;
}

/* Places are kept in tables, since they take divisions. */
FUNCTION void list_places(axis along, int start, int count, LOCAL place *places)
{
    for (int i = MEMBER; i < count; i += GROUP)
        places[i] = place_of(along, start + i);
}

/* -1 outside the matrix or its picture. */
FUNCTION int address_of(layout shape, place p, place q)
{
    int y = shape.top + p.down + q.down, x = shape.left + p.across + q.across;
    return y >= 0 && y < shape.height && x >= 0 && x < shape.width
               ? shape.offset + p.offset + q.offset
               : -1;
}

/* Fills slab [depth][side + BLOCK]. Neighbouring items read neighbours in memory. */
FUNCTION void load_slab(GLOBAL const float *matrix, layout shape, LOCAL const place *outers,
                        int side, LOCAL const place *inners, int depth, int inner_fastest, int ones,
                        LOCAL strip *slab)
{
    int fastest = inner_fastest ? depth : side, shift = 0;
    while (1 << shift < fastest)
        shift++;
    for (int i = MEMBER; i < side * depth; i += GROUP) {
        int fast = i & (fastest - 1), slow = i >> shift;
        int outer = inner_fastest ? slow : fast, inner = inner_fastest ? fast : slow;
        int at = address_of(shape, outers[outer], inners[inner]);
        *entry_of(slab, inner * (side + BLOCK) + outer) = at >= 0         ? matrix[at]
                                                          : outer == ones ? 1.0F
                                                                          : 0.0F;
    }
}

FUNCTION void finish(float sum, int row, int column, int at, GLOBAL float *c, ending end,
                     GLOBAL const float *biases, GLOBAL const float *gate)
{
    if (column == end.ones_column)
        at = end.sum_offset + row;
    if (at < 0)
        return;
    if (end.biased)
        sum += biases[end.bias_offset + column];
    if ((end.rectify && sum <= 0) || (end.gated && gate[at] <= 0))
        sum = 0;
    c[at] = end.add ? c[at] + sum : sum;
}

KERNEL multiply_tiles(tiling t, GLOBAL const float *a, layout a_shape, GLOBAL const float *b,
                      layout b_shape, GLOBAL float *parts, GLOBAL float *c, layout c_shape,
                      ending end, GLOBAL const float *biases, GLOBAL const float *gate)
{
    LOCAL_ARRAY strip slabs[TILE_FLOATS / BLOCK];
    LOCAL_ARRAY place rows[LONGEST_SIDE], columns[LONGEST_SIDE];
    LOCAL_ARRAY place a_inners[LONGEST_SIDE], b_inners[LONGEST_SIDE];

    int tiles_across = (t.columns + t.tile_columns - 1) / t.tile_columns;
    int part = GROUP_INDEX % t.parts, tile = GROUP_INDEX / t.parts;
    int top = tile / tiles_across * t.tile_rows, left = tile % tiles_across * t.tile_columns;
    int high = t.tile_rows / BLOCK, wide = t.tile_columns / BLOCK;
    int x = MEMBER % wide, y = MEMBER / wide % high, share = MEMBER / (wide * high);
    int shares = min(GROUP / (wide * high), MOST_SHARES);
    LOCAL strip *a_slab = slabs;
    LOCAL strip *b_slab = slabs + t.depth * (high + 1);
    strip sums[BLOCK];
    for (int i = 0; i < BLOCK; i++)
        for (int j = 0; j < BLOCK; j++)
            sums[i].at[j] = 0;

    list_places(a_shape.rows, top, t.tile_rows, rows);
    list_places(b_shape.columns, left, t.tile_columns, columns);
    int stop = min((part + 1) * t.part_length, t.inner);
    for (int start = part * t.part_length; start < stop; start += t.depth) {
        list_places(a_shape.columns, start, t.depth, a_inners);
        list_places(b_shape.rows, start, t.depth, b_inners);
        BARRIER();
        load_slab(a, a_shape, rows, t.tile_rows, a_inners, t.depth, t.a_inner_fastest, -1, a_slab);
        load_slab(b, b_shape, columns, t.tile_columns, b_inners, t.depth, t.b_inner_fastest,
                  end.ones_column - left, b_slab);
        BARRIER();
        for (int k = share < shares ? share : t.depth; k < t.depth; k += shares) {
            strip p = a_slab[k * (high + 1) + y], q = b_slab[k * (wide + 1) + x];
            for (int i = 0; i < BLOCK; i++)
                for (int j = 0; j < BLOCK; j++)
                    sums[i].at[j] += p.at[i] * q.at[j];
        }
    }

    /* The blocks meet in local memory, as [share][row][column], and leave it along the rows. */
    BARRIER();
    for (int i = 0; i < BLOCK; i++)
        slabs[(share * t.tile_rows + y * BLOCK + i) * wide + x] = sums[i];
    list_places(c_shape.rows, top, t.tile_rows, rows);
    list_places(c_shape.columns, left, t.tile_columns, columns);
    BARRIER();
    int area = t.tile_rows * t.tile_columns;
    for (int i = MEMBER; i < area; i += GROUP) {
        int down = i / t.tile_columns, across = i - down * t.tile_columns;
        int row = top + down, column = left + across;
        if (row >= t.rows || column >= t.columns)
            continue;
        float sum = 0;
        for (int s = 0; s < shares; s++)
            sum += *entry_of(slabs, s * area + i);
        if (t.parts > 1)
            parts[(part * t.rows + row) * t.columns + column] = sum;
        else
            finish(sum, row, column, address_of(c_shape, rows[down], columns[across]), c, end,
                   biases, gate);
    }
}

KERNEL join_parts(tiling t, GLOBAL const float *parts, GLOBAL float *c, layout c_shape, ending end,
                  GLOBAL const float *biases, GLOBAL const float *gate)
{
    int row = ITEM / t.columns, column = ITEM % t.columns;
    if (row >= t.rows)
        return;
    float sum = 0;
    for (int part = 0; part < t.parts; part++)
        sum += parts[part * t.rows * t.columns + ITEM];
    int at = address_of(c_shape, place_of(c_shape.rows, row), place_of(c_shape.columns, column));
    finish(sum, row, column, at, c, end, biases, gate);
}
