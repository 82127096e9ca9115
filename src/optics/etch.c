/* Overlay, bias and depth errors of etch masks. The edges of all masks cut every cell into the same
 * few rectangles, and in each rectangle a mask shows the same neighbour, so the mean is exact. */
#include "optics/etch.h"

#include "base/numeric.h"

#include <stdlib.h>
#include <string.h>

double etch_delay_error(const struct medium *medium, const struct etch_flaws *flaws, int level)
{
    double error = 0;
    for (int mask = 0; mask < medium->etch_masks; mask++)
        if ((medium->levels - 1 - level) >> mask & 1)
            error -= flaws[mask].depth * medium->delay[1 << mask];
    return error;
}

struct etch_cuts etch_cuts_along(const struct etch_flaws *flaws, int masks, double pitch, bool rows)
{
    struct etch_cuts cuts = {.count = 2, .at = {0, 1}};
    for (int mask = 0; mask < masks; mask++) {
        cuts.shift[mask] = (rows ? -flaws[mask].overlay.y : flaws[mask].overlay.x) / pitch;
        cuts.bias[mask] = fabs(flaws[mask].bias) / pitch;
        for (int side = -1; side <= 1; side += 2) {
            double edge = cuts.shift[mask] + side * cuts.bias[mask];
            cuts.at[cuts.count++] = edge - floor(edge);
        }
    }
    qsort(cuts.at, cuts.count, sizeof *cuts.at, compare_doubles);
    return cuts;
}

uint16_t etch_growing(const struct etch_flaws *flaws, int masks)
{
    uint16_t growing = 0;
    for (int mask = 0; mask < masks; mask++)
        growing |= (flaws[mask].bias > 0) << mask;
    return growing;
}

/* The neighbours that a mask's bias reaches from the middle of a piece. */
struct span {
    int first, last;
};

static struct span span_of(const struct etch_cuts *cuts, int piece, int mask)
{
    double middle = (cuts->at[piece] + cuts->at[piece + 1]) / 2 - cuts->shift[mask];
    return (struct span){(int)floor(middle - cuts->bias[mask]),
                         (int)floor(middle + cuts->bias[mask])};
}

/* Ors one bit of a shifted row, or of its complement, into `seen`. */
static void see_row(uint16_t *restrict seen, const uint16_t *restrict row, int count, int shift,
                    uint16_t invert, uint16_t bit)
{
    int low = MIN(count, MAX(0, -shift)), high = MAX(low, MIN(count, count - shift));
    for (int i = 0; i < low; i++)
        seen[i] |= (row[0] ^ invert) & bit;
    for (int i = low; i < high; i++)
        seen[i] |= (row[i + shift] ^ invert) & bit;
    for (int i = high; i < count; i++)
        seen[i] |= (row[count - 1] ^ invert) & bit;
}

struct slivers {
    const uint16_t *level;
    struct shape shape;
    int masks;
    struct etch_cuts x, y;
    uint16_t growing;
    float complex *wave; /* [level] */
    uint16_t *seen;      /* [column] */
};

static void add_rectangle(const struct slivers *slivers, int row, int x, int y, struct planes sum)
{
    int columns = slivers->shape.columns;
    float area = (float)((slivers->x.at[x + 1] - slivers->x.at[x]) *
                         (slivers->y.at[y + 1] - slivers->y.at[y]));
    if (area == 0)
        return;
    memset(slivers->seen, 0, columns * sizeof *slivers->seen);
    for (int mask = 0; mask < slivers->masks; mask++) {
        struct span across = span_of(&slivers->x, x, mask), down = span_of(&slivers->y, y, mask);
        for (int j = down.first; j <= down.last; j++) {
            size_t from = MAX(0, MIN(slivers->shape.rows - 1, row + j));
            for (int i = across.first; i <= across.last; i++)
                see_row(slivers->seen, slivers->level + from * columns, columns, i,
                        slivers->growing, 1 << mask);
        }
    }
    for (int i = 0; i < columns; i++) {
        float complex wave = slivers->wave[slivers->seen[i] ^ slivers->growing];
        sum.re[i] += area * crealf(wave);
        sum.im[i] += area * cimagf(wave);
    }
}

static void average_row(const struct slivers *slivers, int row, struct planes factor)
{
    size_t columns = slivers->shape.columns, start = row * columns;
    struct planes sum = {factor.re + start, factor.im + start};
    memset(sum.re, 0, columns * sizeof *sum.re);
    memset(sum.im, 0, columns * sizeof *sum.im);
    for (int y = 0; y + 1 < slivers->y.count; y++)
        for (int x = 0; x + 1 < slivers->x.count; x++)
            add_rectangle(slivers, row, x, y, sum);
    for (size_t i = 0; i < columns; i++) {
        float complex wave = slivers->wave[slivers->level[start + i]];
        float complex ratio = (sum.re[i] + sum.im[i] * I) * conjf(wave) / power_of(wave);
        sum.re[i] = crealf(ratio);
        sum.im[i] = cimagf(ratio);
    }
}

bool etch_slivers(const struct medium *medium, const struct etch_flaws *flaws,
                  const uint16_t *level, struct shape shape, double pitch, float complex gain,
                  struct planes factor)
{
    int masks = medium->etch_masks;
    struct slivers slivers = {.level = level,
                              .shape = shape,
                              .masks = masks,
                              .x = etch_cuts_along(flaws, masks, pitch, false),
                              .y = etch_cuts_along(flaws, masks, pitch, true),
                              .growing = etch_growing(flaws, masks),
                              .wave = MEM_NEW(float complex, medium->levels),
                              .seen = MEM_NEW(uint16_t, shape.columns)};
    bool ok = slivers.wave && slivers.seen;
    for (int i = 0; ok && i < medium->levels; i++)
        slivers.wave[i] = cexp(gain * (medium->delay[i] + etch_delay_error(medium, flaws, i)));
    for (int row = 0; ok && row < shape.rows; row++)
        average_row(&slivers, row, factor);
    mem_free(slivers.wave);
    mem_free(slivers.seen);
    return ok;
}
