/* Reading Windows bitmaps. */
#ifndef BASE_BMP_H
#define BASE_BMP_H

#include "base/image.h"

/* Whether the file starts as a bitmap does, whatever its name. */
bool bmp_is_bitmap(const char *path);
/* The size in the file's header. False, with no report, if it has no such header. */
bool bmp_measure(const char *path, int *columns, int *rows);
/* Reads an uncompressed bitmap into 8-bit RGB, refusing more than `most_pixels`. */
bool bmp_read(const char *path, size_t most_pixels, struct image *image, struct diag *diag);

#endif
