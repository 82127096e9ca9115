/* Draws an amplitude a on a panel that sets only phase. A chequerboard of +-acos(a) has that mean.
 * Crosstalk flattens it, so there stripes are used, with the swing s for which the mean of
 * cos(s blur(+-1)) is a. */
#include "export/slm/dither.h"

#include "base/numeric.h"

enum { POINTS = 32, WIDEST_STRIPE = 64, HALVINGS = 30 };
/* Stripes swing about half a turn, and must not wrap. */
static const double MOST_SWING = 0.9 * M_PI;

/* Blurred stripes of +-1 across one of them. `sigma` is in stripes. */
static void blur_stripe(double sigma, double *profile)
{
    int reach = (int)fmin(ceil(5 * sigma), WIDEST_STRIPE);
    for (int i = 0; i < POINTS; i++) {
        double x = (i + 0.5) / POINTS;
        profile[i] = 0;
        for (int k = -reach; k <= reach; k++)
            profile[i] += (k % 2 ? -0.5 : 0.5) *
                          (erf((x - k) / (sigma * M_SQRT2)) - erf((x - k - 1) / (sigma * M_SQRT2)));
    }
}

static double mean_amplitude(const double *profile, double swing)
{
    double sum = 0;
    for (int i = 0; i < POINTS; i++)
        sum += cos(swing * profile[i]);
    return sum / POINTS;
}

static double swing_for(const double *profile, double amplitude)
{
    double low = 0, high = MOST_SWING;
    for (int i = 0; i < HALVINGS; i++) {
        double middle = (low + high) / 2;
        if (mean_amplitude(profile, middle) > amplitude)
            low = middle;
        else
            high = middle;
    }
    return low;
}

struct dither dither_for(const struct design *design)
{
    struct dither dither = {0};
    double crosstalk = design->tolerances.errors.size[ERROR_BLUR] / design->slm.pitch;
    double profile[POINTS] = {0};
    while (crosstalk > 0 && dither.stripe < WIDEST_STRIPE &&
           mean_amplitude(profile, MOST_SWING) > 0)
        blur_stripe(crosstalk / ++dither.stripe, profile);
    for (int grey = 0; grey < 256; grey++) {
        double value = grey / 255.0;
        double amplitude = design->input.encoding == ENCODING_INTENSITY ? sqrt(value) : value;
        dither.swing[grey] = dither.stripe ? swing_for(profile, amplitude) : acos(amplitude);
    }
    return dither;
}

double dither_delay(const struct dither *dither, uint8_t grey, int column, int row)
{
    bool up = (dither->stripe ? column / dither->stripe : column + row) % 2;
    return (dither->stripe ? M_PI : M_PI / 2) + (up ? 1 : -1) * dither->swing[grey];
}
