/* Raster images, and PNG through libpng, a row at a time. */
#include "base/image.h"

#include "base/mem.h"

#include <png.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

/* Deflate cannot shrink anything by more than this. */
enum { DEFLATE_BEST_RATIO = 1032 };

bool image_new(struct image *image, int columns, int rows, int channels, int bits)
{
    *image = (struct image){columns, rows, channels, bits, NULL};
    image->sample = mem_alloc((size_t)columns * (size_t)rows, channels * sizeof *image->sample);
    return image->sample != NULL;
}

void image_free(struct image *image)
{
    mem_free(image->sample);
    *image = (struct image){0};
}

void image_make_grey(struct image *image)
{
    if (image->channels != 3)
        return;
    size_t count = (size_t)image->columns * (size_t)image->rows;
    for (size_t i = 0; i < count; i++) {
        const uint16_t *rgb = image->sample + 3 * i;
        image->sample[i] = image_grey(rgb[0], rgb[1], rgb[2]);
    }
    image->channels = 1;
}

/* What outlives libpng's longjmp. */
struct codec {
    png_structp png;
    png_infop info;
    uint8_t *row;
    bool no_memory;
    char fault[200];
};

static void on_error(png_structp png, png_const_charp message)
{
    struct codec *codec = png_get_error_ptr(png);
    snprintf(codec->fault, sizeof codec->fault, "%s", message);
    png_longjmp(png, 1);
}

/* libpng warns only of ancillary chunks, none of which changes a sample here. */
static void on_warning(png_structp png, png_const_charp message)
{
    (void)png;
    (void)message;
}

static void on_read(png_structp png, png_bytep bytes, size_t count)
{
    if (fread(bytes, 1, count, png_get_io_ptr(png)) != count)
        png_error(png, "the file ends too soon");
}

static void check_size(const struct codec *codec, size_t most_pixels, off_t file_size)
{
    size_t columns = png_get_image_width(codec->png, codec->info);
    size_t rows = png_get_image_height(codec->png, codec->info);
    bool colour = png_get_color_type(codec->png, codec->info) & PNG_COLOR_MASK_COLOR;
    if (most_pixels > IMAGE_MAX_SAMPLES / (colour ? 3 : 1))
        most_pixels = IMAGE_MAX_SAMPLES / (colour ? 3 : 1);
    char message[sizeof codec->fault];
    if (columns > IMAGE_MAX_SIDE || rows > IMAGE_MAX_SIDE || columns * rows > most_pixels) {
        snprintf(message, sizeof message,
                 "it has %zu x %zu pixels, and the limit is %zu in all and %d on a side", columns,
                 rows, most_pixels, IMAGE_MAX_SIDE);
        png_error(codec->png, message);
    }
    if (rows * png_get_rowbytes(codec->png, codec->info) / DEFLATE_BEST_RATIO > (size_t)file_size)
        png_error(codec->png, "the file ends too soon");
}

/* Stores `count` pixels of a decoded row, `step` pixels apart. */
static void unpack_row(const uint8_t *row, size_t count, bool alpha, const struct image *image,
                       uint16_t *out, size_t step)
{
    int channels = image->channels;
    bool wide = image->bits == 16;
    if (!wide && !alpha && step == 1) {
        for (size_t i = 0; i < count * channels; i++)
            out[i] = row[i];
        return;
    }
    uint32_t full = wide ? 65535 : 255;
    for (size_t i = 0; i < count; i++, out += step * channels) {
        uint32_t value[4] = {0};
        for (int c = 0; c < channels + alpha; c++, row += 1 + wide)
            value[c] = wide ? row[0] << 8 | row[1] : row[0];
        for (int c = 0; c < channels; c++)
            out[c] = alpha ? (value[c] * value[channels] + full / 2) / full : value[c];
    }
}

/* Each pass of an interlaced file comes as a small image, and is spread out here. */
static void read_rows(const struct codec *codec, const struct image *image)
{
    bool alpha = png_get_channels(codec->png, codec->info) > image->channels;
    bool laced = png_get_interlace_type(codec->png, codec->info) != PNG_INTERLACE_NONE;
    for (int pass = 0; pass < (laced ? PNG_INTERLACE_ADAM7_PASSES : 1); pass++) {
        int left = laced ? PNG_PASS_START_COL(pass) : 0;
        int top = laced ? PNG_PASS_START_ROW(pass) : 0;
        int across = laced ? PNG_PASS_COL_OFFSET(pass) : 1;
        int down = laced ? PNG_PASS_ROW_OFFSET(pass) : 1;
        int count = (image->columns - left + across - 1) / across;
        for (int row = top; count > 0 && row < image->rows; row += down) {
            png_read_row(codec->png, codec->row, NULL);
            size_t start = ((size_t)row * image->columns + left) * image->channels;
            unpack_row(codec->row, count, alpha, image, image->sample + start, across);
        }
    }
}

static bool decode(struct codec *codec, FILE *file, off_t size, size_t most_pixels,
                   struct image *image)
{
    png_structp png = codec->png;
    if (setjmp(png_jmpbuf(png)))
        return false;
    png_set_read_fn(png, file, on_read);
    png_set_user_limits(png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
    /* Skips every ancillary chunk but tRNS, so that none is inflated. */
    png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_NEVER, NULL, -1);
    png_read_info(png, codec->info);
    check_size(codec, most_pixels, size);
    png_set_expand(png);
    png_read_update_info(png, codec->info);
    codec->row = mem_alloc(png_get_rowbytes(png, codec->info), 1);
    codec->no_memory = !codec->row || !image_new(image, png_get_image_width(png, codec->info),
                                                 png_get_image_height(png, codec->info),
                                                 png_get_channels(png, codec->info) < 3 ? 1 : 3,
                                                 png_get_bit_depth(png, codec->info));
    if (codec->no_memory)
        return false;
    read_rows(codec, image);
    png_read_end(png, NULL);
    return true;
}

static bool read_open_png(const char *path, FILE *file, size_t most_pixels, struct image *image,
                          struct diag *diag)
{
    struct stat status;
    if (fstat(fileno(file), &status) || !S_ISREG(status.st_mode))
        return diag_error(diag, IN_FILE(path), "name a PNG file", "this is not a file");
    struct codec codec = {0};
    codec.png = png_create_read_struct(PNG_LIBPNG_VER_STRING, &codec, on_error, on_warning);
    codec.info = png_create_info_struct(codec.png);
    codec.no_memory = !codec.info;
    bool ok = codec.info && decode(&codec, file, status.st_size, most_pixels, image);
    png_destroy_read_struct(&codec.png, &codec.info, NULL);
    mem_free(codec.row);
    if (ok)
        return true;
    image_free(image);
    if (codec.no_memory)
        return diag_no_memory(diag);
    return diag_error(diag, IN_FILE(path), "open it in an image editor, and save it again as PNG",
                      "cannot read this as a PNG picture: %s", codec.fault);
}

bool image_read_png_within(const char *path, size_t most_pixels, struct image *image,
                           struct diag *diag)
{
    *image = (struct image){0};
    FILE *file = fopen(path, "rb");
    if (!file) {
        diag_fail_errno(diag, D2NNC_BAD_INPUT, path, "read");
        return false;
    }
    bool ok = read_open_png(path, file, most_pixels, image, diag);
    fclose(file);
    return ok;
}

bool image_read_png(const char *path, struct image *image, struct diag *diag)
{
    return image_read_png_within(path, IMAGE_MAX_SAMPLES, image, diag);
}

bool image_measure_png(const char *path, int *columns, int *rows)
{
    uint8_t head[24];
    FILE *file = fopen(path, "rb");
    if (!file)
        return false;
    bool ok = fread(head, sizeof head, 1, file) == 1 && png_sig_cmp(head, 0, 8) == 0;
    fclose(file);
    if (!ok || png_get_uint_32(head + 16) - 1 >= IMAGE_MAX_SIDE ||
        png_get_uint_32(head + 20) - 1 >= IMAGE_MAX_SIDE)
        return false;
    *columns = (int)png_get_uint_32(head + 16);
    *rows = (int)png_get_uint_32(head + 20);
    return true;
}

static bool read_chunks(const struct codec *codec, FILE *file)
{
    if (setjmp(png_jmpbuf(codec->png)))
        return false;
    png_set_read_fn(codec->png, file, on_read);
    png_set_keep_unknown_chunks(codec->png, PNG_HANDLE_CHUNK_NEVER, NULL, -1);
    png_set_keep_unknown_chunks(codec->png, PNG_HANDLE_CHUNK_AS_DEFAULT, (png_const_bytep) "eXIf",
                                1);
    png_read_info(codec->png, codec->info);
    return true;
}

size_t image_png_exif(const char *path, uint8_t *block, size_t most)
{
    FILE *file = fopen(path, "rb");
    if (!file)
        return 0;
    struct codec codec = {0};
    codec.png = png_create_read_struct(PNG_LIBPNG_VER_STRING, &codec, on_error, on_warning);
    codec.info = png_create_info_struct(codec.png);
    png_uint_32 size = 0;
    png_bytep exif = NULL;
    size_t count = 0;
    if (codec.info && read_chunks(&codec, file) &&
        png_get_eXIf_1(codec.png, codec.info, &size, &exif)) {
        count = size < most ? size : most;
        memcpy(block, exif, count);
    }
    png_destroy_read_struct(&codec.png, &codec.info, NULL);
    fclose(file);
    return count;
}

static void pack_row(const uint16_t *sample, size_t count, int bits, uint8_t *row)
{
    if (bits == 16)
        for (size_t i = 0; i < count; i++) {
            row[2 * i] = sample[i] >> 8;
            row[2 * i + 1] = sample[i] & 255;
        }
    else
        for (size_t i = 0; i < count; i++)
            row[i] = sample[i];
}

static void on_flush(png_structp png)
{
    (void)png;
}

static bool write_rows(const struct codec *codec, const struct image *image, png_rw_ptr write,
                       void *target)
{
    png_structp png = codec->png;
    if (setjmp(png_jmpbuf(png)))
        return false;
    png_set_write_fn(png, target, write, on_flush);
    png_set_IHDR(png, codec->info, image->columns, image->rows, image->bits,
                 image->channels == 3 ? PNG_COLOR_TYPE_RGB : PNG_COLOR_TYPE_GRAY,
                 PNG_INTERLACE_NONE, PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
    /* Masks repeat their rows, which this filter turns to zeros; trying all five is slow. */
    png_set_filter(png, 0, PNG_FILTER_UP);
    png_set_compression_level(png, 4);
    png_write_info(png, codec->info);
    png_set_packing(png);
    size_t count = (size_t)image->columns * image->channels;
    for (int row = 0; row < image->rows; row++) {
        pack_row(image->sample + row * count, count, image->bits, codec->row);
        png_write_row(png, codec->row);
    }
    png_write_end(png, NULL);
    return true;
}

static bool encode(const struct image *image, png_rw_ptr write, void *target)
{
    struct codec codec = {0};
    codec.png = png_create_write_struct(PNG_LIBPNG_VER_STRING, &codec, on_error, on_warning);
    codec.info = png_create_info_struct(codec.png);
    codec.row = mem_alloc(image->columns, image->channels * sizeof *image->sample);
    bool ok = codec.info && codec.row && write_rows(&codec, image, write, target);
    png_destroy_write_struct(&codec.png, &codec.info);
    mem_free(codec.row);
    return ok;
}

static void to_strbuf(png_structp png, png_bytep bytes, size_t count)
{
    strbuf_append(png_get_io_ptr(png), bytes, count);
}

void image_encode_png(const struct image *image, struct strbuf *out)
{
    if (!encode(image, to_strbuf, out))
        out->failed = true;
}

static void to_sink(png_structp png, png_bytep bytes, size_t count)
{
    sink_write(png_get_io_ptr(png), bytes, count);
}

bool image_write_png(const struct image *image, struct folder *folder, const char *name,
                     struct diag *diag)
{
    struct sink *sink = sink_open(folder, name);
    if (!sink)
        return false;
    if (encode(image, to_sink, sink))
        return sink_commit(sink);
    sink_abandon(sink);
    return diag_no_memory(diag);
}
