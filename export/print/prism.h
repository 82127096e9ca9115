/* The prism: a coupon that gives n from the angle by which it turns a beam, with only a detector
 * of power. */
#ifndef EXPORT_PRINT_PRISM_H
#define EXPORT_PRINT_PRISM_H

#include "export/print/plate.h"

void prism_sketch(const struct stack *stack, struct sketch *sketch);
/* Adds its part of the assembly sheet. */
void prism_sheet(const struct stack *stack, struct strbuf *text);

#endif
