/* How each pass trains: the design's settings, and the compiler's choices where it is silent. */
#ifndef PASSES_SCHEDULE_H
#define PASSES_SCHEDULE_H

#include "engine/trainer.h"
#include "ir/design.h"
#include "passes/passes.h"

enum { MAX_FITS = 6 };

/* Some fits depend on whether those that run WHILE_GAINING did better on validation. */
enum when { ALWAYS, WHILE_GAINING, UNLESS_GAINED, IF_GAINED };

/* The fits of a pass, in order. They point into this, so it cannot be moved. */
struct schedule {
    int count;
    struct fit fits[MAX_FITS];
    enum when when[MAX_FITS];
    struct network coarse, headless; /* variants of the network */
};

/* `fresh` is false when training starts from another model. */
void schedule_for_training(struct schedule *schedule, struct subject subject, bool fresh);
struct fit fit_for_quantizing(struct subject subject);
/* To follow it, where the levels have cost much of the accuracy. */
struct fit fit_for_recovering(struct subject subject);
/* It should only if the model makes little use of what the basis misses. */
bool schedule_may_harden_on_basis(struct subject subject);
void schedule_for_hardening(struct schedule *schedule, struct subject subject, bool on_basis);
/* A short fine-tune to follow `last`, as finely sampled as verification, and through the slices of
 * tall relief. */
struct fit fit_for_refining(const struct fit *last);

/* The plan by which files are verified, and the test images that its time allows. */
struct plan schedule_verify_plan(struct subject subject);
size_t schedule_verify_count(struct subject subject);
/* The most of `available` images that `seconds` of one core can score, and at least `least`. */
size_t schedule_affordable(const struct plan *plan, size_t available, double seconds, size_t least);

#endif
