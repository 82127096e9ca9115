/* Figures of merit. */
#include "ir/results.h"

#include <math.h>

double figures_merit(const struct figures *figures)
{
    return isnan(figures->accuracy) ? figures->psnr : figures->accuracy;
}
