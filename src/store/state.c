/* The state of a build, and reading it from model.d2nn in whichever format. */
#include "store/formats.h"

#include "base/numeric.h"
#include "store/damage.h"

#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

/* Whether the models have one shape, and only levels that their media have. */
static bool models_agree(const struct state *state)
{
    const struct model *first = &state->model[PASS_TRAIN];
    for (int pass = 0; pass < MODEL_PASSES; pass++) {
        const struct model *model = &state->model[pass];
        if (!state->results.pass[pass].done)
            continue;
        if (!model_shapes_equal(model_shape_of(model), model_shape_of(first)))
            return false;
        for (size_t i = 0; model->level && i < model_neurons(model); i++)
            if (model->level[i] >= state->levels[i / model_offset(model, 1, 0)])
                return false;
    }
    return true;
}

static bool has_gain(const struct state *state)
{
    for (const struct model *model = state->model; model < state->model + MODEL_PASSES; model++)
        for (size_t i = 0; model->amplitude && i < model_neurons(model); i++)
            if (!(fabsf(model->amplitude[i]) <= 1))
                return true;
    return false;
}

static bool makes_sense(const struct state *state)
{
    const struct model *model = &state->model[PASS_TRAIN];
    const uint16_t *predictions = state->results.verify.predictions;
    for (size_t i = 0; predictions && i < state->results.pass[PASS_VERIFY].test.samples; i++)
        if (predictions[i] >= state->verified_classes)
            return false;
    for (size_t i = 0; i < state->file_count; i++)
        if (!folder_name_is_inside(state->files[i].name))
            return false;
    return shape_area(state->outline.test.shape) && model->stacks && model->channels &&
           (model->phase || model->amplitude || !model->layers);
}

static bool has_format1_magic(const char *path)
{
    char start[FORMAT1_MAGIC_SIZE];
    FILE *file = fopen(path, "rb");
    bool found = file && fread(start, sizeof start, 1, file) == 1 &&
                 memcmp(start, FORMAT1_MAGIC, sizeof start) == 0;
    if (file)
        fclose(file);
    return found;
}

static enum reading read_any_format(const char *path, struct state *state, const char **why,
                                    struct diag *diag)
{
    struct stat status;
    bool found = stat(path, &status) == 0;
    *why = "it is not a plain file";
    if (found && !S_ISREG(status.st_mode))
        return READ_DAMAGED;
    if (found && has_format1_magic(path))
        return format1_read(path, (size_t)status.st_size, state, why, diag);
    return container_read(&format2, path, state, &state->results.arena, why, diag);
}

enum reading state_try_read(const char *path, struct state *state, const char **why,
                            struct diag *diag)
{
    *state = (struct state){0};
    enum reading reading = read_any_format(path, state, why, diag);
    if (reading == READ_WHOLE) {
        *why = !makes_sense(state)    ? DAMAGE_CONTENTS
               : !models_agree(state) ? "its models disagree with one another"
               : has_gain(state)      ? "it has an amplitude above 1, which would add light"
                                      : NULL;
        reading = *why ? READ_DAMAGED : READ_WHOLE;
    }
    state->outline.train = state->outline.validation = state->outline.test;
    if (reading != READ_WHOLE)
        state_free(state);
    return reading;
}

void state_refuse(const char *path, enum reading reading, const char *why, struct diag *diag)
{
    if (reading == READ_NEWER)
        (void)diag_error(diag, IN_FILE(path), "use the d2nnc that wrote it, or a later one",
                         "this model has a newer format than d2nnc %s reads", PACKAGE_VERSION);
    if (reading == READ_DAMAGED)
        (void)diag_error(diag, IN_FILE(path), "restore it from a copy, or compile the design again",
                         "this is not a whole model file: %s", why);
}

bool state_read(const char *path, struct state *state, struct diag *diag)
{
    const char *why = NULL;
    enum reading reading = state_try_read(path, state, &why, diag);
    state_refuse(path, reading, why, diag);
    return reading == READ_WHOLE;
}

bool state_write(struct state *state, struct folder *folder)
{
    return container_write(&format2, state, folder, STATE_FILE);
}

void state_free(struct state *state)
{
    for (int pass = 0; pass < MODEL_PASSES; pass++)
        model_free(&state->model[pass]);
    arena_free(&state->results.arena);
    *state = (struct state){0};
}

void state_drop(struct state *state, enum pass pass)
{
    state->results.pass[pass] = (struct pass_result){0};
    state->record[pass] = (struct pass_record){0};
    if ((int)pass < MODEL_PASSES)
        model_free(&state->model[pass]);
    else if (pass == PASS_EMIT)
        state->file_count = 0;
    else if (pass == PASS_VERIFY)
        state->results.verify = (struct verify_result){0};
    else
        state->results.tolerance = (struct tolerance_result){0};
}

const struct model *state_model_before(const struct state *state, enum pass pass)
{
    for (int earlier = MIN((int)pass, MODEL_PASSES) - 1; earlier >= 0; earlier--)
        if (state->results.pass[earlier].done)
            return &state->model[earlier];
    return NULL;
}
