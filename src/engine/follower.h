/* The life of every rank but 0. */
#ifndef ENGINE_FOLLOWER_H
#define ENGINE_FOLLOWER_H

#include "base/diag.h"

/* Carries out rank 0's orders until dismissed. Of `diag`, only its interrupts are used. */
void follower_run(struct diag *diag);

#endif
