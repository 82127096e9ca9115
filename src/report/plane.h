/* The output plane of one image, as a picture. */
#ifndef REPORT_PLANE_H
#define REPORT_PLANE_H

#include "base/image.h"
#include "ir/design.h"
#include "ir/results.h"

/* The root of the intensity in false colour, with the detectors or the sensor outlined. False when
 * memory runs out. */
bool plane_picture(const struct design *design, const struct trace *trace, struct image *image);

#endif
