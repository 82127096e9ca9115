/* What one step of training is given. */
#ifndef ENGINE_STEP_H
#define ENGINE_STEP_H

#include "optics/mask.h"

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

#endif
