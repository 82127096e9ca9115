/* A material from a table of wavelength or frequency, n, and k or power loss. */
#include "front/material.h"

#include "base/numeric.h"
#include "base/table.h"

struct columns {
    int light, n, k; /* k is -1 for none */
    struct axis axis;
    double loss_scale; /* 0 when the column holds k itself */
};

static int find_light(const struct table *table, struct axis *axis)
{
    static const char *const words[] = {"wavelength", "lambda", "wl",         "\u03bb",
                                        "frequency",  "freq",   "wavenumber", "energy"};
    int named = table_column(table, words, COUNT_OF(words));
    if (named >= 0)
        return axis_of_unit(table->unit[named], axis) ? named : -1;
    for (int column = 0; column < table->columns; column++)
        if (axis_of_unit(table->unit[column], axis))
            return column;
    return -1;
}

static int first_unused(const struct table *table, const struct columns *columns)
{
    for (int column = 0; column < table->columns; column++)
        if (column != columns->light && column != columns->n && column != columns->k)
            return column;
    return -1;
}

static bool find_k(const struct preset_reader *reader, const struct table *table,
                   struct columns *columns)
{
    static const char *const k_words[] = {"k", "kappa", "\u03ba", "extinction", "imag", "im"};
    static const char *const loss_words[] = {"alpha", "\u03b1", "absorption", "loss"};
    columns->k = table_column(table, k_words, COUNT_OF(k_words));
    if (columns->k >= 0 && columns->k != columns->light)
        return true;
    columns->k = table_column(table, loss_words, COUNT_OF(loss_words));
    return columns->k < 0 || loss_of_unit(table->unit[columns->k], &columns->loss_scale) ||
           diag_error(reader->diag, IN_FILE(reader->path), "write it as in \"alpha (1/cm)\"",
                      "the heading \"%s\" has no unit of power loss", table->header[columns->k]);
}

static bool find_columns(const struct preset_reader *reader, const struct table *table,
                         struct columns *columns)
{
    static const char *const n_words[] = {"n", "refractive", "refraction", "real", "index"};
    *columns = (struct columns){.n = -1};
    if ((columns->light = find_light(table, &columns->axis)) < 0)
        return diag_error(reader->diag, IN_FILE(reader->path),
                          "start with headings such as \"wavelength (um), n, k\" or "
                          "\"frequency (THz), n, k\"",
                          "no heading gives the unit of the wavelength or frequency");
    if (!find_k(reader, table, columns))
        return false;
    int n = table_column(table, n_words, COUNT_OF(n_words));
    bool named = n >= 0 && n != columns->light && n != columns->k;
    columns->n = named ? n : first_unused(table, columns);
    if (!named && (columns->n < 0 || table->header[columns->n][0]))
        return diag_error(reader->diag, IN_FILE(reader->path),
                          "head the column of the refractive index \"n\"", "this table has no n");
    int spare = first_unused(table, columns);
    if (columns->k < 0 && spare > columns->n && !table->header[spare][0])
        columns->k = spare;
    else if (columns->k < 0 && spare >= 0)
        diag_warning(reader->diag, IN_FILE(reader->path), "head it \"k\" if it holds k",
                     "the column \"%s\" of %s is not used", table->header[spare], reader->path);
    return true;
}

static bool add_column(const struct preset_reader *reader, const struct table *table,
                       const struct columns *columns, bool is_k)
{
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
        double value = row[is_k ? columns->k : columns->n];
        if (is_k && columns->loss_scale > 0)
            value *= columns->loss_scale * wavelength / (4 * M_PI);
        segment.rows[segment.row_count++] = (struct index_row){wavelength, value, table->line[i]};
    }
    return material_add(reader, segment);
}

bool material_read_table(const struct preset_reader *reader)
{
    struct table table;
    struct columns columns;
    if (!table_read(reader->path, 2, &table, reader->diag))
        return false;
    reader->preset->title = "table";
    bool good = find_columns(reader, &table, &columns) &&
                add_column(reader, &table, &columns, false) &&
                (columns.k < 0 || add_column(reader, &table, &columns, true));
    table_free(&table);
    return good && material_finish(reader);
}
