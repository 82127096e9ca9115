/* The PNG files under a folder, and their reading at one size. */
#include "data/tree.h"

#include "base/numeric.h"
#include "base/paths.h"
#include "base/text.h"
#include "data/picture.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

enum { MAX_DEPTH = 16, MOST_FAULTS = 10, BYTES_WANTED = 512 << 20, LEAST_SIDE = 32 };

bool tree_is_png(const char *name)
{
    return text_ends_with(name, ".png");
}

bool tree_is_foreign(const char *name)
{
    static const char *const endings[] = {".jpg", ".jpeg", ".bmp",  ".tif", ".tiff",
                                          ".gif", ".webp", ".heic", ".pgm", ".ppm"};
    for (size_t i = 0; i < COUNT_OF(endings); i++)
        if (text_ends_with(name, endings[i]))
            return true;
    return false;
}

struct walk {
    struct raw *raw;
    struct tree *tree;
    size_t capacity, entries;
    int depth;
    struct stat above[MAX_DEPTH];
};

static bool add_file(struct walk *walk, const char *path)
{
    struct tree *tree = walk->tree;
    if (tree->count == walk->capacity) {
        walk->capacity = 2 * walk->capacity + 64;
        struct tree_file *grown = mem_resize(tree->file, walk->capacity, sizeof *grown);
        if (!grown)
            return diag_no_memory(walk->raw->diag);
        tree->file = grown;
    }
    tree->file[tree->count++] = (struct tree_file){path, path};
    tree->loose += walk->depth <= 1;
    return true;
}

static bool leads_back(const struct walk *walk, const struct stat *folder)
{
    for (int i = 0; i < walk->depth; i++)
        if (walk->above[i].st_dev == folder->st_dev && walk->above[i].st_ino == folder->st_ino)
            return true;
    return false;
}

static bool visit(struct walk *walk, const char *path)
{
    struct stat status;
    if (++walk->entries > MAX_PICTURES || walk->depth == MAX_DEPTH)
        return diag_error(walk->raw->diag, IN_FILE(path), "give the folder of the data set alone",
                          "the data are over the limit of %d files, or of %d levels of folders",
                          MAX_PICTURES, MAX_DEPTH - 1);
    if (stat(path, &status) != 0 || !S_ISDIR(status.st_mode)) {
        if (tree_is_foreign(path) && walk->tree->foreign++ == 0)
            walk->tree->a_foreign = path;
        return !tree_is_png(path) || add_file(walk, path);
    }
    const char *mark = raw_join(walk->raw, path, FOLDER_PRIVATE);
    if (!mark)
        return false;
    /* An output folder among the classes has pictures of masks. */
    if (leads_back(walk, &status) || (walk->depth > 0 && path_is_directory(mark)))
        return true;
    struct listing listing;
    bool ok = raw_list(walk->raw, path, &listing);
    walk->above[walk->depth++] = status;
    for (size_t i = 0; ok && i < listing.count; i++) {
        const char *inner = raw_join(walk->raw, path, listing.name[i]);
        ok = inner && visit(walk, inner);
    }
    walk->depth--;
    return ok;
}

/* The files are in order, so the first and the last share no more than all do. */
static void drop_shared_folders(struct tree *tree)
{
    const char *first = tree->file[0].path, *last = tree->file[tree->count - 1].path;
    size_t shared = 0;
    for (size_t i = 0; first[i] && first[i] == last[i]; i++)
        if (first[i] == '/')
            shared = i + 1;
    for (size_t i = 0; i < tree->count; i++)
        tree->file[i].name += shared;
}

bool tree_scan(struct raw *raw, const char *path, struct tree *tree)
{
    *tree = (struct tree){0};
    bool ok = visit(&(struct walk){.raw = raw, .tree = tree}, path);
    if (!tree->file)
        return ok;
    if (!arena_adopt(&raw->arena, tree->file))
        return diag_no_memory(raw->diag);
    drop_shared_folders(tree);
    return ok;
}

void tree_warn_of_foreign(struct raw *raw, const struct tree *tree)
{
    if (tree->foreign)
        diag_warning(raw->diag, IN_FILE(tree->a_foreign), TREE_CONVERT,
                     "this is not a PNG, and is left out (%zu such in all)", tree->foreign);
}

static int by_value(const void *a, const void *b)
{
    return *(const int *)a - *(const int *)b;
}

bool tree_shape(struct raw *raw, const struct tree_file *files, size_t count, struct shape *shape)
{
    int *columns = MEM_NEW(int, 2 * count);
    if (!columns)
        return diag_no_memory(raw->diag);
    int *rows = columns + count;
    size_t known = 0;
    for (size_t i = 0; i < count; i++)
        known += path_is_file(files[i].path) &&
                 image_measure_png(files[i].path, &columns[known], &rows[known]);
    qsort(columns, known, sizeof *columns, by_value);
    qsort(rows, known, sizeof *rows, by_value);
    struct shape median = {MAX(columns[known / 2], 1), MAX(rows[known / 2], 1)};
    int side = raw_side(raw);
    while (side > LEAST_SIDE && count * shape_area(picture_within(median, side)) > BYTES_WANTED)
        side /= 2;
    *shape = picture_within(median, side);
    if (known && (columns[0] != shape->columns || columns[known - 1] != shape->columns ||
                  rows[0] != shape->rows || rows[known - 1] != shape->rows))
        diag_note(raw->diag, "the pictures in %s are resampled to %d x %d", raw->path,
                  shape->columns, shape->rows);
    mem_free(columns);
    return true;
}

bool tree_read(struct raw *raw, const struct tree_file *files, size_t count, struct pile *pile)
{
    if (!pile_reserve(pile, count, IN_FILE(raw->path), raw->diag))
        return false;
    size_t faults = 0, blacks = 0;
    const char *a_black = NULL;
    for (size_t i = 0; i < count && faults < MOST_FAULTS; i++) {
        if (diag_interrupted(raw->diag))
            return false;
        if (!picture_read(files[i].path, pile->shape, pile_picture(pile, i), raw->diag))
            faults++;
        else if (picture_is_black(pile_picture(pile, i), shape_area(pile->shape)) && !blacks++)
            a_black = files[i].path;
    }
    if (blacks && !faults)
        diag_warning(raw->diag, IN_FILE(a_black),
                     "what is transparent reads as black: give a dark drawing a white background",
                     "this picture is all black (%zu such in all)", blacks);
    pile->count = faults ? 0 : count;
    return faults == 0;
}
