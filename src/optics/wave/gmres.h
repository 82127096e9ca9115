/* Solves x = first + T x by restarted GMRES, for vectors that a device holds. The directions are
 * plain powers of T, which are independent enough over a short cycle, so each is only read. */
#ifndef OPTICS_WAVE_GMRES_H
#define OPTICS_WAVE_GMRES_H

#include <complex.h>
#include <stdbool.h>

enum { GMRES_CYCLE = 3, GMRES_VECTORS = GMRES_CYCLE + 1 };

/* The solution and the residual as sums of the first `count` vectors. */
struct gmres_weights {
    int count;
    float complex solution[GMRES_VECTORS], residual[GMRES_VECTORS];
};

struct gmres {
    void *context;
    /* Sets a vector to T times the one before it; and vector 0 to `first`. */
    void (*sweep)(void *context, int vector);
    /* The sums of conj(v[i]) v[vector], for i up to `vector`. */
    void (*inner)(void *context, int vector, double complex *products);
    /* Adds to the solution, which starts at zero, and puts the residual in vector 0. */
    void (*advance)(void *context, const struct gmres_weights *weights);
    double tolerance; /* of the residual, against `first` */
    int most_sweeps;
};

/* The sweeps that it took, or 0 if it did not converge. */
int gmres_solve(const struct gmres *gmres);

#endif
