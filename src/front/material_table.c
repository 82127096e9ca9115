/* A material from tables of wavelength or frequency, with n and k, a power loss, or a permittivity.
 * (n + ik)^2 = eps' + i eps'', and the loss tangent is eps'' / eps'. */
#include "front/material.h"

#include "base/numeric.h"
#include "base/table.h"
#include "base/table_heading.h"

#include <complex.h>
#include <string.h>

enum { MOST_TABLES = 2 };
/* With no unit, a frequency this high is in hertz, and a "wl" this short in micrometres. */
static const double LEAST_HERTZ = 1e9, MOST_MICROMETRES = 100;

enum quantity { INDEX, EXTINCTION, POWER_LOSS, EPS_REAL, EPS_IMAGINARY, LOSS_TANGENT, QUANTITIES };

struct columns {
    const struct table *table;
    int light, of[QUANTITIES]; /* -1 for none */
    struct axis axis;
    double loss_scale;
};

static bool has_any(const char *heading, const char *const *words)
{
    for (; *words; words++)
        if (heading_has_word(heading, *words))
            return true;
    return false;
}
#define HAS(heading, ...) has_any((heading), (const char *const[]){__VA_ARGS__, NULL})

static bool is_imaginary(const char *heading)
{
    return HAS(heading, "imag", "imaginary", "im", "i", "epsi", "loss") || strstr(heading, "''") ||
           strchr(heading, '"') || strstr(heading, "\u2033") || strstr(heading, "\u2032\u2032") ||
           strstr(heading, "\u2019\u2019") ||
           HAS(heading, "eps2", "eps_2", "epsilon2", "epsilon_2", "e2", "\u03b52", "\u03b5_2",
               "\u03b5\u2082");
}

static bool is_permittivity(const char *heading)
{
    return HAS(heading, "eps", "epsilon", "epsr", "epsi", "permittivity", "dielectric", "er", "dk",
               "e1", "e2", "e'", "e\"", "n^2", "n\u00b2") ||
           strstr(heading, "\u03b5") || strstr(heading, "\u03f5");
}

/* QUANTITIES for a column that is none of them. */
static enum quantity quantity_of(const char *heading, const char *unit)
{
    double scale;
    if (HAS(heading, "err", "error", "std", "sd", "sigma", "\u03c3", "uncertainty", "deviation",
            "conductivity", "permeability", "mu", "group", "dn", "\u0394n", "\u0394k"))
        return QUANTITIES;
    if (HAS(heading, "tan", "tand", "tandelta", "tangent", "df", "dissipation"))
        return LOSS_TANGENT;
    if (is_permittivity(heading))
        return is_imaginary(heading) ? EPS_IMAGINARY : EPS_REAL;
    if (HAS(heading, "k", "kappa", "\u03ba", "extinction", "imag", "imaginary", "im", "n''", "n\"",
            "n\u2033", "absorption index"))
        return loss_of_unit(unit, &scale) && !HAS(heading, "k") ? POWER_LOSS : EXTINCTION;
    if (HAS(heading, "alpha", "\u03b1", "absorption", "abs", "loss", "attenuation"))
        return POWER_LOSS;
    return HAS(heading, "n", "refractive", "refraction", "ref_ind", "ref ind", "refind", "ri",
               "real", "index")
               ? INDEX
               : QUANTITIES;
}

static double least_above_zero(const struct table *table, int column)
{
    double least = INFINITY;
    for (size_t row = 0; row < table->rows; row++) {
        double value = table->value[row * table->columns + column];
        least = value > 0 ? fmin(least, value) : least;
    }
    return least;
}

/* "wl" is the heading of refractiveindex.info, whose unit is always the micrometre. */
static const char *unit_of_light(const struct table *table, int column)
{
    const char *heading = table->header[column];
    if (table->unit[column][0])
        return table->unit[column];
    if (HAS(heading, "frequency", "freq") && least_above_zero(table, column) >= LEAST_HERTZ)
        return "Hz";
    return text_same(heading, "wl") && least_above_zero(table, column) < MOST_MICROMETRES ? "um"
                                                                                          : "";
}

static int find_light(const struct table *table, struct axis *axis)
{
    static const char *const words[] = {"wavelength", "lambda", "wl",         "\u03bb",
                                        "frequency",  "freq",   "wavenumber", "energy"};
    int named = table_column(table, words, COUNT_OF(words));
    if (named >= 0)
        return axis_of_unit(unit_of_light(table, named), axis) ? named : -1;
    for (int column = 0; column < table->columns; column++)
        if (axis_of_unit(table->unit[column], axis) &&
            !HAS(table->header[column], "thickness", "d") &&
            quantity_of(table->header[column], table->unit[column]) != POWER_LOSS)
            return column;
    return -1;
}

static int first_unused(const struct columns *columns)
{
    for (int column = 0; column < columns->table->columns; column++) {
        bool used = column == columns->light;
        for (int quantity = 0; quantity < QUANTITIES; quantity++)
            used |= column == columns->of[quantity];
        if (!used)
            return column;
    }
    return -1;
}

/* A column headed just "index" may number the rows, so any other n comes before it. */
static void find_quantities(const struct preset_reader *reader, struct columns *columns)
{
    const struct table *table = columns->table;
    for (int column = 0; column < table->columns; column++) {
        const char *heading = table->header[column];
        enum quantity quantity = quantity_of(heading, table->unit[column]);
        if (column == columns->light || quantity == QUANTITIES)
            continue;
        int *slot = &columns->of[quantity];
        if (*slot < 0 || text_same(table->header[*slot], "index"))
            *slot = column;
        else if (!text_same(heading, "index"))
            diag_warning(reader->diag, IN_FILE(reader->path), "keep only the one that is meant",
                         "%s has both \"%s\" and \"%s\", and the first is used", reader->path,
                         table->header[*slot], heading);
    }
    int index = columns->of[INDEX];
    if (index >= 0 && columns->of[EPS_REAL] >= 0 && text_same(table->header[index], "index"))
        columns->of[INDEX] = -1;
}

/* The column that k comes from: the most direct that there is. */
static enum quantity loss_of(const struct columns *columns)
{
    static const enum quantity order[] = {EXTINCTION, POWER_LOSS, EPS_IMAGINARY, LOSS_TANGENT};
    for (size_t i = 0; i < COUNT_OF(order); i++)
        if (columns->of[order[i]] >= 0)
            return order[i];
    return QUANTITIES;
}

static bool gives_n(const struct columns *columns)
{
    return columns->of[INDEX] >= 0 || columns->of[EPS_REAL] >= 0;
}

/* Columns with no heading are n, and then k. After a permittivity, "imag" is the rest of it. */
static void take_unnamed(const struct preset_reader *reader, struct columns *columns)
{
    char *const *heading = columns->table->header;
    int spare = first_unused(columns), *of = columns->of;
    if (!gives_n(columns) && spare >= 0 && !heading[spare][0]) {
        of[INDEX] = spare;
        spare = first_unused(columns);
    }
    if (of[INDEX] < 0 && of[EPS_REAL] >= 0 && of[EXTINCTION] >= 0 &&
        !HAS(heading[of[EXTINCTION]], "k", "kappa", "\u03ba", "extinction", "n", "index")) {
        of[EPS_IMAGINARY] = of[EXTINCTION];
        of[EXTINCTION] = -1;
    }
    if (loss_of(columns) != QUANTITIES || spare < 0)
        return;
    if (of[INDEX] >= 0 && spare > of[INDEX] && !heading[spare][0])
        of[EXTINCTION] = spare;
    else
        diag_warning(reader->diag, IN_FILE(reader->path), "head it \"k\" if it holds k",
                     "the column \"%s\" of %s is not used", heading[spare], reader->path);
}

static bool find_columns(const struct preset_reader *reader, const struct table *table,
                         struct columns *columns)
{
    *columns = (struct columns){.table = table};
    memset(columns->of, -1, sizeof columns->of);
    if ((columns->light = find_light(table, &columns->axis)) < 0)
        return diag_error(reader->diag, IN_FILE(reader->path),
                          "start with headings such as \"wavelength (um), n, k\" or "
                          "\"frequency (THz), n, k\"",
                          "no heading gives the unit of the wavelength or frequency");
    find_quantities(reader, columns);
    take_unnamed(reader, columns);
    enum quantity loss = loss_of(columns);
    int real = columns->of[columns->of[INDEX] >= 0 ? INDEX : EPS_REAL];
    int lost = loss == QUANTITIES ? -1 : columns->of[loss];
    if (loss == POWER_LOSS && !loss_of_unit(table->unit[lost], &columns->loss_scale))
        return diag_error(reader->diag, IN_FILE(reader->path), "write it as in \"alpha (1/cm)\"",
                          "the heading \"%s\" has no unit of power loss", table->header[lost]);
    if (real >= 0 && text_same(table->header[real], "real"))
        diag_warning(reader->diag, IN_FILE(reader->path),
                     "head the columns \"n\" and \"k\", or \"eps real\" and \"eps imag\"",
                     "\"real\" in %s could be the index or the permittivity, and is taken as n",
                     reader->path);
    return table_check(table, columns->light, reader->diag) &&
           (real < 0 || table_check(table, real, reader->diag)) &&
           (lost < 0 || table_check(table, lost, reader->diag));
}

struct index {
    double n, k;
};

static struct index index_in(const struct columns *columns, const double *row, double wavelength)
{
    enum quantity loss = loss_of(columns);
    const int *of = columns->of;
    double lost = loss == QUANTITIES ? 0 : row[of[loss]];
    bool is_k = loss != EPS_IMAGINARY && loss != LOSS_TANGENT;
    if (loss == POWER_LOSS)
        lost *= columns->loss_scale * wavelength / (4 * M_PI);
    if (!gives_n(columns))
        return (struct index){NAN, lost};
    if (of[INDEX] >= 0) {
        double n = row[of[INDEX]];
        return (struct index){n, is_k                   ? lost
                                 : loss == LOSS_TANGENT ? n * tan(atan(lost) / 2)
                                                        : lost / (2 * n)};
    }
    double real = row[of[EPS_REAL]], imaginary = loss == LOSS_TANGENT ? lost * fabs(real) : lost;
    if (is_k)
        return (struct index){sqrt(fmax(real + square(lost), 0)), lost};
    double complex root = csqrt(real + I * imaginary);
    return (struct index){creal(root), cimag(root)};
}

static bool add_column(const struct preset_reader *reader, const struct columns *columns, bool is_k)
{
    const struct table *table = columns->table;
    struct segment segment = {.form = SEGMENT_TABLE,
                              .is_k = is_k,
                              .by_frequency = columns->axis.inverse,
                              .rows =
                                  ARENA_NEW(&reader->preset->arena, struct index_row, table->rows)};
    if (!segment.rows)
        return diag_no_memory(reader->diag);
    for (size_t i = 0; i < table->rows; i++) {
        const double *row = table->value + i * table->columns;
        if (columns->axis.inverse && row[columns->light] == 0 && table->rows > 1 && i == 0)
            continue; /* a spectrometer's transform starts at zero frequency */
        double wavelength = axis_wavelength(columns->axis, row[columns->light]);
        struct index index = index_in(columns, row, wavelength);
        segment.rows[segment.row_count++] =
            (struct index_row){wavelength, is_k ? index.k : index.n, table->line[i]};
    }
    return material_add(reader, segment);
}

/* Two tables are one of n and one of k, as refractiveindex.info exports them. */
static bool check_tables(const struct preset_reader *reader, const struct columns *columns,
                         int count)
{
    int with_n = 0;
    bool apart = true;
    for (int i = 0; i < count; i++) {
        enum quantity loss = loss_of(&columns[i]);
        with_n += gives_n(&columns[i]);
        apart &= gives_n(&columns[i]) ? loss == QUANTITIES && columns[i].of[INDEX] >= 0
                                      : loss == EXTINCTION || loss == POWER_LOSS;
    }
    if (with_n == 0)
        return diag_error(reader->diag, IN_FILE(reader->path),
                          "head the column of the refractive index \"n\"", "this table has no n");
    return count == 1 || (with_n == 1 && apart) ||
           diag_error(reader->diag, reader_line(reader, columns[1].table->line[0]),
                      "keep one table in a file, or one of n and one of k",
                      "a second table starts here");
}

bool material_read_table(const struct preset_reader *reader)
{
    struct table tables[MOST_TABLES];
    struct columns columns[MOST_TABLES];
    int count;
    bool good = table_read_several(reader->path, 2, tables, MOST_TABLES, &count, reader->diag);
    reader->preset->title = "table";
    for (int i = 0; good && i < count; i++)
        good = find_columns(reader, &tables[i], &columns[i]);
    good = good && check_tables(reader, columns, count);
    for (int i = 0; good && i < count; i++)
        good = (!gives_n(&columns[i]) || add_column(reader, &columns[i], false)) &&
               (loss_of(&columns[i]) == QUANTITIES || add_column(reader, &columns[i], true));
    for (int i = 0; i < count; i++)
        table_free(&tables[i]);
    return good && material_finish(reader);
}
