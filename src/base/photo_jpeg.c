/* JPEG through libjpeg, with the orientation that a camera notes in its Exif block. */
#include "base/photo_formats.h"

#include "base/mem.h"

#include <setjmp.h>
#include <stdio.h>
#include <string.h>

#include <jpeglib.h>
/* This needs the one above. */
#include <jerror.h>

enum { EXIF_MARKER = JPEG_APP0 + 1, EXIF_PREFIX = 6 };
/* Encoders write about ten scans. Each costs a pass over the picture, however short it is. */
enum { MOST_SCANS = 100 };
/* A block of 8 x 8 pixels takes a bit at the least. */
enum { MOST_PIXELS_A_BYTE = 8 * 64 };

/* What outlives a longjmp. */
struct decoder {
    struct jpeg_decompress_struct jpeg;
    struct jpeg_error_mgr errors;
    struct jpeg_progress_mgr progress;
    jmp_buf escape;
    FILE *file;
    char fault[JMSG_LENGTH_MAX];
};

static _Noreturn void fail(struct decoder *decoder, const char *cause)
{
    snprintf(decoder->fault, sizeof decoder->fault, "%s", cause);
    longjmp(decoder->escape, 1);
}

static void on_error(j_common_ptr jpeg)
{
    char message[JMSG_LENGTH_MAX];
    jpeg->err->format_message(jpeg, message);
    fail(jpeg->client_data, message);
}

/* After most warnings, libjpeg makes up the pixels that it could not decode. */
static void on_message(j_common_ptr jpeg, int level)
{
    int code = jpeg->err->msg_code;
    if (level < 0 && code != JWRN_JFIF_MAJOR && code != JWRN_EXTRANEOUS_DATA &&
        code != JWRN_NOT_SEQUENTIAL)
        on_error(jpeg);
}

static void on_progress(j_common_ptr jpeg)
{
    struct decoder *decoder = jpeg->client_data;
    if (decoder->jpeg.input_scan_number > MOST_SCANS)
        fail(decoder, "it has too many scans");
}

static int orientation_of(const struct decoder *decoder)
{
    for (jpeg_saved_marker_ptr marker = decoder->jpeg.marker_list; marker; marker = marker->next)
        if (marker->data_length > EXIF_PREFIX && memcmp(marker->data, "Exif", 5) == 0)
            return photo_exif_orientation(marker->data + EXIF_PREFIX,
                                          marker->data_length - EXIF_PREFIX);
    return 0;
}

static bool read_header(struct decoder *decoder, const char *path)
{
    decoder->jpeg.err = jpeg_std_error(&decoder->errors);
    decoder->jpeg.client_data = decoder;
    decoder->errors.error_exit = on_error;
    decoder->errors.emit_message = on_message;
    decoder->progress.progress_monitor = on_progress;
    if (setjmp(decoder->escape))
        return false;
    if (!(decoder->file = fopen(path, "rb")))
        fail(decoder, "it cannot be opened");
    jpeg_create_decompress(&decoder->jpeg);
    decoder->jpeg.progress = &decoder->progress;
    jpeg_stdio_src(&decoder->jpeg, decoder->file);
    jpeg_save_markers(&decoder->jpeg, EXIF_MARKER, 0xFFFF);
    jpeg_read_header(&decoder->jpeg, TRUE);
    return true;
}

static void close_decoder(struct decoder *decoder)
{
    jpeg_destroy_decompress(&decoder->jpeg);
    if (decoder->file)
        fclose(decoder->file);
}

static void read_rows(struct jpeg_decompress_struct *jpeg, float *value)
{
    jpeg_start_decompress(jpeg);
    JDIMENSION count = jpeg->output_width * jpeg->output_components;
    JSAMPARRAY row = jpeg->mem->alloc_sarray((j_common_ptr)jpeg, JPOOL_IMAGE, count, 1);
    while (jpeg->output_scanline < jpeg->output_height) {
        jpeg_read_scanlines(jpeg, row, 1);
        for (JDIMENSION i = 0; i < count; i++)
            *value++ = row[0][i];
    }
}

static bool decode(struct decoder *decoder, struct photo_job *job)
{
    struct jpeg_decompress_struct *jpeg = &decoder->jpeg;
    if (setjmp(decoder->escape))
        return false;
    if (jpeg->out_color_space != JCS_GRAYSCALE && jpeg->out_color_space != JCS_RGB)
        fail(decoder, "it is neither grey nor RGB");
    if (!photo_begin(job, jpeg->image_width, jpeg->image_height, jpeg->num_components))
        return false;
    if (photo_area(job->photo) / MOST_PIXELS_A_BYTE > job->file_size)
        fail(decoder, "the file ends too soon");
    job->orientation = orientation_of(decoder);
    job->photo->white = 255;
    job->photo->lossy = true;
    read_rows(jpeg, job->photo->value);
    return true;
}

bool photo_read_jpeg(struct photo_job *job)
{
    struct decoder decoder = {0};
    bool ok = read_header(&decoder, job->path) && decode(&decoder, job);
    bool no_memory = decoder.errors.msg_code == JERR_OUT_OF_MEMORY;
    close_decoder(&decoder);
    if (ok || !decoder.fault[0])
        return ok;
    if (no_memory)
        return diag_no_memory(job->diag);
    return diag_error(job->diag, IN_FILE(job->path), "copy it again, or save it as PNG",
                      "cannot read this JPEG: %s", decoder.fault);
}

struct photo_page photo_jpeg_page(const char *path)
{
    struct decoder decoder = {0};
    struct photo_page page = {0};
    if (read_header(&decoder, path))
        page = photo_upright(0, decoder.jpeg.image_width, decoder.jpeg.image_height,
                             orientation_of(&decoder));
    close_decoder(&decoder);
    return page;
}
