/* Telling what kind of data a path holds. */
#include "data/readers.h"

#include "base/numeric.h"
#include "base/paths.h"
#include "base/text.h"
#include "data/tree.h"

#include <unistd.h>

static const char what_is_read[] =
    "give a folder with a subfolder of PNGs for each class, a folder "
    "of IDX files, a .npz or a .csv";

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

/* Pictures in subfolders outrank a stray table or array, which outranks a stray picture. */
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
    bool numpy = any(names, is_numpy_name), csv = any(names, is_csv_name);
    bool pictures = tree.count > (numpy || csv ? tree.loose : 0) ||
                    (tree.count > 1 && raw->design->task == TASK_IMAGE);
    source->storage = pictures ? STORAGE_PNG : numpy ? STORAGE_NUMPY : STORAGE_CSV;
    if (pictures || numpy || csv)
        return pictures || choose(raw, names, numpy ? is_numpy_name : is_csv_name, &source->files);
    if (tree.foreign)
        return diag_error(raw->diag, place, TREE_CONVERT,
                          "%s has no PNGs, only pictures such as %s", raw->path, tree.a_foreign);
    return diag_error(raw->diag, place, what_is_read, "there are no data in %s", raw->path);
}

static bool find_in_file(struct raw *raw, struct place place, struct source *source)
{
    const char *name = path_base(raw->path);
    if (idx_is_name(name))
        return diag_error(raw->diag, place, "give the folder that holds its images and labels",
                          "%s is one file of an IDX data set", raw->path);
    if (tree_is_foreign(name))
        return diag_error(raw->diag, place, TREE_CONVERT, "%s is not a PNG", raw->path);
    if (text_ends_with(name, ".zip") || name_has(name, ".tar") || text_ends_with(name, ".tgz"))
        return diag_error(raw->diag, place, "unpack it, and give the folder", "%s is an archive",
                          raw->path);
    source->storage = tree_is_png(name)     ? STORAGE_PNG
                      : is_numpy_name(name) ? STORAGE_NUMPY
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
        return png_read(raw);
    }
}
