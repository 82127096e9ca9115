/* Telling when making colour pictures grey has lost something. */
#ifndef DATA_COLOUR_H
#define DATA_COLOUR_H

#include "data/raw.h"

/* The colour of a whole picture, as shares of its light. A grey picture's is zero. */
struct tint {
    float red, blue; /* each less the green */
    float chroma;    /* the largest of a pixel's three less the smallest */
};

/* By the Rec. 601 weights. */
static inline double colour_grey(double red, double green, double blue)
{
    return (299 * red + 587 * green + 114 * blue) / 1000;
}

/* Gives the pile a zeroed tint for each of `count` pictures, unless it has them. */
bool colour_reserve(struct pile *pile, size_t count, struct diag *diag);
/* Adds red, green and blue to `sums`, which start at zero. */
void colour_add(double sums[4], const float pixel[3]);
struct tint colour_tint(const double sums[4]);

/* Says that the pile's pictures had colour: as a warning, where the design could have used it. */
void colour_report(const struct raw *raw, const struct pile *pile, const char *path);

#endif
