/* Reads ZIP, with or without the 64-bit records that some slicers always write. */
#include "export/print/package.h"

#include "base/mem.h"
#include "base/numeric.h"
#include "base/text.h"
#include "export/print/bytes.h"

#include <stdio.h>
#include <zlib.h>

enum { BUFFER_BYTES = 1 << 17 }; /* holds the end records with the longest comment */
/* A mesh shrinks about five times, and a run of one byte a thousand. */
enum { MOST_SHRINKAGE = 100 };

struct archive {
    const char *path;
    struct diag *diag;
    FILE *file;
    /* The model: */
    int models, method;
    uint64_t offset, size;
    uint32_t crc;
    uint8_t input[BUFFER_BYTES], output[BUFFER_BYTES];
};

static bool refuse(const struct archive *archive, const char *cause)
{
    return diag_error(archive->diag, IN_FILE(archive->path), PACKAGE_HINT, "%s", cause);
}

static bool take(struct archive *archive, uint8_t *bytes, size_t count)
{
    return fread(bytes, 1, count, archive->file) == count;
}

static bool go_to(struct archive *archive, uint64_t offset)
{
    return offset <= INT64_MAX && fseeko(archive->file, (off_t)offset, SEEK_SET) == 0;
}

static bool go_to_directory(struct archive *archive)
{
    off_t size = fseeko(archive->file, 0, SEEK_END) == 0 ? ftello(archive->file) : -1;
    off_t tail = MIN(size, BUFFER_BYTES);
    if (size < 0 || !go_to(archive, (uint64_t)(size - tail)) ||
        !take(archive, archive->input, (size_t)tail))
        return false;
    for (off_t at = tail - ZIP_END_BYTES; at >= 0; at--) {
        if (bytes_get(archive->input + at, 4) != ZIP_END)
            continue;
        off_t wide = at - ZIP_LOCATOR_BYTES - ZIP_END_64_BYTES;
        if (wide >= 0 && bytes_get(archive->input + wide, 4) == ZIP_END_64)
            return go_to(archive, bytes_get(archive->input + wide + 48, 8));
        return go_to(archive, bytes_get(archive->input + at + 16, 4));
    }
    return false;
}

/* Each of an entry's size, packed size and offset that is all ones is found in extra field 1. */
static void widen(uint64_t value[3], const uint8_t *extra, size_t length)
{
    size_t at = 0;
    while (at + 4 <= length && bytes_get(extra + at, 2) != 1)
        at += 4 + bytes_get(extra + at + 2, 2);
    at += 4;
    for (int i = 0; i < 3; i++)
        if (value[i] == UINT32_MAX && at + 8 <= length) {
            value[i] = bytes_get(extra + at, 8);
            at += 8;
        }
}

/* False after the last entry. */
static bool read_entry(struct archive *archive)
{
    uint8_t entry[ZIP_ENTRY_BYTES], *name = archive->output, *extra = archive->input;
    if (!take(archive, entry, sizeof entry) || bytes_get(entry, 4) != ZIP_ENTRY)
        return false;
    size_t name_length = bytes_get(entry + 28, 2), extra_length = bytes_get(entry + 30, 2);
    if (!take(archive, name, name_length) ||
        !take(archive, extra, extra_length + bytes_get(entry + 32, 2)))
        return false;
    name[name_length] = 0;
    if (!text_ends_with((const char *)name, ".model"))
        return true;
    uint64_t value[3] = {bytes_get(entry + 24, 4), bytes_get(entry + 20, 4),
                         bytes_get(entry + 42, 4)};
    widen(value, extra, extra_length);
    archive->method = (int)bytes_get(entry + 10, 2);
    archive->crc = (uint32_t)bytes_get(entry + 16, 4);
    archive->size = value[1];
    archive->offset = value[2];
    return ++archive->models < 2;
}

static bool go_to_model(struct archive *archive)
{
    if (!go_to_directory(archive))
        return refuse(archive, "the file is cut short, or is not 3MF: it has no ZIP directory");
    while (read_entry(archive))
        continue;
    if (archive->models != 1)
        return refuse(archive, archive->models ? "the archive holds several models"
                                               : "the archive holds no model");
    uint8_t header[ZIP_LOCAL_BYTES];
    if (!go_to(archive, archive->offset) || !take(archive, header, sizeof header) ||
        bytes_get(header, 4) != ZIP_LOCAL ||
        !take(archive, archive->input, bytes_get(header + 26, 2) + bytes_get(header + 28, 2)))
        return refuse(archive, "the archive is damaged");
    return archive->method == ZIP_STORED || archive->method == ZIP_DEFLATED ||
           refuse(archive, "the model is packed by a method that 3MF does not allow");
}

/* Fills the output buffer as far as it can. Gives 0 at the end, or at damage. */
static size_t unpack_some(struct archive *archive, z_stream *inflater, uint64_t *left)
{
    if (archive->method == ZIP_STORED) {
        size_t count = fread(archive->output, 1, MIN(*left, BUFFER_BYTES), archive->file);
        *left -= count;
        return count;
    }
    inflater->next_out = archive->output;
    inflater->avail_out = BUFFER_BYTES;
    do {
        if (inflater->avail_in == 0) {
            inflater->next_in = archive->input;
            inflater->avail_in =
                (uInt)fread(archive->input, 1, MIN(*left, BUFFER_BYTES), archive->file);
            *left -= inflater->avail_in;
        }
    } while (inflate(inflater, Z_NO_FLUSH) == Z_OK && inflater->avail_out > 0);
    return BUFFER_BYTES - inflater->avail_out;
}

static bool unpack(struct archive *archive, package_consumer *consume, void *context)
{
    z_stream inflater = {0};
    if (inflateInit2(&inflater, -MAX_WBITS) != Z_OK)
        return diag_no_memory(archive->diag);
    uint64_t left = archive->size;
    uLong crc = 0;
    bool ok = true;
    for (size_t count; ok && (count = unpack_some(archive, &inflater, &left)) > 0;) {
        crc = crc32(crc, archive->output, (uInt)count);
        if (inflater.total_out > MOST_SHRINKAGE * (inflater.total_in + BUFFER_BYTES))
            ok = refuse(archive, "the model unpacks to over 100 times its size, as no mesh does");
        else
            ok = consume(context, (const char *)archive->output, count);
    }
    inflateEnd(&inflater);
    return ok &&
           (crc == archive->crc || refuse(archive, "the archive is damaged: its CRC is wrong"));
}

bool package_read_model(const char *path, package_consumer *consume, void *context,
                        struct diag *diag)
{
    struct archive *archive = MEM_NEW(struct archive, 1);
    if (!archive)
        return diag_no_memory(diag);
    archive->path = path;
    archive->diag = diag;
    archive->file = fopen(path, "rb");
    if (!archive->file)
        diag_fail_errno(diag, D2NNC_BAD_INPUT, path, "open");
    bool ok = archive->file && go_to_model(archive) && unpack(archive, consume, context);
    if (archive->file)
        fclose(archive->file);
    mem_free(archive);
    return ok;
}
