/* MATLAB's .mat files, of versions 4, 5 to 7, and 7.3. */
#ifndef BASE_MAT_H
#define BASE_MAT_H

#include "base/mem.h"
#include "base/npy.h"

enum { MAT_MOST_ARRAYS = 256 };

/* A variable, or a field of a structure such as "train.images". Its items are in Fortran order. A
 * row or a column has one dimension, and a lone value none. Characters, and cells of them, are a
 * list of words. What holds neither words nor numbers has no items, and is of kind 'V'. */
struct mat_array {
    const char *name;
    struct npy layout;
    const uint8_t *items;
};

struct mat_file {
    size_t count;
    struct mat_array *array;
    struct arena arena;
    size_t variable_count;
    struct matvar_t **variable;
};

bool mat_is_name(const char *name);
/* Reads the whole file into memory. Free it even on failure. */
bool mat_read(const char *path, struct mat_file *file, struct diag *diag);
void mat_free(struct mat_file *file);

#endif
