/* What one sample of a field gives at each sample of a later plane, by scalar diffraction.
 * Fields are exp(i(kz - wt)). The phase and the loss of a ray along the axis are left out. */
#ifndef OPTICS_RESPONSE_H
#define OPTICS_RESPONSE_H

#include "ir/geometry.h"

#include <complex.h>

enum { MOST_SLABS = 8 };

struct slab {
    double length, n, k;
};

/* Flat layers of matter, in any order, as they are gathered. Past MOST_SLABS indices, a length
 * joins the nearest. */
struct matter {
    int count;
    struct slab slabs[MOST_SLABS];
};
void matter_add(struct matter *matter, double length, double complex index);

/* The same as seen from the thinnest of them, which is called air. Lengths are metres. */
struct passage {
    double wavelength; /* in that air */
    double air;
    struct matter denser; /* with indices over the air's */
};
struct passage matter_passage(const struct matter *matter, double wavelength);

/* What a plane wave of spatial frequency `frequency` (cycles a metre, across z) is multiplied by.
 * Evanescent waves decay. */
double complex passage_transfer(const struct passage *passage, double frequency);

/* Fades from 1 to 0 over `edge` cycles a point, about the half at which a grid aliases. A frequency
 * and its alias add up to 1, so that no wave is amplified. */
double response_band(double cycles, double edge);

/* What the samples at both ends stand for. */
enum between {
    BETWEEN_SQUARES,
    BETWEEN_POINTS, /* of a field with a sharp band */
    BETWEEN_BANDS   /* points of a field whose band fades; for planes that are far apart */
};

struct crossing {
    struct passage passage;
    struct vec2 pitch;
    enum between between;
    struct shape in, out;
    struct vec2 shift; /* of the output window's centre from the input's */
    int reach;         /* for hop_within_reach; 0 for an exact hop */
};

bool crossings_equal(const struct crossing *a, const struct crossing *b);

/* The response that hop_from_response wants, from mem_alloc. NULL when memory runs out. */
float complex *response_new(const struct crossing *crossing);
/* The rms error, against the field, up to which a product may stand for a response. It is for light
 * that fills the first window and the whole band of its grid. */
#define SEPARABLE_ERROR 1.2e-3

/* That error, as measured on a lattice of offsets; INFINITY where no product is tried. */
double response_product_error(const struct crossing *crossing);
static inline bool response_is_separable(const struct crossing *crossing)
{
    return response_product_error(crossing) <= SEPARABLE_ERROR;
}
/* For one that is: the product's row and then its column, from mem_alloc. */
float complex *response_factors(const struct crossing *crossing);

/* How many points sideways a response is dark beyond, with `more` added; 0 if that is not known. */
int response_reach(const struct crossing *crossing, int more);
/* The points of quadrature that it takes when shifted; 0 unless it averages over squares. */
double response_nodes(const struct crossing *crossing);

#endif
