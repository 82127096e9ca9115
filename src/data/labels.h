/* The distinct labels of a data set, which become its classes. */
#ifndef DATA_LABELS_H
#define DATA_LABELS_H

#include "ir/design.h"

enum { MAX_LABEL_LENGTH = 255 };

/* A zeroed table is empty. */
struct labels {
    int count;
    char *name[MAX_CLASSES];          /* UTF-8 */
    double number[MAX_CLASSES];       /* NaN for a word */
    struct place origin[MAX_CLASSES]; /* where each was first seen */
};

/* These give the label's index, adding the label if it is new. */
bool labels_number(struct labels *labels, double number, uint16_t *index, struct place place,
                   struct diag *diag);
bool labels_word(struct labels *labels, const char *word, uint16_t *index, struct place place,
                 struct diag *diag);
/* Names the class whose label is `number`, if there is one. It keeps its place in the order. */
bool labels_rename(struct labels *labels, double number, const char *name, struct diag *diag);

/* Puts numbers first, rising, then words by their bytes. `moved[old index]` is the new index. */
void labels_sort(struct labels *labels, uint16_t moved[MAX_CLASSES]);
void labels_free(struct labels *labels);

#endif
