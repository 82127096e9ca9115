/* The parts of the printing back end; see `struct backend` for what each does. */
#ifndef EXPORT_PRINT_PRINT_H
#define EXPORT_PRINT_PRINT_H

#include "export/backend.h"
#include "base/units.h"

/* A length in metres as text, for use as an argument. */
#define LENGTH_TEXT(metres) (units_show(UNIT_LENGTH, (metres)).text)

bool print_describe(const struct design *design, int stack, struct medium *medium,
                    struct diag *diag);
void print_sheet(const struct stack *stack, struct strbuf *text);
/* The slicer's settings, which the build sheet and the kit's assembly sheet both give. */
void print_sheet_slicer(const struct stack *stack, struct strbuf *text);

#endif
