/* What the columns of a table of pictures are, from its header or else from their number. */
#include "data/csv_columns.h"

#include "base/numeric.h"
#include "data/picture.h"

#include <stdlib.h>
#include <string.h>

enum { LEAST_PIXELS = 4, LONGEST_INDEX = 9 };

static const char digits[] = "0123456789";

bool columns_are_data(const struct text_row *row)
{
    int numbers = 0, needed = MAX(row->count / 2, LEAST_PIXELS - 1);
    double value;
    for (int i = 0; i < row->count && numbers < needed; i++)
        numbers += field_number(row, i, &value);
    return numbers == needed && row->count >= LEAST_PIXELS;
}

bool columns_are_numbered(const struct text_row *row)
{
    double value, next = -1;
    for (int i = 0; i < row->count; i++) {
        if (!field_number(row, i, &value))
            continue;
        if (next < 0 ? value != 0 && value != 1 : value != next)
            return false;
        next = value + 1;
    }
    return next >= LEAST_PIXELS;
}

/* 0 for a name that is not a label's. The likeliest have the highest rank. */
static int label_rank(const char *name)
{
    static const char *const words[] = {"y",     "character", "letter", "digit",  "category",
                                        "class", "targets",   "target", "labels", "label"};
    for (int i = COUNT_OF(words); i > 0; i--)
        if (name_has_word(name, words[i - 1]) && !(i == 1 && name[1]))
            return i + (text_same(name, words[i - 1]) ? (int)COUNT_OF(words) : 0);
    return 0;
}

static bool names_pixel(const char *name)
{
    return strpbrk(name, digits) && !name_has(name, "unnamed") && !label_rank(name);
}

static bool names_row(const char *name)
{
    return !name[0] || name_has(name, "unnamed") || name_has_word(name, "id") ||
           name_has_word(name, "index") || name_has(name, "imageid") || name_has(name, "file") ||
           name_has(name, "path");
}

int columns_header_rank(const struct text_row *row)
{
    int rank = 0;
    for (int i = 0; i < row->count; i++)
        rank += names_pixel(row->field[i]) + (label_rank(row->field[i]) > 0);
    return rank;
}

/* A pixel's column, with the one or two numbers in its name: "pixel17", or "3x12" for a row and a
 * column. */
struct numbered {
    int column;
    long major, minor;
};

static long next_number(const char **name)
{
    const char *start = *name ? strpbrk(*name, digits) : NULL;
    *name = start ? start + strspn(start, digits) : NULL;
    return start && *name - start <= LONGEST_INDEX ? strtol(start, NULL, 10) : 0;
}

static int by_number(const void *left, const void *right)
{
    const struct numbered *a = left, *b = right;
    if (a->major != b->major)
        return a->major < b->major ? -1 : 1;
    if (a->minor != b->minor)
        return a->minor < b->minor ? -1 : 1;
    return a->column - b->column;
}

struct search {
    struct raw *raw;
    struct place place;
    const struct text_row *first;
    struct columns *columns;
    int pixels;
    int spare, spares; /* the last column that is nothing else, and how many there are */
};

/* R writes no name over its row names. */
static const char *name_at(const struct text_row *header, int count, int column)
{
    column -= count - header->count;
    return column < 0 ? "" : header->field[column];
}

static void find_named(struct search *search, const struct text_row *header)
{
    struct columns *columns = search->columns;
    int best = 0;
    for (int i = 0; i < columns->count; i++) {
        const char *name = name_at(header, columns->count, i);
        if (label_rank(name) > best) {
            best = label_rank(name);
            columns->label = i;
        } else if (text_same(name, "split") || text_same(name, "usage") || text_same(name, "set")) {
            columns->split = i;
        } else if (names_pixel(name)) {
            columns->pixel[search->pixels++] = i;
        } else if (!names_row(name)) {
            search->spare = i;
            search->spares++;
        }
    }
}

/* Puts the pixels in the order of their names, and takes the shape from names such as "3x12". */
static bool order_by_name(struct search *search, const struct text_row *header)
{
    struct columns *columns = search->columns;
    struct numbered *list = ARENA_NEW(&search->raw->arena, struct numbered, search->pixels);
    if (!list)
        return diag_no_memory(search->raw->diag);
    for (int i = 0; i < search->pixels; i++) {
        const char *name = name_at(header, columns->count, columns->pixel[i]);
        list[i].column = columns->pixel[i];
        list[i].major = next_number(&name);
        list[i].minor = next_number(&name);
    }
    qsort(list, search->pixels, sizeof *list, by_number);
    int rows = 1;
    for (int i = 0; i < search->pixels; i++) {
        columns->pixel[i] = list[i].column;
        rows += i > 0 && list[i].major != list[i - 1].major;
        if (i > 0 && list[i].major == list[i - 1].major && list[i].minor == list[i - 1].minor)
            return diag_error(search->raw->diag, ((struct place){search->place.file, header->line}),
                              "give each pixel one column of grey, or use .npz for colour",
                              "columns \"%.40s\" and \"%.40s\" name the same pixel",
                              name_at(header, columns->count, list[i - 1].column),
                              name_at(header, columns->count, list[i].column));
    }
    int across = search->pixels / rows;
    bool grid = rows > 1 && across > 1 && rows * across == search->pixels;
    for (int i = 0; grid && i < search->pixels; i++)
        grid = list[i].minor == list[i % across].minor;
    if (grid)
        columns->shape = (struct shape){across, rows};
    return true;
}

static bool read_header(struct search *search, const struct text_row *header)
{
    struct columns *columns = search->columns;
    if (header->count != columns->count && header->count != columns->count - 1)
        return diag_error(search->raw->diag, search->place, "give every row a value in each column",
                          "this row has %d values, but the header on line %d has %d",
                          columns->count, header->line, header->count);
    find_named(search, header);
    if (search->pixels >= LEAST_PIXELS) {
        if (columns->label < 0 && search->spares == 1)
            columns->label = search->spare;
        return order_by_name(search, header);
    }
    search->pixels = 0;
    for (int i = 0; i < columns->count; i++)
        if (i != columns->label && i != columns->split &&
            name_at(header, columns->count, i)[0] != '\0')
            columns->pixel[search->pixels++] = i;
    return true;
}

/* One more column than a square has is the label, at one end or the other. */
static void take_label_from_end(struct search *search)
{
    struct columns *columns = search->columns;
    columns->label = columns->pixel[0];
    columns->other_label = columns->pixel[--search->pixels];
    columns->pixel++;
}

bool columns_find(struct raw *raw, const char *path, const struct text_row *header,
                  const struct text_row *first, struct columns *columns)
{
    *columns = (struct columns){.count = first->count,
                                .pixel = ARENA_NEW(&raw->arena, int, first->count),
                                .label = -1,
                                .other_label = -1,
                                .split = -1};
    struct search search = {raw, {path, first->line}, first, columns, 0, 0, 0};
    if (!columns->pixel)
        return diag_no_memory(raw->diag);
    if (header->count && !read_header(&search, header))
        return false;
    for (int i = 0; !header->count && i < columns->count; i++)
        if (search.pixels || first->field[i][0])
            columns->pixel[search.pixels++] = i;
        else
            columns->margin++;
    if (shape_area(columns->shape))
        return true;
    if (columns->label < 0 && search.pixels > LEAST_PIXELS &&
        picture_square_side(search.pixels - 1))
        take_label_from_end(&search);
    int side = (int)picture_square_side(search.pixels);
    columns->shape = (struct shape){side, side};
    return side > 1 ||
           diag_error(raw->diag, search.place,
                      "a row is a label and a square picture's greys; for another shape, head the "
                      "columns label, 1x1, 1x2 and so on (row x column)",
                      "the %d columns of pixels do not make a square picture", search.pixels);
}
