/* model.d2nn, which holds each finished pass with the key of its inputs; and the checkpoint of an
 * unfinished one. docs/outputs.md gives the format. */
#ifndef STORE_STATE_H
#define STORE_STATE_H

#include "base/folder.h"
#include "ir/dataset.h"
#include "ir/model.h"
#include "ir/results.h"
#include "store/damage.h"

#define STATE_FILE "model.d2nn"
#define CHECKPOINT_FILE FOLDER_PRIVATE "/checkpoint"

/* The passes that give a model come first. */
enum { MODEL_PASSES = PASS_HARDEN + 1 };

struct pass_record {
    uint64_t key;    /* of its inputs */
    uint64_t scored; /* of what its figures were measured against */
    size_t warning_count;
    const char **warnings; /* which it gave, to give again when it is reused */
};

/* A zeroed state is empty. `results.arena` owns every pointer but the models'. */
struct state {
    struct results results;
    struct pass_record record[PASS_COUNT];
    struct model model[MODEL_PASSES];
    /* The data set with no images in it: its classes, its shapes and where it was. */
    struct dataset outline;
    int levels[MAX_CHANNELS]; /* [stack]: of the medium that the models' levels are in */
    uint64_t from_hash;       /* of the model that training started from; 0 for none */
    bool from_itself;         /* that model was this file's own */
    size_t file_count;        /* what emit wrote */
    struct file_record *files;
    int verified_classes, verified_readings; /* the shape of results.verify.mean_reading */
};

/* Reports damage, or a newer format, as bad input. Free the state even on failure. */
bool state_read(const char *path, struct state *state, struct diag *diag);
/* The same, but reports only READ_FAILED. The state is empty unless the result is READ_WHOLE. */
enum reading state_try_read(const char *path, struct state *state, const char **why,
                            struct diag *diag);
void state_refuse(const char *path, enum reading reading, const char *why, struct diag *diag);
bool state_write(struct state *state, struct folder *folder);
void state_free(struct state *state);

/* Forgets a pass. */
void state_drop(struct state *state, enum pass pass);
/* The model of the last finished pass before `pass`; NULL if there is none. */
const struct model *state_model_before(const struct state *state, enum pass pass);

bool checkpoint_write(struct folder *folder, const char *name, uint64_t key,
                      const struct checkpoint *checkpoint);
/* Sets `*found` if `name` is a whole checkpoint of that key; then its `state` is the caller's
 * to free. False only on a failure of the system. */
bool checkpoint_read(struct folder *folder, const char *name, uint64_t key,
                     struct checkpoint *checkpoint, bool *found, struct diag *diag);

#endif
