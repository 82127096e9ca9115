/* From a design's <head> to its plan. */
#ifndef IR_HEAD_H
#define IR_HEAD_H

#include "ir/design.h"

enum { MAX_HEAD_STEPS = 64 };

/* Checks the head's shapes and sizes, and sets design->head.plan. Call it once the classes are
 * known and the detectors are laid out. With no head it does nothing. */
bool head_finish(struct design *design, struct diag *diag);
/* As in <head type>, or "custom". */
const char *head_type_name(enum head_type type);

#endif
