/* The scale of grey: which stored value is white. */
#include "data/scale.h"

#include "base/units.h"

/* Resampling leaves values a little outside their range. */
static const double overshoot = 0.002;
/* Fractions that stop below this are more likely 0 to 1 with noise than a dark 0 to 255. */
static const double least_bright = 16;

bool scale_gain(const struct range *range, struct place place, double *gain, struct diag *diag)
{
    static const double whites[] = {1, 255, 4095, 65535};
    const char *hint = "scale or clip the pictures to run from 0 to 1, or from 0 to 255";
    if (range->not_finite)
        return diag_error(diag, place, hint, "some pixels are NaN or infinite");
    for (size_t i = 0; i < COUNT_OF(whites); i++) {
        double white = whites[i];
        if (range->most > white + overshoot)
            continue;
        if (range->least < -overshoot ||
            (white == 255 && range->fractions && range->most < least_bright))
            break;
        if (white > 255)
            diag_note(diag, "pixels in %s reach %s, so %.0f is taken as white", place.file,
                      units_figures(range->most, 6).text, white);
        *gain = 255 / white;
        return true;
    }
    return diag_error(diag, place, hint,
                      "pixels reach from %s to %s, so it is not clear what is black and white",
                      units_figures(range->least, 6).text, units_figures(range->most, 6).text);
}

void scale_binary(struct pile piles[PART_COUNT])
{
    for (const struct pile *pile = piles; pile < piles + PART_COUNT; pile++)
        for (size_t i = 0; i < pile->count * shape_area(pile->shape); i++)
            if (pile->grey[i] > 1)
                return;
    for (const struct pile *pile = piles; pile < piles + PART_COUNT; pile++)
        for (size_t i = 0; i < pile->count * shape_area(pile->shape); i++)
            pile->grey[i] *= 255;
}
