/* MATLAB's arrays. Its users stack pictures along the last axis, and Python's along the first, so
 * the number of labels decides; with no labels, the two sides of a square picture do. */
#include "data/matlab.h"

#include "base/numeric.h"
#include "base/paths.h"
#include "data/picture.h"
#include "ir/task.h"

#include <string.h>

enum end { END_FIRST = 1, END_LAST = 2, END_EITHER = END_FIRST | END_LAST };

struct array matlab_array(const char *path, const struct mat_array *stored)
{
    struct array array = {
        {.path = path, .member = stored->name}, stored->layout, stored->items, .from_matlab = true};
    size_t stride = 1;
    for (int d = 0; d < array.layout.dimensions; stride *= array.layout.shape[d++])
        array.stride[d] = stride;
    array.layout.fortran = false;
    return array;
}

void matlab_bring_last_forward(struct array *array)
{
    size_t *axes[] = {array->layout.shape, array->stride}, others = array->layout.dimensions - 1;
    for (size_t i = 0; i < COUNT_OF(axes); i++) {
        size_t last = axes[i][others];
        memmove(axes[i] + 1, axes[i], others * sizeof last);
        axes[i][0] = last;
    }
}

void matlab_shorten_names(struct array *arrays, size_t count)
{
    for (struct array *array = arrays; array < arrays + count; array++) {
        const char *name = array->packed.member, *dot = strchr(name, '.');
        if (dot && part_in_name(name) == part_in_name(dot))
            array->packed.member = dot + 1;
    }
}

static enum part part_of(const struct array *array)
{
    enum part part = part_in_name(array->packed.member);
    return part == PART_COUNT ? part_in_name(path_base(array->packed.path)) : part;
}

static size_t last_size(const struct array *array)
{
    return array->layout.shape[array->layout.dimensions - 1];
}

/* A list of names, or a vector such as a picture's size, says nothing of the number of pictures. */
static bool may_count_pictures(const struct array *array)
{
    const char *name = array->packed.member;
    return array->from_matlab && !name_has(name, "name") && !name_has(name, "size") &&
           !name_has(name, "map");
}

/* The ends of `array` that are as long as a vector of its part, or as an end of a larger array. */
static int matching_ends(const struct array *array, const struct array *arrays, size_t count,
                         bool vectors)
{
    int ends = 0;
    for (const struct array *other = arrays; other < arrays + count; other++) {
        int dimensions = other->layout.dimensions;
        if (other == array || !may_count_pictures(other) || part_of(other) != part_of(array) ||
            (vectors ? dimensions != 1 : dimensions < 2) ||
            (dimensions > 2 && array->layout.dimensions > 2))
            continue;
        size_t sizes[] = {other->layout.shape[0], last_size(other)};
        for (size_t i = 0; i < COUNT_OF(sizes); i++)
            ends |= (array->layout.shape[0] == sizes[i]) * END_FIRST |
                    (last_size(array) == sizes[i]) * END_LAST;
    }
    return ends;
}

/* The ends that the shape alone allows, or suggests. */
static int likely_ends(const struct npy *layout)
{
    const size_t *n = layout->shape;
    if (layout->dimensions == 2)
        return (n[0] >= n[1]) * END_FIRST | (n[1] >= n[0]) * END_LAST;
    if (layout->dimensions == 3)
        return (n[1] == n[2]) * END_FIRST | (n[0] == n[1]) * END_LAST;
    return (n[1] <= 4 || n[3] <= 4) * END_FIRST | (n[2] <= 4) * END_LAST;
}

static bool is_decided(int ends)
{
    return ends == END_FIRST || ends == END_LAST;
}

static int choose_ends(const struct array *array, const struct array *arrays, size_t count)
{
    int ends = matching_ends(array, arrays, count, true);
    if (!ends)
        ends = matching_ends(array, arrays, count, false);
    int likely = likely_ends(&array->layout);
    return is_decided(ends) ? ends : is_decided(likely) ? likely : ends | likely;
}

/* As MATLAB's reshape does, column by column. */
static void unflatten(struct array *array)
{
    struct npy *layout = &array->layout;
    size_t side = picture_square_side(layout->shape[1]);
    layout->dimensions = 3;
    layout->shape[1] = layout->shape[2] = side;
    array->stride[2] = side * array->stride[1];
    array->order_assumed = true;
}

/* Labels may be one-hot rows of 4, 9 or 16 classes, so only the widest arrays are pictures. */
static void unflatten_pictures(struct array *arrays, size_t count)
{
    size_t widest = 0;
    for (struct array *array = arrays; array < arrays + count; array++)
        if (array->layout.dimensions > 1 && npy_is_real(&array->layout))
            widest = MAX(widest, npy_count(&array->layout) / MAX(array->layout.shape[0], 1));
    for (struct array *array = arrays; array < arrays + count; array++)
        if (array->from_matlab && array->layout.dimensions == 2 &&
            array->layout.shape[1] == widest && picture_square_side(widest))
            unflatten(array);
}

/* For an imager, a matrix or a colour picture that has a file to itself is one picture. */
static bool take_as_one(const struct raw *raw, struct array *arrays, size_t count)
{
    struct array *only = NULL;
    for (struct array *array = arrays; array < arrays + count; array++) {
        if (array->layout.dimensions > 1 && only)
            return false;
        only = array->layout.dimensions > 1 ? array : only;
    }
    if (!design_task(raw->design)->has_pictures || !only || !only->from_matlab ||
        matching_ends(only, arrays, count, true))
        return false;
    struct npy *layout = &only->layout;
    if (layout->dimensions > 3 || (layout->dimensions == 3 && layout->shape[2] != 3))
        return false;
    diag_note(raw->diag, "%s in %s is taken as one picture", only->packed.member,
              only->packed.path);
    layout->shape[layout->dimensions++] = 1;
    matlab_bring_last_forward(only);
    return true;
}

bool matlab_arrange(const struct raw *raw, struct array *arrays, size_t count)
{
    if (take_as_one(raw, arrays, count))
        return true;
    int ends[MAT_MOST_ARRAYS] = {0};
    for (size_t i = 0; i < count; i++) {
        const struct array *array = &arrays[i];
        if (!array->from_matlab || array->layout.dimensions < 2 || array->layout.dimensions > 4)
            continue;
        ends[i] = choose_ends(array, arrays, count);
        if (!is_decided(ends[i]) && array->layout.dimensions > 2 && npy_is_real(&array->layout))
            return array_error(array, raw->diag,
                               "reshape it to rows x columns x 1 x pictures, as MATLAB's networks "
                               "take it",
                               "the pictures in an array of shape %s could lie along its first "
                               "axis or its last",
                               npy_show_shape(&array->layout).text);
    }
    for (size_t i = 0; i < count; i++)
        if (ends[i] == END_LAST)
            matlab_bring_last_forward(&arrays[i]);
    unflatten_pictures(arrays, count);
    return true;
}

void matlab_name_doubt(const struct raw *raw, const struct array *pictures)
{
    if (pictures->order_assumed && raw->design->data.transpose < 0)
        diag_warning(raw->diag, IN_FILE(pictures->packed.path),
                     "write transpose=\"no\" if that is right, or transpose=\"yes\" if they were "
                     "flattened row by row, as NumPy does",
                     "the pictures in %s are flattened, and are read column by column, as "
                     "MATLAB's reshape does",
                     pictures->packed.member);
}
