/* A counted list of hops. */
#include "optics/store.h"

#include "ir/design.h"

struct stored_hop {
    struct crossing crossing;
    struct hop *hop;
    int users;
    struct stored_hop *next;
};

static bool same_crossing(const struct crossing *a, const struct crossing *b)
{
    const struct passage *p = &a->passage, *q = &b->passage;
    return p->wavelength == q->wavelength && p->air == q->air && p->slab == q->slab &&
           p->n == q->n && p->k == q->k && a->pitch.x == b->pitch.x && a->pitch.y == b->pitch.y &&
           a->model == b->model && a->in.columns == b->in.columns && a->in.rows == b->in.rows &&
           a->out.columns == b->out.columns && a->out.rows == b->out.rows &&
           a->shift.x == b->shift.x && a->shift.y == b->shift.y && a->reach == b->reach &&
           a->even_band == b->even_band;
}

static struct stored_hop *find(const struct hop_store *store, const struct crossing *crossing)
{
    struct stored_hop *entry = store->first;
    while (entry && !same_crossing(&entry->crossing, crossing))
        entry = entry->next;
    return entry;
}

static void drop_unused(struct hop_store *store)
{
    for (struct stored_hop **link = &store->first, *entry; (entry = *link);) {
        if (entry->users) {
            link = &entry->next;
            continue;
        }
        *link = entry->next;
        hop_free(entry->hop);
        mem_free(entry);
    }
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

bool hop_store_take(struct hop_store *store, const struct crossing *crossings, int count,
                    const struct hop **hops)
{
    size_t added = 0;
    bool large = false, ok = true;
    for (int i = 0; i < count; i++) {
        struct stored_hop *entry =
            find(store, &crossings[i]) ? NULL : MEM_NEW(struct stored_hop, 1);
        if (!entry)
            continue;
        *entry = (struct stored_hop){.crossing = crossings[i], .next = store->first};
        store->first = entry;
        large |= (double)shape_area(crossings[i].out) > LARGE_HOP;
        added++;
    }
    pool_run(large ? NULL : store->pool, added, build, store);
    for (int i = 0; i < count; i++) {
        struct stored_hop *entry = find(store, &crossings[i]);
        hops[i] = entry ? entry->hop : NULL;
        if (hops[i])
            entry->users++;
        ok = ok && hops[i];
    }
    drop_unused(store);
    return ok;
}

void hop_store_give_back(struct hop_store *store, const struct hop *hop)
{
    for (struct stored_hop *entry = store->first; hop && entry; entry = entry->next)
        entry->users -= entry->hop == hop;
    drop_unused(store);
}
