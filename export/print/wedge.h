/* The step wedge: pads of known thickness, for measuring n and k of the material as printed. */
#ifndef EXPORT_PRINT_WEDGE_H
#define EXPORT_PRINT_WEDGE_H

#include "export/print/plate.h"

/* In millimetres: room for a focused beam, as far as the bed allows. */
double wedge_pad_size(const struct stack *stack);
void wedge_sketch(const struct stack *stack, struct sketch *sketch);
/* Adds its part of the assembly sheet. */
void wedge_sheet(const struct stack *stack, struct strbuf *text);

#endif
