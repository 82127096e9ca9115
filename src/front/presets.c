/* Finds presets by name or by path. */
#include "front/presets.h"

#include "base/numeric.h"
#include "base/paths.h"
#include "base/text.h"
#include "front/preset_reader.h"

#include <dirent.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { NAME_SIZE = 64, HINT_SIZE = 256 };

static bool is_yaml(const char *name)
{
    return text_ends_with(name, ".yaml") || text_ends_with(name, ".yml");
}

static bool is_table(const char *name)
{
    return text_ends_with(name, ".csv") || text_ends_with(name, ".tsv") ||
           text_ends_with(name, ".txt") || text_ends_with(name, ".dat");
}

bool preset_is_path(const char *name)
{
    return strpbrk(name, "/\\") || is_yaml(name) || is_table(name);
}

static bool read_file(const char *path, struct preset *preset, struct diag *diag)
{
    *preset = (struct preset){.title = "", .source = "", .note = "", .aliases = ""};
    char *name = arena_strdup(&preset->arena, path_base(path));
    preset->name = name;
    preset->path = arena_adopt(&preset->arena, path_absolute(path));
    if (!name || !preset->path)
        return diag_no_memory(diag);
    if (is_yaml(name) || is_table(name))
        *strrchr(name, '.') = '\0';
    struct preset_reader reader = {path, preset, diag};
    return is_yaml(path) ? preset_read_yaml(&reader) : material_read_table(&reader);
}

void preset_free(struct preset *preset)
{
    arena_free(&preset->arena);
    *preset = (struct preset){0};
}

/* The letters and digits of a name, in lower case, so that "Fused Silica" is "fused-silica". */
static void plain_name(const char *name, size_t length, char plain[NAME_SIZE])
{
    size_t count = 0;
    for (size_t i = 0; i < length && count < NAME_SIZE - 1; i++)
        if (!strchr(" -_.", name[i]))
            plain[count++] = (char)(name[i] >= 'A' && name[i] <= 'Z' ? name[i] + 32 : name[i]);
    plain[count] = '\0';
}

static bool is_named(const char *candidate, size_t length, const char *name)
{
    char one[NAME_SIZE], other[NAME_SIZE];
    plain_name(candidate, length, one);
    plain_name(name, strlen(name), other);
    return one[0] && strcmp(one, other) == 0;
}

static bool has_alias(const struct preset *preset, const char *name)
{
    for (const char *at = preset->aliases; *(at += strspn(at, ", ")); at += strcspn(at, ", "))
        if (is_named(at, strcspn(at, ", "), name))
            return true;
    return false;
}

/* The paths of the presets that have a name. */
struct shelf {
    struct arena arena;
    size_t count;
    char **paths;
};

static int is_preset_file(const struct dirent *file)
{
    return file->d_name[0] != '.' && (is_yaml(file->d_name) || is_table(file->d_name));
}

static bool shelf_read(struct shelf *shelf, struct diag *diag)
{
    *shelf = (struct shelf){0};
    const char *folder = arena_adopt(&shelf->arena, path_own_data("materials"));
    if (!folder)
        return diag_no_memory(diag);
    struct dirent **files = NULL;
    int count = scandir(folder, &files, is_preset_file, alphasort);
    if (count < 0) {
        diag_fail(diag, D2NNC_SYSTEM_FAILURE, IN_FILE(folder),
                  "install d2nnc again, or set D2NNC_HOME to the folder that holds materials/",
                  "cannot read the presets: %s", strerror(errno));
        return false;
    }
    shelf->paths = ARENA_NEW(&shelf->arena, char *, (size_t)count);
    for (int i = 0; i < count; i++) {
        if (shelf->paths)
            shelf->paths[shelf->count++] =
                arena_adopt(&shelf->arena, path_join(folder, files[i]->d_name));
        free(files[i]);
    }
    free(files);
    return (shelf->paths && !shelf->arena.failed) || diag_no_memory(diag);
}

static int by_kind_and_name(const void *a, const void *b)
{
    const struct preset *one = a, *other = b;
    return one->kind != other->kind ? (int)one->kind - (int)other->kind
                                    : strcmp(one->name, other->name);
}

/* A file that a user has added and got wrong must not hide the others. */
static bool load_shelf(const struct shelf *shelf, bool warn, struct preset_list *list,
                       struct diag *diag)
{
    *list = (struct preset_list){0, MEM_NEW(struct preset, shelf->count)};
    if (!list->presets)
        return diag_no_memory(diag);
    for (size_t i = 0; i < shelf->count; i++) {
        struct diag quiet = {0};
        bool good = read_file(shelf->paths[i], &list->presets[list->count], &quiet);
        diag_free(&quiet);
        if (good) {
            list->count++;
            continue;
        }
        preset_free(&list->presets[list->count]);
        if (quiet.status == D2NNC_SYSTEM_FAILURE)
            return diag_no_memory(diag);
        if (warn)
            diag_warning(diag, IN_FILE(shelf->paths[i]), "ask for it by name to see why",
                         "%s has errors, and is left out", path_base(shelf->paths[i]));
    }
    qsort(list->presets, list->count, sizeof *list->presets, by_kind_and_name);
    return true;
}

bool preset_list_load(struct preset_list *list, struct diag *diag)
{
    struct shelf shelf;
    *list = (struct preset_list){0};
    bool good = shelf_read(&shelf, diag) && load_shelf(&shelf, true, list, diag);
    arena_free(&shelf.arena);
    if (!good)
        preset_list_free(list);
    return good;
}

void preset_list_free(struct preset_list *list)
{
    for (size_t i = 0; i < list->count; i++)
        preset_free(&list->presets[i]);
    mem_free(list->presets);
    *list = (struct preset_list){0};
}

/* A near spelling, or else a name that holds this one or is held in it. */
static const char *suggest(const struct preset_list *list, enum preset_kind kind, const char *name,
                           const char **names)
{
    size_t count = 0;
    for (size_t i = 0; i < list->count; i++)
        if (kind == PRESET_ANY || list->presets[i].kind == kind)
            names[count++] = list->presets[i].name;
    const char *nearest = text_nearest(name, names, count);
    char asked[NAME_SIZE], known[NAME_SIZE];
    plain_name(name, strlen(name), asked);
    for (size_t i = 0; i < count && !nearest && strlen(asked) > 2; i++) {
        plain_name(names[i], strlen(names[i]), known);
        if (strstr(known, asked) || strstr(asked, known))
            nearest = names[i];
    }
    return nearest;
}

static bool report_unknown(const struct preset_list *list, enum preset_kind kind, const char *name,
                           struct place place, struct diag *diag)
{
    const char **names = MEM_NEW(const char *, list->count);
    if (!names)
        return diag_no_memory(diag);
    const char *nearest = suggest(list, kind, name, names);
    mem_free(names);
    char hint[HINT_SIZE] = "\"d2nnc materials\" lists the presets; a path names a file of your own";
    if (nearest)
        (void)snprintf(hint, sizeof hint, "did you mean \"%s\"? \"d2nnc materials\" lists them all",
                       nearest);
    return diag_error(diag, place, hint, "unknown %s \"%s\"",
                      kind == PRESET_SLM ? "device" : preset_kind_name(kind), name);
}

static bool load_named(const struct shelf *shelf, enum preset_kind kind, const char *name,
                       struct place place, struct preset *preset, struct diag *diag)
{
    for (size_t i = 0; i < shelf->count; i++) {
        const char *file = path_base(shelf->paths[i]);
        if (is_named(file, (size_t)(strrchr(file, '.') - file), name))
            return read_file(shelf->paths[i], preset, diag);
    }
    struct preset_list list;
    bool good = load_shelf(shelf, false, &list, diag);
    size_t found = 0;
    while (found < list.count && !has_alias(&list.presets[found], name))
        found++;
    if (good && found < list.count) {
        *preset = list.presets[found];
        list.presets[found] = (struct preset){0};
    } else if (good) {
        good = report_unknown(&list, kind, name, place, diag);
    }
    preset_list_free(&list);
    return good;
}

static bool load_path(enum preset_kind kind, const char *name, const char *beside,
                      struct place place, struct preset *preset, struct diag *diag)
{
    char *path = path_beside(beside, name);
    if (!path)
        return diag_no_memory(diag);
    bool good = false;
    if (!path_is_file(path))
        good = diag_error(diag, place,
                          beside ? "a path is relative to the design file; a preset's name has no "
                                   "folder or extension"
                                 : "a preset's name has no folder or extension",
                          "there is no file \"%s\"", path);
    else if (!is_yaml(path) && kind != PRESET_MATERIAL && kind != PRESET_ANY)
        good = diag_error(diag, place, "see d2nnc-material(5)",
                          "\"%s\" is not a %s preset, whose name ends in .yaml", path,
                          preset_kind_name(kind));
    else
        good = read_file(path, preset, diag);
    mem_free(path);
    return good;
}

bool preset_load(enum preset_kind kind, const char *name, const char *beside, struct place place,
                 struct preset *preset, struct diag *diag)
{
    static const char *const described[] = {"a material", "a printer", "an SLM",
                                            "a lithography process"};
    *preset = (struct preset){0};
    struct shelf shelf = {0};
    bool good = preset_is_path(name) ? load_path(kind, name, beside, place, preset, diag)
                                     : shelf_read(&shelf, diag) &&
                                           load_named(&shelf, kind, name, place, preset, diag);
    arena_free(&shelf.arena);
    if (good && kind != PRESET_ANY && preset->kind != kind)
        return diag_error(diag, place, "\"d2nnc materials\" lists the presets of each kind",
                          "\"%s\" is %s, not %s", name, described[preset->kind], described[kind]);
    return good;
}
