/* Readings and labels from a table in text. Titles may precede it, and a header may name the column
 * of labels and columns that only identify a row. */
#include "data/recording.h"

#include "base/numeric.h"
#include "base/text.h"

#include <stdio.h>

#define MOST_BYTES ((size_t)4000000000U)
enum { MOST_IGNORED = 8 };

struct reader {
    struct recording *recording;
    int label_field; /* as the header says; -1 when it does not */
    int ignored_count;
    int ignored[MOST_IGNORED];
};

static bool is_one_of(const char *word, const char *const *words, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (text_same(word, words[i]))
            return true;
    return false;
}

static int find_label_heading(const struct recording *recording, const struct text_row *row)
{
    static const char *const headings[] = {"label",      "labels",       "class", "class_name",
                                           "class name", "object_class", "target"};
    for (int i = 0; i < row->count; i++)
        if (is_one_of(row->field[i], headings, COUNT_OF(headings)) &&
            recording_class(recording, row->field[i]) < 0)
            return i;
    return -1;
}

/* As pandas heads columns that have no names: 0, 1, 2 and so on, perhaps after an empty corner. */
static bool numbers_the_columns(const struct text_row *row)
{
    int first = !row->field[0][0];
    double value = 0;
    for (int i = first; i < row->count; i++)
        if (!text_number(row->field[i], false, &value) || value != i - first)
            return false;
    return row->count > 3;
}

/* A field counts if it only starts as a number, so that a faulty row is refused and not skipped. */
static bool starts_the_data(const struct recording *recording, const struct text_row *row)
{
    int cells = (int)shape_area(recording->cells), numbers = 0;
    double value = 0;
    for (int i = 0; i < row->count; i++)
        numbers += text_scan_number(row->field[i], &value) != NULL;
    if (!cells)
        return numbers == row->count || recording_class(recording, row->field[row->count - 1]) >= 0;
    return numbers >= MIN(cells, 3) && 2 * numbers >= row->count && !numbers_the_columns(row);
}

static void read_header(struct reader *reader, const struct text_row *row)
{
    static const char *const others[] = {"",          "index", "id",    "row",     "file",
                                         "filename",  "image", "frame", "object",  "time",
                                         "timestamp", "note",  "notes", "comment", "remarks"};
    if (row->count < recording_columns(reader->recording))
        return;
    reader->label_field = find_label_heading(reader->recording, row);
    reader->ignored_count = 0;
    for (int i = 0; i < row->count && reader->ignored_count < MOST_IGNORED; i++)
        if (is_one_of(row->field[i], others, COUNT_OF(others)) ||
            (i == reader->label_field && !reader->recording->labelled))
            reader->ignored[reader->ignored_count++] = i;
}

static void drop_ignored_fields(const struct reader *reader, struct text_row *row)
{
    int kept = 0, next = 0;
    for (int i = 0; i < row->count; i++)
        if (next < reader->ignored_count && reader->ignored[next] == i)
            next++;
        else
            row->field[kept++] = row->field[i];
    row->count = kept;
}

static void start_data(const struct reader *reader)
{
    int column = reader->label_field;
    for (int i = 0; i < reader->ignored_count; i++)
        column -= reader->ignored[i] < reader->label_field;
    recording_expect_labels(reader->recording, column);
}

static bool read_field(struct recording *recording, const struct text_row *row, int column)
{
    const char *text = row->field[column];
    bool may_be_word = false;
    for (int i = 0; i < recording->label_column_count; i++)
        if (recording->label_columns[i].index == column) {
            recording_add_label(recording, &recording->label_columns[i], text);
            may_be_word = true;
        }
    double number = 0;
    float value = text_number(text, row->separator != ',', &number) ? (float)number : NAN;
    if (isnan(value) && !may_be_word)
        return diag_error(recording->diag, ((struct place){recording->path, row->line}),
                          "write it as a plain number with no thousands marks, or remove the row",
                          "the reading \"%.40s\" is not a number", text);
    strbuf_append(&recording->values, &value, sizeof value);
    return true;
}

static bool read_row(const struct reader *reader, struct text_row *row)
{
    struct recording *recording = reader->recording;
    drop_ignored_fields(reader, row);
    if (row->count != recording_columns(recording)) {
        char found[48];
        snprintf(found, sizeof found, "this row has %d value%s", row->count,
                 row->count == 1 ? "" : "s");
        return recording_misfit(recording, row->line, found);
    }
    if ((recording->rows + 1) * row->count > MAX_RECORDED_VALUES)
        return diag_error(recording->diag, ((struct place){recording->path, row->line}),
                          "a few hundred images of each class are enough",
                          "the file is over the limit of %d values", MAX_RECORDED_VALUES);
    for (int column = 0; column < row->count; column++)
        if (!read_field(recording, row, column))
            return false;
    strbuf_append(&recording->lines, &row->line, sizeof row->line);
    recording->rows++;
    return true;
}

bool recording_read_text(struct recording *recording)
{
    struct reader reader = {.recording = recording, .label_field = -1};
    struct text_rows *rows = text_rows_open(recording->path, MOST_BYTES, recording->diag);
    bool ok = rows;
    for (struct text_row row; ok && text_rows_next(rows, &row);) {
        bool header = row.comment || find_label_heading(recording, &row) >= 0;
        if (!recording->rows && (header || !starts_the_data(recording, &row))) {
            read_header(&reader, &row);
        } else if (!header) { /* files that were joined repeat theirs */
            if (!recording->rows)
                start_data(&reader);
            ok = read_row(&reader, &row);
        }
    }
    return text_rows_close(rows) && ok;
}
