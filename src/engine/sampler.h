/* Which images are trained on. Training goes in periods. Uniform sampling walks through one
 * shuffle of the set after another. Importance sampling takes the next stretch of that walk as its
 * pool, draws the doubtful images more often, and weights each by the inverse. With
 * augmentation each place in the walk has its own variant, and it is that which the pool holds. */
#ifndef ENGINE_SAMPLER_H
#define ENGINE_SAMPLER_H

#include "engine/batch.h"

struct sampler {
    struct arena arena;
    const struct fit *fit;
    const struct images *images;
    struct random random;
    size_t period;      /* samples */
    struct draw *draws; /* [period] */
    /* Importance sampling; otherwise the pool is empty: */
    struct images pool;
    size_t *member; /* [pool]: which image of the set it is */
    float *doubt;   /* [pool]: for the caller to fill in */

    struct image_buffer buffer;
    size_t *order;
    uint64_t epoch; /* of `order`, from 1 */
};

/* False when memory runs out. Free its arena even then. */
bool sampler_new(struct sampler *sampler, const struct fit *fit, const struct images *images,
                 struct random random, size_t period, size_t pool);
/* Fills the pool for a period. */
void sampler_gather(struct sampler *sampler, uint64_t period);
/* Fills `draws`, from the doubts if there is a pool. */
void sampler_draw(struct sampler *sampler, uint64_t period);

#endif
