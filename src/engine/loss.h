/* Losses of one sample. Each gives its value, and sets its slope unless that pointer is NULL. */
#ifndef ENGINE_LOSS_H
#define ENGINE_LOSS_H

#include "ir/network.h"

/* -log of the softmax of `scores` at the label. */
double loss_softmax(const double *scores, int count, int label, double *by_score);
/* That, of the classes' light scaled so that the brightest is `scale`; or of `scale` times their
 * differential signals. */
double loss_detectors(const struct network *network, double scale, const float *reading, int label,
                      float *by_reading);
/* The squared distance of the output plane, scaled to a total of 1, from one in which the right
 * detectors are evenly lit; over the square of that target. It takes the `count` readings of
 * VIEW_PLANE, whose points have the area `point`. */
double loss_plane(const struct network *network, double point, const float *reading, int count,
                  int label, float *by_reading);
/* The squared error from a picture at the best gain, over the picture's own square. */
double loss_picture(const float *target, const float *reading, int count, float *by_reading);

#endif
