/* Finding the pictures under a folder. */
#include "data/tree.h"

#include "base/folder.h"
#include "base/numeric.h"
#include "base/paths.h"
#include "base/text.h"

#include <string.h>
#include <sys/stat.h>

enum { MAX_DEPTH = 16 };

static bool ends_with_any(const char *name, const char *const *endings)
{
    for (; *endings; endings++)
        if (text_ends_with(name, *endings))
            return true;
    return false;
}

bool tree_is_picture(const char *name)
{
    static const char *const endings[] = {".png", ".tif",  ".tiff", ".jpg", ".jpeg",
                                          ".jpe", ".jfif", ".bmp",  NULL};
    return ends_with_any(name, endings);
}

bool tree_is_foreign(const char *name)
{
    static const char *const endings[] = {
        ".gif", ".webp", ".heic", ".heif", ".avif", ".jp2",  ".jxl", ".pgm", ".ppm", ".pbm",
        ".pnm", ".tga",  ".exr",  ".svg",  ".dcm",  ".fits", ".fit", ".raw", ".dng", ".cr2",
        ".cr3", ".nef",  ".arw",  ".nd2",  ".czi",  ".spe",  ".sif", ".npy", ".mat", NULL};
    return ends_with_any(name, endings);
}

bool tree_is_empty_folder(const struct tree_file *unread)
{
    return text_ends_with(unread->path, "/");
}

struct walk {
    struct raw *raw;
    struct tree *tree;
    size_t capacity, unread_capacity, entries, matrices;
    bool takes_matrices;
    struct tree_file next;
    int depth;
    struct stat above[MAX_DEPTH];
};

static bool append(struct walk *walk, struct tree_file **list, size_t *count, size_t *capacity)
{
    if (*count == *capacity) {
        *capacity = 2 * *capacity + 64;
        struct tree_file *grown = mem_resize(*list, *capacity, sizeof *grown);
        if (!grown)
            return diag_no_memory(walk->raw->diag);
        *list = grown;
    }
    (*list)[(*count)++] = walk->next;
    return true;
}

static bool add_unread(struct walk *walk, const char *path)
{
    struct tree *tree = walk->tree;
    walk->next = (struct tree_file){.path = path, .name = path};
    return path && append(walk, &tree->unread, &tree->unread_count, &walk->unread_capacity);
}

static bool add_page(void *context, struct photo_page page)
{
    struct walk *walk = context;
    struct tree *tree = walk->tree;
    if (tree->count == MAX_PICTURES)
        return diag_error(walk->raw->diag, IN_FILE(walk->next.path), "use fewer pictures",
                          "the data are over the limit of %d pictures", MAX_PICTURES);
    walk->next.page = page;
    tree->loose += walk->depth <= 1;
    bool ok = append(walk, &tree->file, &tree->count, &walk->capacity);
    walk->next.page_number++;
    return ok;
}

/* Converting a folder to PNG leaves each picture there twice, and so perhaps in two parts. */
static bool add_file(struct walk *walk, const char *path)
{
    bool matrix = walk->depth > 1 && (text_ends_with(path, ".npy") || text_ends_with(path, ".mat"));
    bool picture = tree_is_picture(path) || (matrix && walk->takes_matrices);
    walk->matrices += matrix;
    if (!picture && !tree_is_foreign(path))
        return true;
    if (walk->depth > 0 && !text_ends_with(path, ".png")) {
        int stem = (int)(strrchr(path, '.') - path);
        const char *png = raw_keep(walk->raw, mem_printf("%.*s.png", stem, path));
        if (!png)
            return false;
        if (path_is_file(png)) {
            walk->tree->copies++;
            return true;
        }
    }
    if (!picture)
        return add_unread(walk, path);
    walk->next = (struct tree_file){.path = path, .name = path};
    return !diag_interrupted(walk->raw->diag) && photo_pages(path, add_page, walk);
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
    if (stat(path, &status) != 0 || !S_ISDIR(status.st_mode))
        return add_file(walk, path);
    const char *mark = raw_join(walk->raw, path, FOLDER_PRIVATE);
    if (!mark)
        return false;
    /* An output folder among the classes has pictures of masks. */
    if (leads_back(walk, &status) || (walk->depth > 0 && path_is_directory(mark)))
        return true;
    struct listing listing;
    bool ok = raw_list(walk->raw, path, &listing);
    size_t found = walk->tree->count + walk->tree->unread_count;
    walk->above[walk->depth++] = status;
    for (size_t i = 0; ok && i < listing.count; i++) {
        const char *inner = raw_join(walk->raw, path, listing.name[i]);
        ok = inner && visit(walk, inner);
    }
    walk->depth--;
    if (ok && found == walk->tree->count + walk->tree->unread_count)
        return add_unread(walk, raw_keep(walk->raw, mem_printf("%s/", path)));
    return ok;
}

/* The files are in order, so the first and the last share no more than all do. What is unread
 * outside the shared folders gets an empty name. */
static void drop_shared_folders(struct tree *tree)
{
    const char *first = tree->file[0].path, *last = tree->file[tree->count - 1].path;
    size_t shared = 0;
    for (size_t i = 0; first[i] && first[i] == last[i]; i++)
        if (first[i] == '/')
            shared = i + 1;
    for (size_t i = 0; i < tree->count; i++)
        tree->file[i].name += shared;
    for (struct tree_file *file = tree->unread; file && file < tree->unread + tree->unread_count;
         file++)
        file->name = strncmp(file->path, first, shared) == 0 ? file->path + shared : "";
}

static bool scan(struct walk *walk, const char *path)
{
    struct raw *raw = walk->raw;
    struct tree *tree = walk->tree;
    *tree = (struct tree){0};
    bool ok = visit(walk, path);
    bool kept = !tree->file || arena_adopt(&raw->arena, tree->file);
    kept &= !tree->unread || arena_adopt(&raw->arena, tree->unread);
    if (!kept)
        return diag_no_memory(raw->diag);
    if (tree->file)
        drop_shared_folders(tree);
    return ok;
}

bool tree_scan(struct raw *raw, const char *path, struct tree *tree)
{
    return scan(&(struct walk){.raw = raw, .tree = tree}, path);
}

bool tree_scan_any(struct raw *raw, const char *path, struct tree *tree)
{
    struct walk walk = {.raw = raw, .tree = tree};
    if (!scan(&walk, path))
        return false;
    return tree->count > tree->loose || !walk.matrices ||
           scan(&(struct walk){.raw = raw, .tree = tree, .takes_matrices = true}, path);
}

void tree_tell_of_unread(struct raw *raw, const struct tree *tree)
{
    size_t count = 0;
    const char *first = NULL;
    for (size_t i = 0; i < tree->unread_count; i++)
        if (!tree_is_empty_folder(&tree->unread[i]) && !count++)
            first = tree->unread[i].path;
    if (count)
        diag_warning(raw->diag, IN_FILE(first), TREE_CONVERT,
                     "this is in a format that is not read here, and is left out (%zu such in all)",
                     count);
    if (tree->copies)
        diag_note(raw->diag,
                  "%zu files in %s are taken for copies of the PNGs that have their names",
                  tree->copies, raw->path);
}
