/* Picks a table's headings from the rows above its numbers, and reads the units in them. */
#include "base/table_heading.h"

#include "base/mem.h"
#include "base/numeric.h"
#include "base/units.h"

#include <string.h>
#include <strings.h>

/* Units that base/units does not know, with the name under which each is given. */
static const char *const other_units[][2] = {
    {"micron", "um"},      {"microns", "um"},    {"micrometer", "um"},
    {"micrometers", "um"}, {"micrometre", "um"}, {"micrometres", "um"},
    {"nanometer", "nm"},   {"nanometers", "nm"}, {"nanometre", "nm"},
    {"nanometres", "nm"},  {"radian", "rad"},    {"radians", "rad"},
    {"degree", "deg"},     {"degrees", "deg"},   {"waves", "waves"},
    {"cycles", "cycles"},  {"turns", "turns"},   {"%", "%"},
    {"Hz", "Hz"},          {"eV", "eV"},         {"1/cm", "1/cm"},
    {"cm-1", "1/cm"},      {"cm^-1", "1/cm"},    {"cm\u207b\u00b9", "1/cm"},
    {"\u039cm", "um"}, /* in a heading that was put in capitals */
};

/* NULL if `text` is no unit. */
static const char *known_unit(const char *text)
{
    for (size_t i = 0; i < COUNT_OF(other_units); i++)
        if (text_same(text, other_units[i][0]))
            return other_units[i][1];
    double scale = 0;
    bool known = units_scale(UNIT_LENGTH, text, &scale) || units_scale(UNIT_ANGLE, text, &scale) ||
                 units_scale(UNIT_FREQUENCY, text, &scale);
    return known ? text : NULL;
}

/* Adds as many whole characters as fit, with full-width forms as ASCII. */
static void append(char heading[HEADING_SIZE], const char *text)
{
    size_t length = strlen(heading);
    for (const unsigned char *c = (const unsigned char *)text; *c; c++) {
        if ((*c & 0xC0) != 0x80 && length + 5 > HEADING_SIZE)
            break;
        bool full_width = c[0] == 0xEF && c[1] == 0xBC && c[2] > 0x80;
        heading[length++] = (char)(full_width ? c[2] - 0x60 : *c);
        c += full_width ? 2 : 0;
    }
    heading[length] = '\0';
}

/* What follows "/", "_", a comma or a space, if it is a unit and not part of "532 nm". */
static const char *trailing_unit(const char *heading)
{
    if (known_unit(heading))
        return heading;
    for (const char *at = heading; (at = strpbrk(at, "/_, ")); at++)
        if (known_unit(at + 1) && (at == heading || at[-1] < '0' || at[-1] > '9'))
            return at + 1;
    return "";
}

static void find_unit(const char *heading, char unit[HEADING_SIZE])
{
    char copy[HEADING_SIZE] = "";
    append(copy, heading);
    const char *found = trailing_unit(copy);
    for (char *open = strpbrk(copy, "(["); open && !known_unit(found);) {
        char *close = open + strcspn(open, ")]"), *next = strpbrk(close, "([");
        *close = '\0';
        found = text_trim(open + 1);
        open = next;
    }
    unit[0] = '\0';
    append(unit, known_unit(found) ? known_unit(found) : found);
}

static bool has_known_unit(const struct heading_row *row)
{
    char unit[HEADING_SIZE];
    for (int i = 0; i < row->count; i++) {
        find_unit(row->text[i], unit);
        if (known_unit(unit))
            return true;
    }
    return false;
}

/* Where spaces part the columns, "depth (nm)" and "depth in nm" arrive in pieces. */
static bool continues_heading(const struct heading_row *row, const char *field)
{
    if (row->separator != ' ' || row->count == 0)
        return false;
    const char *last = row->text[row->count - 1];
    if (strchr("([", last[0]) || known_unit(last)) /* a row of units */
        return false;
    return strchr("([/", field[0]) || text_same(field, "in") || known_unit(field);
}

static void copy_row(struct heading_row *copy, const struct text_row *row)
{
    *copy = (struct heading_row){
        .line = row->line, .comment = row->comment, .separator = row->separator};
    for (int i = 0; i < row->count && copy->count < TABLE_MOST_COLUMNS; i++) {
        double value = 0;
        copy->has_number |= text_number(row->field[i], true, &value);
        if (continues_heading(copy, row->field[i]))
            append(copy->text[copy->count - 1], " ");
        else
            copy->count++;
        char *text = copy->text[copy->count - 1];
        append(text, row->field[i]);
        if (text_ends_with(text, ",") || text_ends_with(text, ";"))
            text[strlen(text) - 1] = '\0';
    }
}

static bool is_rule(const struct text_row *row)
{
    for (int i = 0; i < row->count; i++)
        if (row->field[i][strspn(row->field[i], "-=:+_*")])
            return false;
    return true;
}

bool preamble_add(struct preamble *preamble, const struct text_row *row)
{
    if (is_rule(row))
        return true;
    if (!preamble->rows && !(preamble->rows = MEM_NEW(struct heading_row, PREAMBLE_ROWS)))
        return false;
    if (preamble->count == PREAMBLE_ROWS)
        memmove(preamble->rows, preamble->rows + 1, --preamble->count * sizeof *preamble->rows);
    copy_row(&preamble->rows[preamble->count++], row);
    return true;
}

void preamble_free(struct preamble *preamble)
{
    mem_free(preamble->rows);
    *preamble = (struct preamble){0};
}

/* Whether a row holds nothing but units, as in "nm, -, -". */
static bool is_unit_row(const struct heading_row *row)
{
    for (int i = 0; i < row->count; i++) {
        const char *text = row->text[i];
        if (!strchr("([-", text[0]) && !known_unit(text) && !text_same(text, "a.u."))
            return false;
    }
    return true;
}

static bool fits(const struct heading_row *row, int numeric, int width)
{
    return row->count >= numeric && (row->separator != ' ' || row->count <= width);
}

/* The last row that fits the columns; but a remark with no unit gives way to a row above it. */
static const struct heading_row *choose_row(const struct preamble *preamble, int numeric, int width)
{
    const struct heading_row *chosen = NULL;
    for (int i = preamble->count - 1; i >= 0; i--) {
        const struct heading_row *row = &preamble->rows[i];
        if (!fits(row, numeric, width) || row->has_number)
            continue;
        if (!row->comment || has_known_unit(row))
            return row;
        chosen = chosen ? chosen : row;
    }
    return chosen;
}

/* With no row of headings, the last row above the numbers may be a sign of a misreading. */
static bool check_last_row(const struct heading_row *row, int numeric, const char *path,
                           struct diag *diag)
{
    struct place place = {path, row->line};
    if (!row->comment && row->separator == ',' && row->count > 1 && row->count < numeric)
        return diag_error(diag, place,
                          "with decimal commas, put semicolons between the columns; start a "
                          "remark with #",
                          "there are %d headings for %d columns", row->count, numeric);
    if (has_known_unit(row))
        diag_warning(diag, place, "give one heading for each column, with commas or tabs between",
                     "the unit on line %d of %s belongs to no column, and is not used", row->line,
                     path);
    return true;
}

/* A row with a number but too few cells may be the first of the data. Under headings that commas,
 * semicolons or tabs part, it can hardly be a title. `headings` may be NULL. */
static bool check_short_rows(const struct preamble *preamble, const struct heading_row *headings,
                             int numeric, const char *path, struct diag *diag)
{
    const char *hint = "fill in every cell, or start the row with # if it is a remark";
    const struct heading_row *end = preamble->rows + preamble->count;
    for (const struct heading_row *row = headings ? headings : preamble->rows; row < end; row++) {
        if (row->comment || !row->has_number || row->count >= numeric)
            continue;
        struct place place = {path, row->line};
        if (headings && !headings->comment && headings->separator != ' ')
            return diag_error(diag, place, hint, "column %d has no value in this row",
                              row->count + 1);
        diag_warning(diag, place, hint, "line %d of %s has too few cells, and is taken for a title",
                     row->line, path);
    }
    return true;
}

bool preamble_headings(const struct preamble *preamble, int numeric, int width, const char *path,
                       struct headings *headings, struct diag *diag)
{
    memset(headings, 0, sizeof *headings);
    if (preamble->count == 0)
        return true;
    const struct heading_row *last = &preamble->rows[preamble->count - 1];
    if (!last->comment && last->has_number && last->count >= numeric)
        return diag_error(diag, ((struct place){path, last->line}),
                          "mend its cells, or start it with # if it is a remark",
                          "this row is neither headings nor numbers");
    struct preamble above = {preamble->count - is_unit_row(last), preamble->rows};
    const struct heading_row *row = choose_row(&above, numeric, width);
    if (!check_short_rows(preamble, row, numeric, path, diag))
        return false;
    if (!row && !(is_unit_row(last) && fits(last, numeric, width)))
        return check_last_row(last, numeric, path, diag);
    for (int i = 0; i < width; i++) {
        append(headings->text[i], row ? row->text[i] : "");
        find_unit(headings->text[i], headings->unit[i]);
        if (above.count < preamble->count && !strchr("-", last->text[i][0]))
            find_unit(last->text[i], headings->unit[i]);
    }
    return true;
}

static bool is_letter(char c)
{
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
}

bool heading_has_word(const char *heading, const char *word)
{
    size_t length = strlen(word);
    for (const char *at = heading; *at; at++)
        if ((at == heading || !is_letter(at[-1])) && strncasecmp(at, word, length) == 0 &&
            !is_letter(at[length]))
            return true;
    return false;
}
