/* The fits of a pass that trains on a basis of the images. */
#ifndef PASSES_BASIS_SCHEDULE_H
#define PASSES_BASIS_SCHEDULE_H

#include "passes/defaults.h"

/* Makes a fit's steps send so many fields, and take as many images as a part of that time allows.
 */
void basis_schedule_convert(struct fit *fit, struct subject subject, int fields);
/* What the design has not settled itself, a basis may: where it saves a fair time. */
bool basis_schedule_suits(struct subject subject, double epochs);
/* A basis cannot teach what its axes miss. So unless it was asked for, the images themselves
 * follow, in rounds that double for as long as they gain. */
void basis_schedule_training(struct schedule *schedule, struct subject subject, bool fresh);
void basis_schedule_hardening(struct schedule *schedule, struct subject subject);
/* It should only if the model makes little use of what the basis misses. */
bool basis_schedule_may_harden(struct subject subject);

#endif
