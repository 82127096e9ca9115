/* Windows bitmaps, uncompressed. Numbers are little-endian, colours are stored blue first, each row
 * is padded to 4 bytes, and the bottom row comes first unless the height is negative. */
#include "export/slm/bmp.h"

#include "base/mem.h"

#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

enum {
    FILE_HEADER = 14,
    INFO_HEADER = 40,
    LONGEST_INFO_HEADER = 124,
    HEADERS = FILE_HEADER + INFO_HEADER,
    MASKS = 12,
    PALETTE_BYTES = 4 * 256
};
/* Where the fields lie in the file. */
enum {
    AT_FILE_SIZE = 2,
    AT_PIXEL_OFFSET = 10,
    AT_INFO_SIZE = 14,
    AT_WIDTH = 18,
    AT_HEIGHT = 22,
    AT_PLANES = 26,
    AT_DEPTH = 28,
    AT_COMPRESSION = 30,
    AT_PIXEL_BYTES = 34,
    AT_COLOURS = 46
};
enum { UNCOMPRESSED = 0, BIT_FIELDS = 3 };

static size_t row_bytes(int columns, int depth)
{
    return ((size_t)columns * depth + 31) / 32 * 4;
}

static void put32(uint8_t *at, size_t value)
{
    for (int i = 0; i < 4; i++)
        at[i] = (uint8_t)(value >> 8 * i);
}

static uint32_t get32(const uint8_t *at)
{
    return at[0] | at[1] << 8 | at[2] << 16 | (uint32_t)at[3] << 24;
}

static void write_headers(const struct image *image, struct sink *sink)
{
    uint8_t header[HEADERS + PALETTE_BYTES] = {'B', 'M'};
    size_t colours = image->channels == 1 ? 256 : 0, offset = HEADERS + 4 * colours;
    size_t pixel_bytes = row_bytes(image->columns, 8 * image->channels) * image->rows;
    put32(header + AT_FILE_SIZE, offset + pixel_bytes);
    put32(header + AT_PIXEL_OFFSET, offset);
    put32(header + AT_INFO_SIZE, INFO_HEADER);
    put32(header + AT_WIDTH, image->columns);
    put32(header + AT_HEIGHT, image->rows);
    header[AT_PLANES] = 1;
    header[AT_DEPTH] = 8 * image->channels;
    put32(header + AT_PIXEL_BYTES, pixel_bytes);
    put32(header + AT_COLOURS, colours);
    for (size_t grey = 0; grey < colours; grey++)
        memset(header + HEADERS + 4 * grey, (int)grey, 3);
    sink_write(sink, header, offset);
}

bool bmp_write(const struct image *image, struct folder *folder, const char *name)
{
    struct sink *sink = sink_open(folder, name);
    if (!sink)
        return false;
    write_headers(image, sink);
    int channels = image->channels;
    size_t samples = (size_t)image->columns * channels;
    size_t stride = row_bytes(image->columns, 8 * channels);
    for (int row = image->rows - 1; row >= 0; row--) {
        const uint16_t *sample = image->sample + row * samples;
        uint8_t chunk[3 * 1024];
        for (size_t start = 0; start < stride; start += sizeof chunk) {
            size_t count = 0;
            for (size_t i = start; i < stride && count < sizeof chunk; i++) {
                size_t reversed = channels == 1 ? i : i + 2 - 2 * (i % 3);
                chunk[count++] = i < samples ? sample[reversed] : 0;
            }
            sink_write(sink, chunk, count);
        }
    }
    return sink_commit(sink);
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

struct reader {
    FILE *file;
    const char *path;
    struct diag *diag;
    int columns, rows, depth;
    bool top_first;
    uint32_t info_size, offset, colours;
    uint8_t palette[PALETTE_BYTES];
};

static bool refuse(const struct reader *reader, const char *cause)
{
    return diag_error(reader->diag, IN_FILE(reader->path),
                      "save it again as an uncompressed 8-bit or 24-bit BMP, or as a PNG",
                      "cannot read this BMP: %s", cause);
}

static bool plain_pixels(const uint8_t *header, int depth)
{
    uint32_t compression = get32(header + AT_COMPRESSION);
    if (compression == BIT_FIELDS)
        return depth == 32 && get32(header + HEADERS) == 0xff0000 &&
               get32(header + HEADERS + 4) == 0xff00 && get32(header + HEADERS + 8) == 0xff;
    return compression == UNCOMPRESSED &&
           (depth == 1 || depth == 4 || depth == 8 || depth == 24 || depth == 32);
}

static bool read_headers(struct reader *reader, size_t most_pixels)
{
    uint8_t header[HEADERS + MASKS] = {0};
    if (fread(header, 1, sizeof header, reader->file) < HEADERS || memcmp(header, "BM", 2) != 0)
        return refuse(reader, "it has no BMP header");
    reader->info_size = get32(header + AT_INFO_SIZE);
    reader->offset = get32(header + AT_PIXEL_OFFSET);
    reader->colours = get32(header + AT_COLOURS);
    reader->depth = header[AT_DEPTH] | header[AT_DEPTH + 1] << 8;
    if (reader->info_size < INFO_HEADER || reader->info_size > LONGEST_INFO_HEADER)
        return refuse(reader, "its header is of an unknown kind");
    if (!plain_pixels(header, reader->depth))
        return refuse(reader, "it is compressed, or has an unusual depth");
    uint32_t columns = get32(header + AT_WIDTH), rows = get32(header + AT_HEIGHT);
    reader->top_first = rows >> 31;
    rows = reader->top_first ? ~rows + 1 : rows;
    if (!columns || !rows || columns > IMAGE_MAX_SIDE || rows > IMAGE_MAX_SIDE ||
        (uint64_t)columns * rows > most_pixels)
        return diag_error(reader->diag, IN_FILE(reader->path), NULL,
                          "this BMP claims %u x %u pixels; from 1 to %zu are read here",
                          (unsigned)columns, (unsigned)rows, most_pixels);
    reader->columns = (int)columns;
    reader->rows = (int)rows;
    return true;
}

static bool read_palette(struct reader *reader)
{
    if (reader->depth > 8)
        return true;
    if (reader->colours == 0)
        reader->colours = 1U << reader->depth;
    uint32_t start = FILE_HEADER + reader->info_size;
    if (reader->colours > 256 || reader->offset < start + 4 * reader->colours ||
        fseek(reader->file, (long)start, SEEK_SET) != 0 ||
        fread(reader->palette, 4, reader->colours, reader->file) != reader->colours)
        return refuse(reader, "its palette is damaged");
    return true;
}

/* Comes before any allocation, so that a header cannot claim more memory than its file fills. */
static bool seek_pixels(const struct reader *reader)
{
    struct stat status;
    uint64_t end =
        reader->offset + (uint64_t)row_bytes(reader->columns, reader->depth) * reader->rows;
    if (reader->offset < HEADERS || fstat(fileno(reader->file), &status) != 0 ||
        (uint64_t)status.st_size < end || fseek(reader->file, (long)reader->offset, SEEK_SET) != 0)
        return refuse(reader, "it is cut short");
    return true;
}

static bool unpack_row(const struct reader *reader, const uint8_t *bytes, uint16_t *sample)
{
    int depth = reader->depth;
    for (size_t column = 0; column < (size_t)reader->columns; column++) {
        const uint8_t *colour = bytes + column * depth / 8;
        if (depth <= 8) {
            size_t index = *colour >> (8 - depth - column * depth % 8) & ((1U << depth) - 1);
            if (index >= reader->colours)
                return refuse(reader, "a pixel lies outside its palette");
            colour = reader->palette + 4 * index;
        }
        for (int channel = 0; channel < 3; channel++)
            *sample++ = colour[2 - channel];
    }
    return true;
}

static bool read_pixels(const struct reader *reader, struct image *image)
{
    size_t stride = row_bytes(reader->columns, reader->depth);
    uint8_t *bytes = MEM_NEW(uint8_t, stride);
    bool read = (bytes && image_new(image, reader->columns, reader->rows, 3, 8)) ||
                diag_no_memory(reader->diag);
    for (int stored = 0; read && stored < reader->rows; stored++) {
        size_t row = reader->top_first ? stored : reader->rows - 1 - stored;
        read = fread(bytes, 1, stride, reader->file) == stride
                   ? unpack_row(reader, bytes, image->sample + row * reader->columns * 3)
                   : refuse(reader, "it is cut short");
    }
    mem_free(bytes);
    return read;
}

bool bmp_read(const char *path, size_t most_pixels, struct image *image, struct diag *diag)
{
    *image = (struct image){0};
    struct reader reader = {.file = fopen(path, "rb"), .path = path, .diag = diag};
    if (!reader.file) {
        diag_fail_errno(diag, D2NNC_BAD_INPUT, path, "open");
        return false;
    }
    bool read = read_headers(&reader, most_pixels) && read_palette(&reader) &&
                seek_pixels(&reader) && read_pixels(&reader, image);
    fclose(reader.file);
    if (!read)
        image_free(image);
    return read;
}
