/* 3MF files of one mesh: the same triangles, at the same coordinates, as in the STL. The build
 * item shifts them into the positive octant, as section 3.3 of the core specification asks. */
#ifndef EXPORT_PRINT_THREEMF_H
#define EXPORT_PRINT_THREEMF_H

#include "base/folder.h"
#include "export/print/mesh.h"

#define THREEMF_NAMESPACE "http://schemas.microsoft.com/3dmanufacturing/core/2015/02"

bool threemf_write(const struct relief *relief, struct folder *folder, const char *name,
                   struct diag *diag);
/* Holds the vertices in memory, and streams the triangles. The build item's shift is left out, and
 * a turn, a mirror or a scale is refused. Every coordinate that the visitor is given is finite. */
bool threemf_read(const char *path, struct mesh_visitor visitor, struct diag *diag);

#endif
