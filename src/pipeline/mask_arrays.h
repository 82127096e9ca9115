/* Which arrays of a .npy, .npz or .mat file are the masks, and how their axes run. */
#ifndef PIPELINE_MASK_ARRAYS_H
#define PIPELINE_MASK_ARRAYS_H

#include "base/mat.h"
#include "data/array.h"
#include "ir/model.h"

/* The masks that are one array, or an array each. */
struct mask_arrays {
    int stacks; /* 1, or as many as were asked for */
    size_t count;
    struct array *array; /* [count], in the order of the masks */
    /* For each axis of an array: how far one step along it is in [stack][layer][row][column]. */
    size_t (*step)[NPY_MAX_DIMENSIONS];
    struct arena arena;
    struct mat_file mat;
};

/* Of `wanted` only the stacks, layers and pixels count. Free the arrays even on failure. */
bool mask_arrays_find(const char *path, struct model_shape wanted, struct mask_arrays *found,
                      struct diag *diag);
void mask_arrays_free(struct mask_arrays *found);

#endif
