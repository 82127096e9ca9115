/* A step of training on a basis. The optics are linear, so a few dozen fields give the readings of
 * thousands of images. Most of the fields are the images' principal axes. The rest are probes: what
 * the axes miss of a few images, which every image gets with random signs, so that the masks learn
 * to bear that remainder as noise. */
#ifndef ENGINE_BASIS_STEP_H
#define ENGINE_BASIS_STEP_H

#include "device/device.h"
#include "engine/fit.h"
#include "engine/step.h"
#include "nn/head.h"

struct basis_step;

/* Everything is borrowed. NULL when memory runs out. */
struct basis_step *basis_step_new(struct simulator *simulator, const struct fit *fit,
                                  const struct images *images, struct pool *pool);
void basis_step_free(struct basis_step *own);
const struct head *basis_step_head(const struct basis_step *own);

/* These are for all ranks together. Each sends a portion of the fields; rank 0 has the images. */
void basis_step_share(struct basis_step *own);
/* Adds to the simulator's sums. All the fields meet the same `unit`, which has the noise too. */
bool basis_step_run(struct basis_step *own, const struct step *step, const struct unit *unit,
                    struct outcome *outcome);

#endif
