/* Labelled readings of a real sensor or of real detectors, in any unit. */
#ifndef IR_READINGS_H
#define IR_READINGS_H

#include <stddef.h>
#include <stdint.h>

struct readings {
    size_t count;
    float *value;    /* [image][design_readings] */
    uint16_t *label; /* [image] */
};

#endif
