/* The pictures under a folder, and their reading at one size and on one scale of grey. */
#ifndef DATA_TREE_H
#define DATA_TREE_H

#include "base/photo.h"
#include "data/raw.h"

#define TREE_CONVERT                                                                               \
    "convert to PNG, TIFF, JPEG or BMP, as with ImageMagick's mogrify -format png *.gif; or "      \
    "stack "                                                                                       \
    "arrays in one .npz or .mat"

/* A picture: a file, or a page of a stack. */
struct tree_file {
    const char *path;
    const char *name; /* the end of `path`: what follows the folders that all the files share */
    struct photo_page page;
    size_t page_number; /* from 0 */
};

/* It lasts as long as the `raw` that scanned it. */
struct tree {
    size_t count;
    struct tree_file *file; /* in the order of their names, folder by folder */
    size_t loose;           /* how many are in no subfolder */
    size_t unread_count;
    struct tree_file *unread; /* pictures in other formats, and folders with none */
    size_t copies;            /* files left out because a PNG has their name */
};

bool tree_is_picture(const char *name);
bool tree_is_foreign(const char *name);
bool tree_is_empty_folder(const struct tree_file *unread);

/* `path` is a folder, or one file. */
bool tree_scan(struct raw *raw, const char *path, struct tree *tree);
/* The same; but if no subfolder has a picture, each .npy or .mat in them is one. */
bool tree_scan_any(struct raw *raw, const char *path, struct tree *tree);
void tree_tell_of_unread(struct raw *raw, const struct tree *tree);

/* The size to read these files at: their median, reduced if need be. `count` is at least 1. */
bool tree_shape(struct raw *raw, const struct tree_file *files, size_t count, struct shape *shape);
/* Fills each pile, whose shape is set, with the next counts[] of the files, and sets raw->white.
 * Names each file that cannot be read. */
bool tree_read(struct raw *raw, const struct tree_file *files, const size_t *counts,
               struct pile *piles, int pile_count);

#endif
