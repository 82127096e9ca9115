/* The rows above a table's numbers, and the headings and units among them. */
#ifndef BASE_TABLE_HEADING_H
#define BASE_TABLE_HEADING_H

#include "base/text.h"

enum { TABLE_MOST_COLUMNS = 64, HEADING_SIZE = 96, PREAMBLE_ROWS = 6 };

struct heading_row {
    int line, count;
    bool comment, has_number;
    char separator;
    char text[TABLE_MOST_COLUMNS][HEADING_SIZE];
};

/* The last rows before the data, oldest first. A zeroed preamble is empty. */
struct preamble {
    int count;
    struct heading_row *rows;
};

struct headings {
    char text[TABLE_MOST_COLUMNS][HEADING_SIZE], unit[TABLE_MOST_COLUMNS][HEADING_SIZE];
};

/* False when memory runs out. */
bool preamble_add(struct preamble *preamble, const struct text_row *row);
void preamble_free(struct preamble *preamble);

/* The headings of rows of `width` fields, of which the first `numeric` hold all the numbers. They
 * are all "" when the table has none, or after an error. */
bool preamble_headings(const struct preamble *preamble, int numeric, int width, const char *path,
                       struct headings *headings, struct diag *diag);

/* Whether `word` stands in `heading` with no letter on either side, in any case. */
bool heading_has_word(const char *heading, const char *word);

#endif
