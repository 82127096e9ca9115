/* Hops in use, so that equal ones are built and kept once. Not for worker threads. */
#ifndef OPTICS_STORE_H
#define OPTICS_STORE_H

#include "optics/hop.h"
#include "optics/response.h"

/* Hops of more points than this are built one at a time, for the memory that building takes. */
#define LARGE_HOP 1e6

struct stored_hop {
    struct crossing crossing;
    struct hop *hop; /* NULL until it is built */
    int users;
    struct stored_hop *next;
};

/* Zeroed, with kernels and a pool, it is empty; and again so once all its hops are given back. */
struct hop_store {
    const struct kernels *kernels;
    struct pool *pool;
    struct stored_hop *first;
};

/* These two are false when memory runs out. Hops are asked for first, and then built together. */
struct stored_hop *hop_store_ask(struct hop_store *store, const struct crossing *crossing);
bool hop_store_build(struct hop_store *store);
/* `stored` may be NULL. */
void hop_store_give_back(struct hop_store *store, struct stored_hop *stored);

#endif
