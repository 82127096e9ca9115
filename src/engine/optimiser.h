/* What is trained, in the form in which it is trained, and Adam's steps on it. */
#ifndef ENGINE_OPTIMISER_H
#define ENGINE_OPTIMISER_H

#include "engine/fit.h"
#include "engine/terms.h"
#include "nn/head.h"

/* All five have the model's layout. */
struct optimiser {
    struct fit fit;
    struct pool *pool;
    const struct head *head; /* or NULL, and then the model's head values stay as they are */
    struct model raw, first, second;
    struct model model;    /* what `raw` stands for */
    struct model gradient; /* by `model`: for the caller to fill in */
    float *aim;            /* for struct mask; or NULL */
};

/* The delays between which a stack's phases are held, if they are: so that tall or blurred relief
 * has no cliffs, and where a turn's end is not the same as its start. */
struct span {
    bool bounded;
    double low, high;
};
struct span optimiser_span(const struct network *network, int stack);

/* Flat masks, and equal weights. A mask is at mid-relief, unless it is fixed or has an open
 * surround: then it is at the level of that. */
void optimiser_flatten(const struct network *network, struct model *model);

/* False when memory runs out. Free the optimiser even then. */
bool optimiser_new(struct optimiser *optimiser, const struct fit *fit, const struct model *start,
                   const struct head *head, struct pool *pool);
void optimiser_free(struct optimiser *optimiser);
/* Brings `model` into step with `raw`. */
void optimiser_decode(struct optimiser *optimiser);
/* Turns `gradient` into the gradient by `raw`. */
void optimiser_chain(struct optimiser *optimiser);
/* Chains, steps and decodes. `number` counts from 0, and `pace` multiplies every rate. */
void optimiser_step(struct optimiser *optimiser, uint64_t number, double pace);

/* The rules of that step, for a card to follow too. */

enum mask_array { ARRAY_PHASE, ARRAY_AMPLITUDE, ARRAY_BIAS, MASK_ARRAYS };

struct trained_array {
    size_t at, count; /* in the vectors; none if it is not trained */
    struct span span; /* with a sigmoid, what it spans */
    bool sigmoid;
    double rate;
};
/* Masks count through [stack][layer]. */
struct trained_array optimiser_array(const struct optimiser *optimiser, size_t mask,
                                     enum mask_array kind);
/* These are 0 for what is not trained. */
double optimiser_head_rate(const struct optimiser *optimiser);
double optimiser_weight_rate(const struct optimiser *optimiser);
struct adam optimiser_adam(uint64_t number);
/* Half the way from a level to its neighbour above, or below. */
float optimiser_aim(const struct medium *medium, struct span span, int level, bool above);

#endif
