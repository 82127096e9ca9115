/* Triangles, in millimetres, passed on one at a time so that no mesh need be held in memory. */
#ifndef EXPORT_PRINT_MESH_H
#define EXPORT_PRINT_MESH_H

#include "export/print/relief.h"

struct vertex {
    float x, y, z;
};

struct mesh_visitor {
    /* The corners run anticlockwise, seen from outside. */
    void (*triangle)(void *context, const struct vertex corner[3]);
    void *context;
};

typedef bool mesh_reader(const char *path, struct mesh_visitor visitor, struct diag *diag);

/* The closed surface of a relief, with flat plateaus and upright walls. Each edge has two faces
 * that run opposite ways, and shared vertices are the same in every bit. */
void mesh_relief(const struct relief *relief, struct mesh_visitor visitor);
/* The part of it whose vertices lie along the foot and the head of one row, from 0 to `rows`. */
void mesh_row(const struct relief *relief, int row, struct mesh_visitor visitor);
size_t mesh_count(const struct relief *relief);

/* What a relief of random heights needs; smooth ones need fewer. */
#define MESH_TRIANGLES_PER_CELL 9.3
/* The largest layer that is meshed, and the most triangles that are read: more than it can need. */
enum { MESH_MAX_PIXELS = 2048 * 2048, MESH_MAX_TRIANGLES = 16 * MESH_MAX_PIXELS };

#endif
