/* The names of passes, and figures of merit. */
#include "ir/results.h"

#include <math.h>

const char *pass_name(enum pass pass)
{
    static const char *const names[PASS_COUNT] = {"train", "quantize", "harden",
                                                  "emit",  "verify",   "tolerance"};
    return names[pass];
}

double figures_merit(const struct figures *figures)
{
    return isnan(figures->accuracy) ? figures->psnr : figures->accuracy;
}
