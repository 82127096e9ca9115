/* What base/photo.c and the reader of each format share. */
#ifndef BASE_PHOTO_FORMATS_H
#define BASE_PHOTO_FORMATS_H

#include "base/photo.h"

struct photo_job {
    const char *path;
    uint64_t at, file_size;
    size_t most_pixels;
    struct photo *photo;
    struct diag *diag;
    int orientation; /* as TIFF and Exif number it; 0 or 1 for upright */
};

/* Checks the size, and makes room for the values. */
bool photo_begin(struct photo_job *job, size_t columns, size_t rows, int channels);
/* The page that a picture of this stored size makes, once it is upright. */
struct photo_page photo_upright(uint64_t at, size_t columns, size_t rows, int orientation);

/* The orientation in an Exif block, or 0. */
int photo_exif_orientation(const uint8_t *block, size_t size);

bool photo_read_tiff(struct photo_job *job);
bool photo_read_jpeg(struct photo_job *job);
bool photo_read_npy(struct photo_job *job);
bool photo_read_mat(struct photo_job *job);
bool photo_read_text(struct photo_job *job);

bool photo_tiff_pages(const char *path, photo_visitor *visit, void *context);
struct photo_page photo_jpeg_page(const char *path);

#endif
