/* optics/screen.h on a card: from a layer's neurons and the flaws of its making to the plate that
 * the light meets, and from the plate's adjoint back to the neurons. */
#ifndef DEVICE_CARD_SCREEN_H
#define DEVICE_CARD_SCREEN_H

#include "device/card.h"
#include "optics/screen.h"

/* As struct plate. Each is [row][column] over the screen's points, or NULL. */
struct card_plate {
    struct gpu_buffer *screen, *bias; /* of pairs */
    struct gpu_buffer *height;        /* of floats, in slices; NULL when the plate is thin */
    struct gpu_buffer *thin;          /* of pairs: exp(slice_gain * height) */
    float complex slice_gain;         /* relief.gain */
};

struct card_screen;

/* `screen` and `layer` are borrowed: the screen's gain and ramp are read at each setting. A layer
 * with a margin has its open surround laid round it here. NULL when either arena fails. */
struct card_screen *card_screen_new(struct gpu_arena *buffers, struct arena *arena,
                                    const struct screen *screen, const struct layer *layer);

/* As screen_set. False when the host's memory runs out. */
bool card_screen_set(struct card_screen *screen, const struct card_mask *mask,
                     const struct surface_flaws *flaws, double rotation,
                     const struct card_plate *plate);
/* As screen_pull, after that. `sum` has a pair for each point: for a thick plate, the slope by its
 * height is the real part. `bias_sum` may be NULL. It adds to the slope's arrays, and may spoil the
 * sums. */
bool card_screen_pull(struct card_screen *screen, const struct card_mask *mask,
                      const struct card_plate *plate, struct gpu_buffer *sum,
                      struct gpu_buffer *bias_sum, const struct card_mask *slope);

#endif
