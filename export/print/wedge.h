/* The step wedge: pads of known thickness, for measuring n and k of the material as printed. */
#ifndef EXPORT_PRINT_WEDGE_H
#define EXPORT_PRINT_WEDGE_H

#include "export/print/plate.h"

void wedge_sketch(const struct stack *stack, struct sketch *sketch);
/* Adds its part of the assembly sheet. */
void wedge_sheet(const struct stack *stack, struct strbuf *text);

#endif
