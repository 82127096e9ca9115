/* The files that hold a frame. Every format stores the panel's codes unscaled. A 10-bit code is
 * packed into a 24-bit BMP: Santec has bits 9-7, 6-4 and 3-0 at the top of red, green and blue, and
 * Meadowlark has bits 9-2 as red and 1-0 at the bottom of blue. The CSV starts with "Y/X" and
 * carries row and column numbers. */
#include "export/slm/formats.h"

#include "base/numeric.h"
#include "base/paths.h"
#include "base/text.h"
#include "export/slm/bmp.h"

#include <stdio.h>

enum { CSV_BYTES_A_FIELD = 32 };

/* For red, green and blue: `width` bits of the code, from bit `from`, lie from bit `to`. */
static const struct packing {
    const char *name;
    struct {
        unsigned width, from, to;
    } colour[3];
} SANTEC = {"santec", {{3, 7, 5}, {3, 4, 5}, {4, 0, 4}}},
  MEADOWLARK = {"meadowlark", {{8, 2, 0}, {0, 0, 0}, {2, 0, 0}}};

static const struct packing *packing_of(const struct design *design)
{
    return design->formats & FORMAT_MEADOWLARK ? &MEADOWLARK : &SANTEC;
}

const char *frame_packing(const struct design *design)
{
    return design->formats & FORMATS_PACKED ? packing_of(design)->name : NULL;
}

/* The formats asked for, less a plain BMP where 8 bits cannot hold the codes. */
static unsigned formats_of(const struct design *design)
{
    unsigned formats = design->formats ? design->formats : FORMAT_BMP | FORMAT_PNG;
    return design->slm.bits > 8 ? formats & ~(unsigned)FORMAT_BMP : formats;
}

bool frame_check_formats(const struct design *design, struct diag *diag)
{
    struct place place = design_place(design, "slm.formats");
    int bits = design->slm.bits;
    if ((design->formats & FORMATS_PACKED) == FORMATS_PACKED)
        return diag_error(diag, place, "keep the one for your panel",
                          "the santec and meadowlark formats would be the same file");
    if (frame_packing(design) && bits != PACKED_BITS)
        return diag_error(diag, place, "use bmp, png or csv, or give bits=\"10\"",
                          "the %s format packs 10 bits, but the panel has %d",
                          frame_packing(design), bits);
    if (!formats_of(design))
        return diag_error(diag, place,
                          "use png or csv, or santec or meadowlark for those makers' panels",
                          "an 8-bit BMP cannot hold the codes of a %d-bit panel", bits);
    return true;
}

bool frame_new(const struct slm_spec *slm, struct image *frame, struct diag *diag)
{
    return image_new(frame, slm->pixels.columns, slm->pixels.rows, 1, slm->bits > 8 ? 16 : 8) ||
           diag_no_memory(diag);
}

static size_t pixel_count(const struct image *image)
{
    return (size_t)image->columns * image->rows;
}

static uint16_t pack(const struct packing *packing, int colour, unsigned code)
{
    unsigned mask = (1U << packing->colour[colour].width) - 1;
    return (uint16_t)((code >> packing->colour[colour].from & mask) << packing->colour[colour].to);
}

static bool write_packed(const struct packing *packing, const struct image *frame,
                         struct folder *folder, const char *name, struct diag *diag)
{
    struct image packed;
    if (!image_new(&packed, frame->columns, frame->rows, 3, 8))
        return diag_no_memory(diag);
    for (size_t i = 0; i < pixel_count(frame); i++)
        for (int colour = 0; colour < 3; colour++)
            packed.sample[3 * i + colour] = pack(packing, colour, frame->sample[i]);
    bool written = bmp_write(&packed, folder, name);
    image_free(&packed);
    return written;
}

static bool write_bmp(const struct design *design, const struct image *frame, struct folder *folder,
                      const char *name, struct diag *diag)
{
    return frame->bits > 8 ? write_packed(packing_of(design), frame, folder, name, diag)
                           : bmp_write(frame, folder, name);
}

static bool write_png(const struct design *design, const struct image *frame, struct folder *folder,
                      const char *name, struct diag *diag)
{
    (void)design;
    return image_write_png(frame, folder, name, diag);
}

/* Far quicker than printf, which matters at millions of fields. */
static void put_field(struct sink *sink, unsigned value)
{
    char text[16], *end = text + sizeof text, *start = end;
    do {
        *--start = (char)('0' + value % 10);
        value /= 10;
    } while (value);
    *--start = ',';
    sink_write(sink, start, end - start);
}

static bool write_csv(const struct design *design, const struct image *frame, struct folder *folder,
                      const char *name, struct diag *diag)
{
    (void)design;
    (void)diag;
    struct sink *sink = sink_open(folder, name);
    if (!sink)
        return false;
    sink_printf(sink, "Y/X");
    for (int column = 0; column < frame->columns; column++)
        put_field(sink, column);
    const uint16_t *code = frame->sample;
    for (int row = 0; row < frame->rows; row++) {
        sink_printf(sink, "\r\n%d", row);
        for (int column = 0; column < frame->columns; column++)
            put_field(sink, *code++);
    }
    sink_printf(sink, "\r\n");
    return sink_commit(sink);
}

static bool read_picture(const struct slm_spec *slm, const char *path, struct image *image,
                         struct diag *diag)
{
    /* Generous, so that a picture for some other panel is refused by its size and not its bulk. */
    size_t most = MAX(shape_area(slm->pixels), (size_t)1 << 24);
    if (!(bmp_is_bitmap(path) ? bmp_read(path, most, image, diag)
                              : image_read_png_within(path, most, image, diag)))
        return false;
    if (image->columns == slm->pixels.columns && image->rows == slm->pixels.rows)
        return true;
    return diag_error(diag, IN_FILE(path), "it must cover the panel pixel for pixel",
                      "this picture has %d x %d pixels, but the panel has %d x %d", image->columns,
                      image->rows, slm->pixels.columns, slm->pixels.rows);
}

static bool read_grey(const struct slm_spec *slm, const char *path, struct image *image,
                      struct diag *diag)
{
    if (!read_picture(slm, path, image, diag))
        return false;
    for (size_t i = 0; image->channels == 3 && i < pixel_count(image); i++) {
        const uint16_t *colour = image->sample + 3 * i;
        if (colour[0] != colour[1] || colour[0] != colour[2])
            return diag_error(
                diag, IN_FILE(path), "save it as plain grey, with no colour map",
                "the pixel in column %zu, row %zu is coloured, so it is no panel code",
                i % image->columns, i / image->columns);
        image->sample[i] = colour[0];
    }
    image->channels = 1;
    return true;
}

/* False if the pixel has a bit that the packing does not use. */
static bool unpack(const struct packing *packing, const uint16_t *pixel, uint16_t *code)
{
    unsigned sum = 0;
    for (int colour = 0; colour < 3; colour++)
        sum |= (unsigned)pixel[colour] >> packing->colour[colour].to
                                              << packing->colour[colour].from;
    for (int colour = 0; colour < 3; colour++)
        if (pack(packing, colour, sum) != pixel[colour])
            return false;
    *code = (uint16_t)sum;
    return true;
}

static bool read_packed(const struct design *design, const char *path, struct image *frame,
                        struct diag *diag)
{
    const struct packing *packing = packing_of(design);
    if (!read_picture(&design->slm, path, frame, diag))
        return false;
    for (size_t i = 0; i < pixel_count(frame); i++)
        if (frame->channels != 3 || frame->bits != 8 ||
            !unpack(packing, frame->sample + 3 * i, frame->sample + i))
            return diag_error(diag, IN_FILE(path), "compile again to restore the frame",
                              "the pixel in column %zu, row %zu is not in the 10-bit %s packing",
                              i % frame->columns, i / frame->columns, packing->name);
    frame->channels = 1;
    frame->bits = 16;
    return true;
}

static bool read_png(const struct design *design, const char *path, struct image *frame,
                     struct diag *diag)
{
    return read_grey(&design->slm, path, frame, diag);
}

static bool read_bmp(const struct design *design, const char *path, struct image *frame,
                     struct diag *diag)
{
    return design->slm.bits == PACKED_BITS ? read_packed(design, path, frame, diag)
                                           : read_grey(&design->slm, path, frame, diag);
}

/* `labels` is 1 when each row starts with its number. */
static bool read_csv_row(const char *path, const struct text_row *fields, int labels, int row,
                         struct image *frame, struct diag *diag)
{
    struct place place = {path, fields->line};
    const char *hint = "a frame has a row of codes for each row of the panel";
    double value = 0;
    if (row == frame->rows)
        return diag_error(diag, place, hint, "the panel has only %d rows", frame->rows);
    if (fields->count - labels != frame->columns)
        return diag_error(diag, place, hint, "this row has %d codes, but the panel has %d columns",
                          fields->count - labels, frame->columns);
    if (labels && (!text_number(fields->field[0], false, &value) || value != row))
        return diag_error(diag, place, hint, "this row should be number %d", row);
    for (int column = 0; column < frame->columns; column++) {
        const char *field = fields->field[column + labels];
        if (!text_number(field, false, &value) || value < 0 || value > UINT16_MAX ||
            value != floor(value))
            return diag_error(diag, place, hint, "\"%.20s\" is not a panel code", field);
        frame->sample[(size_t)row * frame->columns + column] = (uint16_t)value;
    }
    return true;
}

static bool read_csv(const struct design *design, const char *path, struct image *frame,
                     struct diag *diag)
{
    const struct slm_spec *slm = &design->slm;
    if (!frame_new(slm, frame, diag))
        return false;
    size_t limit = (size_t)CSV_BYTES_A_FIELD * (frame->columns + 1) * (frame->rows + 1);
    struct text_rows *rows = text_rows_open(path, limit, diag);
    struct text_row fields;
    int labels = 0, row = 0;
    bool read = rows;
    while (read && text_rows_next(rows, &fields)) {
        if (row == 0 && fields.count > 0 && text_same(fields.field[0], "Y/X"))
            labels = 1;
        else if (!fields.comment)
            read = read_csv_row(path, &fields, labels, row++, frame, diag);
    }
    if (!text_rows_close(rows) || !read)
        return false;
    return row == frame->rows ||
           diag_error(diag, IN_FILE(path), "compile again to restore the frame",
                      "this frame has %d rows, but the panel has %d", row, frame->rows);
}

static const struct file_kind {
    unsigned formats;
    const char *extension;
    bool (*write)(const struct design *, const struct image *, struct folder *, const char *,
                  struct diag *);
    bool (*read)(const struct design *, const char *, struct image *, struct diag *);
} FILE_KINDS[] = {
    {FORMAT_BMP | FORMATS_PACKED, "bmp", write_bmp, read_bmp},
    {FORMAT_PNG, "png", write_png, read_png},
    {FORMAT_CSV, "csv", write_csv, read_csv},
};
static const struct file_kind *const FILE_KINDS_END = FILE_KINDS + COUNT_OF(FILE_KINDS);

struct frame_name frame_stem(const char *prefix, int frame)
{
    struct frame_name stem;
    snprintf(stem.text, sizeof stem.text, "%.32sframe_%02d", prefix, frame + 1);
    return stem;
}

static struct frame_name name_of(const struct file_kind *kind, const char *stem)
{
    struct frame_name name;
    snprintf(name.text, sizeof name.text, "%.80s.%.8s", stem, kind->extension);
    return name;
}

struct frame_name frame_file(const struct design *design, const char *stem)
{
    const struct file_kind *kind = FILE_KINDS;
    while (kind + 1 < FILE_KINDS_END && !(kind->formats & formats_of(design)))
        kind++;
    return name_of(kind, stem);
}

bool frame_write(const struct design *design, const struct image *frame, struct folder *folder,
                 const char *stem, struct diag *diag)
{
    for (const struct file_kind *kind = FILE_KINDS; kind < FILE_KINDS_END; kind++)
        if (kind->formats & formats_of(design) &&
            !kind->write(design, frame, folder, name_of(kind, stem).text, diag))
            return false;
    return true;
}

static bool check_codes(const struct slm_spec *slm, const char *path, const struct image *frame,
                        struct diag *diag)
{
    for (size_t i = 0; i < pixel_count(frame); i++)
        if (frame->sample[i] >> slm->bits)
            return diag_error(diag, IN_FILE(path), "frames hold the panel's codes, not rescaled",
                              "the pixel in column %zu, row %zu is %d, which a %d-bit panel cannot "
                              "show",
                              i % frame->columns, i / frame->columns, frame->sample[i], slm->bits);
    return true;
}

static bool check_same(const char *path, const struct image *other, const char *name,
                       const struct image *frame, struct diag *diag)
{
    for (size_t i = 0; i < pixel_count(frame); i++)
        if (other->sample[i] != frame->sample[i])
            return diag_error(diag, IN_FILE(path),
                              "remove the one that the panel will not show, or compile again",
                              "%s differs from %s: column %zu, row %zu is %d in the one, and %d in "
                              "the other",
                              path_base(path), name, i % frame->columns, i / frame->columns,
                              other->sample[i], frame->sample[i]);
    return true;
}

/* Reads the file into `frame` if that is still empty, and otherwise compares the two. */
static bool read_or_compare(const struct design *design, const struct file_kind *kind,
                            const char *path, struct image *frame, struct frame_name *name,
                            struct diag *diag)
{
    if (!frame->sample)
        return kind->read(design, path, frame, diag) &&
               check_codes(&design->slm, path, frame, diag);
    struct image other = {0};
    bool read =
        kind->read(design, path, &other, diag) && check_same(path, &other, name->text, frame, diag);
    image_free(&other);
    return read;
}

static bool read_formats(const struct design *design, unsigned formats, const char *directory,
                         const char *stem, struct image *frame, struct frame_name *name,
                         struct diag *diag)
{
    bool read = true;
    for (const struct file_kind *kind = FILE_KINDS; read && kind < FILE_KINDS_END; kind++) {
        if (!(kind->formats & formats))
            continue;
        char *path = path_join(directory, name_of(kind, stem).text);
        if (!path)
            return diag_no_memory(diag);
        if (!frame->sample)
            *name = name_of(kind, stem);
        read = !path_is_file(path) || read_or_compare(design, kind, path, frame, name, diag);
        mem_free(path);
    }
    return read;
}

bool frame_read(const struct design *design, const char *directory, const char *stem,
                struct image *frame, struct frame_name *name, struct diag *diag)
{
    *frame = (struct image){0};
    bool read = read_formats(design, formats_of(design), directory, stem, frame, name, diag);
    if (read && !frame->sample)
        read = read_formats(design, ~0U, directory, stem, frame, name, diag);
    if (read && !frame->sample)
        read = diag_error(diag, IN_FILE(directory), "compile again to restore it",
                          "%s is missing, in every format", frame_file(design, stem).text);
    if (!read)
        image_free(frame);
    return read;
}
