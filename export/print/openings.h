/* The openings of a kit's test objects and of its detector plate, in millimetres. */
#ifndef EXPORT_PRINT_OPENINGS_H
#define EXPORT_PRINT_OPENINGS_H

#include "export/print/relief.h"

struct box openings_object(const struct design *design);
/* A sensor has one aperture, and detectors have one each. */
int openings_apertures(const struct design *design);
struct box openings_aperture(const struct design *design, int index);
/* The least box about the axis that holds all apertures. */
struct box openings_output(const struct design *design);
/* The narrowest strip of plate between two apertures; 0 or less if they touch. */
double openings_thinnest_web(const struct design *design);

#endif
