/* The edges of a layer's boxes cut the plane into an uneven grid, on which painting is exact. */
#include "export/litho/artwork.h"

#include "export/litho/outline.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

struct stroke {
    struct pen pen;
    int32_t left, bottom, right, top;
};

/* Each octal digit is a row of three dots, from the top. */
static const uint16_t digits[10] = {075557, 026227, 071747, 071717, 055711,
                                    074717, 074757, 071111, 075757, 075717};
static const uint16_t letters[26] = {075755, 065656, 074447, 065556, 074747, 074744, 074557,
                                     055755, 072227, 011157, 055655, 044447, 057755, 075555,
                                     025552, 075744, 075571, 075655, 034216, 072222, 055557,
                                     055552, 055775, 055255, 055722, 071247};

static int32_t on_grid(double nanometres)
{
    return (int32_t)floor(nanometres + 0.5);
}

void artwork_box(struct artwork *artwork, struct pen pen, struct rectangle box)
{
    if (pen.layer == 0 || artwork->failed)
        return;
    if (artwork->count == artwork->capacity) {
        size_t capacity = 2 * artwork->capacity + 256;
        struct stroke *strokes = mem_resize(artwork->strokes, capacity, sizeof *strokes);
        artwork->failed = !strokes;
        if (!strokes)
            return;
        artwork->strokes = strokes;
        artwork->capacity = capacity;
    }
    artwork->strokes[artwork->count++] = (struct stroke){
        pen, on_grid(box.left), on_grid(box.bottom), on_grid(box.right), on_grid(box.top)};
}

static unsigned glyph(char c)
{
    if (c >= '0' && c <= '9')
        return digits[c - '0'];
    if (c >= 'a' && c <= 'z')
        return letters[c - 'a'];
    return c >= 'A' && c <= 'Z' ? letters[c - 'A'] : 0;
}

void artwork_text(struct artwork *artwork, struct pen pen, struct vec2 at, double dot,
                  const char *text)
{
    for (int i = 0; text[i]; i++)
        for (int k = 0; k < 3 * LETTER_HEIGHT; k++) {
            int row = k / 3, column = i * LETTER_ADVANCE + k % 3;
            double left = at.x + column * dot, top = at.y - row * dot;
            if (glyph(text[i]) >> (3 * LETTER_HEIGHT - 1 - k) & 1)
                artwork_box(artwork, pen, (struct rectangle){left, top - dot, left + dot, top});
        }
}

static int rising(const void *a, const void *b)
{
    int32_t first = *(const int32_t *)a, second = *(const int32_t *)b;
    return (first > second) - (first < second);
}

static int falling(const void *a, const void *b)
{
    return rising(b, a);
}

struct edges {
    int32_t *at;
    int count;
    int (*order)(const void *, const void *);
};

static void sort_edges(struct edges *edges)
{
    qsort(edges->at, edges->count, sizeof *edges->at, edges->order);
    int kept = 0;
    for (int i = 0; i < edges->count; i++)
        if (kept == 0 || edges->at[i] != edges->at[kept - 1])
            edges->at[kept++] = edges->at[i];
    edges->count = kept;
}

static int edge_index(const struct edges *edges, int32_t value)
{
    const int32_t *found = bsearch(&value, edges->at, edges->count, sizeof value, edges->order);
    return (int)(found - edges->at);
}

static void paint(const struct stroke *stroke, const struct edges *x, const struct edges *y,
                  uint8_t *cells)
{
    int left = edge_index(x, stroke->left), right = edge_index(x, stroke->right);
    int bottom = edge_index(y, stroke->bottom);
    for (int row = edge_index(y, stroke->top); row < bottom; row++)
        memset(cells + (size_t)row * (x->count - 1) + left,
               stroke->pen.erase ? 0 : stroke->pen.layer, right - left);
}

/* `x` and `y` come empty, with room for every edge. */
static bool write_layer(const struct artwork *artwork, int layer, struct edges x, struct edges y,
                        const struct gds_writer *writer)
{
    const struct stroke *end = artwork->strokes + artwork->count;
    for (const struct stroke *stroke = artwork->strokes; stroke < end; stroke++)
        if (stroke->pen.layer == layer) {
            x.at[x.count++] = stroke->left;
            x.at[x.count++] = stroke->right;
            y.at[y.count++] = stroke->bottom;
            y.at[y.count++] = stroke->top;
        }
    if (x.count == 0)
        return true;
    sort_edges(&x);
    sort_edges(&y);
    struct shape shape = {x.count - 1, y.count - 1};
    uint8_t *cells = MEM_NEW(uint8_t, shape_area(shape));
    if (!cells)
        return false;
    for (const struct stroke *stroke = artwork->strokes; stroke < end; stroke++)
        if (stroke->pen.layer == layer)
            paint(stroke, &x, &y, cells);
    bool ok = outline_write(&(struct cell_grid){shape, x.at, y.at, cells}, writer);
    mem_free(cells);
    return ok;
}

bool artwork_write(const struct artwork *artwork, const struct gds_writer *writer)
{
    struct edges x = {MEM_NEW(int32_t, 2 * artwork->count), 0, rising};
    struct edges y = {MEM_NEW(int32_t, 2 * artwork->count), 0, falling};
    bool ok = x.at && y.at && !artwork->failed;
    for (int layer = 1; ok && layer <= GDS_MAX_LAYER; layer++)
        ok = write_layer(artwork, layer, x, y, writer);
    mem_free(x.at);
    mem_free(y.at);
    return ok;
}

void artwork_free(struct artwork *artwork)
{
    mem_free(artwork->strokes);
    *artwork = (struct artwork){0};
}
