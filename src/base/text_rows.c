/* Rows of fields, streamed from a text file whose separator is found from its first lines. */
#include "base/text.h"

#include "base/mem.h"
#include "base/numeric.h"

#include <csv.h>
#include <string.h>

enum { LINES_AHEAD = 100, BYTES_AHEAD = 1 << 20, MOST_FIELDS = 1 << 26, FIELD_STEP = 1 << 16 };

struct text_rows {
    struct text_file *file;
    struct diag *diag;
    struct strbuf ahead; /* the first lines, each ending in NUL */
    size_t ahead_at;
    struct csv_parser parser;
    char separator;
    char *spent; /* fields are kept in the part of their line that the parser has passed */
    int line, count, capacity;
    char **field;
    bool failed;
};

static void add_field(struct text_rows *rows, char *field)
{
    if (rows->count == rows->capacity) {
        int capacity = MAX(16, 2 * rows->capacity);
        char **grown = capacity <= MOST_FIELDS
                           ? mem_resize(rows->field, (size_t)capacity, sizeof *grown)
                           : NULL;
        if (!grown) {
            rows->failed = !diag_no_memory(rows->diag);
            return;
        }
        rows->field = grown;
        rows->capacity = capacity;
    }
    rows->field[rows->count++] = field;
}

/* `text` is NULL for a field that is empty and has no quotes. */
static void on_field(void *text, size_t length, void *context)
{
    struct text_rows *rows = context;
    if (rows->failed || (!text && csv_get_delim(&rows->parser) == ' '))
        return;
    char *field = rows->spent;
    rows->spent += length + 1;
    for (size_t i = 0; text && i < length; i++) /* most are too short to be worth a memcpy() */
        field[i] = ((const char *)text)[i];
    field[length] = '\0';
    add_field(rows,
              length > 0 && (*field <= ' ' || field[length - 1] <= ' ') ? text_trim(field) : field);
}

/* People type headings such as "k" (loss), which libcsv would run on into the columns after them.
 * Such a field's closing quote is moved to its end. */
static void extend_quotes(char *line, char separator)
{
    for (char *at = line; (at = strchr(at, '"')); at++) {
        const char *before = at;
        while (before > line && before[-1] == ' ' && separator != ' ')
            before--;
        if (before > line && before[-1] != separator)
            continue;
        while ((at = strchr(at + 1, '"')) && at[1] == '"')
            at++;
        if (!at)
            return;
        for (; at[1] && at[1] != separator && at[1] != '"'; at++) {
            at[0] = at[1];
            at[1] = '"';
        }
    }
}

/* A line at a time, so that a stray quote in a title cannot swallow the rows below it. */
static void split(struct text_rows *rows, char *line, char separator)
{
    size_t length = strlen(line);
    for (char *tab = line; separator == ' ' && (tab = strchr(tab, '\t'));)
        *tab = ' ';
    extend_quotes(line, separator);
    rows->count = 0;
    rows->spent = line;
    csv_set_delim(&rows->parser, (unsigned char)separator);
    if (csv_parse(&rows->parser, line, length, on_field, NULL, rows) < length && !rows->failed)
        rows->failed = !diag_no_memory(rows->diag);
    csv_fini(&rows->parser, on_field, NULL, rows);
    while (rows->count > 0 && !rows->field[rows->count - 1][0])
        rows->count--;
}

/* A spreadsheet writes these in place of a value. */
static bool is_failed_cell(const char *text)
{
    static const char *const marks[] = {"#N/A",  "#NAME?", "#DIV/0!", "#VALUE!", "#NUM!",
                                        "#REF!", "#NULL!", "#NV",     "#WERT!"};
    for (size_t i = 0; text[0] == '#' && i < COUNT_OF(marks); i++)
        if (strncmp(text, marks[i], strlen(marks[i])) == 0)
            return true;
    return false;
}

/* The length of the comment mark that `line` starts with, or 0. */
static size_t comment_mark(const char *line)
{
    size_t indent = strspn(line, " \t");
    size_t mark = strspn(line + indent, strncmp(line + indent, "//", 2) == 0 ? "/" : "#%");
    return mark && !is_failed_cell(line + indent) ? indent + mark : 0;
}

/* The separator that Excel's "sep=;" names, or 0. */
static char named_separator(const char *line)
{
    line += line[0] == '"';
    bool named = strncmp(line, "sep=", 4) == 0 && line[4] && strchr(",;\t| ", line[4]);
    return named ? line[4] : '\0';
}

/* How many numbers the first lines hold when split at `separator`. */
static long count_numbers(struct text_rows *rows, char separator, char *scratch)
{
    long numbers = 0;
    memcpy(scratch, rows->ahead.data, rows->ahead.length);
    for (size_t at = 0; at < rows->ahead.length; at += strlen(rows->ahead.data + at) + 1) {
        if (comment_mark(scratch + at))
            continue;
        split(rows, scratch + at, separator);
        double value = 0;
        for (int i = 0; rows->count > 1 && i < rows->count; i++)
            numbers += text_number(rows->field[i], true, &value);
    }
    return numbers;
}

/* The comma loses ties, since "0,5;1,5" holds two numbers either way. Spaces must win
 * clearly, since they also split a table of tabs, and find a few more numbers in its title. */
static void find_separator(struct text_rows *rows)
{
    rows->separator = named_separator(strbuf_text(&rows->ahead));
    if (rows->separator || rows->ahead.length == 0)
        return;
    char *scratch = mem_alloc(rows->ahead.length, 1);
    if (!scratch)
        rows->failed = !diag_no_memory(rows->diag);
    long most = 0;
    rows->separator = ',';
    for (const char *candidate = "\t;| ,"; *candidate && !rows->failed; candidate++) {
        long numbers = count_numbers(rows, *candidate, scratch);
        if (numbers > most + (*candidate == ' ' ? most / 2 : 0)) {
            most = numbers;
            rows->separator = *candidate;
        }
    }
    mem_free(scratch);
}

static void read_ahead(struct text_rows *rows)
{
    const char *line = NULL;
    for (int lines = 0; lines < LINES_AHEAD && rows->ahead.length < BYTES_AHEAD;) {
        if (rows->ahead.failed || !(line = text_line(rows->file)))
            break;
        strbuf_append(&rows->ahead, line, strlen(line) + 1);
        lines += line[0] && !comment_mark(line);
    }
    if (rows->ahead.failed)
        rows->failed = !diag_no_memory(rows->diag);
}

struct text_rows *text_rows_open(const char *path, size_t limit, struct diag *diag)
{
    struct text_rows *rows = MEM_NEW(struct text_rows, 1);
    if (!rows) {
        (void)diag_no_memory(diag);
        return NULL;
    }
    rows->diag = diag;
    csv_init(&rows->parser, CSV_EMPTY_IS_NULL);
    csv_set_blk_size(&rows->parser, FIELD_STEP);
    rows->file = text_open(path, limit, diag);
    if (rows->file)
        read_ahead(rows);
    if (rows->file && !rows->failed)
        find_separator(rows);
    if (rows->file && !rows->failed)
        return rows;
    text_rows_close(rows);
    return NULL;
}

static char *next_line(struct text_rows *rows)
{
    rows->line++;
    if (rows->ahead_at >= rows->ahead.length)
        return text_line(rows->file);
    char *line = rows->ahead.data + rows->ahead_at;
    rows->ahead_at += strlen(line) + 1;
    return line;
}

bool text_rows_next(struct text_rows *rows, struct text_row *row)
{
    for (char *line; !rows->failed && (line = next_line(rows));) {
        bool fence = strncmp(line, "```", 3) == 0;
        if (fence || (rows->line == 1 && named_separator(line)))
            continue;
        size_t mark = comment_mark(line);
        split(rows, line + mark, rows->separator);
        *row = (struct text_row){rows->line, rows->count, rows->field, mark > 0, rows->separator};
        if (rows->count > 0)
            return !rows->failed;
    }
    return false;
}

bool text_rows_close(struct text_rows *rows)
{
    if (!rows)
        return true;
    bool good = text_close(rows->file) && !rows->failed;
    csv_free(&rows->parser);
    strbuf_free(&rows->ahead);
    mem_free(rows->field);
    mem_free(rows);
    return good;
}
