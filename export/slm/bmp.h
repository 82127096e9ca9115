/* Writing Windows bitmaps, uncompressed. */
#ifndef EXPORT_SLM_BMP_H
#define EXPORT_SLM_BMP_H

#include "base/bmp.h"

/* An 8-bit image: grey gets an identity palette, and RGB takes 24 bits a pixel. */
bool bmp_write(const struct image *image, struct folder *folder, const char *name);

#endif
