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

bool mask_arrays_alike(const struct model_shape *shape)
{
    for (int layer = 1; layer < shape->layers; layer++)
        if (!shapes_equal(shape->pixels[layer], shape->pixels[0]))
            return false;
    return true;
}

/* Whether the array is those masks of `shape`, with its axes in this order. If so, fills in its
 * `step`. */
static bool fits_order(struct mask_array *part, const struct model_shape *shape,
                       const enum axis *order)
{
    struct shape pixels = shape->pixels[part->layer];
    size_t length[AXES] = {part->stacks, part->layers, pixels.rows, pixels.columns};
    size_t stride[AXES] = {0, shape_area(pixels), pixels.columns, 1};
    for (int layer = 0; layer < shape->layers; layer++)
        stride[STACK] += shape_area(shape->pixels[layer]);
    const struct npy *layout = &part->array->layout;
    if (!holds_numbers(part->array) || (part->layers > 1 && !mask_arrays_alike(shape)) ||
        npy_count(layout) != length[STACK] * length[LAYER] * stride[LAYER])
        return false;
    for (int d = 0, next = 0; d < layout->dimensions; d++) {
        part->step[d] = 0;
        if (layout->shape[d] == 1)
            continue;
        while (next < AXES && length[order[next]] == 1)
            next++;
        if (next == AXES || layout->shape[d] != length[order[next]])
            return false;
        part->step[d] = stride[order[next++]];
    }
    return true;
}

static bool fits(struct mask_array *part, const struct model_shape *shape)
{
    return fits_order(part, shape, NUMPY_ORDER) || fits_order(part, shape, MATLAB_ORDER);
}

/* What one array of a candidate would hold. */
static struct mask_array part_of(const struct search *search, struct candidate candidate,
                                 size_t index)
{
    int layers = search->wanted.layers;
    return (struct mask_array){.array = &search->all[candidate.first + index],
                               .stack = (int)index / layers,
                               .stacks = candidate.count > (size_t)layers ? 1 : candidate.stacks,
                               .layer = (int)index % layers,
                               .layers = candidate.count == 1 ? layers : 1};
}

static bool holds_masks(const struct search *search, struct candidate candidate)
{
    size_t layers = (size_t)search->wanted.layers;
    bool all = candidate.count == 1 || candidate.count == layers ||
               candidate.count == (size_t)candidate.stacks * layers;
    for (size_t i = 0; all && i < candidate.count; i++) {
        struct mask_array part = part_of(search, candidate, i);
        all = fits(&part, &search->wanted);
    }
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

static bool fits_only_turned(const struct search *search, const struct array *array)
{
    struct model_shape turned = search->wanted;
    for (int layer = 0; layer < turned.layers; layer++)
        turned.pixels[layer] =
            (struct shape){turned.pixels[layer].rows, turned.pixels[layer].columns};
    struct mask_array part = {array, .stacks = 1, .layers = turned.layers};
    bool any = fits(&part, &turned);
    for (part.layers = 1; part.layer < turned.layers; part.layer++) {
        if (fits(&part, &search->wanted))
            return false;
        any |= fits(&part, &turned);
    }
    return any;
}

static const char *hint_for_misfit(const struct search *search)
{
    for (const struct array *array = search->all; array < search->all + search->count; array++) {
        if (array->layout.kind == 'O')
            return mask_arrays_alike(&search->wanted)
                       ? "pickled objects are not read, since they can run code: save "
                         "numpy.stack(masks)"
                       : "pickled objects are not read, since they can run code: use "
                         "numpy.savez(file, *masks)";
        if (array->from_matlab && array->layout.kind == 'V' && mask_arrays_alike(&search->wanted))
            return "save a full array of numbers, such as cat(3, masks{:})";
        if (fits_only_turned(search, array))
            return "rows come before columns in an array, but pixels=\"...\" gives columns first";
    }
    if (search->wanted.layers == 1)
        return "save this layer's mask alone, or give the layer the mask's pixels";
    return mask_arrays_alike(&search->wanted)
               ? "save one array of numbers, or one for each layer, named layer_1, layer_2 and so "
                 "on"
               : "the layers differ, so save a .npz or .mat with an array for each, named layer_1, "
                 "layer_2 and so on";
}

static void describe_wanted(const struct model_shape *wanted, struct strbuf *text)
{
    const struct shape *pixels = wanted->pixels;
    if (wanted->layers > 1 && mask_arrays_alike(wanted)) {
        strbuf_printf(text, "masks are (%d, %d, %d) as [layer, row, column]", wanted->layers,
                      pixels->rows, pixels->columns);
        return;
    }
    strbuf_puts(text, wanted->layers > 1 ? "masks are" : "mask is");
    for (int layer = 0; layer < wanted->layers; layer++)
        strbuf_printf(text, "%s (%d, %d)", layer ? "," : "", pixels[layer].rows,
                      pixels[layer].columns);
    strbuf_puts(text, " as [row, column]");
}

static bool refuse_misfit(const struct search *search)
{
    struct strbuf list = {0}, wanted = {0};
    for (size_t i = 0; i < MIN(search->count, (size_t)MOST_LISTED); i++) {
        const struct array *array = &search->all[i];
        strbuf_printf(&list, "%s%.60s%s%s%s", i ? ", " : "",
                      array->packed.member ? array->packed.member : "",
                      array->packed.member ? " " : "", npy_show_shape(&array->layout).text,
                      holds_numbers(array) ? "" : " of other things than numbers");
    }
    if (search->count > MOST_LISTED)
        strbuf_printf(&list, " and %zu more", search->count - MOST_LISTED);
    describe_wanted(&search->wanted, &wanted);
    (void)diag_error(search->diag, IN_FILE(search->path), hint_for_misfit(search),
                     "the design's %s, and this file holds %s", strbuf_text(&wanted),
                     search->count ? strbuf_text(&list) : "no array");
    strbuf_free(&wanted);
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
static bool check_axes(const struct search *search, struct mask_array first)
{
    const struct array *array = first.array;
    struct mask_array last = first;
    if (!array->from_matlab || !fits_order(&first, &search->wanted, NUMPY_ORDER) ||
        !fits_order(&last, &search->wanted, MATLAB_ORDER) ||
        memcmp(first.step, last.step, sizeof first.step) == 0)
        return true;
    return array_error(array, search->diag,
                       "save a variable for each layer, named layer_1, layer_2 and so on",
                       "the layers in an array of shape %s could lie along its first axis or its "
                       "last",
                       npy_show_shape(&array->layout).text);
}

static bool check_order(const struct search *search, struct candidate chosen)
{
    const struct array *array = &search->all[chosen.first];
    for (size_t i = 0; i < chosen.count; i++)
        if (!check_axes(search, part_of(search, chosen, i)))
            return false;
    for (size_t i = 1; i < chosen.count; i++)
        if (by_name(&array[i - 1], &array[i]) == 0)
            return diag_error(
                search->diag, IN_FILE(search->path), "name them layer_1, layer_2 and so on",
                "either %s or %s could come first", name_of(&array[i - 1]), name_of(&array[i]));
    return true;
}

static void warn_of_others(const struct search *search, struct candidate chosen)
{
    size_t least = SIZE_MAX;
    for (int layer = 0; layer < search->wanted.layers; layer++)
        least = MIN(least, shape_area(search->wanted.pixels[layer]));
    for (size_t i = 0; i < search->count; i++)
        if ((i < chosen.first || i >= chosen.first + chosen.count) &&
            npy_count(&search->all[i].layout) >= least)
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
    found->list = ARENA_NEW(&found->arena, struct mask_array, chosen.count);
    for (size_t i = 0; found->list && i < chosen.count; i++) {
        found->list[i] = part_of(&search, chosen, i);
        fits(&found->list[i], &wanted);
    }
    return found->list || diag_no_memory(diag);
}

void mask_arrays_free(struct mask_arrays *found)
{
    mat_free(&found->mat);
    arena_free(&found->arena);
}
