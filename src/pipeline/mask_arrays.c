/* Finding the masks in a file of arrays. They are one array, or arrays whose names differ only in
 * their numbers. Axes of length 1 are passed over. Where two readings fit, neither is taken. */
#include "pipeline/mask_arrays.h"

#include "base/numeric.h"
#include "base/paths.h"
#include "base/text.h"
#include "data/matlab.h"

#include <stdlib.h>
#include <string.h>

#define DIGITS "0123456789"

enum axis { STACK, LAYER, ROW, COLUMN, AXES };
enum { MOST_LISTED = 8 };

static const enum axis NUMPY_ORDER[AXES] = {STACK, LAYER, ROW, COLUMN};
static const enum axis MATLAB_ORDER[AXES] = {ROW, COLUMN, LAYER, STACK};

struct search {
    const char *path;
    struct model_shape wanted;
    struct mask_arrays *found;
    struct diag *diag;
    size_t count;
    struct array *all; /* [count], by name */
};

/* Arrays that could be the masks: `count` of them, from `first` on. */
struct candidate {
    size_t first, count;
    int stacks;
};

static const char *name_of(const struct array *array)
{
    return array->packed.member ? array->packed.member : "the array";
}

static bool add_numpy(struct search *search, struct packed packed)
{
    struct array *array = &search->all[search->count++];
    array->packed = packed;
    return array_read_npy_header(array, search->diag);
}

static bool list_arrays(struct search *search)
{
    struct mask_arrays *found = search->found;
    struct packed members[PACKED_MAX_MEMBERS];
    size_t count;
    search->all = ARENA_NEW(&found->arena, struct array, PACKED_MAX_MEMBERS + MAT_MOST_ARRAYS);
    if (!search->all)
        return diag_no_memory(search->diag);
    if (text_ends_with(search->path, ".npy"))
        return packed_file(search->path, members, search->diag) && add_numpy(search, members[0]);
    if (mat_is_name(search->path)) {
        bool read = mat_read(search->path, &found->mat, search->diag);
        for (size_t i = 0; read && i < found->mat.count; i++)
            search->all[search->count++] = matlab_array(search->path, &found->mat.array[i]);
        return read;
    }
    bool ok = packed_members(search->path, members, &count, &found->arena, search->diag);
    for (size_t i = 0; ok && i < count; i++)
        if (text_ends_with(members[i].member, ".npy") && path_base(members[i].member)[0] != '.')
            ok = add_numpy(search, members[i]);
    return ok;
}

/* Compares names but for their numbers. `*by_number` gets the order of the first that differ. */
static int compare_stems(const char *a, const char *b, int *by_number)
{
    *by_number = 0;
    for (;; a++, b++) {
        double first = 0, second = 0;
        for (; *a && strchr(DIGITS, *a); a++)
            first = 10 * first + (*a - '0');
        for (; *b && strchr(DIGITS, *b); b++)
            second = 10 * second + (*b - '0');
        if (!*by_number)
            *by_number = compare_doubles(&first, &second);
        if (*a != *b || !*a)
            return (unsigned char)*a - (unsigned char)*b;
    }
}

static int by_name(const void *a, const void *b)
{
    int by_number, by_stem = compare_stems(name_of(a), name_of(b), &by_number);
    return by_stem ? by_stem : by_number;
}

static bool holds_numbers(const struct array *array)
{
    return npy_is_real(&array->layout) || array->layout.kind == 'c';
}

/* Whether an array is masks of this shape with its axes in this order. If so, fills in `step`. */
static bool fits_order(const struct array *array, struct model_shape shape, const enum axis *order,
                       size_t step[NPY_MAX_DIMENSIONS])
{
    size_t area = shape_area(shape.pixels[0]);
    size_t length[AXES] = {shape.stacks, shape.layers, shape.pixels[0].rows,
                           shape.pixels[0].columns};
    size_t stride[AXES] = {shape.layers * area, area, shape.pixels[0].columns, 1};
    const struct npy *layout = &array->layout;
    if (!holds_numbers(array) || npy_count(layout) != length[STACK] * stride[STACK])
        return false;
    for (int d = 0, next = 0; d < layout->dimensions; d++) {
        step[d] = 0;
        if (layout->shape[d] == 1)
            continue;
        while (next < AXES && length[order[next]] == 1)
            next++;
        if (next == AXES || layout->shape[d] != length[order[next]])
            return false;
        step[d] = stride[order[next++]];
    }
    return true;
}

static bool fits(const struct array *array, struct model_shape shape, size_t *step)
{
    return fits_order(array, shape, NUMPY_ORDER, step) ||
           fits_order(array, shape, MATLAB_ORDER, step);
}

/* What each array of a candidate holds. */
static struct model_shape share_of(const struct search *search, struct candidate candidate)
{
    bool whole = candidate.count == 1;
    return (struct model_shape){.stacks = whole ? candidate.stacks : 1,
                                .layers = whole ? search->wanted.layers : 1,
                                .pixels = {search->wanted.pixels[0]}};
}

static bool holds_masks(const struct search *search, struct candidate candidate)
{
    size_t step[NPY_MAX_DIMENSIONS];
    bool all = candidate.count == 1 ||
               candidate.count == (size_t)candidate.stacks * (size_t)search->wanted.layers;
    for (size_t i = 0; all && i < candidate.count; i++)
        all = fits(&search->all[candidate.first + i], share_of(search, candidate), step);
    return all;
}

/* One stack may serve for all. Keeps the first two candidates. */
static void consider(const struct search *search, size_t first, size_t count,
                     struct candidate candidates[2])
{
    struct candidate candidate = {first, count, search->wanted.stacks};
    if (!holds_masks(search, candidate))
        candidate.stacks = 1;
    if (!candidates[1].count && holds_masks(search, candidate))
        candidates[candidates[0].count > 0] = candidate;
}

/* How many arrays from `first` on have its name, but for their numbers. */
static size_t count_series(const struct search *search, size_t first)
{
    size_t end = first + 1;
    int by_number;
    while (end < search->count &&
           !compare_stems(name_of(&search->all[first]), name_of(&search->all[end]), &by_number))
        end++;
    return end - first;
}

static const char *hint_for_misfit(const struct search *search)
{
    struct model_shape turned = {.stacks = 1, .layers = search->wanted.layers};
    turned.pixels[0] =
        (struct shape){search->wanted.pixels[0].rows, search->wanted.pixels[0].columns};
    size_t step[NPY_MAX_DIMENSIONS];
    for (const struct array *array = search->all; array < search->all + search->count; array++) {
        if (array->layout.kind == 'O')
            return "pickled objects are not read, since they can run code: save numpy.stack(masks)";
        if (array->from_matlab && array->layout.kind == 'V')
            return "save a full array of numbers, such as cat(3, masks{:})";
        if (fits(array, turned, step))
            return "rows come before columns in an array, but pixels=\"...\" gives columns first";
    }
    return "save one array of numbers, or one for each layer, named layer_1, layer_2 and so on";
}

static bool refuse_misfit(const struct search *search)
{
    struct strbuf list = {0};
    for (size_t i = 0; i < MIN(search->count, (size_t)MOST_LISTED); i++) {
        const struct array *array = &search->all[i];
        strbuf_printf(&list, "%s%.60s%s%s%s", i ? ", " : "",
                      array->packed.member ? array->packed.member : "",
                      array->packed.member ? " " : "", npy_show_shape(&array->layout).text,
                      holds_numbers(array) ? "" : " of other things than numbers");
    }
    if (search->count > MOST_LISTED)
        strbuf_printf(&list, " and %zu more", search->count - MOST_LISTED);
    struct model_shape wanted = search->wanted;
    (void)diag_error(search->diag, IN_FILE(search->path), hint_for_misfit(search),
                     "the design's masks are (%d, %d, %d) as [layer, row, column], and this file "
                     "holds %s",
                     wanted.layers, wanted.pixels[0].rows, wanted.pixels[0].columns,
                     search->count ? strbuf_text(&list) : "no array");
    strbuf_free(&list);
    return false;
}

static bool choose(const struct search *search, struct candidate *chosen)
{
    struct candidate candidates[2] = {0};
    for (size_t first = 0, count; first < search->count; first += count) {
        count = count_series(search, first);
        if (count > 1)
            consider(search, first, count, candidates);
        for (size_t i = first; i < first + count && (count == 1 || candidates[0].count < 2); i++)
            consider(search, i, 1, candidates);
    }
    if (candidates[1].count)
        return diag_error(search->diag, IN_FILE(search->path),
                          "save only the masks; amplitude and phase go in one complex array, as "
                          "amplitude * exp(1j * phase)",
                          "either %s or %s could be the masks",
                          name_of(&search->all[candidates[0].first]),
                          name_of(&search->all[candidates[1].first]));
    *chosen = candidates[0];
    return chosen->count || refuse_misfit(search);
}

/* NumPy's order is the rule, but in MATLAB's files the other is as likely. */
static bool check_order(const struct search *search, struct candidate chosen)
{
    const struct array *array = &search->all[chosen.first];
    size_t first[NPY_MAX_DIMENSIONS] = {0}, last[NPY_MAX_DIMENSIONS] = {0};
    if (array->from_matlab && fits_order(array, share_of(search, chosen), NUMPY_ORDER, first) &&
        fits_order(array, share_of(search, chosen), MATLAB_ORDER, last) &&
        memcmp(first, last, sizeof first) != 0)
        return array_error(array, search->diag,
                           "save a variable for each layer, named layer_1, layer_2 and so on",
                           "the layers in an array of shape %s could lie along its first axis or "
                           "its last",
                           npy_show_shape(&array->layout).text);
    for (size_t i = 1; i < chosen.count; i++)
        if (by_name(&array[i - 1], &array[i]) == 0)
            return diag_error(
                search->diag, IN_FILE(search->path), "name them layer_1, layer_2 and so on",
                "either %s or %s could come first", name_of(&array[i - 1]), name_of(&array[i]));
    return true;
}

static void warn_of_others(const struct search *search, struct candidate chosen)
{
    for (size_t i = 0; i < search->count; i++)
        if ((i < chosen.first || i >= chosen.first + chosen.count) &&
            npy_count(&search->all[i].layout) >= shape_area(search->wanted.pixels[0]))
            diag_warning(search->diag, IN_FILE(search->path), "save only the masks",
                         "the masks are taken from %s%s, and %s is left out",
                         name_of(&search->all[chosen.first]), chosen.count > 1 ? " and so on" : "",
                         name_of(&search->all[i]));
}

bool mask_arrays_find(const char *path, struct model_shape wanted, struct mask_arrays *found,
                      struct diag *diag)
{
    *found = (struct mask_arrays){0};
    struct search search = {.path = path, .wanted = wanted, .found = found, .diag = diag};
    struct candidate chosen = {0};
    if (!list_arrays(&search))
        return false;
    qsort(search.all, search.count, sizeof *search.all, by_name);
    if (!choose(&search, &chosen) || !check_order(&search, chosen))
        return false;
    warn_of_others(&search, chosen);
    found->stacks = chosen.stacks;
    found->count = chosen.count;
    found->array = search.all + chosen.first;
    found->step = arena_alloc(&found->arena, chosen.count, sizeof *found->step);
    for (size_t i = 0; found->step && i < chosen.count; i++)
        fits(&found->array[i], share_of(&search, chosen), found->step[i]);
    return found->step || diag_no_memory(diag);
}

void mask_arrays_free(struct mask_arrays *found)
{
    mat_free(&found->mat);
    arena_free(&found->arena);
}
