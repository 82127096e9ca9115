/* A layer as a 16-bit PNG, a pixel for each neuron: 0 is the lowest level, full scale the highest.
 */
#ifndef EXPORT_PRINT_HEIGHTMAP_H
#define EXPORT_PRINT_HEIGHTMAP_H

#include "export/emitter.h"

bool heightmap_write(const struct stack *stack, int layer, struct folder *folder, const char *name,
                     struct diag *diag);
/* Fills the heights of a surface that has its shape and its memory. */
bool heightmap_read(const struct stack *stack, int layer, const char *path, struct surface *surface,
                    struct diag *diag);

#endif
