/* Materials in YAML: our own bands, and the DATA blocks of refractiveindex.info. */
#include "front/material.h"

#include "base/numeric.h"
#include "base/text.h"

#include <stdio.h>
#include <string.h>

#define BAND_KEYS "range", "measured-at", "n", "k", "loss", "formula", "coefficients", "table"

static const struct axis micrometres = {1e-6, false};

/* Reads the numbers from `text` to the first of `ends`. Gives how many, or -1 for anything else. */
static int scan_numbers(const char *text, const char *ends, double *numbers, int most)
{
    for (int count = 0;; count++) {
        while (!strchr(ends, *text) && strchr(" \t\n", *text))
            text++;
        if (strchr(ends, *text))
            return count;
        if (count == most || !(text = text_scan_number(text, &numbers[count])))
            return -1;
        text += text[0] == ',' && text[1] == ' ';
        if (!strchr(" \t\n", *text))
            return -1;
    }
}

static const char *next_line(const char *text)
{
    text += strcspn(text, "\n");
    return text + (*text != '\0');
}

/* Rows of a wavelength and then n, k, or both, as `columns` spells it: "n", "k" or "nk". */
struct row_block {
    const char *text, *columns;
    int line;
    struct axis axis;
    bool expects_k;
};

static bool add_column(const struct preset_reader *reader, struct row_block block, int column)
{
    size_t lines = 0;
    for (const char *at = block.text; *at; at = next_line(at))
        lines++;
    struct segment table = {.form = SEGMENT_TABLE,
                            .is_k = block.columns[column] == 'k',
                            .expects_k = block.expects_k,
                            .by_frequency = block.axis.inverse,
                            .rows = ARENA_NEW(&reader->preset->arena, struct index_row, lines)};
    if (!table.rows)
        return diag_no_memory(reader->diag);
    int wanted = 1 + (int)strlen(block.columns), line = block.line;
    for (const char *at = block.text; *at; at = next_line(at), line++) {
        double numbers[3];
        int count = scan_numbers(at, "\n#", numbers, wanted);
        if (count == wanted)
            table.rows[table.row_count++] = (struct index_row){
                axis_wavelength(block.axis, numbers[0]), numbers[1 + column], line};
        else if (count != 0)
            return diag_error(reader->diag, reader_line(reader, line),
                              "put spaces between them, and write decimals with a point",
                              "this row must have %d numbers", wanted);
    }
    if (table.row_count == 0)
        return diag_error(reader->diag, reader_line(reader, block.line),
                          "write | after the key, and the rows below it", "the table has no rows");
    return material_add(reader, table);
}

static bool add_rows(const struct preset_reader *reader, struct row_block block)
{
    return add_column(reader, block, 0) && (!block.columns[1] || add_column(reader, block, 1));
}

/* `segment` has its range and its formula. */
static bool add_formula(const struct preset_reader *reader, const struct entry *map,
                        struct segment segment)
{
    static const int most[FORMULA_COUNT] = {17, 17, 17, 17, 17, 17, 6, 4, 6};
    const struct entry *entry = entry_find(map, "coefficients");
    if (!entry)
        return diag_error(reader->diag, reader_line(reader, map->line), "see d2nnc-material(5)",
                          "the formula has no \"coefficients\"");
    int count = scan_numbers(entry->text, "", segment.coefficient, MOST_COEFFICIENTS);
    while (count > 1 && segment.coefficient[count - 1] == 0)
        count--;
    if (count < 1 || count > most[segment.formula - 1]) {
        char wanted[64];
        (void)snprintf(wanted, sizeof wanted, "up to %d numbers with spaces between",
                       most[segment.formula - 1]);
        return reader_refuse(reader, entry, wanted);
    }
    segment.form = SEGMENT_FORMULA;
    return material_add(reader, segment);
}

static bool read_database_formula(const struct preset_reader *reader, const struct entry *block,
                                  struct segment segment)
{
    const struct entry *range = entry_find(block, "wavelength_range");
    if (!range && !(range = entry_find(block, "range")))
        return diag_error(reader->diag, reader_line(reader, block->line),
                          "add \"wavelength_range\", in micrometres",
                          "the formula does not say where it holds");
    double ends[2];
    if (scan_numbers(range->text, "", ends, 2) != 2 || ends[0] <= 0 || ends[1] <= 0)
        return reader_refuse(reader, range, "two wavelengths in micrometres, such as 0.4 1.6");
    segment.shortest = axis_wavelength(micrometres, MIN(ends[0], ends[1]));
    segment.longest = axis_wavelength(micrometres, MAX(ends[0], ends[1]));
    return add_formula(reader, block, segment);
}

static bool read_block(const struct preset_reader *reader, const struct entry *block, bool has_k)
{
    static const char *const types[] = {"formula 1", "formula 2",   "formula 3",   "formula 4",
                                        "formula 5", "formula 6",   "formula 7",   "formula 8",
                                        "formula 9", "tabulated n", "tabulated k", "tabulated nk"};
    const struct entry *type = entry_find(block, "type"), *data = entry_find(block, "data");
    int choice = 0;
    if (!type)
        return reader_refuse(reader, block, "a \"type\"");
    if (!reader_choice(reader, type, types, COUNT_OF(types), &choice))
        return false;
    if (choice < FORMULA_COUNT)
        return read_database_formula(reader, block,
                                     (struct segment){.formula = choice + 1, .expects_k = has_k});
    return add_rows(reader,
                    (struct row_block){data ? data->text : "", strchr(types[choice], ' ') + 1,
                                       data ? data->text_line : type->line, micrometres, has_k});
}

bool material_read_database(const struct preset_reader *reader, const struct entry *root)
{
    struct preset *preset = reader->preset;
    const struct entry *data = entry_find(root, "DATA");
    const struct entry *references = entry_find(root, "REFERENCES");
    const struct entry *comments = entry_find(root, "COMMENTS");
    preset->title = "refractiveindex.info file";
    preset->source = reader_prose(reader, references ? references->text : "", true);
    preset->note = reader_prose(reader, comments ? comments->text : "", true);
    if (!preset->source || !preset->note)
        return diag_no_memory(reader->diag);
    if (data->form != ENTRY_LIST)
        return reader_refuse(reader, data, "a list of blocks that start \"- type:\"");
    bool good = true, has_k = false;
    for (const struct entry *block = data->first; block; block = block->next) {
        const struct entry *type = entry_find(block, "type");
        has_k |= type && text_ends_with(type->text, "k");
    }
    for (const struct entry *block = data->first; block; block = block->next)
        good = read_block(reader, block, has_k) && good;
    return good && material_finish(reader);
}

static bool to_wavelength(const struct amount *amount, double *wavelength)
{
    struct axis axis;
    if (amount->value <= 0 || !axis_of_unit(amount->unit, &axis))
        return false;
    *wavelength = axis_wavelength(axis, amount->value);
    return isfinite(*wavelength) && *wavelength > 0;
}

/* The range, and where a constant was measured. */
static bool read_range(const struct preset_reader *reader, const struct entry *band,
                       struct segment *segment)
{
    const struct entry *range = entry_find(band, "range"), *once = entry_find(band, "measured-at");
    if (!range)
        return diag_error(reader->diag, reader_line(reader, band->line),
                          "add a line such as \"range: 0.3 THz to 0.5 THz\"",
                          "the material does not say where its n holds");
    struct amount ends[2];
    double one = 0, other = 0;
    if (!amounts_split(range->text, " to ", ends, 2) || !to_wavelength(&ends[0], &one) ||
        !to_wavelength(&ends[1], &other))
        return reader_refuse(reader, range, "two ends with units, such as 400 nm to 1.6 um");
    segment->shortest = MIN(one, other);
    segment->longest = MAX(one, other);
    if (once && (!amounts_split(once->text, NULL, ends, 1) ||
                 !to_wavelength(&ends[0], &segment->measured_at)))
        return reader_refuse(reader, once, "a wavelength or a frequency, such as 0.4 THz");
    return true;
}

static bool add_constant(const struct preset_reader *reader, const struct entry *entry,
                         struct segment segment)
{
    struct amount amount;
    bool split = amounts_split(entry->text, NULL, &amount, 1);
    segment.is_k = !text_same(entry->key, "n");
    segment.typical = text_ends_with(entry->text, "(typical)");
    if (split && segment.is_k && amount.value < 0)
        return diag_error(reader->diag, reader_line(reader, entry->line),
                          "loss is n + ik with k of 0 or more", "a negative %s would be gain",
                          entry->key);
    if (!text_same(entry->key, "loss"))
        return reader_number(reader, entry, &segment.value) && material_add(reader, segment);
    if (!split || !loss_of_unit(amount.unit, &segment.value))
        return reader_refuse(reader, entry, "a power loss, such as 11 /cm or 4 dB/mm");
    segment.form = SEGMENT_LOSS;
    segment.value *= amount.value;
    return material_add(reader, segment);
}

/* The first line of a table is a unit and the names of its columns: "THz n k". */
static bool read_table_head(const struct preset_reader *reader, const struct entry *table,
                            struct row_block *block)
{
    char head[64], unit[16] = "", names[3][4] = {"", "", ""};
    (void)snprintf(head, sizeof head, "%.*s", (int)strcspn(table->text, "\n"), table->text);
    int count = sscanf(head, "%15s %3s %3s %3s", unit, names[0], names[1], names[2]);
    bool has_n = text_same(names[0], "n"), has_k = text_same(names[has_n], "k");
    *block = (struct row_block){.text = next_line(table->text),
                                .columns = has_n && has_k ? "nk"
                                           : has_n        ? "n"
                                                          : "k",
                                .line = table->text_line + 1};
    if (count < 2 || count != 1 + has_n + has_k || !axis_of_unit(unit, &block->axis))
        return reader_refuse(reader, table, "a first line such as \"THz n k\" or \"um k\"");
    return true;
}

static bool check_band(const struct preset_reader *reader, const struct entry *band,
                       const char *columns)
{
    const struct entry *n = entry_find(band, "n"), *formula = entry_find(band, "formula");
    int n_sources = !!n + !!formula + !!strchr(columns, 'n');
    int k_sources = !!entry_find(band, "k") + !!entry_find(band, "loss") + !!strchr(columns, 'k');
    const char *fault = NULL;
    if (n_sources != 1)
        fault = "give n in one way: as \"n\", as a \"formula\", or in a \"table\"";
    else if (k_sources > 1)
        fault = "give k in one way at most: as \"k\", as a \"loss\", or in a \"table\"";
    else if (!formula && entry_find(band, "coefficients"))
        fault = "\"coefficients\" need a \"formula\"";
    else if (!n && entry_find(band, "measured-at"))
        fault = "\"measured-at\" goes with a constant \"n\"";
    else if (strchr(columns, 'n') && entry_find(band, "range"))
        fault = "a table of n sets its own range, so \"range\" must be left out";
    return !fault || diag_error(reader->diag, reader_line(reader, band->line),
                                "see d2nnc-material(5)", "%s", fault);
}

static bool add_own_formula(const struct preset_reader *reader, const struct entry *band,
                            struct segment segment)
{
    const struct entry *entry = entry_find(band, "formula");
    int choice = entry->text[0] - '1';
    bool numbered = choice >= 0 && choice < FORMULA_COUNT && !entry->text[1];
    if (!numbered && !reader_choice(reader, entry, formula_names, FORMULA_COUNT, &choice))
        return false;
    segment.formula = choice + 1;
    return add_formula(reader, band, segment);
}

static bool read_band(const struct preset_reader *reader, const struct entry *band)
{
    const struct entry *table = entry_find(band, "table"), *n = entry_find(band, "n");
    const struct entry *k = entry_find(band, entry_find(band, "k") ? "k" : "loss");
    struct row_block block = {.columns = ""};
    if ((table && !read_table_head(reader, table, &block)) ||
        !check_band(reader, band, block.columns))
        return false;
    struct segment segment = {.expects_k = strchr(block.columns, 'k') != NULL};
    bool good = true;
    if (block.columns[0] != 'n') {
        good = read_range(reader, band, &segment);
        good =
            (n ? add_constant(reader, n, segment) : add_own_formula(reader, band, segment)) && good;
    }
    if (table && !add_rows(reader, block))
        return false;
    if (k && block.columns[0] == 'n') {
        const struct dispersion *dispersion = reader->preset->dispersion;
        segment.shortest = dispersion->segment[dispersion->count - 1].shortest;
        segment.longest = dispersion->segment[dispersion->count - 1].longest;
    }
    return (!k || add_constant(reader, k, segment)) && good;
}

bool material_read_own(const struct preset_reader *reader, const struct entry *root)
{
    static const char *const one_band[] = {PRESET_COMMON_KEYS, BAND_KEYS};
    static const char *const several[] = {PRESET_COMMON_KEYS, "bands"};
    static const char *const band_keys[] = {BAND_KEYS};
    const struct entry *bands = entry_find(root, "bands");
    if (!bands)
        return reader_check_keys(reader, root, one_band, COUNT_OF(one_band)) &&
               read_band(reader, root) && material_finish(reader);
    if (bands->form != ENTRY_LIST)
        return reader_refuse(reader, bands, "a list, with \"- \" before each band");
    bool good = reader_check_keys(reader, root, several, COUNT_OF(several));
    for (const struct entry *band = bands->first; band; band = band->next)
        good = reader_check_keys(reader, band, band_keys, COUNT_OF(band_keys)) &&
               read_band(reader, band) && good;
    return good && material_finish(reader);
}
