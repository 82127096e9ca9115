/* Telling a picture's format, and turning what its reader gives upright. */
#include "base/photo_formats.h"

#include "base/bmp.h"
#include "base/mat.h"
#include "base/numeric.h"
#include "base/text.h"

#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

enum { EXIF_READ = 1 << 16, ENTRY_SIZE = 12, ORIENTATION_TAG = 274 };

enum kind { KIND_PNG, KIND_TIFF, KIND_JPEG, KIND_BMP, KIND_NPY, KIND_MAT, KIND_TEXT, KIND_OTHER };

static enum kind kind_of(const char *path)
{
    static const struct {
        char magic[8];
        size_t length;
        enum kind kind;
    } starts[] = {{"\x89PNG", 4, KIND_PNG}, {"II*\0", 4, KIND_TIFF},
                  {"MM\0*", 4, KIND_TIFF},  {"II+\0", 4, KIND_TIFF},
                  {"MM\0+", 4, KIND_TIFF},  {"\xFF\xD8\xFF", 3, KIND_JPEG},
                  {"BM", 2, KIND_BMP},      {"\x93NUMPY", 6, KIND_NPY}};
    static const char *const tables[] = {".csv", ".tsv", ".txt", ".dat", ".asc", ".csv.gz"};
    for (size_t i = 0; i < COUNT_OF(tables); i++)
        if (text_ends_with(path, tables[i]))
            return KIND_TEXT;
    char head[8] = {0};
    FILE *file = fopen(path, "rb");
    size_t count = file ? fread(head, 1, sizeof head, file) : 0;
    if (file)
        fclose(file);
    for (size_t i = 0; i < COUNT_OF(starts); i++)
        if (count >= starts[i].length && memcmp(head, starts[i].magic, starts[i].length) == 0)
            return starts[i].kind;
    return mat_is_name(path) ? KIND_MAT : KIND_OTHER;
}

bool photo_begin(struct photo_job *job, size_t columns, size_t rows, int channels)
{
    size_t most = MIN(job->most_pixels, (size_t)(IMAGE_MAX_SAMPLES / channels));
    if (!columns || !rows || columns > IMAGE_MAX_SIDE || rows > IMAGE_MAX_SIDE ||
        columns * rows > most)
        return diag_error(job->diag, IN_FILE(job->path), "is this the right file?",
                          "this picture has %zu x %zu pixels, and the limit is %zu in all and %d "
                          "on a side",
                          columns, rows, most, IMAGE_MAX_SIDE);
    *job->photo = (struct photo){.columns = (int)columns, .rows = (int)rows, .channels = channels};
    /* Not zeroed, so that a file that is cut short costs only the memory that it fills. */
    job->photo->value = mem_resize(NULL, columns * rows, channels * sizeof(float));
    return job->photo->value || diag_no_memory(job->diag);
}

void photo_free(struct photo *photo)
{
    mem_free(photo->value);
    *photo = (struct photo){0};
}

static size_t exif_number(const uint8_t *block, size_t at, int size)
{
    size_t value = 0;
    for (int i = 0; i < size; i++)
        value = value << 8 | block[at + (block[0] == 'M' ? i : size - 1 - i)];
    return value;
}

/* The block is a TIFF directory with no picture, which libtiff does not open. */
int photo_exif_orientation(const uint8_t *block, size_t size)
{
    size_t at = size >= 8 ? exif_number(block, 4, 4) : size;
    size_t entries = at + 2 <= size ? exif_number(block, at, 2) : 0;
    for (at += 2; entries > 0 && at + ENTRY_SIZE <= size; entries--, at += ENTRY_SIZE)
        if (exif_number(block, at, 2) == ORIENTATION_TAG) {
            bool is_long = exif_number(block, at + 2, 2) == 4;
            return (int)(exif_number(block, at + 8, is_long ? 4 : 2) & 0xFFFF);
        }
    return 0;
}

static int png_orientation(const char *path)
{
    uint8_t block[EXIF_READ];
    return photo_exif_orientation(block, image_png_exif(path, block, sizeof block));
}

static bool take_image(struct photo_job *job, struct image *image)
{
    struct photo *photo = job->photo;
    bool ok = photo_begin(job, image->columns, image->rows, image->channels);
    for (size_t i = 0; ok && i < photo_area(photo) * photo->channels; i++)
        photo->value[i] = image->sample[i];
    photo->white = image->bits == 8 ? 255 : 0;
    image_free(image);
    return ok;
}

static bool read_stored(struct photo_job *job)
{
    struct image image;
    switch (kind_of(job->path)) {
    case KIND_PNG:
        job->orientation = png_orientation(job->path);
        return image_read_png_within(job->path, job->most_pixels, &image, job->diag) &&
               take_image(job, &image);
    case KIND_BMP:
        return bmp_read(job->path, job->most_pixels, &image, job->diag) && take_image(job, &image);
    case KIND_TIFF:
        return photo_read_tiff(job);
    case KIND_JPEG:
        return photo_read_jpeg(job);
    case KIND_NPY:
        return photo_read_npy(job);
    case KIND_MAT:
        return photo_read_mat(job);
    case KIND_TEXT:
        return photo_read_text(job);
    default:
        return diag_error(
            job->diag, IN_FILE(job->path),
            "save it as PNG, TIFF, JPEG or BMP, or as a matrix in a .npy, .mat or .csv",
            "cannot read this as a picture: %s",
            job->file_size ? "its format is not known" : "the file is empty");
    }
}

static bool swaps_sides(int orientation)
{
    return orientation >= 5 && orientation <= 8;
}

struct photo_page photo_upright(uint64_t at, size_t columns, size_t rows, int orientation)
{
    if (columns > IMAGE_MAX_SIDE || rows > IMAGE_MAX_SIDE)
        return (struct photo_page){at, 0, 0};
    return swaps_sides(orientation) ? (struct photo_page){at, (int)rows, (int)columns}
                                    : (struct photo_page){at, (int)columns, (int)rows};
}

static bool turn_upright(struct photo *photo, int orientation, struct diag *diag)
{
    if (orientation < 2 || orientation > 8)
        return true;
    size_t pixel = photo->channels * sizeof *photo->value;
    float *value = mem_resize(NULL, photo_area(photo), pixel);
    if (!value)
        return diag_no_memory(diag);
    struct photo_page size = photo_upright(0, photo->columns, photo->rows, orientation);
    bool from_right = orientation % 4 >= 2, from_bottom = (orientation - 1) % 4 >= 2;
    const float *stored = photo->value;
    for (int row = 0; row < photo->rows; row++)
        for (int column = 0; column < photo->columns; column++, stored += photo->channels) {
            size_t x = swaps_sides(orientation) ? row : column;
            size_t y = swaps_sides(orientation) ? column : row;
            x = from_right ? size.columns - 1 - x : x;
            y = from_bottom ? size.rows - 1 - y : y;
            memcpy(value + (y * size.columns + x) * photo->channels, stored, pixel);
        }
    mem_free(photo->value);
    photo->value = value;
    photo->columns = size.columns;
    photo->rows = size.rows;
    return true;
}

bool photo_read(const char *path, uint64_t at, size_t most_pixels, struct photo *photo,
                struct diag *diag)
{
    *photo = (struct photo){0};
    struct stat status;
    if (stat(path, &status) == 0 && !S_ISREG(status.st_mode))
        return diag_error(diag, IN_FILE(path), "name a picture", "this is not a file");
    FILE *file = fopen(path, "rb");
    if (!file) {
        diag_fail_errno(diag, D2NNC_BAD_INPUT, path, "read");
        return false;
    }
    fclose(file);
    struct photo_job job = {path, at, (uint64_t)status.st_size, most_pixels, photo, diag, 0};
    bool ok = read_stored(&job) && turn_upright(photo, job.orientation, diag);
    if (!ok)
        photo_free(photo);
    return ok;
}

/* A fault is met again, and told, when the file is read. */
static bool visit_matrix(const char *path, photo_visitor *visit, void *context)
{
    struct photo photo;
    struct diag quiet = {0};
    photo_read(path, 0, IMAGE_MAX_SAMPLES, &photo, &quiet);
    struct photo_page page = {0, photo.columns, photo.rows};
    photo_free(&photo);
    diag_free(&quiet);
    return visit(context, page);
}

bool photo_pages(const char *path, photo_visitor *visit, void *context)
{
    struct photo_page page = {0};
    struct stat status;
    enum kind kind =
        stat(path, &status) == 0 && S_ISREG(status.st_mode) ? kind_of(path) : KIND_OTHER;
    if (kind == KIND_TIFF)
        return photo_tiff_pages(path, visit, context);
    if (kind == KIND_JPEG)
        page = photo_jpeg_page(path);
    else if (kind == KIND_PNG && image_measure_png(path, &page.columns, &page.rows))
        page = photo_upright(0, page.columns, page.rows, png_orientation(path));
    else if (kind == KIND_BMP)
        bmp_measure(path, &page.columns, &page.rows);
    else if (kind == KIND_NPY || kind == KIND_MAT)
        return visit_matrix(path, visit, context);
    return visit(context, page);
}
