/* Tables of numbers, as people and spreadsheets save them: any common encoding and line end;
 * commas, semicolons, tabs or spaces; decimal commas; quotes; titles, comments and blank rows. */
#ifndef BASE_TABLE_H
#define BASE_TABLE_H

#include "base/diag.h"
#include "base/mem.h"

struct table {
    struct arena arena;
    size_t rows;
    int columns;
    double *value; /* [row][column] */
    int *line;     /* [row]: where it stands in the file */
    char **header; /* [column]: the heading, or "" */
    char **unit;   /* [column]: the unit in the heading, as in "depth (nm)" or "phase/rad", or "" */
};

/* Refuses a file that is ambiguous, ragged, or has fewer than `least_columns` columns. */
bool table_read(const char *path, int least_columns, struct table *table, struct diag *diag);
void table_free(struct table *table);

#endif
