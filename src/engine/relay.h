/* The teacher of a hybrid's first stage: the sensor's picture, enlarged to the object's size, is
 * sent as amplitudes through one virtual layer to class detectors. */
#ifndef ENGINE_RELAY_H
#define ENGINE_RELAY_H

#include "engine/rig.h"

struct relay {
    struct design design; /* it owns nothing */
    struct medium medium;
    struct detector detectors[MAX_CLASSES];
    struct rig rig;
    float complex *by_cells; /* [shard][cell] */
};

/* False when memory runs out. Free its rig even then. A relay cannot be moved. */
bool relay_new(struct relay *relay, struct engine *engine, const struct design *design, int shards);
/* The loss of one sample. Its slopes, here and in the relay's sums, are multiplied by `weight`. */
double relay_loss(const struct relay *relay, int shard, double scale, const float *reading,
                  int label, double weight, float *by_reading);

#endif
