/* TIFF through libtiff, a strip or tile at a time. libtiff unpacks them; its own reader of whole
 * pictures is not used, since that cuts every sample to 8 bits. */
#include "base/photo_formats.h"

#include "base/mem.h"
#include "base/npy.h"
#include "base/numeric.h"

#include <stdlib.h>
#include <string.h>
#include <tiffio.h>

enum { MOST_SAMPLES = 8, LARGEST_BLOCK = 1 << 30 };
/* A tile may overhang its picture, and a small picture may have a tile of up to this many pixels.
 */
enum { ROOMY_TILE = 1 << 22 };

struct tiff {
    TIFF *file;
    char fault[200];
};

/* How a page is stored. A block is a strip or a tile. */
struct page {
    uint32_t columns, rows, block_columns, block_rows;
    uint16_t bits, samples, format, photometric, planar, compression;
    int colours;       /* samples that are not extra */
    bool alpha;        /* the next sample has yet to be multiplied in */
    uint16_t *map[3];  /* a palette */
    unsigned map_step; /* of its entries, for one step of 8 bits */
};

static bool refuse(struct tiff *tiff, const char *cause)
{
    if (!tiff->fault[0])
        snprintf(tiff->fault, sizeof tiff->fault, "%s", cause);
    return false;
}

__attribute__((format(printf, 4, 0))) static int
on_error(TIFF *file, void *tiff, const char *module, const char *format, va_list arguments)
{
    char message[200];
    (void)file;
    (void)module;
    vsnprintf(message, sizeof message, format, arguments);
    refuse(tiff, message);
    return 1;
}

/* Cameras add tags of their own, which draw warnings. But so do pixels that libjpeg made up. */
__attribute__((format(printf, 4, 0))) static int
on_warning(TIFF *file, void *tiff, const char *module, const char *format, va_list arguments)
{
    return module && strcmp(module, "JPEGLib") == 0
               ? on_error(file, tiff, module, format, arguments)
               : 1;
}

static bool open_tiff(struct tiff *tiff, const char *path)
{
    TIFFOpenOptions *options = TIFFOpenOptionsAlloc();
    if (!options)
        return refuse(tiff, "out of memory");
    TIFFOpenOptionsSetMaxSingleMemAlloc(options, LARGEST_BLOCK);
    TIFFOpenOptionsSetErrorHandlerExtR(options, on_error, tiff);
    TIFFOpenOptionsSetWarningHandlerExtR(options, on_warning, tiff);
    tiff->file = TIFFOpenExt(path, "rm", options);
    TIFFOpenOptionsFree(options);
    if (tiff->file)
        tiff->fault[0] = '\0';
    return tiff->file || refuse(tiff, "its header is damaged");
}

static uint16_t short_tag(TIFF *file, uint32_t tag, uint16_t otherwise)
{
    uint16_t value = otherwise;
    return TIFFGetField(file, tag, &value) ? value : otherwise;
}

static uint32_t long_tag(TIFF *file, uint32_t tag, uint32_t otherwise)
{
    uint32_t value = otherwise;
    return TIFFGetField(file, tag, &value) ? value : otherwise;
}

static bool is_thumbnail(TIFF *file)
{
    return long_tag(file, TIFFTAG_SUBFILETYPE, 0) & (FILETYPE_REDUCEDIMAGE | FILETYPE_MASK);
}

/* Past 4 GB, ImageJ lists only the first picture of a stack, and counts them in its description. */
static size_t pages_claimed(TIFF *file)
{
    const char *text = NULL;
    if (!TIFFGetField(file, TIFFTAG_IMAGEDESCRIPTION, &text))
        return 0;
    if (strstr(text, "\"truncated\": true")) /* tifffile's word for the same */
        return SIZE_MAX;
    const char *count = strncmp(text, "ImageJ=", 7) == 0 ? strstr(text, "\nimages=") : NULL;
    return count ? strtoul(count + strlen("\nimages="), NULL, 10) : 0;
}

/* Counts the pages, and gives where the last one is. */
static bool count_pages(struct tiff *tiff, size_t *count, uint64_t *last)
{
    size_t claimed = pages_claimed(tiff->file);
    for (*count = 0;;) {
        if (!is_thumbnail(tiff->file)) {
            ++*count;
            *last = TIFFCurrentDirOffset(tiff->file);
        }
        if (TIFFLastDirectory(tiff->file))
            break;
        if (!TIFFReadDirectory(tiff->file))
            return refuse(tiff, "it is damaged or cut short");
    }
    if (*count == 1 && claimed > 1 &&
        TIFFGetSizeProc(tiff->file)(TIFFClientdata(tiff->file)) >=
            2 * TIFFScanlineSize64(tiff->file) * long_tag(tiff->file, TIFFTAG_IMAGELENGTH, 0))
        return refuse(tiff, "it is a stack that lists only its first picture");
    return *count > 0 || refuse(tiff, "it holds only a thumbnail, as a camera's raw file does");
}

bool photo_tiff_pages(const char *path, photo_visitor *visit, void *context)
{
    struct tiff tiff = {0};
    size_t count = 0;
    uint64_t last = 0;
    bool sound = open_tiff(&tiff, path) && count_pages(&tiff, &count, &last) &&
                 TIFFSetDirectory(tiff.file, 0);
    bool ok = sound || visit(context, (struct photo_page){0});
    for (bool more = sound; ok && more; more = TIFFReadDirectory(tiff.file))
        ok = is_thumbnail(tiff.file) ||
             visit(context, photo_upright(count > 1 ? TIFFCurrentDirOffset(tiff.file) : 0,
                                          long_tag(tiff.file, TIFFTAG_IMAGEWIDTH, 0),
                                          long_tag(tiff.file, TIFFTAG_IMAGELENGTH, 0),
                                          short_tag(tiff.file, TIFFTAG_ORIENTATION, 1)));
    if (tiff.file)
        TIFFClose(tiff.file);
    return ok;
}

static bool find_page(struct tiff *tiff, const struct photo_job *job)
{
    uint64_t at = job->at;
    size_t count = 1;
    if (!at && !count_pages(tiff, &count, &at))
        return false;
    if (count > 1) {
        tiff->fault[0] = '\0';
        return diag_error(job->diag, IN_FILE(job->path), "save the one that is meant by itself",
                          "this TIFF is a stack of %zu pictures, where one is needed", count);
    }
    if (at != TIFFCurrentDirOffset(tiff->file) && !TIFFSetSubDirectory(tiff->file, at))
        return refuse(tiff, "it is damaged or cut short");
    tiff->fault[0] = '\0';
    return true;
}

/* Some programs write a palette of 8 bits, where the standard has 16. */
static bool find_palette(struct tiff *tiff, struct page *page)
{
    if (page->bits > 16 || page->format != SAMPLEFORMAT_UINT ||
        !TIFFGetField(tiff->file, TIFFTAG_COLORMAP, &page->map[0], &page->map[1], &page->map[2]))
        return refuse(tiff, "its palette is damaged");
    page->map_step = 1;
    for (size_t i = 0; i < (size_t)1 << page->bits; i++)
        if ((page->map[0][i] | page->map[1][i] | page->map[2][i]) > 255)
            page->map_step = 256;
    return true;
}

static bool find_colours(struct tiff *tiff, struct page *page)
{
    if (page->photometric == PHOTOMETRIC_YCBCR && page->compression == COMPRESSION_JPEG &&
        page->planar == PLANARCONFIG_CONTIG &&
        TIFFSetField(tiff->file, TIFFTAG_JPEGCOLORMODE, JPEGCOLORMODE_RGB))
        page->photometric = PHOTOMETRIC_RGB;
    if (page->photometric > PHOTOMETRIC_PALETTE)
        return refuse(tiff, "it is neither grey nor RGB");
    page->colours = page->photometric == PHOTOMETRIC_RGB ? 3 : 1;
    uint16_t extras = 0, *extra = NULL;
    TIFFGetField(tiff->file, TIFFTAG_EXTRASAMPLES, &extras, &extra);
    bool spare = page->samples > page->colours;
    uint16_t meaning = spare && extras ? extra[0] : EXTRASAMPLE_UNSPECIFIED;
    page->alpha = meaning == EXTRASAMPLE_UNASSALPHA;
    if (page->samples < page->colours || page->samples > MOST_SAMPLES ||
        (spare && page->colours == 1 && meaning == EXTRASAMPLE_UNSPECIFIED))
        return refuse(tiff, "its channels are neither grey nor RGB");
    if (page->alpha && page->photometric == PHOTOMETRIC_MINISWHITE)
        return refuse(tiff, "it is a transparent negative");
    return page->photometric != PHOTOMETRIC_PALETTE || find_palette(tiff, page);
}

static bool is_whole_bytes(const struct page *page)
{
    return page->bits == 8 || page->bits == 16 || page->bits == 32 || page->bits == 64;
}

static bool describe(struct tiff *tiff, struct page *page)
{
    TIFF *file = tiff->file;
    *page = (struct page){.columns = long_tag(file, TIFFTAG_IMAGEWIDTH, 0),
                          .rows = long_tag(file, TIFFTAG_IMAGELENGTH, 0),
                          .bits = short_tag(file, TIFFTAG_BITSPERSAMPLE, 1),
                          .samples = short_tag(file, TIFFTAG_SAMPLESPERPIXEL, 1),
                          .format = short_tag(file, TIFFTAG_SAMPLEFORMAT, SAMPLEFORMAT_UINT),
                          .planar = short_tag(file, TIFFTAG_PLANARCONFIG, PLANARCONFIG_CONTIG),
                          .compression = short_tag(file, TIFFTAG_COMPRESSION, COMPRESSION_NONE)};
    page->photometric = short_tag(file, TIFFTAG_PHOTOMETRIC,
                                  page->samples < 3 ? PHOTOMETRIC_MINISBLACK : PHOTOMETRIC_RGB);
    bool tiled = TIFFIsTiled(file);
    page->block_columns = tiled ? long_tag(file, TIFFTAG_TILEWIDTH, 0) : page->columns;
    page->block_rows = tiled ? long_tag(file, TIFFTAG_TILELENGTH, 0)
                             : MIN(long_tag(file, TIFFTAG_ROWSPERSTRIP, page->rows), page->rows);
    uint64_t block = (uint64_t)page->block_columns * page->block_rows;
    if (!block || block / 4 > MAX((uint64_t)page->columns * page->rows, ROOMY_TILE / 4))
        return refuse(tiff, "its strips or tiles do not fit the picture");
    if (page->format == SAMPLEFORMAT_VOID)
        page->format = SAMPLEFORMAT_UINT;
    bool packed = page->format == SAMPLEFORMAT_UINT && page->bits >= 1 && page->bits < 16;
    if (page->format < SAMPLEFORMAT_UINT || page->format > SAMPLEFORMAT_IEEEFP ||
        !(packed || is_whole_bytes(page)) ||
        (page->format == SAMPLEFORMAT_IEEEFP && page->bits == 8))
        return refuse(tiff, "its samples are complex, or have an unusual depth");
    return find_colours(tiff, page);
}

/* libtiff gives whole bytes in this machine's order, and packed bits with the highest first. */
static float sample_at(const struct page *page, const uint8_t *row, size_t index)
{
    if (page->bits == 8 && page->format == SAMPLEFORMAT_UINT)
        return row[index];
    if (is_whole_bytes(page)) {
        struct npy item = {"?uif"[page->format], page -> bits / 8, .big_endian = npy_host_is_big()};
        return npy_single(npy_real(&item, row + index * item.item_size));
    }
    unsigned value = 0;
    for (size_t bit = index * page->bits; bit < (index + 1) * page->bits; bit++)
        value = value << 1 | (row[bit / 8] >> (7 - bit % 8) & 1);
    return (float)value;
}

static float top_of_scale(const struct page *page)
{
    if (page->format == SAMPLEFORMAT_IEEEFP)
        return 1;
    return ldexpf(1, page->bits - (page->format == SAMPLEFORMAT_INT)) - 1;
}

/* The samples of a pixel arrive in order, so alpha comes after the colours. */
static void put_sample(const struct page *page, int sample, float value, float *pixel, int channels)
{
    if (sample == page->colours) {
        for (int c = 0; c < channels; c++) {
            pixel[c] *= value / top_of_scale(page);
            pixel[c] = page->format == SAMPLEFORMAT_IEEEFP ? pixel[c] : roundf(pixel[c]);
        }
    } else if (page->map[0]) {
        for (int c = 0; c < channels; c++) {
            unsigned shade = page->map[c][(size_t)value] / page->map_step;
            pixel[c] = (float)shade;
        }
    } else {
        pixel[sample] = value;
    }
}

struct block {
    uint32_t left, top;
    uint16_t plane;
    uint8_t *bytes;
};

static bool read_block(struct tiff *tiff, const struct page *page, struct block block,
                       struct photo *photo)
{
    TIFF *file = tiff->file;
    int together = page->planar == PLANARCONFIG_CONTIG ? page->samples : 1;
    int used = MIN(together, page->colours + page->alpha);
    size_t rows = MIN(page->block_rows, page->rows - block.top);
    size_t columns = MIN(page->block_columns, page->columns - block.left);
    size_t stride = ((size_t)page->block_columns * together * page->bits + 7) / 8;
    tmsize_t wanted = (tmsize_t)(stride * (TIFFIsTiled(file) ? page->block_rows : rows));
    tmsize_t got = TIFFIsTiled(file)
                       ? TIFFReadEncodedTile(
                             file, TIFFComputeTile(file, block.left, block.top, 0, block.plane),
                             block.bytes, wanted)
                       : TIFFReadEncodedStrip(file, TIFFComputeStrip(file, block.top, block.plane),
                                              block.bytes, wanted);
    if (got != wanted || tiff->fault[0])
        return refuse(tiff, "it is damaged or cut short");
    for (size_t row = 0; row < rows; row++) {
        float *pixel =
            photo->value + ((block.top + row) * page->columns + block.left) * photo->channels;
        for (size_t column = 0; column < columns; column++, pixel += photo->channels)
            for (int i = 0; i < used; i++)
                put_sample(page, block.plane + i,
                           sample_at(page, block.bytes + row * stride, column * together + i),
                           pixel, photo->channels);
    }
    return true;
}

static bool read_blocks(struct tiff *tiff, const struct page *page, struct photo_job *job)
{
    bool apart = page->planar != PLANARCONFIG_CONTIG, ok = true;
    size_t stride =
        ((size_t)page->block_columns * (apart ? 1 : page->samples) * page->bits + 7) / 8;
    if (stride * page->block_rows > LARGEST_BLOCK)
        return refuse(tiff, "one of its strips or tiles is over the limit of 1 GiB");
    struct block block = {.bytes = mem_resize(NULL, page->block_rows, stride)};
    if (!block.bytes)
        return diag_no_memory(job->diag);
    for (; ok && block.plane < (apart ? page->colours + page->alpha : 1); block.plane++)
        for (block.top = 0; ok && block.top < page->rows; block.top += page->block_rows)
            for (block.left = 0; ok && block.left < page->columns;
                 block.left += page->block_columns)
                ok = read_block(tiff, page, block, job->photo);
    mem_free(block.bytes);
    return ok;
}

static void set_scale(const struct page *page, struct photo *photo)
{
    photo->floating = page->format == SAMPLEFORMAT_IEEEFP;
    photo->lossy = page->compression == COMPRESSION_JPEG;
    if (page->map[0])
        photo->white = 255;
    else if (page->format == SAMPLEFORMAT_UINT && page->bits < 16)
        photo->white = (1 << page->bits) - 1;
    if (page->photometric != PHOTOMETRIC_MINISWHITE)
        return;
    photo->negative = photo->white == 0;
    for (size_t i = 0; !photo->negative && i < photo_area(photo); i++)
        photo->value[i] = (float)photo->white - photo->value[i];
}

bool photo_read_tiff(struct photo_job *job)
{
    struct tiff tiff = {0};
    struct page page;
    bool ok = open_tiff(&tiff, job->path) && find_page(&tiff, job) && describe(&tiff, &page) &&
              photo_begin(job, page.columns, page.rows, page.map[0] ? 3 : page.colours) &&
              read_blocks(&tiff, &page, job);
    if (ok) {
        set_scale(&page, job->photo);
        job->orientation = short_tag(tiff.file, TIFFTAG_ORIENTATION, 1);
    }
    if (tiff.file)
        TIFFClose(tiff.file);
    if (ok || !tiff.fault[0])
        return ok;
    return diag_error(job->diag, IN_FILE(job->path),
                      "copy it again, or save it as a plain grey or RGB TIFF",
                      "cannot read this TIFF: %s", tiff.fault);
}
