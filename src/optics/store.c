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

/* New entries are at the head of the list. */
static bool build(void *context, size_t task, int worker)
{
    const struct hop_store *store = context;
    struct stored_hop *entry = store->first;
    (void)worker;
    while (task--)
        entry = entry->next;
    const struct crossing *crossing = &entry->crossing;
    float complex *response = response_new(crossing);
    if (response && crossing->reach)
        entry->hop = hop_within_reach(store->kernels, crossing->in, crossing->out, response,
                                      crossing->reach);
    else if (response)
        entry->hop = hop_from_response(store->kernels, crossing->in, crossing->out, response);
    mem_free(response);
    return entry->hop;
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
