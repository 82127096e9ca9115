/* Finding air inside a plate's mesh, or under it. */
#ifndef EXPORT_PRINT_CAVITY_H
#define EXPORT_PRINT_CAVITY_H

#include "export/print/mesh.h"

/* Refuses the mesh in `path` if it has less material under its top than `thickness` says. `array`
 * is where the samples lie in the file's coordinates, and `bed` the z of its flat face. */
bool cavity_check(mesh_reader *read, const char *path, struct box array, double bed,
                  struct shape shape, const float *thickness, struct diag *diag);

#endif
