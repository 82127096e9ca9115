/* Tables of numbers: finding the data among titles, headings and notes, and refusing what could be
 * read in two ways. */
#include "base/table.h"

#include "base/numeric.h"
#include "base/table_heading.h"
#include "base/text.h"

#include <string.h>

enum { LARGEST_FILE = 32 << 20, TABLE_MOST_ROWS = 1000000 };

struct column {
    size_t numbers, digits; /* cells that are numbers, and that at least start like one */
    bool has_text;
    struct table_cell first_bad;
};

struct reader {
    const char *path;
    struct diag *diag;
    int least_columns;
    char separator;
    bool ragged; /* a row that spaces part is short, so its cells may have moved */
    struct preamble preamble, footer;
    int width; /* fields in the first row of data */
    struct column column[TABLE_MOST_COLUMNS];
    size_t rows, capacity;
    double *value; /* [row][width] */
    int *line;
    int footer_line;                            /* of text below the data */
    struct table_cell point, comma, sure_comma; /* the first numbers with each decimal mark */
};

static struct place at_line(const struct reader *reader, int line)
{
    return (struct place){reader->path, line};
}

static void note_cell(struct table_cell *cell, int line, const char *text)
{
    if (cell->line)
        return;
    size_t length = strnlen(text, TABLE_CELL_SHOWN);
    while (length > 0 && ((unsigned char)text[length] & 0xC0) == 0x80)
        length--;
    cell->line = line;
    memcpy(cell->text, text, length);
}

static int count_numbers(const struct text_row *row, int first)
{
    int numbers = 0;
    double value = 0;
    for (int i = first; i < row->count; i++)
        numbers += text_number(row->field[i], true, &value);
    return numbers;
}

static bool starts_data(const struct reader *reader, const struct text_row *row)
{
    int first = 0;
    while (!row->field[first][0])
        first++;
    int numbers = count_numbers(row, first);
    bool leads = numbers > count_numbers(row, first + 1);
    bool is_sentence = row->separator == ' ' && 2 * numbers <= row->count;
    return (numbers > 1 && !is_sentence) ||
           (leads && (row->count > 1 || reader->least_columns < 2));
}

/* "1,234" is a thousand and more in some countries. */
static bool may_group_thousands(const char *text)
{
    text += *text == '-' || *text == '+';
    size_t whole = strcspn(text, ",");
    return text[0] != '0' && whole >= 1 && whole <= 3 && strlen(text + whole) == 4;
}

static double read_cell(struct reader *reader, struct column *column, int line, const char *text)
{
    double value = NAN;
    column->digits += text_scan_number(text, &value) != NULL;
    if (!text_number(text, true, &value)) {
        column->has_text |= text[0] != '\0';
        note_cell(&column->first_bad, line, text);
        return NAN;
    }
    column->numbers++;
    if (strchr(text, '.'))
        note_cell(&reader->point, line, text);
    if (strchr(text, ','))
        note_cell(&reader->comma, line, text);
    if (strchr(text, ',') && (reader->separator == ';' || !may_group_thousands(text)))
        note_cell(&reader->sure_comma, line, text);
    return value;
}

static bool make_room(struct reader *reader)
{
    if (reader->rows < reader->capacity)
        return true;
    reader->capacity = MAX(256, 2 * reader->capacity);
    double *value = mem_resize(reader->value, reader->capacity * reader->width, sizeof *value);
    reader->value = value ? value : reader->value;
    int *line = mem_resize(reader->line, reader->capacity, sizeof *line);
    reader->line = line ? line : reader->line;
    return (value && line) || diag_no_memory(reader->diag);
}

/* The last cells of the first row may be empty, where the headings show that there are more. */
static int width_of(const struct reader *reader, const struct text_row *row)
{
    const struct preamble *preamble = &reader->preamble;
    const struct heading_row *above = preamble->count ? &preamble->rows[preamble->count - 1] : NULL;
    bool headings = above && !above->comment && !above->has_number && row->separator != ' ';
    return headings ? MAX(row->count, above->count) : row->count;
}

static bool add_row(struct reader *reader, const struct text_row *row)
{
    if (reader->rows == 0)
        reader->width = width_of(reader, row);
    reader->ragged |= row->separator == ' ' && row->count < reader->width;
    if (reader->width > TABLE_MOST_COLUMNS || reader->rows == TABLE_MOST_ROWS)
        return diag_error(reader->diag, at_line(reader, row->line), "give one row for each point",
                          "a table may have %d columns and %d rows at most", TABLE_MOST_COLUMNS,
                          TABLE_MOST_ROWS);
    if (reader->footer_line)
        return diag_error(reader->diag, at_line(reader, reader->footer_line),
                          "keep one table in a file, and start a remark with #",
                          "there is text in the middle of the table");
    if (reader->rows > 0 && count_numbers(row, reader->width) > 0)
        return diag_error(reader->diag, at_line(reader, row->line),
                          "fill in every cell, and write numbers with no thousands separator",
                          "this row has %d cells, but the row on line %d has %d", row->count,
                          reader->line[0], reader->width);
    if (!make_room(reader))
        return false;
    for (int i = 0; i < reader->width; i++)
        reader->value[reader->rows * reader->width + i] =
            read_cell(reader, &reader->column[i], row->line, i < row->count ? row->field[i] : "");
    reader->line[reader->rows++] = row->line;
    return true;
}

static bool take_row(struct reader *reader, const struct text_row *row)
{
    reader->separator = row->separator;
    if (reader->rows == 0 && (row->comment || !starts_data(reader, row)))
        return preamble_add(&reader->preamble, row) || diag_no_memory(reader->diag);
    double value = 0;
    if (row->comment)
        return true;
    if (count_numbers(row, 0) > 0 || text_scan_number(row->field[0], &value))
        return add_row(reader, row);
    if (!reader->footer_line)
        reader->footer_line = row->line;
    return preamble_add(&reader->footer, row) || diag_no_memory(reader->diag);
}

static bool check_decimal_marks(const struct reader *reader)
{
    const char *hint = "use one decimal mark throughout, and no thousands separator";
    if (reader->comma.line && reader->point.line)
        return diag_error(reader->diag, at_line(reader, reader->comma.line), hint,
                          "\"%s\" has a comma, but \"%s\" on line %d has a point",
                          reader->comma.text, reader->point.text, reader->point.line);
    if (reader->comma.line && !reader->sure_comma.line)
        return diag_error(reader->diag, at_line(reader, reader->comma.line),
                          "write decimals with a point, and no thousands separator",
                          "the comma in \"%s\" may mark decimals or thousands", reader->comma.text);
    return true;
}

bool table_check(const struct table *table, int column, struct diag *diag)
{
    const struct table_cell *gap = &table->gap[column];
    struct place place = {table->path, gap->line};
    const char *hint = "give a plain number, with any unit in the heading, or remove the row";
    if (gap->line && gap->text[0])
        return diag_error(diag, place, hint, "\"%s\" in column %d is not a number", gap->text,
                          gap->column);
    return !gap->line ||
           diag_error(diag, place, hint, "column %d has no value in this row", gap->column);
}

/* Leaves out labels before the numbers, notes after them, and columns left empty for spacing. */
static int choose_columns(const struct reader *reader, const struct headings *headings, int *kept)
{
    int first = 0, last = reader->width - 1, count = 0;
    while (first < last && reader->column[first].digits == 0)
        first++;
    while (last > first && reader->column[last].digits == 0)
        last--;
    for (int i = first; i <= last; i++)
        if (reader->column[i].numbers || reader->column[i].has_text || headings->text[i][0])
            kept[count++] = i;
    return count;
}

static bool fill_table(const struct reader *reader, const struct headings *headings,
                       const int *kept, struct table *table)
{
    struct arena *arena = &table->arena;
    table->rows = reader->rows;
    table->value = ARENA_NEW(arena, double, table->rows * table->columns);
    table->line = ARENA_NEW(arena, int, table->rows);
    table->header = ARENA_NEW(arena, char *, table->columns);
    table->unit = ARENA_NEW(arena, char *, table->columns);
    table->gap = ARENA_NEW(arena, struct table_cell, table->columns);
    if (arena->failed)
        return false;
    memcpy(table->line, reader->line, table->rows * sizeof *table->line);
    for (int i = 0; i < table->columns; i++) {
        table->header[i] = arena_strdup(arena, headings->text[kept[i]]);
        table->unit[i] = arena_strdup(arena, headings->unit[kept[i]]);
        table->gap[i] = reader->column[kept[i]].first_bad;
        table->gap[i].column = kept[i] + 1;
        for (size_t row = 0; row < table->rows; row++)
            table->value[row * table->columns + i] = reader->value[row * reader->width + kept[i]];
    }
    return !arena->failed;
}

static bool finish(struct reader *reader, struct table *table)
{
    int numeric = reader->width, kept[TABLE_MOST_COLUMNS] = {0};
    while (numeric > 1 && reader->column[numeric - 1].digits == 0)
        numeric--;
    struct headings headings;
    bool good = preamble_headings(&reader->preamble, numeric, reader->width, reader->path,
                                  &headings, reader->diag);
    table->columns = choose_columns(reader, &headings, kept);
    good = check_decimal_marks(reader) && good;
    if (good && table->columns < reader->least_columns)
        return diag_error(reader->diag, at_line(reader, reader->line[0]), NULL,
                          "the table needs %d columns of numbers, but has %d",
                          reader->least_columns, table->columns);
    good = good && (fill_table(reader, &headings, kept, table) || diag_no_memory(reader->diag));
    for (int i = 0; good && reader->ragged && i < table->columns; i++)
        good = table_check(table, i, reader->diag);
    return good;
}

static void reader_reset(struct reader *reader)
{
    preamble_free(&reader->preamble);
    mem_free(reader->value);
    mem_free(reader->line);
    *reader = (struct reader){
        .path = reader->path, .diag = reader->diag, .least_columns = reader->least_columns};
}

/* Hands the rows so far over as a table. The text below them may head the next. */
static bool close_table(struct reader *reader, struct table *table)
{
    *table = (struct table){.path = reader->path};
    struct preamble footer = reader->footer;
    bool good = finish(reader, table);
    reader_reset(reader);
    reader->preamble = footer;
    return good;
}

static bool starts_another(const struct reader *reader, const struct text_row *row)
{
    const struct preamble *footer = &reader->footer;
    return footer->count && footer->rows[footer->count - 1].count >= reader->least_columns &&
           !row->comment && starts_data(reader, row);
}

bool table_read_several(const char *path, int least_columns, struct table *tables, int most,
                        int *count, struct diag *diag)
{
    struct reader reader = {.path = path, .diag = diag, .least_columns = least_columns};
    struct text_rows *rows = text_rows_open(path, LARGEST_FILE, diag);
    bool good = rows != NULL;
    *count = 0;
    for (struct text_row row; good && text_rows_next(rows, &row);) {
        if (*count + 1 < most && starts_another(&reader, &row))
            good = close_table(&reader, &tables[(*count)++]);
        good = good && take_row(&reader, &row);
    }
    good = text_rows_close(rows) && good;
    if (good && reader.rows == 0)
        good =
            diag_error(diag, IN_FILE(path),
                       "give a row for each point, with commas, semicolons or tabs between numbers",
                       "there are no rows of %d or more numbers", MAX(least_columns, 1));
    good = good && close_table(&reader, &tables[(*count)++]);
    preamble_free(&reader.footer);
    reader_reset(&reader);
    return good;
}

bool table_read(const char *path, int least_columns, struct table *table, struct diag *diag)
{
    int count;
    *table = (struct table){0};
    bool good = table_read_several(path, least_columns, table, 1, &count, diag);
    if (!good)
        table_free(table);
    return good;
}

void table_free(struct table *table)
{
    arena_free(&table->arena);
    *table = (struct table){0};
}

int table_column(const struct table *table, const char *const *words, size_t count)
{
    for (size_t word = 0; word < count; word++)
        for (int column = 0; column < table->columns; column++)
            if (heading_has_word(table->header[column], words[word]))
                return column;
    return -1;
}
