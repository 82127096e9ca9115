/* The data sets that are known by name: where they are looked for, and what their classes are. */
#include "data/readers.h"

#include "base/numeric.h"
#include "base/paths.h"
#include "base/text.h"

#include <stdlib.h>
#include <string.h>

static const char *const garments[] = {"T-shirt/top", "Trouser", "Pullover", "Dress", "Coat",
                                       "Sandal",      "Shirt",   "Sneaker",  "Bag",   "Ankle boot"};

static const struct known {
    const char *name, *how;
    const char *torchvision; /* its folder there */
    const char *word;        /* in the names of its files, where a folder may hold several sets */
    const char *characters;  /* that name its classes */
    bool garments, shipped;
} known_sets[] = {
    {"fashion-mnist",
     "run \"d2nnc-fetch fashion-mnist\", or install Debian's dataset-fashion-mnist", "FashionMNIST",
     .garments = true},
    {"mnist", "run \"d2nnc-fetch mnist\"", "MNIST", .garments = false},
    {"emnist-balanced", "run \"d2nnc-fetch emnist-balanced\"", "EMNIST", "balanced",
     .characters = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabdefghnqrt"},
    {"fashion-sample", "it comes with d2nnc: install that again", .garments = true,
     .shipped = true},
};

struct search {
    struct raw *raw;
    const struct known *known;
    struct strbuf tried;
    bool failed;
};

static bool holds_idx(struct search *search, const char *directory)
{
    if (!idx_in_folder(search->raw, directory, &search->failed))
        return false;
    search->raw->path = directory;
    return true;
}

/* torchvision keeps the files in a folder called "raw". */
static bool look_in(struct search *search, const char *directory)
{
    return holds_idx(search, directory) ||
           (directory && holds_idx(search, raw_join(search->raw, directory, "raw")));
}

/* Whether the path leads to the set's own folder, or to the "raw" within it. */
static bool is_own_folder(const char *path, const char *name)
{
    size_t length = strlen(path), tail = strlen(name);
    while (length > 0 && path[length - 1] == '/')
        length--;
    if (length > 4 && strncmp(path + length - 4, "/raw", 4) == 0)
        length -= 4;
    return length >= tail && strncmp(path + length - tail, name, tail) == 0 &&
           (length == tail || path[length - tail - 1] == '/');
}

static bool look_under(struct search *search, const char *root)
{
    if (!root || !root[0] || search->failed)
        return false;
    const char *names[] = {search->known->name, search->known->torchvision};
    for (size_t i = 0; i < COUNT_OF(names) && names[i]; i++)
        if (look_in(search, raw_join(search->raw, root, names[i])) ||
            (is_own_folder(root, names[i]) && look_in(search, root)))
            return true;
    const char *directory = raw_join(search->raw, root, names[0]);
    search->failed |= !directory;
    if (directory)
        strbuf_printf(&search->tried, "%s%s", search->tried.length ? ", " : "", directory);
    return false;
}

/* The program's own folder for the set that it ships; otherwise where d2nnc-fetch puts sets. */
static const char *last_root(struct search *search)
{
    const char *data = getenv("XDG_DATA_HOME"), *home = getenv("HOME");
    char *root;
    if (search->known->shipped)
        root = path_own_data("datasets");
    else if (data && data[0])
        root = path_join(data, "d2nnc/datasets");
    else if (home && home[0])
        root = path_join(home, ".local/share/d2nnc/datasets");
    else
        return NULL;
    root = raw_keep(search->raw, root);
    search->failed |= !root;
    return root;
}

static bool find(struct raw *raw, const struct known *known, const char *data_dir)
{
    struct search search = {.raw = raw, .known = known};
    bool found = look_under(&search, data_dir) || look_under(&search, getenv("D2NNC_DATA")) ||
                 look_under(&search, "/usr/share/datasets") ||
                 look_under(&search, last_root(&search));
    if (!found && !search.failed) {
        const char *hint = raw_keep(
            raw, mem_printf("%s; or give the folder that holds %s/ with --data-dir or $D2NNC_DATA",
                            known->how, known->name));
        (void)diag_error(raw->diag, design_place(raw->design, "data.dataset"), hint,
                         "cannot find the data set %s; tried %s", known->name,
                         strbuf_text(&search.tried));
    }
    strbuf_free(&search.tried);
    return found;
}

static bool name_classes(struct raw *raw, const struct known *known)
{
    bool ok = true;
    for (size_t i = 0; ok && known->garments && i < COUNT_OF(garments); i++)
        ok = labels_rename(&raw->labels, (double)i, garments[i], raw->diag);
    for (size_t i = 0; ok && known->characters && known->characters[i]; i++)
        ok = labels_rename(&raw->labels, (double)i, (char[]){known->characters[i], 0}, raw->diag);
    return ok;
}

bool named_read(struct raw *raw, const char *data_dir)
{
    const char *name = raw->design->data.dataset;
    for (const struct known *known = known_sets; known < known_sets + COUNT_OF(known_sets); known++)
        if (text_same(known->name, name))
            return find(raw, known, data_dir) && idx_read(raw, known->word) &&
                   name_classes(raw, known);
    return diag_error(raw->diag, design_place(raw->design, "data.dataset"),
                      "name fashion-sample, fashion-mnist, mnist or emnist-balanced, or give your "
                      "own data with path=\"...\"",
                      "no data set is called \"%s\"", name);
}
