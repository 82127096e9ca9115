/* Detection: each reading is the intensity of the output field, summed over a rectangle. */
#ifndef OPTICS_DETECTION_H
#define OPTICS_DETECTION_H

#include "optics/field.h"

/* What is read besides the design's own detectors or sensor cells, which come first. The plane is
 * a window the size of a layer. */
enum view {
    VIEW_READINGS,
    VIEW_TOTAL, /* one more reading: the whole plane */
    VIEW_PLANE  /* that, then each point of the plane, [row][column] */
};

struct tap {
    int point, reading;
    float share;
};

struct detection {
    struct shape window; /* of the output field */
    int readings;
    size_t point_count, tap_count;
    size_t *index; /* [point]: where it is in the field. Only points that are read are listed. */
    struct tap *taps;
};

/* The least centred window that holds what is read, in step with the grid of `plane`. */
struct shape detection_window(const struct design *design, struct shape plane, struct vec2 pitch,
                              enum view view);
/* What lies outside `window` is dark. `shift` moves all that is read. Check the arena for failure.
 */
struct detection detection_new(struct arena *arena, const struct design *design,
                               struct shape window, struct shape plane, struct vec2 pitch,
                               enum view view, struct vec2 shift);

/* `values` is [re, im][point]. */
void detection_gather(const struct detection *detection, const struct lanes *field, float *values);
void detection_read(const struct detection *detection, const float *values, double gain,
                    float *power);
/* Turns the output field into its adjoint, given the slope of the loss by each reading. `scratch`
 * is like `values`. */
void detection_adjoint(const struct detection *detection, const float *by_power, double gain,
                       struct lanes *field, float *scratch);

#endif
