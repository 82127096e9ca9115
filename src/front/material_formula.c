/* The nine dispersion formulas of refractiveindex.info, which d2nnc-material(5) writes out, and
 * the units of material data. c[0] is their C1. */
#include "front/material.h"

#include "base/numeric.h"
#include "base/text.h"

#include <string.h>

const char *const formula_names[FORMULA_COUNT] = {"sellmeier",  "sellmeier-2", "polynomial",
                                                  "general",    "cauchy",      "gas",
                                                  "herzberger", "retro",       "exotic"};

/* A term that is not there stays 0 even where its denominator is. */
static double term(double numerator, double denominator)
{
    return numerator == 0 ? 0 : numerator / denominator;
}

static double power_series(const double *c, int first, double x)
{
    double sum = 0;
    for (int i = first; i + 1 < MOST_COEFFICIENTS; i += 2)
        sum += c[i] * pow(x, c[i + 1]);
    return sum;
}

static double sellmeier(const double *c, double x, bool square_poles)
{
    double sum = 1 + c[0];
    for (int i = 1; i + 1 < MOST_COEFFICIENTS; i += 2)
        sum += term(c[i] * x * x, x * x - (square_poles ? square(c[i + 1]) : c[i + 1]));
    return sqrt(sum);
}

static double general(const double *c, double x)
{
    double sum = c[0] + power_series(c, 9, x);
    for (int i = 1; i < 9; i += 4)
        sum += term(c[i] * pow(x, c[i + 1]), x * x - pow(c[i + 2], c[i + 3]));
    return sqrt(sum);
}

static double gas(const double *c, double x)
{
    double sum = 1 + c[0];
    for (int i = 1; i + 1 < MOST_COEFFICIENTS; i += 2)
        sum += term(c[i], c[i + 1] - 1 / (x * x));
    return sum;
}

static double herzberger(const double *c, double x)
{
    double x2 = x * x, pole = x2 - 0.028;
    return c[0] + term(c[1], pole) + term(c[2], square(pole)) +
           x2 * (c[3] + x2 * (c[4] + x2 * c[5]));
}

static double retro(const double *c, double x)
{
    double ratio = c[0] + term(c[1] * x * x, x * x - c[2]) + c[3] * x * x;
    return sqrt((1 + 2 * ratio) / (1 - ratio));
}

static double exotic(const double *c, double x)
{
    return sqrt(c[0] + term(c[1], x * x - c[2]) + term(c[3] * (x - c[4]), square(x - c[4]) + c[5]));
}

double material_formula(int formula, const double c[MOST_COEFFICIENTS], double micrometres)
{
    switch (formula) {
    case 1:
    case 2:
        return sellmeier(c, micrometres, formula == 1);
    case 3:
        return sqrt(c[0] + power_series(c, 1, micrometres));
    case 4:
        return general(c, micrometres);
    case 5:
        return c[0] + power_series(c, 1, micrometres);
    case 6:
        return gas(c, micrometres);
    case 7:
        return herzberger(c, micrometres);
    case 8:
        return retro(c, micrometres);
    default:
        return exotic(c, micrometres);
    }
}

bool axis_of_unit(const char *unit, struct axis *axis)
{
    const double electron_volt = 1.239841984e-6; /* the wavelength of a photon of 1 eV */
    double hertz = 1;
    axis->inverse = !units_scale(UNIT_LENGTH, unit, &axis->scale);
    if (!axis->inverse)
        return true;
    if (text_same(unit, "Hz") || units_scale(UNIT_FREQUENCY, unit, &hertz))
        axis->scale = SPEED_OF_LIGHT / hertz;
    else
        axis->scale = text_same(unit, "eV") ? electron_volt : text_same(unit, "1/cm") ? 0.01 : 0;
    return axis->scale > 0;
}

double axis_wavelength(struct axis axis, double value)
{
    return axis.inverse ? axis.scale / value : axis.scale * value;
}

bool loss_of_unit(const char *unit, double *scale)
{
    const char *slash = strchr(unit, '/');
    double length = 0;
    if (!slash || !units_scale(UNIT_LENGTH, slash + 1, &length))
        return false;
    bool decibels = strncmp(unit, "dB/", 3) == 0;
    *scale = (decibels ? M_LN10 / 10 : 1) / length;
    return decibels || slash == unit || strncmp(unit, "1/", 2) == 0;
}
