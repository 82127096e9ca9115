/* What a panel does to the light at each of its codes. */
#ifndef EXPORT_SLM_CODES_H
#define EXPORT_SLM_CODES_H

#include "ir/fab.h"

struct response {
    struct arena arena; /* owns the two arrays */
    int codes;          /* 2^bits */
    int first, last;    /* the codes that are known; beyond them the arrays repeat their ends */
    int sign;           /* 1 when more grey is more delay, otherwise -1 */
    double turn;        /* codes in one turn */
    double *delay;      /* [code], radians */
    double *amplitude;  /* [code]; NULL for 1 */
    /* Every distinct delay in the first turn: what frames are made of. */
    struct medium palette;
};

#endif
