/* Steps that stay on a card. The samples' tickets and drawn errors go to it, and only the steps'
 * outcomes come back. */
#ifndef ENGINE_CARD_STEPPER_H
#define ENGINE_CARD_STEPPER_H

#include "engine/stepper_ops.h"

/* Gives the stepper a card's operations, if its batch runs on a card that can do the rest too.
 * False when the host's memory runs out, or the card has failed. */
bool card_stepper_take_over(struct stepper *stepper);
void card_stepper_free(struct card_stepper *own);

#endif
