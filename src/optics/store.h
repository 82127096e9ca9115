/* Hops in use, so that equal ones are built and kept once. Not for worker threads. */
#ifndef OPTICS_STORE_H
#define OPTICS_STORE_H

#include "optics/hop.h"
#include "optics/response.h"

/* Hops of more points than this are built one at a time, for the memory that building takes. */
#define LARGE_HOP 1e6

/* Zeroed, with kernels and a pool, it is empty; and again so once all its hops are given back. */
struct hop_store {
    const struct kernels *kernels;
    struct pool *pool;
    struct stored_hop *first;
};

/* Fills in hops[i] for crossings[i]. When memory runs out it is false, and some are NULL. */
bool hop_store_take(struct hop_store *store, const struct crossing *crossings, int count,
                    const struct hop **hops);
void hop_store_give_back(struct hop_store *store, const struct hop *hop);

#endif
