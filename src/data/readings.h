/* Reading what a bench recorded: one row, or one frame of an array, for each image. */
#ifndef DATA_READINGS_H
#define DATA_READINGS_H

#include "ir/dataset.h"
#include "ir/design.h"
#include "ir/readings.h"

/* `path` is a table in text, a .npy, a .mat, or a stack or folder of pictures. The labels are a
 * column of it, or its subfolders, unless `labels_path` names a file of their own. Only the classes
 * of `data` are used. The arrays go in `arena`. */
bool readings_load(const struct design *design, const struct dataset *data, const char *path,
                   const char *labels_path, struct arena *arena, struct readings *readings,
                   struct diag *diag);

#endif
