/* Cycles of sweeps, and the least squares that combine them. */
#include "optics/wave/gmres.h"

#include "base/numeric.h"

/* Keeps the rounding of the products from being taken for a direction. */
#define RIDGE 1e-7

typedef double complex gram[GMRES_VECTORS][GMRES_VECTORS];

static void add_vector(const struct gmres *gmres, int vector, gram products)
{
    double complex own[GMRES_VECTORS] = {0};
    gmres->sweep(gmres->context, vector);
    gmres->inner(gmres->context, vector, own);
    for (int i = 0; i <= vector; i++) {
        products[i][vector] = own[i];
        products[vector][i] = conj(own[i]);
    }
}

/* The weights y that leave the least of v[0] - sum y[j] (v[j] - v[j + 1]). */
static void fit(gram products, int steps, double complex *y)
{
    gram rows = {0};
    for (int i = 0; i < steps; i++) {
        for (int j = 0; j < steps; j++)
            rows[i][j] =
                products[i][j] - products[i + 1][j] - products[i][j + 1] + products[i + 1][j + 1];
        rows[i][i] += RIDGE * creal(products[i][i] + products[0][0] * RIDGE);
        rows[i][steps] = products[i][0] - products[i + 1][0];
    }
    for (int pivot = 0; pivot < steps; pivot++) {
        for (int i = 0; i < steps; i++) {
            double complex share = i == pivot ? 0 : rows[i][pivot] / rows[pivot][pivot];
            for (int j = pivot; j <= steps; j++)
                rows[i][j] -= share * rows[pivot][j];
        }
    }
    for (int i = 0; i < steps; i++)
        y[i] = rows[i][steps] / rows[i][i];
}

/* Returns the residual's power. */
static double weigh(gram products, int steps, struct gmres_weights *weights)
{
    double complex y[GMRES_VECTORS] = {0}, left[GMRES_VECTORS] = {0};
    double power = 0;
    fit(products, steps, y);
    weights->count = steps + 1;
    for (int i = 0; i <= steps; i++) {
        left[i] = (i ? y[i - 1] : 1) - y[i];
        weights->solution[i] = (float complex)y[i];
        weights->residual[i] = (float complex)left[i];
    }
    for (int i = 0; i <= steps; i++)
        for (int j = 0; j <= steps; j++)
            power += creal(conj(left[i]) * products[i][j] * left[j]);
    return power;
}

int gmres_solve(const struct gmres *gmres)
{
    gram products = {0};
    add_vector(gmres, 0, products);
    double left = creal(products[0][0]), enough = square(gmres->tolerance) * left;
    if (left == 0)
        return 1;
    for (int sweeps = 2, steps = 1; sweeps <= gmres->most_sweeps && isfinite(left);
         sweeps++, steps = steps % GMRES_CYCLE + 1) {
        struct gmres_weights weights;
        add_vector(gmres, steps, products);
        left = weigh(products, steps, &weights);
        /* The solution plus its residual is one more sweep, for nothing. */
        for (int i = 0; left <= enough && i <= steps; i++)
            weights.solution[i] += weights.residual[i];
        if (left <= enough || steps == GMRES_CYCLE)
            gmres->advance(gmres->context, &weights);
        if (left <= enough)
            return sweeps;
        if (steps == GMRES_CYCLE)
            gmres->inner(gmres->context, 0, products[0]);
    }
    return 0;
}
