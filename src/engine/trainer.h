/* Running a fit: steps, reviews on the validation set, and checkpoints. */
#ifndef ENGINE_TRAINER_H
#define ENGINE_TRAINER_H

#include "engine/engine.h"
#include "engine/fit.h"

/* What the fits of a pass share. Everything is borrowed. */
struct training {
    struct engine *engine;
    const struct dataset *data;
    const struct checkpoint *resume;                                  /* or NULL */
    bool (*save)(void *context, const struct checkpoint *checkpoint); /* or NULL */
    void *save_context;
    struct pass_result *result; /* the counts and the curve are added to */
    struct place rate_place;    /* where the design gives the rate */
    double started;             /* the clock when result->seconds was 0 */
};

/* Replaces `model` with the best on validation, which may be the start. A fit of a stage before
 * the checkpoint's does nothing. False after reporting an error, or on an interrupt. */
bool trainer_run(const struct training *training, const struct fit *fit, struct model *model);

/* The seconds of one core that it takes. */
double trainer_cost(const struct fit *fit, const struct dataset *data);

#endif
