/* A design file as a tree of names and texts, each with its place. It knows nothing of the
 * language. */
#ifndef FRONT_DOCUMENT_H
#define FRONT_DOCUMENT_H

#include "base/diag.h"
#include "base/mem.h"

enum { DOCUMENT_MOST_BYTES = 256 << 10, DOCUMENT_MOST_DEPTH = 8, DOCUMENT_MOST_ATTRIBUTES = 64 };

struct entry {
    const char *name, *value;
    struct place place;
    bool from_setting; /* given with --set */
    struct entry *next;
};

struct node {
    const char *name;
    struct place place;
    struct entry *entries;
    struct node *parent, *children, *last_child, *next;
};

/* The root, in `arena`; NULL after an error that leaves no tree. `path` is borrowed. */
struct node *document_read(const char *path, struct arena *arena, struct diag *diag);

/* These add at the end, copying their texts, and return NULL when memory runs out. */
struct node *node_add_child(struct node *parent, const char *name, struct place place,
                            struct arena *arena);
struct entry *node_add_entry(struct node *node, const char *name, const char *value,
                             struct place place, struct arena *arena);

/* Names match in any case. `index` counts the children of that name from 0. */
struct node *node_child(const struct node *parent, const char *name, int index);
struct entry *node_entry(const struct node *node, const char *name);
/* Where an attribute was written; failing that, its element. */
struct place node_place(const struct node *node, const char *name);
void node_remove_entry(struct node *node, const char *name);

#endif
