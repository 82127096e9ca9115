/* A table of text with a row for each row of a picture. Santec's starts with "Y/X" and pandas's
 * with an empty cell, and both then number their columns and rows. */
#include "base/photo_formats.h"

#include "base/npy.h"
#include "base/numeric.h"
#include "base/text.h"

#include <string.h>

enum { MOST_BYTES = 1 << 30 };

struct reader {
    struct photo_job *job;
    struct strbuf values; /* float [row][column] */
    int margin;           /* empty cells before each row */
    int first_line, footer_line;
    size_t columns, rows;
    bool numbered; /* each row starts with its number */
    double first_number;
    /* The first number such as "1,020" or "1.020", and whether another shows a decimal mark. */
    int doubtful_line;
    bool doubtful_comma, decimals, hundreds, fractions;
};

static int first_filled(const struct text_row *row)
{
    int first = 0;
    while (!row->field[first][0])
        first++;
    return first;
}

static int count_numbers(const struct text_row *row)
{
    int count = 0;
    double value;
    for (int i = 0; i < row->count; i++)
        count += text_number(row->field[i], true, &value);
    return count;
}

/* Whether the fields from `first` on count up from 0 or 1. */
static bool counts_up(const struct text_row *row, int first)
{
    double start = 0, value = 0;
    if (first + 1 >= row->count || !text_number(row->field[first], false, &start) ||
        (start != 0 && start != 1))
        return false;
    for (int i = first; i < row->count; i++)
        if (!text_number(row->field[i], false, &value) || value != start + i - first)
            return false;
    return true;
}

/* Gives whether the row is the first of the picture. */
static bool read_preamble(struct reader *reader, const struct text_row *row)
{
    int first = first_filled(row);
    double value;
    bool worded = !text_number(row->field[first], true, &value);
    if (text_same(row->field[first], "Y/X") ||
        ((worded || first > 0) && counts_up(row, first + worded))) {
        reader->numbered = true;
        reader->columns = row->count - first - worded;
        return false;
    }
    if (2 * count_numbers(row) <= row->count - first && !text_same(row->field[first], "nan"))
        return false;
    reader->first_line = row->line;
    /* A spreadsheet's margin may have been what left the corner empty. */
    reader->numbered &= (size_t)(row->count - first) != reader->columns || first == 0;
    reader->margin = first;
    if (!reader->numbered)
        reader->columns = row->count - first;
    return true;
}

static bool check_number(struct reader *reader, const struct text_row *row)
{
    double number = -1;
    text_number(row->field[reader->margin], false, &number);
    if (reader->rows == 0 && number == 1)
        reader->first_number = 1;
    double wanted = reader->first_number + (double)reader->rows;
    return number == wanted ||
           diag_error(reader->job->diag, ((struct place){reader->job->path, row->line}),
                      "keep every row, in order", "this row should be number %.0f", wanted);
}

static bool add_value(struct reader *reader, const struct text_row *row, int column)
{
    const char *text = row->field[column];
    double value;
    if (!text_number(text, true, &value))
        return diag_error(reader->job->diag, ((struct place){reader->job->path, row->line}),
                          "give every pixel a plain number",
                          "\"%.20s\" in column %d is not a number", text, column + 1);
    const char *mark = strpbrk(text, ".,"), *digits = text + (text[0] == '-');
    bool groups =
        mark && strlen(mark) == 4 && mark > digits && mark - digits <= 3 && *digits != '0';
    if (groups && !reader->doubtful_line)
        reader->doubtful_line = row->line;
    reader->doubtful_comma |= groups && *mark == ',';
    reader->decimals |= mark && !groups;
    reader->hundreds |= !mark && fabs(value) >= 100;
    reader->fractions |= value != floor(value);
    float single = npy_single(value);
    strbuf_append(&reader->values, &single, sizeof single);
    return true;
}

static bool add_row(struct reader *reader, const struct text_row *row)
{
    const struct photo_job *job = reader->job;
    struct place place = {job->path, row->line};
    int first = reader->margin + reader->numbered;
    if (reader->footer_line)
        return diag_error(job->diag, ((struct place){job->path, reader->footer_line}),
                          "keep one picture in a file, and start a remark with #",
                          "there is text in the middle of the picture");
    if (first_filled(row) < reader->margin || row->count != first + (int)reader->columns)
        return diag_error(job->diag, place, "give every pixel a number",
                          "this row has %d values, but the picture has %zu columns",
                          row->count - first_filled(row) - reader->numbered, reader->columns);
    if ((reader->rows + 1) * reader->columns > job->most_pixels)
        return diag_error(job->diag, place, "is this the right file?",
                          "this picture is over the limit of %zu pixels", job->most_pixels);
    bool ok = !reader->numbered || check_number(reader, row);
    for (int column = first; ok && column < row->count; column++)
        ok = add_value(reader, row, column);
    reader->rows++;
    return ok;
}

static bool take_row(struct reader *reader, const struct text_row *row)
{
    if (row->comment || (!reader->first_line && !read_preamble(reader, row)))
        return true;
    double value;
    if (text_scan_number(row->field[first_filled(row)], &value) ||
        text_same(row->field[first_filled(row)], "nan") || 2 * count_numbers(row) > row->count)
        return add_row(reader, row);
    if (!reader->footer_line)
        reader->footer_line = row->line;
    return true;
}

static bool finish(const struct reader *reader)
{
    struct photo_job *job = reader->job;
    if (reader->values.failed)
        return diag_no_memory(job->diag);
    if (!reader->rows)
        return diag_error(job->diag, IN_FILE(job->path),
                          "give a row of numbers for each row of the picture",
                          "there are no rows of numbers");
    if (reader->doubtful_line && !reader->decimals && (reader->doubtful_comma || reader->hundreds))
        return diag_error(job->diag, ((struct place){job->path, reader->doubtful_line}),
                          "write numbers with no thousands separator, or with a fourth decimal",
                          "the %s within numbers may mark decimals or thousands",
                          reader->doubtful_comma ? "commas" : "points");
    if (!photo_begin(job, reader->columns, reader->rows, 1))
        return false;
    memcpy(job->photo->value, strbuf_text(&reader->values), reader->values.length);
    job->photo->floating = reader->fractions;
    return true;
}

bool photo_read_text(struct photo_job *job)
{
    struct reader reader = {.job = job};
    struct text_rows *rows = text_rows_open(job->path, MOST_BYTES, job->diag);
    bool ok = rows != NULL;
    for (struct text_row row; ok && text_rows_next(rows, &row);)
        ok = take_row(&reader, &row);
    ok = text_rows_close(rows) && ok && finish(&reader);
    strbuf_free(&reader.values);
    return ok;
}
