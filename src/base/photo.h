/* One picture from a file, as cameras and numerical programs save it: upright, with row 0 at the
 * top, and with the values that the file holds. The format is told by the contents. */
#ifndef BASE_PHOTO_H
#define BASE_PHOTO_H

#include "base/diag.h"

#include <stdint.h>

struct photo {
    int columns, rows;
    int channels;  /* 1 (grey) or 3 (RGB); alpha has been laid over black */
    int white;     /* 0 where the file does not say: a 16-bit file may hold 10, 12 or 14 bits */
    bool floating; /* stored as floating point */
    bool negative; /* 0 is white, and black is the unknown top of the scale */
    bool lossy;
    float *value; /* [row][column][channel] */
};

/* A picture within a file. */
struct photo_page {
    uint64_t at; /* 0 in a file that has no other */
    int columns, rows;
};

/* Reads PNG, TIFF, JPEG, BMP, or a matrix in a .npy, a .mat or a table of text. `at` is that of a
 * page; with 0, a file of several pages is refused. More than `most_pixels` are refused unread. */
bool photo_read(const char *path, uint64_t at, size_t most_pixels, struct photo *photo,
                struct diag *diag);
void photo_free(struct photo *photo);

static inline size_t photo_area(const struct photo *photo)
{
    return (size_t)photo->columns * (size_t)photo->rows;
}

/* Visits each page of a picture or a matrix, until `visit` is false. A file that
 * cannot be measured is one page of 0 x 0, so that reading it tells why. */
typedef bool photo_visitor(void *context, struct photo_page page);
bool photo_pages(const char *path, photo_visitor *visit, void *context);

#endif
