/* The shape that all of a design's plates share, seen from the detectors, in millimetres: the pixel
 * array, a frame round it, a notch in the lower edge left of centre, and a label in the upper. */
#ifndef EXPORT_PRINT_PLATE_H
#define EXPORT_PRINT_PLATE_H

#include "export/backend.h"
#include "export/print/relief.h"

struct plate {
    const struct print_spec *print;
    struct box array, outline;
    struct box key; /* the notch; empty when there is no frame */
    double pitch, frame;
    double thickness; /* of the frame, which is level with the highest plateau */
};

struct plate plate_of(const struct design *design, const struct medium *medium);

/* Writes `label`, of the characters 0-9, D and T, in 3 x 5 dots at the given height. */
void sketch_label(struct sketch *sketch, const char *label, struct vec2 top_left, struct vec2 dot,
                  double height);
/* Draws the keyed outline as a slab, and engraves a label of up to four characters. */
void plate_sketch(const struct plate *plate, const char *label, struct sketch *sketch);

/* The plate of one layer of a quantized model. False when memory runs out. */
bool plate_relief(const struct stack *stack, int layer, struct relief *relief);

/* Whether a part fits the bed, turned if need be. Anything fits a bed that is not known. */
bool plate_fits_bed(const struct print_spec *print, struct box part);

#endif
