/* A file of readings, of labels, or of both, as the readers of text and of arrays fill it in. */
#ifndef DATA_RECORDING_H
#define DATA_RECORDING_H

#include "base/strbuf.h"
#include "ir/dataset.h"

enum { MAX_RECORDED_VALUES = 1 << 28 };

/* A column that may hold the labels. */
struct label_column {
    int index;
    struct strbuf labels; /* uint16_t [row] */
    bool varied;
    int first_row_astray; /* the first row, from 1, that names no class; 0 for none */
    char astray[64];      /* what it holds */
};

struct recording {
    const char *path;
    const struct dataset *data;
    struct diag *diag;
    struct shape cells; /* the readings of a row; 0 x 0 in a file of labels */
    bool labelled;

    size_t rows;
    struct strbuf values; /* float [row][column]; NaN for a word in a label column */
    struct strbuf lines;  /* int [row]; empty for an array */
    int label_column_count;
    struct label_column label_columns[2];
};

static inline int recording_columns(const struct recording *recording)
{
    return (int)shape_area(recording->cells) + recording->labelled;
}

/* The labels are in `column`; or, if that is negative, in the first or the last. */
void recording_expect_labels(struct recording *recording, int column);
/* The class that a word or number names, or -1. */
int recording_class(const struct recording *recording, const char *text);
/* Adds the entry of a label column for the row that is being read. */
void recording_add_label(struct recording *recording, struct label_column *column,
                         const char *text);
/* Reports that `found`, such as "this row has 3 values", is not what the design needs. False. */
bool recording_misfit(const struct recording *recording, int line, const char *found);

bool recording_read_text(struct recording *recording);
/* From a stack or a folder of pictures. */
bool recording_read_frames(struct recording *recording);

#endif
