/* Arrays on disk, IDX or NumPy, or in memory, and their reading as pictures or labels. */
#ifndef DATA_ARRAY_H
#define DATA_ARRAY_H

#include "base/npy.h"
#include "data/raw.h"
#include "data/stream.h"

/* A zeroed array is absent. */
struct array {
    struct packed packed;
    struct npy layout;
    /* For an array in memory: its items, and how many lie between neighbours along each axis. It is
     * visited in C order. */
    const uint8_t *items;
    size_t stride[NPY_MAX_DIMENSIONS];
    bool from_matlab;
    bool order_assumed; /* its pictures were flattened, perhaps by columns and perhaps by rows */
};

static inline bool array_present(const struct array *array)
{
    return array->packed.path != NULL;
}

/* Reports an error in the array, naming it. False. */
bool array_error(const struct array *array, struct diag *diag, const char *hint, const char *format,
                 ...) DIAG_FORMAT(4);
/* Reads the first bytes of array->packed, and says how many there were. */
bool array_head(const struct array *array, uint8_t head[NPY_MAX_HEADER], size_t *count,
                struct diag *diag);
/* Fills in the array's layout from the header of the .npy in array->packed. */
bool array_read_npy_header(struct array *array, struct diag *diag);

/* Gets `count` items, the first of which is item `first` in the order stored. */
typedef bool array_visitor(void *context, const uint8_t *items, size_t first, size_t count);
/* Refuses pickles, compression bombs, and more items than `most` or than the file can hold. */
bool array_check(const struct array *array, size_t most, struct diag *diag);
/* Goes through an array that has passed that check. */
bool array_visit(const struct array *array, array_visitor *visit, void *context, struct diag *diag);

/* Whether the shape is one that pictures can have. */
bool array_is_pictures(const struct array *array);
/* Reads the arrays that are present into the parts of `raw`, all on one scale of grey. */
bool array_read_pictures(const struct array arrays[PART_COUNT], struct raw *raw);

/* Labels the pile from numbers, words or one-hot rows. */
bool array_read_labels(const struct array *array, struct pile *pile, struct labels *labels,
                       struct diag *diag);
/* Names the classes from a list of words, the first of which is for label 0 (or else 1). */
bool array_read_class_names(const struct array *array, struct labels *labels, struct diag *diag);

#endif
