/* Test objects as a printer can make them: a stencil, or for phase input a relief. */
#ifndef EXPORT_PRINT_OBJECT_H
#define EXPORT_PRINT_OBJECT_H

#include "export/print/plate.h"

/* Arrays are [row][column], row 0 at the top, over the design's input size. */
struct object {
    struct shape shape;
    uint8_t *grey; /* the picture that it shows */
    float *height; /* millimetres; 0 for a hole */
    int bridges;
};

/* Of the object's plate, in millimetres. */
double object_thickness(const struct design *design, int stack, const struct medium *medium);
/* False when memory runs out. */
bool object_make(const struct stack *stack, const uint8_t *grey, struct shape shape,
                 struct object *object);
void object_free(struct object *object);

#endif
