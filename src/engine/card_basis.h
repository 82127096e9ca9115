/* The products of a step on a basis, on a card. A block of images gets its values as weighted sums
 * of the fields' values, and is then read out like any samples. Here the probes come before the
 * axes, and are not scaled: their weights are. */
#ifndef ENGINE_CARD_BASIS_H
#define ENGINE_CARD_BASIS_H

#include "device/card.h"
#include "engine/basis_step.h"
#include "gpu/multiply.h"

struct card_basis {
    struct card *card;
    const struct basis_step *host;
    struct gpu_multiplier multiplier;
    int fields, probes;
    int cell_floats, value_floats; /* of one field or image */

    struct gpu_buffer *field_cells, *field_values, *by_field_values; /* [field] */
    struct gpu_buffer *opposites;                                    /* of the axes' cells */
    struct gpu_buffer *kept;                                         /* [field], of its gradient */
    struct gpu_buffer *cells, *values;                               /* [image of a block] */
    struct gpu_buffer *weights, *whitened; /* [image of a block][field]; the second times `kept` */
};

/* The images to be taken at once; or 0 if the card has too little room. */
int card_basis_block(const struct card *card, const struct fit *fit);
/* All is borrowed. Check both arenas for failure. */
struct card_basis card_basis_new(struct gpu_arena *buffers, struct arena *arena, struct card *card,
                                 const struct fit *fit, const struct basis_step *host, int block);

/* Once the probes' images are the first of `field_cells`, sends all the fields forward. */
void card_basis_forward(const struct card_basis *basis);
/* From `cells` to `values`, for a block of a step's images from the `first`. */
void card_basis_combine(const struct card_basis *basis, uint64_t step, int first, int count);
/* After that, from adjoints in `values` to the fields'. The block that is first starts them. */
void card_basis_gather(const struct card_basis *basis, int first, int count);
/* After the last block, from those to the simulator's sums. */
void card_basis_backward(const struct card_basis *basis);

#endif
