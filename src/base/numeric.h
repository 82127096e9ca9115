/* Constants and small arithmetic helpers. */
#ifndef BASE_NUMERIC_H
#define BASE_NUMERIC_H

#include <complex.h>
#include <math.h>

#define TWO_PI (2 * M_PI)
#define SPEED_OF_LIGHT 299792458.0

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))

static inline double square(double x)
{
    return x * x;
}

static inline float power_of(float complex value)
{
    return crealf(value) * crealf(value) + cimagf(value) * cimagf(value);
}

static inline double clamp(double x, double low, double high)
{
    return x < low ? low : x > high ? high : x;
}

/* From 0 to 1 as x goes from 0 to 1, level at both ends. */
static inline double smoothstep(double x)
{
    return x * x * (3 - 2 * x);
}

static inline double sinc(double x)
{
    return x == 0 ? 1 : sin(x) / x;
}

/* For qsort. */
static inline int compare_doubles(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

/* The same angle in [0, 2 pi). */
static inline double wrap_phase(double phase)
{
    double wrapped = phase - TWO_PI * floor(phase / TWO_PI);
    return wrapped < TWO_PI ? wrapped : 0;
}

#endif
