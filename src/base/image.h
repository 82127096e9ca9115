/* Raster images, and PNG through libpng. Row 0 is at the top. */
#ifndef BASE_IMAGE_H
#define BASE_IMAGE_H

#include "base/folder.h"
#include "base/strbuf.h"

/* The largest picture that is read. A colour pixel is three samples. */
enum { IMAGE_MAX_SIDE = 1000000, IMAGE_MAX_SAMPLES = 1 << 28 };

struct image {
    int columns, rows;
    int channels;     /* 1 (grey) or 3 (RGB) */
    int bits;         /* 8 or 16; for writing grey, also 1 */
    uint16_t *sample; /* [row][column][channel], from 0 to 2^bits - 1 */
};

bool image_new(struct image *image, int columns, int rows, int channels, int bits);
void image_free(struct image *image);

/* The samples as stored: no gamma or profile is applied. Palettes become RGB, depths under 8
 * become 8, and alpha is laid over black. */
bool image_read_png(const char *path, struct image *image, struct diag *diag);
/* The size in the file's header. False, with no report, if it has no such header. */
bool image_measure_png(const char *path, int *columns, int *rows);
/* Copies the start of the Exif block, if the file has one before its pixels, and gives its size. */
size_t image_png_exif(const char *path, uint8_t *block, size_t most);
/* As image_read_png, refusing a picture of more than `most_pixels` before any of it is unpacked. */
bool image_read_png_within(const char *path, size_t most_pixels, struct image *image,
                           struct diag *diag);

/* Grey from red, green and blue, by the Rec. 601 weights. */
static inline unsigned image_grey(unsigned red, unsigned green, unsigned blue)
{
    return (299 * red + 587 * green + 114 * blue + 500) / 1000;
}

/* Turns RGB into that grey, in place. */
void image_make_grey(struct image *image);

/* Plain PNG: no alpha, gAMA, profile or time, so the same image gives the same bytes. */
bool image_write_png(const struct image *image, struct folder *folder, const char *name,
                     struct diag *diag);
/* A failure shows in `out->failed`. */
void image_encode_png(const struct image *image, struct strbuf *out);

#endif
