/* A counted list of hops. */
#include "optics/store.h"

struct stored_hop *hop_store_ask(struct hop_store *store, const struct crossing *crossing)
{
    struct stored_hop *entry = store->first;
    while (entry && !crossings_equal(&entry->crossing, crossing))
        entry = entry->next;
    if (!entry && (entry = MEM_NEW(struct stored_hop, 1))) {
        *entry = (struct stored_hop){.crossing = *crossing, .next = store->first};
        store->first = entry;
    }
    if (entry)
        entry->users++;
    return entry;
}

void hop_store_give_back(struct hop_store *store, struct stored_hop *stored)
{
    if (!stored || --stored->users)
        return;
    struct stored_hop **link = &store->first;
    while (*link != stored)
        link = &(*link)->next;
    *link = stored->next;
    hop_free(stored->hop);
    mem_free(stored);
}

static struct hop *hop_of(const struct kernels *kernels, const struct crossing *crossing)
{
    bool separable = response_is_separable(crossing);
    float complex *values = separable ? response_factors(crossing) : response_new(crossing);
    if (!values)
        return NULL;
    struct hop_response factors = {NULL, values,
                                   values + crossing->in.columns + crossing->out.columns - 1};
    struct hop *hop = hop_within_reach(kernels, crossing->in, crossing->out,
                                       separable ? factors : (struct hop_response){.whole = values},
                                       crossing->reach);
    mem_free(values);
    return hop;
}

/* New entries are at the head of the list. */
static bool build(void *context, size_t task, int worker)
{
    const struct hop_store *store = context;
    struct stored_hop *entry = store->first;
    (void)worker;
    while (task--)
        entry = entry->next;
    return (entry->hop = hop_of(store->kernels, &entry->crossing));
}

bool hop_store_build(struct hop_store *store)
{
    size_t added = 0;
    bool large = false;
    for (const struct stored_hop *entry = store->first; entry && !entry->hop; entry = entry->next) {
        large |= (double)shape_area(entry->crossing.out) > LARGE_HOP;
        added++;
    }
    return pool_run(large ? NULL : store->pool, added, build, store);
}
