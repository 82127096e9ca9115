/* Bench readings as a camera saves them: a stack or a folder of pictures, with a pixel for each of
 * the sensor's cells. They keep their counts. */
#include "data/recording.h"

#include "base/paths.h"
#include "data/picture.h"
#include "data/tree.h"

#include <stdio.h>
#include <string.h>

static bool add_frame(struct recording *recording, const struct tree_file *file)
{
    struct photo photo;
    struct diag *diag = recording->diag;
    struct shape cells = recording->cells;
    if (!picture_load(file->path, file->page.at, &photo, diag))
        return false;
    bool ok = photo.columns == cells.columns && photo.rows == cells.rows;
    if (!ok)
        (void)diag_error(diag, IN_FILE(file->path), "bin camera pixels to the sensor's cells",
                         "this picture has %d x %d pixels, but the sensor has %d x %d cells",
                         photo.columns, photo.rows, cells.columns, cells.rows);
    else if (photo.negative)
        ok = diag_error(diag, IN_FILE(file->path), "save it with 0 as black",
                        "this picture is a negative, so it holds no counts");
    if (ok) {
        picture_make_grey(&photo);
        strbuf_append(&recording->values, photo.value, photo_area(&photo) * sizeof *photo.value);
    }
    photo_free(&photo);
    return ok;
}

/* The label is the first folder in the picture's name, and takes a column before the readings. */
static bool add_label(struct recording *recording, const struct tree_file *file)
{
    char class[MAX_LABEL_LENGTH + 1];
    const float none = NAN;
    if (!strchr(file->name, '/'))
        return diag_error(
            recording->diag, IN_FILE(file->path),
            "put the pictures in a subfolder for each class, or name a file of labels "
            "after a stack",
            "this picture has no label");
    snprintf(class, sizeof class, "%.*s", (int)strcspn(file->name, "/"), file->name);
    recording_add_label(recording, recording->label_columns, class);
    strbuf_append(&recording->values, &none, sizeof none);
    return true;
}

static bool read_tree(struct recording *recording, struct raw *raw)
{
    struct tree tree;
    if (!recording->labelled && path_is_directory(raw->path))
        return diag_error(
            raw->diag, IN_FILE(raw->path),
            "put the pictures in a subfolder for each class, or save them as one stack",
            "the pictures in a folder have no order by which to pair them with labels");
    if (!tree_scan_any(raw, raw->path, &tree))
        return false;
    tree_tell_of_unread(raw, &tree);
    if (tree.count * (size_t)recording_columns(recording) > MAX_RECORDED_VALUES)
        return diag_error(raw->diag, IN_FILE(raw->path), "use fewer pictures",
                          "%zu pictures are over the limit of %d readings", tree.count,
                          MAX_RECORDED_VALUES);
    recording_expect_labels(recording, 0);
    for (; recording->rows < tree.count; recording->rows++) {
        const struct tree_file *file = &tree.file[recording->rows];
        if (diag_interrupted(raw->diag) || (recording->labelled && !add_label(recording, file)) ||
            !add_frame(recording, file))
            return false;
    }
    return true;
}

bool recording_read_frames(struct recording *recording)
{
    if (!shape_area(recording->cells))
        return recording_misfit(recording, 0, "these are pictures");
    struct raw raw = {.diag = recording->diag, .path = recording->path};
    bool ok = read_tree(recording, &raw);
    raw_free(&raw);
    return ok;
}
