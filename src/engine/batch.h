/* The loss of a batch, and its gradient by everything that is trained. */
#ifndef ENGINE_BATCH_H
#define ENGINE_BATCH_H

#include "engine/core.h"
#include "engine/fit.h"
#include "nn/head.h"

struct draw {
    size_t image;
    float weight;
    uint64_t variant; /* its number, if the fit augments */
};

struct step {
    uint64_t number;          /* chooses the errors */
    const struct draw *draws; /* [the fit's batch] */
    /* The loss falls by `price` times the log of the right detector's light over `usual`, and rises
     * with that of the output plane's. A reward
     * in proportion to the light would starve the hard classes to feed the easy ones. */
    double price, usual;
    struct masks_view masks; /* the running statistics of the model's head are updated */
    struct model *gradient;
    /* With a virtual layer, its one mask and that mask's gradient: */
    const struct model *virtual_model;
    struct model *virtual_gradient;
};

/* Weighted means over the batch. `total` is the light in the output plane, where it is read. */
struct outcome {
    double loss, right, total;
};

struct batch;

/* `fit` and `images` are borrowed. NULL when memory runs out. */
struct batch *batch_new(struct engine *engine, const struct fit *fit, const struct images *images);
void batch_free(struct batch *batch);
/* The batch's head, or NULL. */
const struct head *batch_head(const struct batch *batch);
/* The network of its virtual layer, or NULL. A sensor with no head behind it is taught by one. */
const struct network *batch_virtual_layer(const struct batch *batch);

/* Overwrites the step's gradients. False when memory runs out. */
bool batch_run(struct batch *batch, const struct step *step, struct outcome *outcome);

#endif
