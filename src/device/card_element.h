/* An element on a card. The processor's stage works out its geometry, which is then copied over;
 * fields and masks stay on the card. */
#ifndef DEVICE_CARD_ELEMENT_H
#define DEVICE_CARD_ELEMENT_H

#include "device/card_hop.h"
#include "device/card_screen.h"
#include "optics/element.h"

/* What the stages of a simulator share. */
struct card_space {
    struct gpu *gpu;
    struct card_lines *lines;
    struct gpu_buffer *field, *spare[SPARE_FIELDS], *spectra[2];
    const struct gpu_buffer *shifts; /* [channel][stage][sample of a chunk]; NULL for none */
    int first_shift;                 /* of those, in their buffer */
};

struct card_stage {
    struct stage *host;
    const struct card_row *row;
    const struct card_space *space;
    int first_shift;
    /* From its last placing: */
    struct gpu_arena placed;
    struct card_hop hops[3];
    struct gpu_buffer *tables[8];
    /* For a mask: */
    struct card_screen *screen;
    struct card_plate plate;
    /* An effective screen, what its casting kept, and the slope by each height: */
    struct gpu_buffer *effective, *cast, *slope;
    /* For one that is trained: */
    struct gpu_buffer *kept, *kept_bias; /* [sample] */
    struct gpu_buffer *sum, *bias_sum;
};

/* In pairs. */
struct card_needs {
    struct shape transform;           /* the least that its hops may need; 0 x 0 for none */
    size_t spectrum, spare;           /* for each sample */
    size_t lone_spectrum, lone_field; /* for one field alone */
};

/* Any function but `cross` may be NULL. Those that return a bool are false when memory runs out. */
struct card_row {
    struct card_needs (*needs)(const struct element *element);
    bool (*open)(struct card_stage *stage, struct gpu_arena *buffers, struct arena *arena);
    /* Copies what the host's stage made as it was placed. `before` is the stage's first fellow. */
    bool (*send)(struct card_stage *stage, const struct card_stage *before);
    /* Forward or back, as the stream goes. */
    void (*cross)(const struct card_stage *stage, struct card_stream *stream);
    bool (*set)(struct card_stage *stage, const struct card_mask *mask, const struct unit *unit);
    bool (*pull)(const struct card_stage *stage, const struct card_mask *mask,
                 const struct card_mask *slope);
};

/* A kind with no `cross` is left to the processor, with its whole simulation. */
extern const struct card_row card_rows[ELEMENT_KINDS];

struct card_stream card_stream_of(const struct card_space *space, struct shape shape, int count,
                                  bool back);
/* A field of the processor's, in a new buffer or in one that has room. NULL when memory runs out.
 */
struct gpu_buffer *card_send_field(struct gpu_arena *buffers, struct gpu_buffer *to,
                                   const struct lanes *field, struct shape shape);
/* After the way back: adds what a trained mask has kept for each sample to its sums. */
void card_add_up(const struct card_stage *stage, int count);
/* Copies the plate of the host's stage, once that has been set. */
bool card_send_plate(struct card_stage *stage);

#endif
