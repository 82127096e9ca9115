/* What takes the steps of a fit: the processor, or a card that keeps the whole step to itself. */
#ifndef ENGINE_STEPPER_H
#define ENGINE_STEPPER_H

#include "engine/stepper_ops.h"

/* `fit` and `images` are borrowed. Free it even if this fails. */
bool stepper_new(struct stepper *stepper, struct engine *engine, const struct fit *fit,
                 const struct images *images, const struct model *start);
void stepper_free(struct stepper *stepper);

#endif
