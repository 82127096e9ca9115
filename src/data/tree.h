/* The PNG files under a folder, and their reading at one size. */
#ifndef DATA_TREE_H
#define DATA_TREE_H

#include "data/raw.h"

#define TREE_CONVERT "convert to PNG, for example with ImageMagick: mogrify -format png *.jpg"

struct tree_file {
    const char *path;
    const char *name; /* the end of `path`: what follows the folders that all the files share */
};

/* It lasts as long as the `raw` that scanned it. */
struct tree {
    size_t count;
    struct tree_file *file; /* in the order of their names, folder by folder */
    size_t loose;           /* how many are in no subfolder */
    size_t foreign;         /* pictures in other formats */
    const char *a_foreign;
};

bool tree_is_png(const char *name);
bool tree_is_foreign(const char *name);

/* `path` is a folder, or one file. */
bool tree_scan(struct raw *raw, const char *path, struct tree *tree);
void tree_warn_of_foreign(struct raw *raw, const struct tree *tree);

/* The size to read these files at: their median, reduced if need be. `count` is at least 1. */
bool tree_shape(struct raw *raw, const struct tree_file *files, size_t count, struct shape *shape);
/* Reads the files into `pile`, whose shape is set. Names each one that cannot be read. */
bool tree_read(struct raw *raw, const struct tree_file *files, size_t count, struct pile *pile);

#endif
