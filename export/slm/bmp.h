/* Windows bitmaps, uncompressed. */
#ifndef EXPORT_SLM_BMP_H
#define EXPORT_SLM_BMP_H

#include "base/image.h"

/* An 8-bit image: grey gets an identity palette, and RGB takes 24 bits a pixel. */
bool bmp_write(const struct image *image, struct folder *folder, const char *name);

/* Whether the file starts as a bitmap does, whatever its name. */
bool bmp_is_bitmap(const char *path);
/* Reads 1, 4, 8, 24 or 32 bits a pixel into 8-bit RGB, refusing more than `most_pixels`. */
bool bmp_read(const char *path, size_t most_pixels, struct image *image, struct diag *diag);

#endif
