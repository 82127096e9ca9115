/* The teacher of a hybrid's first stage: the sensor's picture, enlarged to the object's size, is
 * sent as amplitudes through one virtual layer to class detectors. */
#ifndef ENGINE_VIRTUAL_LAYER_H
#define ENGINE_VIRTUAL_LAYER_H

#include "device/device.h"

/* It cannot be moved. */
struct virtual_layer {
    struct arena arena;
    struct network network;
    struct medium medium;
    struct detector detectors[MAX_CLASSES];
    struct simulator *simulator;
    float *scratch; /* [worker][point] */
    double *losses; /* [worker] */
};

/* For batches of up to `batch`. False when memory runs out; free it even then. */
bool virtual_layer_new(struct virtual_layer *layer, struct device *device,
                       const struct network *taught, int batch);
void virtual_layer_free(struct virtual_layer *layer);

/* Samples whose readings are known. */
struct taught_batch {
    int count;
    size_t stride; /* of the next two */
    const float *reading;
    float *by_reading;
    const int *label;
    const double *weight; /* multiplies a sample's loss, and so its slopes */
    double scale;
};
/* Sets the slopes by the readings, adds to the layer's own sums, and adds to `loss`. */
bool virtual_layer_teach(const struct virtual_layer *layer, const struct taught_batch *batch,
                         double *loss);

#endif
