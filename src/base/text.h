/* Text as people save it: files in any common encoding, words, numbers, and rows of fields. */
#ifndef BASE_TEXT_H
#define BASE_TEXT_H

#include "base/diag.h"
#include "base/strbuf.h"

/* Files. UTF-8, UTF-16 and Latin-1 (Windows-1252), gzipped or not, all become UTF-8 with no
 * byte-order mark, "\n" for each line end and a plain space for each non-breaking one. A file that
 * cannot be read, is not text, or unpacks to more than `limit` bytes is reported as bad input. */

/* Adds the whole file to `text`. Free that even on failure. */
bool text_read(const char *path, size_t limit, struct strbuf *text, struct diag *diag);

struct text_file;

/* `path` and `diag` are borrowed. NULL after an error. */
struct text_file *text_open(const char *path, size_t limit, struct diag *diag);
/* The next line without its end, to use or change until the next call. NULL at the end of the
 * file, or after an error. */
char *text_line(struct text_file *file);
/* False if there has been an error. Takes NULL. */
bool text_close(struct text_file *file);

/* Words. Case is that of ASCII, in every locale. */

bool text_same(const char *a, const char *b);              /* ignoring case */
bool text_ends_with(const char *text, const char *ending); /* ignoring case */
/* The length of the UTF-8 character at `start`, or 0 if there is none. */
size_t text_character_length(const char *start);
/* Cuts white space from both ends, in place. */
char *text_trim(char *text);
/* The candidate that `word` is likely to be a slip for, or NULL. */
const char *text_nearest(const char *word, const char *const *candidates, size_t count);

/* Numbers, in every locale: decimal, finite and correctly rounded, with an optional sign (U+2212
 * too) and exponent. */

/* Reads the number that `text` starts with, and gives where it ends; NULL if there is none. */
const char *text_scan_number(const char *text, double *value);
/* Reads a text that is one number and nothing else. `decimal_comma` allows "1,5" beside "1.5". */
bool text_number(const char *text, bool decimal_comma, double *value);

/* Rows, streamed. The separator (comma, semicolon, tab, bar, or runs of spaces) is found from the
 * first lines, or from Excel's "sep=" line. Fields lose their quotes and padding. Blank rows, and
 * empty fields at the end of a row, are dropped. Titles and headers are rows like any other. */

struct text_rows;

struct text_row {
    int line;
    int count;
    char **field; /* [count], valid until the next row */
    bool comment; /* the line began with "#", "%" or "//", which is not in field[0] */
    char separator;
};

/* `path` and `diag` are borrowed. NULL after an error. */
struct text_rows *text_rows_open(const char *path, size_t limit, struct diag *diag);
/* False at the end of the file, or after an error. */
bool text_rows_next(struct text_rows *rows, struct text_row *row);
/* False if there has been an error. Takes NULL. */
bool text_rows_close(struct text_rows *rows);

#endif
