/* Writes ZIP. A sink cannot go back, so each part's sizes follow its data. */
#include "export/print/package.h"

#include "base/mem.h"
#include "export/print/bytes.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <zlib.h>

enum { BUFFER_BYTES = 1 << 16, LINE_BYTES = 1024 };
enum { ZIP_VERSION = 20, SIZES_FOLLOW = 8, FIRST_DAY_OF_1980 = 0x21 };

struct part {
    const char *name;
    uint64_t offset, packed, size;
    uint32_t crc;
};

struct package {
    const char *name;
    struct sink *sink;
    struct diag *diag;
    z_stream deflater;
    uint64_t written;
    int count;
    struct part parts[PACKAGE_MAX_PARTS];
    size_t used;
    char text[BUFFER_BYTES + LINE_BYTES];
    uint8_t packed[BUFFER_BYTES];
};

struct package *package_open(struct folder *folder, const char *name, struct diag *diag)
{
    struct package *package = MEM_NEW(struct package, 1);
    if (!package || deflateInit2(&package->deflater, Z_BEST_SPEED, Z_DEFLATED, -MAX_WBITS,
                                 MAX_MEM_LEVEL, Z_DEFAULT_STRATEGY) != Z_OK) {
        mem_free(package);
        (void)diag_no_memory(diag);
        return NULL;
    }
    package->name = name;
    package->diag = diag;
    package->sink = sink_open(folder, name);
    if (package->sink)
        return package;
    deflateEnd(&package->deflater);
    mem_free(package);
    return NULL;
}

static void put_bytes(struct package *package, const void *bytes, size_t count)
{
    sink_write(package->sink, bytes, count);
    package->written += count;
}

static void put_number(struct package *package, int count, uint64_t value)
{
    uint8_t bytes[8];
    bytes_put(bytes, count, value);
    put_bytes(package, bytes, (size_t)count);
}

static void put_sizes(struct package *package, const struct part *part)
{
    put_number(package, 4, part->crc);
    put_number(package, 4, part->packed);
    put_number(package, 4, part->size);
}

/* The fields that a part's own header and its entry in the directory share. */
static void put_description(struct package *package, const struct part *part)
{
    put_number(package, 2, ZIP_VERSION);
    put_number(package, 2, SIZES_FOLLOW);
    put_number(package, 2, ZIP_DEFLATED);
    put_number(package, 2, 0); /* midnight */
    put_number(package, 2, FIRST_DAY_OF_1980);
    put_sizes(package, part);
    put_number(package, 2, strlen(part->name));
    put_number(package, 2, 0); /* no extra field */
}

static void pack_text(struct package *package, int flush)
{
    struct part *part = &package->parts[package->count - 1];
    z_stream *deflater = &package->deflater;
    deflater->next_in = (uint8_t *)package->text;
    deflater->avail_in = (uInt)package->used;
    part->crc = (uint32_t)crc32(part->crc, deflater->next_in, deflater->avail_in);
    part->size += package->used;
    package->used = 0;
    do {
        deflater->next_out = package->packed;
        deflater->avail_out = BUFFER_BYTES;
        deflate(deflater, flush);
        put_bytes(package, package->packed, BUFFER_BYTES - deflater->avail_out);
        part->packed += BUFFER_BYTES - deflater->avail_out;
    } while (deflater->avail_out == 0);
}

static void end_part(struct package *package)
{
    if (package->count == 0)
        return;
    pack_text(package, Z_FINISH);
    deflateReset(&package->deflater);
    put_number(package, 4, ZIP_DESCRIPTOR);
    put_sizes(package, &package->parts[package->count - 1]);
}

void package_part(struct package *package, const char *name)
{
    end_part(package);
    struct part *part = &package->parts[package->count++];
    *part = (struct part){.name = name, .offset = package->written};
    put_number(package, 4, ZIP_LOCAL);
    put_description(package, part);
    put_bytes(package, name, strlen(name));
}

void package_printf(struct package *package, const char *format, ...)
{
    char *end = package->text + package->used;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(end, LINE_BYTES, format, arguments);
    va_end(arguments);
    package->used += strlen(end);
    if (package->used >= BUFFER_BYTES)
        pack_text(package, Z_NO_FLUSH);
}

static void put_directory(struct package *package)
{
    uint64_t start = package->written;
    for (const struct part *part = package->parts; part < package->parts + package->count; part++) {
        put_number(package, 4, ZIP_ENTRY);
        put_number(package, 2, ZIP_VERSION);
        put_description(package, part);
        put_number(package, 4, 0); /* no comment, and the first disk */
        put_number(package, 6, 0); /* no attributes */
        put_number(package, 4, part->offset);
        put_bytes(package, part->name, strlen(part->name));
    }
    uint64_t size = package->written - start;
    put_number(package, 4, ZIP_END);
    put_number(package, 4, 0); /* disks */
    put_number(package, 2, (uint64_t)package->count);
    put_number(package, 2, (uint64_t)package->count);
    put_number(package, 4, size);
    put_number(package, 4, start);
    put_number(package, 2, 0); /* no comment */
}

bool package_commit(struct package *package)
{
    end_part(package);
    put_directory(package);
    bool fits = true;
    for (int i = 0; i < package->count; i++)
        fits = fits && package->parts[i].size < UINT32_MAX;
    if (!fits) {
        diag_fail(package->diag, D2NNC_BAD_INPUT, IN_FILE(package->name),
                  "use fewer pixels, or another format", "the model is over 4 GiB when unpacked");
        sink_abandon(package->sink);
    }
    bool ok = fits && sink_commit(package->sink);
    deflateEnd(&package->deflater);
    mem_free(package);
    return ok;
}
