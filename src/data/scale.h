/* The scale of grey: which stored value is white. */
#ifndef DATA_SCALE_H
#define DATA_SCALE_H

#include "base/numeric.h"
#include "data/raw.h"

/* What has been seen of the values. A zeroed range has seen none. */
struct range {
    double least, most;
    bool fractions, not_finite;
    bool fine; /* some value is no whole number of 255ths */
};

/* Of a 255th: what single precision may add to a value of 1 or less. */
#define SCALE_ROUNDING 1e-4

static inline void range_add(struct range *range, double value)
{
    range->least = MIN(range->least, value);
    range->most = MAX(range->most, value);
    range->not_finite |= !isfinite(value);
    range->fractions = range->fractions || value != floor(value);
    range->fine = range->fine || (range->fractions &&
                                  fabs(255 * value - floor(255 * value + 0.5)) > SCALE_ROUNDING);
}

static inline void range_merge(struct range *range, const struct range *other)
{
    range_add(range, other->least);
    range_add(range, other->most);
    range->fractions |= other->fractions;
    range->fine |= other->fine;
}

/* The least of 1 and the tops of 8, 10, 12, 14 and 16 bits that holds the values; 0 if in doubt. */
int scale_white(const struct range *range);
/* The same, with an error for the doubt and a note for more than 8 bits. */
bool scale_choose(const struct range *range, struct place place, int *white, struct diag *diag);
bool scale_holds(const struct range *range, int white);
/* Whether 8 bits would lose something of the values. Bytes that were divided by 255 lose nothing.
 */
bool scale_is_deep(const struct range *range, int white);

static inline float scale_value(double value, double white)
{
    return (float)clamp(value / white, 0, 1);
}

/* `gain` is 255 / white. */
static inline uint8_t scale_grey(double value, double gain)
{
    double grey = value * gain + 0.5;
    return grey >= 255 ? 255 : grey > 0 ? (uint8_t)grey : 0;
}

/* The same rule for values read as bytes: if all are 0 or 1, then 1 becomes 255. Gives white. */
int scale_binary(struct pile piles[PART_COUNT]);

#endif
