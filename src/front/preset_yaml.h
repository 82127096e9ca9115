/* A YAML file as a small tree of text. libyaml is met here alone. */
#ifndef FRONT_PRESET_YAML_H
#define FRONT_PRESET_YAML_H

#include "base/diag.h"
#include "base/mem.h"

enum entry_form { ENTRY_TEXT, ENTRY_LIST, ENTRY_MAP };

struct entry {
    enum entry_form form;
    const char *key; /* "" for the root and in a list */
    char *text;      /* "" unless it is text, or a list of texts, which are joined by spaces */
    int line;        /* of the key */
    int text_line;   /* where the text starts */
    struct entry *first, *next;
};

/* The file's first document, a map, in `arena`. NULL after an error. */
const struct entry *entry_read(const char *path, struct arena *arena, struct diag *diag);
/* The first child of `map` with this key, in any case; or NULL. */
const struct entry *entry_find(const struct entry *map, const char *key);

#endif
