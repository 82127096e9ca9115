/* Scoring that stays on a card, directly or through the input-to-detector matrix. Images go to it,
 * and a few numbers for each come back. */
#ifndef ENGINE_CARD_SCORER_H
#define ENGINE_CARD_SCORER_H

#include "device/card.h"
#include "engine/judge.h"

/* All is borrowed. */
struct card_scoring {
    struct simulator *simulator; /* with its masks set */
    const struct model *model;
    const struct unit *unit;
    const struct images *like; /* has the shapes of those to be scored */
    size_t images;
    size_t lit_count; /* the cells that the matrix is to have; 0 for the direct way */
    const size_t *lit;
    const struct basis *basis; /* whose axes, if it has any, stand for those cells */
};

struct card_scorer;

/* What returns a bool here is false when the host's memory runs out, or the card has failed. */

/* Makes none unless the simulator is on a card that has room, and the task's loss. */
bool card_scorer_new(struct card_scorer **scorer, const struct card_scoring *scoring);
void card_scorer_free(struct card_scorer *scorer);

/* The cells of its matrix, which must all be filled in first; 0 if it goes the direct way. */
size_t card_scorer_columns(const struct card_scorer *scorer);
/* Fills in some more, and moves `done` on. */
bool card_scorer_fill(const struct card_scorer *scorer, size_t *done);
/* Gives the judge some more of the images, after those that it has had. */
bool card_scorer_judge(struct card_scorer *scorer, const struct images *images,
                       struct judge *judge);

#endif
