/* Reading the variations of a sweep, and naming its combinations. */
#include "ir/grid.h"

#include "base/strbuf.h"
#include "base/text.h"

#include <string.h>

enum { LONGEST_NAME = 240 };

#define misuse(diag, ...) (diag_fail((diag), D2NNC_BAD_USAGE, NOWHERE, __VA_ARGS__), diag_failed())

static const char example[] = "write it as in --vary layers.count=1,3,5";

static bool split_values(struct grid *grid, struct variation *variation, char *list,
                         struct diag *diag)
{
    char separator = strchr(list, ';') ? ';' : ',';
    variation->values = ARENA_NEW(&grid->arena, const char *, strlen(list) + 1);
    if (!variation->values)
        return diag_no_memory(diag);
    for (char *next; list; list = next) {
        if ((next = strchr(list, separator)))
            *next++ = '\0';
        const char *value = text_trim(list);
        if (*value)
            variation->values[variation->count++] = value;
    }
    return variation->count > 0 || misuse(diag, example, "%s is given no values", variation->key);
}

static bool read_variation(struct grid *grid, const char *text, struct diag *diag)
{
    char *key = arena_strdup(&grid->arena, text), *equals = key ? strchr(key, '=') : NULL;
    if (!key)
        return diag_no_memory(diag);
    if (!equals)
        return misuse(diag, example, "the variation \"%s\" has no values", text);
    *equals = '\0';
    struct variation *variation = &grid->variations[grid->variation_count++];
    variation->key = text_trim(key);
    for (const struct variation *other = grid->variations; other < variation; other++)
        if (text_same(other->key, variation->key))
            return misuse(diag, "list all its values in one --vary", "%s is varied twice",
                          other->key);
    if (!split_values(grid, variation, equals + 1, diag))
        return false;
    if (variation->count > MAX_COMBINATIONS / grid->count)
        return misuse(diag, "split the sweep", "a sweep has at most %d combinations",
                      MAX_COMBINATIONS);
    grid->count *= variation->count;
    return true;
}

const char *grid_value(const struct grid *grid, int combination, int variation)
{
    for (int faster = 0; faster < variation; faster++)
        combination /= grid->variations[faster].count;
    return grid->variations[variation].values[combination % grid->variations[variation].count];
}

/* Leaves out spaces, and what a shell or a file system would take amiss. */
static void add_plainly(struct strbuf *name, const char *text)
{
    for (; *text; text++)
        if (*text != ' ')
            strbuf_append(
                name,
                (unsigned char)*text < ' ' || strchr("/\\:*?\"'<>|;&$`()", *text) ? "_" : text, 1);
}

/* A folder is named for its values, so a sweep that gains a value finds the others done. */
static bool name_folder(struct grid *grid, int combination, struct diag *diag)
{
    struct strbuf name = {0};
    for (int i = 0; i < grid->variation_count; i++) {
        strbuf_puts(&name, i ? "," : "");
        add_plainly(&name, grid->variations[i].key);
        strbuf_puts(&name, "=");
        add_plainly(&name, grid_value(grid, combination, i));
    }
    const char *folder = arena_adopt(&grid->arena, name.data);
    if (name.failed || !folder)
        return diag_no_memory(diag);
    if (name.length > LONGEST_NAME)
        return misuse(diag, "use shorter values", "%s is too long for a folder's name", folder);
    for (int earlier = 0; earlier < combination; earlier++)
        if (strcmp(grid->outcomes[earlier].folder, folder) == 0)
            return misuse(diag, "give each value once", "%s comes twice in the sweep", folder);
    grid->outcomes[combination].folder = folder;
    return true;
}

bool grid_read(struct grid *grid, const char *const *texts, int count, struct diag *diag)
{
    *grid = (struct grid){.count = 1};
    if (count < 1 || count > MAX_VARIATIONS)
        return misuse(diag, example, "a sweep varies from 1 to %d attributes", MAX_VARIATIONS);
    for (int i = 0; i < count; i++)
        if (!read_variation(grid, texts[i], diag))
            return false;
    grid->outcomes = ARENA_NEW(&grid->arena, struct outcome, (size_t)grid->count);
    bool ok = grid->outcomes || diag_no_memory(diag);
    for (int i = 0; ok && i < grid->count; i++)
        ok = name_folder(grid, i, diag);
    return ok;
}
