/* What a card is sent for its steps: images, tickets and sideways errors. Those of several steps go
 * at once, so that no step waits for them. */
#ifndef ENGINE_CARD_FEED_H
#define ENGINE_CARD_FEED_H

#include "device/card.h"
#include "engine/card_images.h"
#include "engine/stepper_ops.h"

struct card_feed {
    struct card *card;
    const struct fit *fit;
    const struct images *source;
    struct batch_parts parts;
    int samples;        /* of a step: the batch, or the images on a basis */
    int rows;           /* those, and then the axes of whitening */
    int chunk;          /* the rows that go at once */
    int tickets_a_step; /* the samples', and then the probes' */
    int most_steps;

    struct card_images images;
    struct image_buffer gathered; /* empty if all the images stay on the card */
    struct gpu_buffer *tickets;   /* [step][ticket] */
    struct gpu_buffer *shifts;    /* [step][list], as card_list_shifts; NULL if nothing moves */
    struct ticket *host_tickets;
    float complex *host_shifts;
    struct unit *moved; /* [the card's chunk] */
};

/* For the stepper's batch, which must be on a card. Check both arenas for failure. */
struct card_feed card_feed_new(struct gpu_arena *buffers, struct arena *arena,
                               const struct stepper *stepper, int chunk);
void card_feed_send(struct card_feed *feed, const struct steps *steps);

/* In these, `step` is an index among those that were sent. */
static inline int card_feed_ticket(const struct card_feed *feed, int step, int place)
{
    return step * feed->tickets_a_step + place;
}
/* For the chunk that starts at a row; or, on a basis and at 0, for all the fields. */
void card_feed_shift(const struct card_feed *feed, int step, int row);
void card_feed_encode(const struct card_feed *feed, struct chunk chunk, struct gpu_buffer *cells);

#endif
