/* MATLAB's arrays, put in NumPy's order: the pictures along the first axis. */
#ifndef DATA_MATLAB_H
#define DATA_MATLAB_H

#include "base/mat.h"
#include "data/array.h"

/* A view, with MATLAB's own axes. `path` is borrowed. */
struct array matlab_array(const char *path, const struct mat_array *stored);
/* Makes the last axis the first. */
void matlab_bring_last_forward(struct array *array);

/* Drops the name of a structure that holds a whole data set: "data.labels" is no pictures. */
void matlab_shorten_names(struct array *arrays, size_t count);
/* Finds the axis along which the pictures lie in each of these arrays that is MATLAB's. */
bool matlab_arrange(const struct raw *raw, struct array *arrays, size_t count);
/* Warns if these pictures were flattened, and the design does not say how. */
void matlab_name_doubt(const struct raw *raw, const struct array *pictures);

#endif
