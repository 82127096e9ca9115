/* The loss of a batch, and its gradient by everything that is trained. */
#ifndef ENGINE_BATCH_H
#define ENGINE_BATCH_H

#include "engine/basis_step.h"
#include "engine/core.h"
#include "engine/step.h"
#include "engine/step_errors.h"
#include "engine/virtual_layer.h"
#include "engine/whitening.h"
#include "nn/head.h"

struct batch;

/* `fit` and `images` are borrowed. NULL when memory runs out. */
struct batch *batch_new(struct engine *engine, const struct fit *fit, const struct images *images);
void batch_free(struct batch *batch);
/* The batch's head, or NULL. */
const struct head *batch_head(const struct batch *batch);
/* The network of its virtual layer, or NULL. A sensor with no head behind it is taught by one. */
const struct network *batch_virtual_layer(const struct batch *batch);

/* What it has made ready, for a stepper that runs its batches itself. */
struct batch_parts {
    struct simulator *simulator;
    struct step_errors *errors;
    const struct whitening *whitening;
    const struct virtual_layer *virtual_layer; /* or NULL */
    const struct basis_step *basis;            /* or NULL */
};
struct batch_parts batch_parts(struct batch *batch);

/* Overwrites the step's gradients. False when memory runs out. */
bool batch_run(struct batch *batch, const struct step *step, struct outcome *outcome);

#endif
