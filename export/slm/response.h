/* What a panel does to the light at each of its codes. */
#ifndef EXPORT_SLM_RESPONSE_H
#define EXPORT_SLM_RESPONSE_H

#include "ir/design.h"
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

/* From the design's table, or else from its grey-2pi and sign. Free it even on failure. */
bool response_load(const struct design *design, struct response *response, struct diag *diag);
void response_free(struct response *response);

/* The levels that neurons take: the whole palette, or the design's `levels` of it. */
bool response_medium(const struct design *design, const struct response *response,
                     struct medium *medium, struct diag *diag);

/* The code whose delay is nearest, going round the circle. */
int response_code(const struct response *response, double delay);

#endif
