/* Running a lesson: steps, reviews on the validation set, and checkpoints. */
#ifndef ENGINE_TRAINER_H
#define ENGINE_TRAINER_H

#include "engine/engine.h"
#include "engine/lesson.h"

/* What the lessons of a pass share. Everything is borrowed. */
struct course {
    struct engine *engine;
    const struct dataset *data;
    const struct checkpoint *resume;                                  /* or NULL */
    bool (*save)(void *context, const struct checkpoint *checkpoint); /* or NULL */
    void *save_context;
    struct pass_result *result; /* the counts and the curve are added to */
    double started;             /* the clock when result->seconds was 0 */
};

/* Replaces `model` with the best on validation, which may be the start. A lesson of a stage before
 * the checkpoint's does nothing. False after reporting an error, or on an interrupt. */
bool trainer_run(const struct course *course, const struct lesson *lesson, struct model *model);

/* The seconds of one core that it takes. */
double trainer_cost(const struct lesson *lesson, const struct dataset *data);

#endif
