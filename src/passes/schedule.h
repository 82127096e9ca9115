/* How each pass trains: the design's settings, and the compiler's choices where it is silent. */
#ifndef PASSES_SCHEDULE_H
#define PASSES_SCHEDULE_H

#include "passes/basis_schedule.h"

/* `fresh` is false when training starts from another model. */
void schedule_for_training(struct schedule *schedule, struct subject subject, bool fresh);
struct fit fit_for_quantizing(struct subject subject);
/* To follow it, where the levels have cost much of the accuracy. */
struct fit fit_for_recovering(struct subject subject);
void schedule_for_hardening(struct schedule *schedule, struct subject subject, bool on_basis);
/* A short fine-tune to follow `last`, as finely sampled as verification, and through the slices of
 * tall relief. */
struct fit fit_for_refining(const struct fit *last);

/* The finest scalar plan: verification's, but for the full-wave model. */
struct plan schedule_fine_plan(struct subject subject);
/* The plan by which files are verified, and the test images that its time allows. */
struct plan schedule_verify_plan(struct subject subject);
size_t schedule_verify_count(struct subject subject);

#endif
