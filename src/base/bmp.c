/* Windows bitmaps, through stb_image. It makes up the pixels that a file lacks, and the colours
 * that a palette lacks, so both are checked first. */
#include "base/bmp.h"

#include "base/mem.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

/* Only Debian builds stb as a library; everywhere it is a header. */
#define STB_IMAGE_IMPLEMENTATION
#define STBI_ONLY_BMP
#include <stb/stb_image.h>

enum { FILE_HEADER = 14, INFO_HEADER = 40, HEADERS = FILE_HEADER + INFO_HEADER };
enum { AT_OFFSET = 10, AT_INFO_SIZE = 14, AT_WIDTH = 18, AT_HEIGHT = 22, AT_DEPTH = 28 };
enum { AT_COMPRESSION = 30, AT_COLOURS = 46, BIT_FIELDS = 3 };

struct header {
    uint64_t offset, info_size, columns, rows, depth, compression, colours;
};

static uint32_t get32(const uint8_t *at)
{
    return at[0] | at[1] << 8 | at[2] << 16 | (uint32_t)at[3] << 24;
}

static bool read_header(FILE *file, struct header *header)
{
    uint8_t bytes[HEADERS];
    if (fread(bytes, sizeof bytes, 1, file) != 1 || memcmp(bytes, "BM", 2) != 0)
        return false;
    uint32_t height = get32(bytes + AT_HEIGHT);
    *header = (struct header){get32(bytes + AT_OFFSET),         get32(bytes + AT_INFO_SIZE),
                              get32(bytes + AT_WIDTH),          height >> 31 ? ~height + 1 : height,
                              get32(bytes + AT_DEPTH) & 0xFFFF, get32(bytes + AT_COMPRESSION),
                              get32(bytes + AT_COLOURS)};
    return true;
}

static bool has_sound_size(const struct header *header)
{
    return header->columns - 1 < IMAGE_MAX_SIDE && header->rows - 1 < IMAGE_MAX_SIDE;
}

bool bmp_is_bitmap(const char *path)
{
    FILE *file = fopen(path, "rb");
    if (!file)
        return false;
    char magic[2];
    bool bitmap = fread(magic, 1, 2, file) == 2 && memcmp(magic, "BM", 2) == 0;
    fclose(file);
    return bitmap;
}

bool bmp_measure(const char *path, int *columns, int *rows)
{
    FILE *file = fopen(path, "rb");
    if (!file)
        return false;
    struct header header;
    bool ok = read_header(file, &header) && has_sound_size(&header);
    fclose(file);
    if (ok) {
        *columns = (int)header.columns;
        *rows = (int)header.rows;
    }
    return ok;
}

static bool refuse(const char *path, const char *cause, struct diag *diag)
{
    return diag_error(diag, IN_FILE(path),
                      "save it again as an uncompressed 8-bit or 24-bit BMP, or as a PNG",
                      "cannot read this BMP: %s", cause);
}

static uint64_t row_bytes(const struct header *header)
{
    return (header->columns * header->depth + 31) / 32 * 4;
}

static bool within_palette(const struct header *header, const uint8_t *pixels)
{
    uint64_t depth = header->depth,
             colours = (header->offset - FILE_HEADER - header->info_size) / 4;
    if (depth > 8 || colours >> depth)
        return true;
    for (uint64_t row = 0; row < header->rows; row++, pixels += row_bytes(header))
        for (uint64_t bit = 0; bit < header->columns * depth; bit += depth)
            if ((pixels[bit / 8] >> (8 - depth - bit % 8) & ((1U << depth) - 1)) >= colours)
                return false;
    return true;
}

static bool decode(const char *path, const uint8_t *bytes, size_t count, struct image *image,
                   struct diag *diag)
{
    int columns, rows, stored;
    uint8_t *rgb = stbi_load_from_memory(bytes, (int)count, &columns, &rows, &stored, 3);
    if (!rgb && strcmp(stbi_failure_reason(), "outofmem") == 0)
        return diag_no_memory(diag);
    if (!rgb)
        return refuse(path, stbi_failure_reason(), diag);
    bool ok = image_new(image, columns, rows, 3, 8) || diag_no_memory(diag);
    for (size_t i = 0; ok && i < (size_t)columns * (size_t)rows * 3; i++)
        image->sample[i] = rgb[i];
    stbi_image_free(rgb);
    return ok;
}

static bool read_open(const char *path, FILE *file, size_t most_pixels, struct image *image,
                      struct diag *diag)
{
    struct header header;
    struct stat status;
    if (!read_header(file, &header))
        return refuse(path, "it has no BMP header", diag);
    if (header.info_size < INFO_HEADER || header.offset < FILE_HEADER + header.info_size)
        return refuse(path, "its header is of an unknown kind", diag);
    if (header.depth <= 8 && header.colours > 256)
        return refuse(path, "its palette is damaged", diag);
    if (!has_sound_size(&header) || header.columns * header.rows > most_pixels)
        return diag_error(diag, IN_FILE(path), NULL,
                          "this BMP claims %u x %u pixels; from 1 to %zu are read here",
                          (unsigned)header.columns, (unsigned)header.rows, most_pixels);
    uint64_t depth = header.depth, end = header.offset + row_bytes(&header) * header.rows;
    if ((header.compression && header.compression != BIT_FIELDS) ||
        (depth != 1 && depth != 4 && depth != 8 && depth != 16 && depth != 24 && depth != 32))
        return refuse(path, "it is compressed, or has an unusual depth", diag);
    if (end > INT_MAX || fstat(fileno(file), &status) || (uint64_t)status.st_size < end)
        return refuse(path, "it is cut short", diag);
    uint8_t *bytes = mem_resize(NULL, end, 1);
    if (!bytes)
        return diag_no_memory(diag);
    bool ok = ((fseek(file, 0, SEEK_SET) == 0 && fread(bytes, end, 1, file) == 1) ||
               refuse(path, "it is cut short", diag)) &&
              (within_palette(&header, bytes + header.offset) ||
               refuse(path, "a pixel lies outside its palette", diag)) &&
              decode(path, bytes, end, image, diag);
    mem_free(bytes);
    return ok;
}

bool bmp_read(const char *path, size_t most_pixels, struct image *image, struct diag *diag)
{
    *image = (struct image){0};
    FILE *file = fopen(path, "rb");
    if (!file) {
        diag_fail_errno(diag, D2NNC_BAD_INPUT, path, "open");
        return false;
    }
    bool ok = read_open(path, file, most_pixels, image, diag);
    fclose(file);
    return ok;
}
