/* A matrix in a .npy or a .mat, as a picture. */
#include "base/photo_formats.h"

#include "base/mat.h"
#include "base/numeric.h"

#include <stdio.h>

/* [row][column], or [row][column][colour], once the axes of one item are left out. */
static bool shape_picture(struct npy *layout)
{
    struct npy kept = *layout;
    kept.dimensions = 0;
    for (int d = 0; d < layout->dimensions; d++)
        if (layout->dimensions == 2 || layout->shape[d] != 1)
            kept.shape[kept.dimensions++] = layout->shape[d];
    if (!npy_is_real(layout) ||
        (kept.dimensions != 2 && (kept.dimensions != 3 || kept.shape[2] != 3)))
        return false;
    *layout = kept;
    return true;
}

static bool begin(struct photo_job *job, const struct npy *layout)
{
    if (!photo_begin(job, layout->shape[1], layout->shape[0], layout->dimensions == 3 ? 3 : 1))
        return false;
    job->photo->floating = layout->kind == 'f';
    job->photo->white = layout->item_size == 1 && layout->kind != 'i' ? 1 : 0;
    return true;
}

/* As in a data set, bytes run to 255 unless they are all 0 or 1. */
static void put(struct photo *photo, const struct npy *layout, size_t index, const uint8_t *item)
{
    size_t rows = photo->rows, area = photo_area(photo);
    if (layout->fortran)
        index =
            (index % rows * photo->columns + index % area / rows) * photo->channels + index / area;
    photo->value[index] = npy_single(npy_real(layout, item));
    if (photo->white == 1 && photo->value[index] > 1)
        photo->white = 255;
}

static bool read_open_npy(struct photo_job *job, FILE *file)
{
    const char *hint = "save one picture of [row, column] with numpy.save";
    uint8_t bytes[NPY_MAX_HEADER];
    struct npy layout;
    const char *fault = npy_parse(bytes, fread(bytes, 1, sizeof bytes, file), &layout);
    if (fault)
        return diag_error(job->diag, IN_FILE(job->path), hint, "cannot read this array: %s", fault);
    if (!shape_picture(&layout))
        return diag_error(job->diag, IN_FILE(job->path), hint,
                          "this array of shape %s is not one picture of real numbers",
                          npy_show_shape(&layout).text);
    if (!begin(job, &layout))
        return false;
    bool whole = fseek(file, (long)layout.header_size, SEEK_SET) == 0;
    for (size_t i = 0, count = npy_count(&layout); whole && i < count; i++)
        if ((whole = fread(bytes, layout.item_size, 1, file) == 1))
            put(job->photo, &layout, i, bytes);
    return whole || diag_error(job->diag, IN_FILE(job->path), "copy the file again",
                               "the file is truncated");
}

bool photo_read_npy(struct photo_job *job)
{
    FILE *file = fopen(job->path, "rb");
    if (!file)
        return diag_system(job->diag, job->path, "read");
    bool ok = read_open_npy(job, file);
    fclose(file);
    return ok;
}

static bool take_only_matrix(struct photo_job *job, struct mat_file *file)
{
    const char *hint = "save the picture by itself: save('picture.mat', 'name')";
    const struct mat_array *found = NULL;
    for (struct mat_array *array = file->array; array < file->array + file->count; array++) {
        if (!shape_picture(&array->layout))
            continue;
        if (found)
            return diag_error(job->diag, IN_FILE(job->path), hint,
                              "either %s or %s could be the picture", found->name, array->name);
        found = array;
    }
    if (!found)
        return diag_error(job->diag, IN_FILE(job->path), hint,
                          "no variable in this file is one picture of real numbers");
    if (!begin(job, &found->layout))
        return false;
    for (size_t i = 0, count = npy_count(&found->layout); i < count; i++)
        put(job->photo, &found->layout, i, found->items + i * found->layout.item_size);
    return true;
}

bool photo_read_mat(struct photo_job *job)
{
    struct mat_file file;
    bool ok = mat_read(job->path, &file, job->diag) && take_only_matrix(job, &file);
    mat_free(&file);
    return ok;
}
