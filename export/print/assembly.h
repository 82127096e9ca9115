/* The kit's assembly sheet. */
#ifndef EXPORT_PRINT_ASSEMBLY_H
#define EXPORT_PRINT_ASSEMBLY_H

#include "export/kit.h"
#include "export/print/holder.h"

/* Adds a test object's line to `list`. */
void assembly_list_object(const struct kit_signals *signals, int number, int label, int bridges,
                          struct strbuf *list);
/* `holder` is NULL for a train that has none. */
void assembly_sheet(const struct stack *stack, const struct holder *holder,
                    const struct strbuf *objects, struct strbuf *text);

#endif
