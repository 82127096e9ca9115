/* The three messages that rank 0 sends. Each function writes one or reads it. */
#ifndef ENGINE_PACK_H
#define ENGINE_PACK_H

#include "engine/build.h"
#include "engine/compute.h"
#include "engine/fit.h"
#include "engine/message.h"
#include "engine/step.h"
#include "ir/dataset.h"
#include "optics/flaws.h"

/* What another rank makes its batch or its scorer from. */
struct brief {
    int threads;
    double memory;
    struct compute compute;
    struct fit fit;       /* of a scorer, only the plan */
    struct images images; /* their count, shapes and which arrays they have, but no pixels */
    struct build build;
    const struct unit *unit;
};

/* One rank's portion of a step. Once read, `images` holds just those drawn, in their order. */
struct samples {
    int count;
    const struct draw *draws;
    struct images images;
};

void pack_brief(struct message *message, struct brief *brief);
/* What all ranks have in common: not the draws, nor the gradients. */
void pack_step(struct message *message, struct step *step);
void pack_samples(struct message *message, struct samples *samples);

#endif
