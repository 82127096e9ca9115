/* What one sample of a field gives at each sample of a later plane, by scalar diffraction.
 * Fields are exp(i(kz - wt)). The phase and the loss of a ray along the axis are left out. */
#ifndef OPTICS_RESPONSE_H
#define OPTICS_RESPONSE_H

#include "optics/field.h"

/* Air and a flat slab, in either order. Lengths are metres. */
struct passage {
    double wavelength;
    double air, slab;
    double n, k; /* of the slab */
};

/* What a plane wave of spatial frequency `frequency` (cycles a metre, across z) is multiplied by.
 * Evanescent waves decay. */
double complex passage_transfer(const struct passage *passage, double frequency);

/* Fades from 1 to 0 over `edge` cycles a point, about the half at which a grid aliases. A frequency
 * and its alias add up to 1, so that no wave is amplified. */
double response_band(double cycles, double edge);

struct crossing {
    struct passage passage;
    struct vec2 pitch;
    enum neuron_model model;
    struct shape in, out;
    struct vec2 shift; /* of the output window's centre from the input's */
    bool even_band;    /* flat squares whose shape is left to the plates; see layout.h */
    int reach;         /* for hop_within_reach; 0 for an exact hop */
};

/* The response that hop_from_response wants, from mem_alloc. NULL when memory runs out. */
float complex *response_new(const struct crossing *crossing);
/* The points of quadrature that it takes when shifted; 0 unless it averages over squares. */
double response_nodes(const struct crossing *crossing);

#endif
