/* Reads a table of grey and depth, fits a monotonic curve to it, and fills in the greys between
 * its rows along straight lines. Repeated greys are averaged. */
#include "export/litho/curve.h"

#include "base/numeric.h"
#include "base/table.h"
#include "base/units.h"
#include "export/monotonic.h"

enum { GREYS = 65536 };
#define DEFAULT_UNIT 1e-6

static const char *const grey_words[] = {"grey",      "gray",      "greylevel", "graylevel",
                                         "greyscale", "grayscale", "greyvalue", "grayvalue",
                                         "level",     "code"};
static const char *const depth_words[] = {"depth",     "depths",    "height",  "heights",
                                          "thickness", "remaining", "residual"};
static const char *const removed_words[] = {"depth", "depths", "step", "removed", "etched"};
static const char *const left_words[] = {"remaining", "residual"};
static const char *const height_words[] = {"height", "heights", "thickness"};

struct source {
    const char *path;
    struct table table;
    int grey_column, depth_column;
    double scale, top; /* a depth is top + scale x the table's number */
};

/* The distinct greys of the table, rising. */
struct knots {
    int count;
    int *grey;
    double *depth, *weight;
};

static bool choose_columns(struct source *source, struct diag *diag)
{
    int grey = table_column(&source->table, grey_words, COUNT_OF(grey_words));
    int depth = table_column(&source->table, depth_words, COUNT_OF(depth_words));
    if (source->table.columns == 2) {
        grey = grey != depth && (grey == 1 || depth == 0);
        depth = 1 - grey;
    }
    source->grey_column = grey;
    source->depth_column = depth;
    if (grey < 0 || depth < 0 || grey == depth)
        return diag_error(diag, IN_FILE(source->path),
                          "head one column \"grey\" and one \"depth\", or keep only those two",
                          "it is not clear which of the %d columns are grey and depth",
                          source->table.columns);
    if (source->table.columns > 2)
        diag_note(diag, "of the %d columns in %s, \"%s\" and \"%s\" are used",
                  source->table.columns, source->path, source->table.header[grey],
                  source->table.header[depth]);
    return table_check(&source->table, grey, diag) && table_check(&source->table, depth, diag);
}

static double cell(const struct source *source, size_t row, int column)
{
    return source->table.value[row * source->table.columns + column];
}

static bool choose_unit(const struct design *design, struct source *source, struct diag *diag)
{
    const char *unit = source->table.unit[source->depth_column];
    double asked = design->litho.curve_unit;
    source->scale = asked > 0 ? asked : DEFAULT_UNIT;
    if (!*unit)
        return true;
    if (!units_scale(UNIT_LENGTH, unit, &source->scale))
        return asked > 0 ||
               diag_error(diag, IN_FILE(source->path), "write nm, um or mm, or give curve-unit",
                          "the depths' unit \"%s\" is not a length", unit);
    if (asked > 0 && fabs(source->scale / asked - 1) > 1e-9)
        return diag_error(diag, design_place(design, "lithography.curve-unit"),
                          "remove curve-unit, or correct the heading",
                          "curve-unit is %s, but the heading in %s says %s",
                          units_show(UNIT_LENGTH, asked).text, source->path, unit);
    return true;
}

static double depth_at(const struct source *source, size_t row)
{
    return source->top + source->scale * cell(source, row, source->depth_column);
}

static bool is_headed(const struct source *source, const char *const *words, size_t count)
{
    return table_column(&source->table, words, count) == source->depth_column;
}

static bool falls_with_grey(const struct source *source)
{
    double mean = 0, trend = 0;
    for (size_t row = 0; row < source->table.rows; row++)
        mean += cell(source, row, source->grey_column) / (double)source->table.rows;
    for (size_t row = 0; row < source->table.rows; row++)
        trend += (cell(source, row, source->grey_column) - mean) * depth_at(source, row);
    return trend < 0;
}

/* Noise may put a few rows on the wrong side of zero, so the largest decides. A positive height
 * that rises with grey is either the step down into a positive resist, or what is left of a
 * negative one. */
static bool choose_sign(const struct design *design, struct source *source, struct diag *diag)
{
    double largest = 0;
    for (size_t row = 0; row < source->table.rows; row++)
        if (fabs(depth_at(source, row)) > fabs(largest))
            largest = depth_at(source, row);
    bool left = is_headed(source, left_words, COUNT_OF(left_words));
    bool height = is_headed(source, height_words, COUNT_OF(height_words)) &&
                  !is_headed(source, removed_words, COUNT_OF(removed_words));
    if (largest < 0 || left || (height && falls_with_grey(source))) {
        source->top = fmax(largest, 0);
        source->scale = -source->scale;
        return true;
    }
    return !height || design->compiled ||
           diag_error(diag, IN_FILE(source->path),
                      "head it \"depth\" if it is what was removed, or \"remaining\" if it is what "
                      "is left",
                      "the column \"%s\" rises with grey, so it could be either the depth or the "
                      "material that remains",
                      source->table.header[source->depth_column]);
}

static bool check_rows(const struct source *source, struct diag *diag)
{
    for (size_t row = 0; row < source->table.rows; row++) {
        struct place place = {source->path, source->table.line[row]};
        double grey = cell(source, row, source->grey_column);
        if (!(grey >= 0 && grey < GREYS) || grey != floor(grey))
            return diag_error(diag, place, "the columns are grey, then depth",
                              "the grey %g is not a whole number from 0 to 65535", grey);
        if (!(fabs(cell(source, row, source->depth_column) * source->scale) < 1))
            return diag_error(diag, place, "check the number and its unit",
                              "the depth is not a length under 1 m");
    }
    return true;
}

static void gather(const struct source *source, struct knots *knots)
{
    for (size_t row = 0; row < source->table.rows; row++) {
        int grey = (int)cell(source, row, source->grey_column);
        knots->depth[grey] += depth_at(source, row);
        knots->weight[grey]++;
    }
    for (int grey = 0; grey < GREYS; grey++)
        if (knots->weight[grey] > 0) {
            knots->grey[knots->count] = grey;
            knots->depth[knots->count] = knots->depth[grey] / knots->weight[grey];
            knots->weight[knots->count++] = knots->weight[grey];
        }
}

/* More grey digs deeper in a positive resist, and less deep in a negative one. */
static bool fit(struct knots *knots)
{
    double trend = 0;
    for (int i = 0; i < knots->count; i++)
        trend += (i - (knots->count - 1) / 2.0) * knots->depth[i];
    double sign = trend < 0 ? -1 : 1;
    for (int i = 0; i < knots->count; i++)
        knots->depth[i] *= sign;
    bool ok = monotonic_fit(knots->depth, knots->weight, knots->count);
    for (int i = 0; i < knots->count; i++)
        knots->depth[i] *= sign;
    return ok;
}

static bool interpolate(const struct knots *knots, struct curve *curve)
{
    curve->first = knots->grey[0];
    curve->count = knots->grey[knots->count - 1] - curve->first + 1;
    curve->depth = MEM_NEW(double, curve->count);
    if (!curve->depth)
        return false;
    for (int i = 0; i + 1 < knots->count; i++) {
        int span = knots->grey[i + 1] - knots->grey[i];
        for (int step = 0; step < span; step++)
            curve->depth[knots->grey[i] - curve->first + step] =
                knots->depth[i] + (knots->depth[i + 1] - knots->depth[i]) * step / span;
    }
    curve->depth[curve->count - 1] = knots->depth[knots->count - 1];
    return true;
}

static void measure_misfit(const struct source *source, struct curve *curve)
{
    for (size_t row = 0; row < source->table.rows; row++) {
        double fitted = curve->depth[(int)cell(source, row, source->grey_column) - curve->first];
        double misfit = fabs(depth_at(source, row) - fitted);
        if (misfit > curve->misfit) {
            curve->misfit = misfit;
            curve->misfit_line = source->table.line[row];
        }
    }
}

static bool build(struct source *source, struct curve *curve, struct diag *diag)
{
    struct arena *arena = &source->table.arena;
    struct knots knots = {0, ARENA_NEW(arena, int, GREYS), ARENA_NEW(arena, double, GREYS),
                          ARENA_NEW(arena, double, GREYS)};
    if (arena->failed)
        return diag_no_memory(diag);
    gather(source, &knots);
    if (knots.count < 2)
        return diag_error(diag, IN_FILE(source->path), "measure the depth at several greys",
                          "a contrast curve needs at least two different greys");
    if (!fit(&knots) || !interpolate(&knots, curve))
        return diag_no_memory(diag);
    measure_misfit(source, curve);
    return true;
}

bool curve_read(const struct design *design, struct curve *curve, struct diag *diag)
{
    struct source source = {.path = design->litho.curve};
    *curve = (struct curve){0};
    bool ok = table_read(source.path, 2, &source.table, diag) && choose_columns(&source, diag) &&
              choose_unit(design, &source, diag) && check_rows(&source, diag) &&
              choose_sign(design, &source, diag) && build(&source, curve, diag);
    table_free(&source.table);
    return ok;
}

void curve_free(struct curve *curve)
{
    mem_free(curve->depth);
    *curve = (struct curve){0};
}

int curve_bits(const struct curve *curve)
{
    return curve->first + curve->count > 256 ? 16 : 8;
}
