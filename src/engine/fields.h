/* The complex fields of one picture, at each layer and at the output. */
#ifndef ENGINE_FIELDS_H
#define ENGINE_FIELDS_H

#include "engine/engine.h"

/* Samples about the axis. |value|^2 is a share of the channel's light falling on the object. */
struct plane_field {
    struct window window;
    float complex *values; /* [channel][row][column] */
};

/* Sends the first of `images` through a perfect build. `planes` is [layers + 1]: what arrives at
 * each layer's flat face, then at the output plane. Their values go in `arena`. */
bool engine_fields(struct engine *engine, const struct build *build, const struct images *images,
                   struct arena *arena, struct plane_field *planes);
/* What they take, at `samples` times the least sampling. */
double engine_fields_bytes(const struct network *network, int samples);

#endif
