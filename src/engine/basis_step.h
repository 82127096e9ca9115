/* A step of training on a basis. The optics are linear, so a few dozen fields give the readings of
 * thousands of images. Most of the fields are the images' principal axes. The rest are probes: what
 * the axes miss of a few images, which every image gets with random signs, so that the masks learn
 * to bear that remainder as noise. */
#ifndef ENGINE_BASIS_STEP_H
#define ENGINE_BASIS_STEP_H

#include "device/device.h"
#include "engine/basis.h"
#include "engine/fit.h"
#include "engine/step.h"
#include "nn/head.h"

struct basis_step;

/* Everything is borrowed. NULL when memory runs out. */
struct basis_step *basis_step_new(struct simulator *simulator, const struct fit *fit,
                                  const struct images *images, struct pool *pool);
void basis_step_free(struct basis_step *own);
const struct head *basis_step_head(const struct basis_step *own);

/* What a step is made of, for a card that takes it itself. On rank 0. */
const struct basis *basis_step_basis(const struct basis_step *own);
/* The share of an axis's part of the gradient that whitening leaves. */
float basis_step_kept(const struct basis_step *own, int axis);
/* One of a step's images; and the one whose remainder is a probe, given the sampler's draw. */
struct draw basis_step_image(const struct basis_step *own, uint64_t step, int sample);
struct draw basis_step_probe(const struct basis_step *own, uint64_t step, struct draw drawn);
/* The first bits of its branch for a sample are the signs of that sample's probes. */
struct random basis_step_signs(const struct basis_step *own, uint64_t step);

/* These are for all ranks together. Each sends a portion of the fields; rank 0 has the images. */
void basis_step_share(struct basis_step *own);
/* Adds to the simulator's sums. All the fields meet the same `unit`, which has the noise too. */
bool basis_step_run(struct basis_step *own, const struct step *step, const struct unit *unit,
                    struct outcome *outcome);

#endif
