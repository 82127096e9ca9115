/* Draws an amplitude on a panel that sets only phase. Pixels swing to either side of one delay, so
 * that their mean is the amplitude, and the rest of the light leaves at angles that an iris stops.
 */
#ifndef EXPORT_SLM_DITHER_H
#define EXPORT_SLM_DITHER_H

#include "ir/design.h"

struct dither {
    int stripe;        /* in pixels: the width of upright stripes, or 0 for a chequerboard */
    double swing[256]; /* [grey] of the design's objects; black is opaque in any encoding */
};

/* The finest pattern that the panel's crosstalk lets reach black. */
struct dither dither_for(const struct design *design);
double dither_delay(const struct dither *dither, uint8_t grey, int column, int row);

#endif
