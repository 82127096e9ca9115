/* What the kernels of the full-wave solver work on. optics/wave/plate.h has the method. */
#ifndef OPTICS_WAVE_TERMS_H
#define OPTICS_WAVE_TERMS_H

#include "optics/field.h"

/* A wave is TE and TM. A sheet is along the source's polarisation, across it, and along z. */
enum { WAVE_PARTS = 2, SHEET_PARTS = 3 };

/* For LANES plane waves in the background, whose wavenumbers along z are q. */
struct wave_terms {
    struct lanes step;                /* exp(i q dz) */
    struct lanes emit;                /* i dz / 2q: the TE wave that a sheet sends either way */
    struct lanes own;                 /* and its field at itself */
    float cosine[LANES], sine[LANES]; /* of the direction across z, from the polarisation */
    float sideways[LANES];            /* the wavenumber across z */
};

struct wave_constants {
    float complex inverse;        /* of the background's permittivity b */
    float complex to_z, from_z;   /* 2ib / dz, and its inverse */
    float complex local, local_z; /* the part of a sheet's own field that is solved for at once */
};

/* A run of plane waves at one slice. */
struct wave_run {
    const struct wave_constants *constants;
    const struct wave_terms *terms;
    struct lanes *wave[WAVE_PARTS];
    size_t count, part; /* lanes: of the run, and from one part of a sheet to the next */
};

#endif
