/* Which arrays of a .npy, .npz or .mat file are the masks, and how their axes run. */
#ifndef PIPELINE_MASK_ARRAYS_H
#define PIPELINE_MASK_ARRAYS_H

#include "base/mat.h"
#include "data/array.h"
#include "ir/model.h"

/* An array, and the masks that it holds: `stacks` from `stack` on, and `layers` from `layer` on. */
struct mask_array {
    const struct array *array;
    int stack, stacks, layer, layers;
    /* For each of its axes: how far one step along it is in [stack][layer][row][column]. */
    size_t step[NPY_MAX_DIMENSIONS];
};

/* The masks are one array, an array for each layer, or an array each. */
struct mask_arrays {
    int stacks; /* 1, or as many as were asked for */
    size_t count;
    struct mask_array *list;
    struct arena arena;
    struct mat_file mat;
};

/* Whether all layers have the same pixels, so that one array can hold them. */
bool mask_arrays_alike(const struct model_shape *shape);

/* Of `wanted` only the stacks, layers and pixels count. Free the arrays even on failure. */
bool mask_arrays_find(const char *path, struct model_shape wanted, struct mask_arrays *found,
                      struct diag *diag);
void mask_arrays_free(struct mask_arrays *found);

#endif
