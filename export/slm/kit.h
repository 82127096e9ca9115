/* What the SLM's kit and its guide share. */
#ifndef EXPORT_SLM_KIT_H
#define EXPORT_SLM_KIT_H

#include "export/emitter.h"

enum { RAMP_PERIOD = 16 };

/* Of the lens on layer 1: the free way after it, or the shortest that the pixels can draw. */
double slm_kit_focal_length(const struct stack *stack);
/* The object in whole panel pixels, widened against the foreshortening; 0 x 0 if it cannot fit. */
struct shape slm_kit_object_size(const struct design *design);
/* Writes kit/README.txt. */
bool slm_kit_guide(const struct stack *stack, struct folder *folder, struct diag *diag);

#endif
