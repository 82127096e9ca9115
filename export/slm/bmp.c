/* Writing Windows bitmaps. Numbers are little-endian, colours are stored blue first, each row
 * is padded to 4 bytes, and the bottom row comes first. */
#include "export/slm/bmp.h"

#include <string.h>

enum {
    FILE_HEADER = 14,
    INFO_HEADER = 40,
    HEADERS = FILE_HEADER + INFO_HEADER,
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
    AT_PIXEL_BYTES = 34,
    AT_COLOURS = 46
};

static size_t row_bytes(int columns, int depth)
{
    return ((size_t)columns * depth + 31) / 32 * 4;
}

static void put32(uint8_t *at, size_t value)
{
    for (int i = 0; i < 4; i++)
        at[i] = (uint8_t)(value >> 8 * i);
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
