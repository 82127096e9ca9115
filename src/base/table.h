/* Tables of numbers, as people and spreadsheets save them: any common encoding and line end;
 * commas, semicolons, tabs or spaces; decimal commas; quotes; titles, comments and blank rows. */
#ifndef BASE_TABLE_H
#define BASE_TABLE_H

#include "base/diag.h"
#include "base/mem.h"

enum { TABLE_CELL_SHOWN = 40 };

/* A cell that a message may have to name. */
struct table_cell {
    int line; /* 0 for none */
    char text[TABLE_CELL_SHOWN + 1];
    int column; /* in the file, from 1 */
};

struct table {
    struct arena arena;
    const char *path; /* borrowed */
    size_t rows;
    int columns;
    double *value; /* [row][column] */
    int *line;     /* [row]: where it stands in the file */
    char **header; /* [column]: the heading, or "" */
    char **unit;   /* [column]: the unit in the heading, as in "depth (nm)" or "phase/rad", or "" */
    struct table_cell *gap; /* [column]: its first cell that is no number, and is NaN in `value` */
};

/* Refuses a file that is ambiguous, or has fewer than `least_columns` columns. Columns of text
 * before or after the numbers are left out. There is at least one row. */
bool table_read(const char *path, int least_columns, struct table *table, struct diag *diag);
/* The same for up to `most` tables, one below the other, each under its own headings. Free the
 * first `*count`, even on failure. */
bool table_read_several(const char *path, int least_columns, struct table *tables, int most,
                        int *count, struct diag *diag);
/* Refuses a column with a cell that is empty or no number. Call it for each one that is used. */
bool table_check(const struct table *table, int column, struct diag *diag);
void table_free(struct table *table);

/* The column whose heading has one of `words`, in any case, trying them in turn; or -1. */
int table_column(const struct table *table, const char *const *words, size_t count);

#endif
