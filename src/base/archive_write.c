/* Writing a ZIP archive. libzip goes back to fill in each member's header, which a sink cannot do,
 * so it writes among the folder's unfinished files, and that is copied into place. */
#include "base/archive.h"

#include "base/archive_parts.h"
#include "base/folder_parts.h"
#include "base/numeric.h"

#include <string.h>
#include <unistd.h>

enum { FIRST_DAY_OF_1980 = 0x21, NOON = 12 << 11, NPY_PREFIX = 10, NPY_ALIGNMENT = 64 };

struct archive_writer {
    struct arena arena;
    struct folder *folder;
    const char *name, *unfinished;
    zip_t *zip;
    int error; /* the first errno */
    bool overflowed;
};

struct stream {
    struct archive_writer *writer;
    archive_producer *produce;
    void *context;
    struct strbuf piece;
    size_t taken; /* of the piece */
    uint64_t size;
    bool more;
    zip_error_t error;
};

static void fail(struct archive_writer *writer, int error)
{
    if (!writer->error)
        writer->error = error ? error : EIO;
}

static void fail_in_library(struct archive_writer *writer)
{
    int cause = archive_errno(zip_get_error(writer->zip));
    /* libzip does not name every failed allocation as one. */
    fail(writer, !cause && errno == ENOMEM ? ENOMEM : cause);
}

struct archive_writer *archive_create(struct folder *folder, const char *name)
{
    if (!folder_name_is_private(name) && !folder_may_write(folder, name) && !folder->rehearsing)
        return NULL;
    struct archive_writer *writer = MEM_NEW(struct archive_writer, 1);
    if (!writer) {
        (void)diag_no_memory(folder->diag);
        return NULL;
    }
    writer->folder = folder;
    writer->name = name;
    writer->unfinished =
        arena_adopt(&writer->arena, mem_printf("%s/" FOLDER_PRIVATE "/" UNFINISHED "%u",
                                               folder->path, folder->sinks_opened++));
    int code = ZIP_ER_MEMORY;
    if (writer->unfinished)
        writer->zip = zip_open(writer->unfinished, ZIP_CREATE | ZIP_TRUNCATE, &code);
    if (!writer->zip)
        fail(writer, code == ZIP_ER_MEMORY ? ENOMEM : errno);
    return writer;
}

/* Takes over `source`, which is NULL if libzip could not make it. */
static void add(struct archive_writer *writer, const char *member, zip_source_t *source,
                zip_int32_t method)
{
    zip_int64_t index = source ? zip_file_add(writer->zip, member, source, 0) : -1;
    if (index < 0)
        zip_source_free(source);
    if (index < 0 ||
        zip_set_file_compression(writer->zip, (zip_uint64_t)index, method, Z_BEST_SPEED) ||
        zip_file_set_dostime(writer->zip, (zip_uint64_t)index, NOON, FIRST_DAY_OF_1980, 0))
        fail_in_library(writer);
}

static void *keep_copy(struct archive_writer *writer, const void *bytes, size_t count)
{
    void *copy = arena_alloc(&writer->arena, count, 1);
    if (!copy)
        fail(writer, ENOMEM);
    return copy ? memcpy(copy, bytes, count) : NULL;
}

void archive_add_bytes(struct archive_writer *writer, const char *member, const void *bytes,
                       size_t count)
{
    void *copy = keep_copy(writer, bytes, count);
    if (!writer->error)
        add(writer, member, zip_source_buffer(writer->zip, copy, count, 0), ZIP_CM_STORE);
}

/* Version 1 of the format, padded as NumPy pads it. */
static void put_array_header(struct strbuf *header, const struct npy *layout)
{
    strbuf_append(header, "\x93NUMPY\1\0\0\0", NPY_PREFIX);
    strbuf_printf(header, "{'descr': '%c%c%d', 'fortran_order': False, 'shape': %s, }",
                  npy_host_is_big() ? '>' : '<', layout->kind, layout->item_size,
                  npy_show_shape(layout).text);
    strbuf_printf(header, "%*s", (int)(NPY_ALIGNMENT - header->length % NPY_ALIGNMENT), "\n");
    if (header->failed)
        return;
    size_t length = header->length - NPY_PREFIX;
    header->data[NPY_PREFIX - 2] = (char)(length & 255);
    header->data[NPY_PREFIX - 1] = (char)(length >> 8);
}

void archive_add_array(struct archive_writer *writer, const char *name, struct npy layout,
                       const void *items)
{
    struct strbuf header = {0};
    put_array_header(&header, &layout);
    zip_buffer_fragment_t parts[] = {
        {arena_adopt(&writer->arena, header.data), header.length},
        {(zip_uint8_t *)items, npy_count(&layout) * (size_t)layout.item_size}};
    char *member = arena_adopt(&writer->arena, mem_printf("%s.npy", name));
    if (header.failed || writer->arena.failed)
        fail(writer, ENOMEM);
    if (!writer->error)
        add(writer, member, zip_source_buffer_fragment(writer->zip, parts, COUNT_OF(parts), 0),
            ZIP_CM_STORE);
}

static zip_int64_t stop_stream(struct stream *stream, int error)
{
    fail(stream->writer, error);
    zip_error_set(&stream->error, ZIP_ER_READ, error);
    return -1;
}

static zip_int64_t read_stream(struct stream *stream, void *bytes, size_t count)
{
    while (stream->taken == stream->piece.length && stream->more) {
        stream->taken = stream->piece.length = 0;
        stream->more = stream->produce(stream->context, &stream->piece);
        stream->size += stream->piece.length;
        if (stream->piece.failed)
            return stop_stream(stream, ENOMEM);
        if ((stream->writer->overflowed = stream->size >= UINT32_MAX))
            return stop_stream(stream, EFBIG);
    }
    count = MIN(count, stream->piece.length - stream->taken);
    memcpy(bytes, strbuf_text(&stream->piece) + stream->taken, count);
    stream->taken += count;
    return (zip_int64_t)count;
}

/* For a member of unknown size libzip writes 64-bit records, which not every slicer reads. So it is
 * told the size so far, and asks again at the end. */
static zip_int64_t describe_stream(const struct stream *stream, zip_stat_t *status)
{
    status->size = stream->more ? MAX(stream->size, 1) : stream->size;
    status->valid |= ZIP_STAT_SIZE;
    return sizeof *status;
}

static zip_int64_t serve_stream(void *context, void *data, zip_uint64_t length,
                                zip_source_cmd_t command)
{
    struct stream *stream = context;
    switch (command) {
    case ZIP_SOURCE_SUPPORTS:
        return ZIP_SOURCE_SUPPORTS_READABLE;
    case ZIP_SOURCE_READ:
        return read_stream(stream, data, length);
    case ZIP_SOURCE_STAT:
        return describe_stream(stream, data);
    case ZIP_SOURCE_ERROR:
        return zip_error_to_data(&stream->error, data, length);
    case ZIP_SOURCE_FREE:
        strbuf_free(&stream->piece);
        return 0;
    default:
        return 0;
    }
}

void archive_add_stream(struct archive_writer *writer, const char *member,
                        archive_producer *produce, void *context)
{
    struct stream start = {writer, produce, context, .more = true};
    struct stream *stream = keep_copy(writer, &start, sizeof start);
    if (!writer->error)
        add(writer, member, zip_source_function(writer->zip, serve_stream, stream), ZIP_CM_DEFLATE);
}

static bool write_unfinished(struct archive_writer *writer)
{
    struct folder *folder = writer->folder;
    if (!writer->error && zip_close(writer->zip) == 0) {
        writer->zip = NULL;
        return true;
    }
    if (!writer->error)
        fail_in_library(writer);
    if (writer->overflowed)
        return diag_error(folder->diag, IN_FILE(writer->name),
                          "use fewer pixels, or another format",
                          "the file is over 4 GiB when unpacked");
    errno = writer->error;
    return errno == ENOMEM ? diag_no_memory(folder->diag)
                           : folder_failed_on(folder, writer->name, "write");
}

bool archive_commit(struct archive_writer *writer)
{
    bool ok = writer->folder->rehearsing && !writer->error;
    ok = ok || (write_unfinished(writer) &&
                folder_copy(writer->folder, writer->name, writer->unfinished));
    archive_abandon(writer);
    return ok;
}

void archive_abandon(struct archive_writer *writer)
{
    if (!writer)
        return;
    zip_discard(writer->zip);
    if (writer->unfinished)
        unlink(writer->unfinished);
    arena_free(&writer->arena);
    mem_free(writer);
}
