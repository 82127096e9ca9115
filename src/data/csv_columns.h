/* What the columns of a table of pictures are, from its header or else from their number. */
#ifndef DATA_CSV_COLUMNS_H
#define DATA_CSV_COLUMNS_H

#include "base/text.h"
#include "data/raw.h"

struct columns {
    int count;
    int margin; /* with no header: the empty columns on the left */
    int *pixel; /* [pixel], row by row: its column */
    struct shape shape;
    int label;       /* its column, or -1 for none */
    int other_label; /* a column that is as likely to be the label, or -1 */
    int split;       /* a column that says train or test, or -1 */
};

/* Whether a row holds a picture: at least half of it is numbers. */
bool columns_are_data(const struct text_row *row);
/* Whether its numbers count 0, 1, 2 and on, as the header that pandas writes does. */
bool columns_are_numbered(const struct text_row *row);
/* How well a row would serve as a header; the higher the better. */
int columns_header_rank(const struct text_row *row);

/* `first` is the first row of data, in the file `path`. `header` has no fields if there is none. */
bool columns_find(struct raw *raw, const char *path, const struct text_row *header,
                  const struct text_row *first, struct columns *columns);

static inline bool field_number(const struct text_row *row, int column, double *value)
{
    return text_number(row->field[column], row->separator != ',', value);
}

#endif
