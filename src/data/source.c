/* Telling what kind of data a path holds. */
#include "data/readers.h"

#include "base/mat.h"
#include "base/numeric.h"
#include "base/paths.h"
#include "base/text.h"
#include "data/tree.h"
#include "ir/task.h"

#include <string.h>
#include <unistd.h>

static const char what_is_read[] =
    "give a folder with a subfolder of pictures for each class, a folder "
    "of IDX files, a .npz, a .mat or a .csv";

static bool is_numpy_name(const char *name)
{
    return text_ends_with(name, ".npz") || text_ends_with(name, ".npy");
}

static bool is_csv_name(const char *name)
{
    return text_ends_with(name, ".csv") || text_ends_with(name, ".csv.gz") ||
           text_ends_with(name, ".tsv");
}

/* Whether any name in the folder passes `test`. */
static bool any(struct listing names, bool (*test)(const char *name))
{
    for (size_t i = 0; i < names.count; i++)
        if (test(names.name[i]))
            return true;
    return false;
}

/* Keeps the paths of the names that pass `test`. */
static bool choose(struct raw *raw, struct listing names, bool (*test)(const char *name),
                   struct listing *files)
{
    *files = (struct listing){0, names.name};
    for (size_t i = 0; i < names.count; i++)
        if (test(names.name[i]) &&
            !(files->name[files->count++] = raw_join(raw, raw->path, names.name[i])))
            return false;
    return true;
}

/* torchvision leaves ROOT/NAME/raw/, and either ROOT or NAME may be given. */
static bool find_torchvision(struct raw *raw, struct place place, struct listing names,
                             const char **found)
{
    bool failed = false;
    for (size_t i = 0; i < names.count && !failed; i++) {
        const char *folder = raw_join(raw, raw->path, names.name[i]);
        if (folder && strcmp(names.name[i], "raw") != 0)
            folder = raw_join(raw, folder, "raw");
        if (!idx_in_folder(raw, folder, &failed))
            continue;
        if (*found)
            return diag_error(raw->diag, place, "give the folder of the one that is meant",
                              "there is a data set in %s, and another in %s", *found, folder);
        *found = folder;
    }
    return !failed;
}

static bool spans_folders(const struct tree *tree)
{
    for (size_t i = 0; i < tree->count; i++)
        if (strchr(tree->file[i].name, '/'))
            return true;
    return false;
}

static bool find_nothing(struct raw *raw, struct place place, const struct tree *tree)
{
    for (size_t i = 0; i < tree->unread_count; i++)
        if (!tree_is_empty_folder(&tree->unread[i]))
            return diag_error(raw->diag, place, TREE_CONVERT, "%s has only pictures such as %s",
                              raw->path, tree->unread[i].path);
    return diag_error(raw->diag, place, what_is_read, "there are no data in %s", raw->path);
}

/* Pictures in subfolders outrank a stray table or array, which outranks stray pictures. */
static bool find_in_folder(struct raw *raw, struct place place, struct source *source)
{
    struct listing names;
    struct tree tree;
    if (!raw_list(raw, raw->path, &names))
        return false;
    source->storage = STORAGE_IDX;
    if (any(names, idx_is_name))
        return true;
    if (!tree_scan(raw, raw->path, &tree))
        return false;
    bool (*test)(const char *name) = any(names, is_numpy_name) ? is_numpy_name
                                     : any(names, is_csv_name) ? is_csv_name
                                     : any(names, mat_is_name) ? mat_is_name
                                                               : NULL;
    bool enough = design_task(raw->design)->has_pictures ? tree.count > MIN(tree.loose, 1)
                                                         : spans_folders(&tree);
    source->storage = STORAGE_PICTURES;
    if (enough)
        return true;
    if (test) {
        source->storage = test == is_csv_name ? STORAGE_CSV : STORAGE_NUMPY;
        return choose(raw, names, test, &source->files);
    }
    const char *inner = NULL;
    if (!find_torchvision(raw, place, names, &inner))
        return false;
    if (!inner)
        return tree.count || (tree_scan_any(raw, raw->path, &tree) &&
                              (tree.count || find_nothing(raw, place, &tree)));
    source->storage = STORAGE_IDX;
    raw->path = inner;
    return true;
}

static bool find_in_file(struct raw *raw, struct place place, struct source *source)
{
    const char *name = path_base(raw->path);
    if (idx_is_name(name))
        return diag_error(raw->diag, place, "give the folder that holds its images and labels",
                          "%s is one file of an IDX data set", raw->path);
    bool arrays = is_numpy_name(name) || mat_is_name(name);
    if (tree_is_foreign(name) && !arrays)
        return diag_error(raw->diag, place, TREE_CONVERT, "%s is in a format that is not read",
                          raw->path);
    if (text_ends_with(name, ".zip") || name_has(name, ".tar") || text_ends_with(name, ".tgz"))
        return diag_error(raw->diag, place, "unpack it, and give the folder", "%s is an archive",
                          raw->path);
    source->storage = tree_is_picture(name) ? STORAGE_PICTURES
                      : arrays              ? STORAGE_NUMPY
                                            : STORAGE_CSV;
    source->files = (struct listing){1, ARENA_NEW(&raw->arena, char *, 1)};
    if (!source->files.name || !(source->files.name[0] = arena_strdup(&raw->arena, raw->path)))
        return diag_no_memory(raw->diag);
    return true;
}

bool source_find(struct raw *raw, struct place place, struct source *source)
{
    *source = (struct source){0};
    if (path_is_directory(raw->path))
        return find_in_folder(raw, place, source);
    if (path_is_file(raw->path))
        return find_in_file(raw, place, source);
    if (access(raw->path, F_OK) == 0)
        return diag_error(raw->diag, place, what_is_read, "%s is neither a folder nor a plain file",
                          raw->path);
    return diag_error(raw->diag, place, "paths are relative to the design file", "cannot find %s",
                      raw->path);
}

bool source_read(struct raw *raw, const struct source *source)
{
    switch (source->storage) {
    case STORAGE_IDX:
        return idx_read(raw, NULL);
    case STORAGE_NUMPY:
        return numpy_read(raw, source->files);
    case STORAGE_CSV:
        return csv_read(raw, source->files);
    default:
        return classes_read(raw);
    }
}
