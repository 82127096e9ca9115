/* Stored, deflated and gzipped bytes, through zlib. */
#include "data/stream.h"

#include "base/mem.h"
#include "base/numeric.h"

#include <sys/stat.h>
#include <zlib.h>

enum { BUFFER_SIZE = 1 << 16, LONGEST_STEP = 1 << 20, GZIP_FIRST_BYTE = 0x1F };

/* MNIST packs by 5 to 1 as bytes and by 25 to 1 as doubles; zeros pack by 1000 to 1. */
enum { BOMB_RATIO = 250, BOMB_LEAST_BYTES = 64 << 20 };

struct stream {
    struct packed packed;
    FILE *file;
    uint64_t left; /* packed bytes not yet taken from the file */
    uint32_t crc;
    enum stream_state state;
    z_stream inflater;
    uint8_t buffer[BUFFER_SIZE];
};

FILE *packed_open(const char *path, struct diag *diag)
{
    FILE *file = fopen(path, "rb");
    if (!file)
        diag_fail_errno(diag, D2NNC_BAD_INPUT, path, "read");
    return file;
}

bool packed_file(const char *path, struct packed *packed, struct diag *diag)
{
    struct stat status = {0};
    if (stat(path, &status) == 0 && !S_ISREG(status.st_mode))
        return diag_error(diag, IN_FILE(path), "save the data to a file first",
                          "this is not an ordinary file");
    FILE *file = packed_open(path, diag);
    if (!file)
        return false;
    uint8_t magic[2];
    bool gzipped = fread(magic, 2, 1, file) == 1 && magic[0] == GZIP_FIRST_BYTE && magic[1] == 0x8B;
    fclose(file);
    *packed = (struct packed){path, .packing = gzipped ? PACKING_GZIP : PACKING_NONE,
                              .size = (uint64_t)status.st_size};
    return true;
}

struct stream *stream_open(const struct packed *packed, struct diag *diag)
{
    struct stream *stream = MEM_NEW(struct stream, 1);
    int window = packed->packing == PACKING_GZIP ? 16 + MAX_WBITS : -MAX_WBITS;
    if (!stream || inflateInit2(&stream->inflater, window) != Z_OK) {
        mem_free(stream);
        (void)diag_no_memory(diag);
        return NULL;
    }
    stream->packed = *packed;
    stream->left = packed->size;
    if (!(stream->file = packed_open(packed->path, diag))) {
        stream_close(stream);
        return NULL;
    }
    if (fseeko(stream->file, (off_t)packed->offset, SEEK_SET))
        stream->state = STREAM_CUT_SHORT;
    return stream;
}

static size_t take(struct stream *stream, void *bytes, size_t count)
{
    size_t taken = fread(bytes, 1, MIN(count, stream->left), stream->file);
    stream->left -= taken;
    return taken;
}

static bool refill(struct stream *stream)
{
    if (stream->inflater.avail_in == 0) {
        stream->inflater.next_in = stream->buffer;
        stream->inflater.avail_in = (uInt)take(stream, stream->buffer, BUFFER_SIZE);
    }
    return stream->inflater.avail_in > 0;
}

static size_t inflate_some(struct stream *stream, uint8_t *bytes, size_t count)
{
    z_stream *inflater = &stream->inflater;
    inflater->next_out = bytes;
    inflater->avail_out = (uInt)count;
    refill(stream);
    int result = inflate(inflater, Z_NO_FLUSH);
    if (result == Z_STREAM_END) {
        /* Parallel compressors write several gzip members in a row. */
        bool more = stream->packed.packing == PACKING_GZIP && refill(stream) &&
                    inflater->next_in[0] == GZIP_FIRST_BYTE && inflateReset(inflater) == Z_OK;
        stream->state = more ? STREAM_OPEN : STREAM_ENDED;
    } else if (result != Z_OK) {
        stream->state = result == Z_BUF_ERROR ? STREAM_CUT_SHORT : STREAM_DAMAGED;
    }
    return count - inflater->avail_out;
}

static size_t copy_some(struct stream *stream, uint8_t *bytes, size_t count)
{
    size_t taken = take(stream, bytes, count);
    if (taken < count)
        stream->state = stream->left ? STREAM_CUT_SHORT : STREAM_ENDED;
    return taken;
}

size_t stream_read(struct stream *stream, void *bytes, size_t count)
{
    size_t done = 0;
    while (done < count && stream->state == STREAM_OPEN) {
        uint8_t *at = (uint8_t *)bytes + done;
        size_t step = MIN(count - done, LONGEST_STEP);
        step = stream->packed.packing == PACKING_NONE ? copy_some(stream, at, step)
                                                      : inflate_some(stream, at, step);
        done += step;
        if (!stream->packed.member)
            continue;
        stream->crc = (uint32_t)crc32(stream->crc, at, (uInt)step);
        if (stream->state == STREAM_ENDED && stream->crc != stream->packed.crc)
            stream->state = STREAM_DAMAGED;
    }
    return done;
}

enum stream_state stream_state(const struct stream *stream)
{
    return stream->state;
}

void stream_close(struct stream *stream)
{
    if (stream->file)
        fclose(stream->file);
    inflateEnd(&stream->inflater);
    mem_free(stream);
}

uint64_t packed_limit(const struct packed *packed)
{
    return MAX(BOMB_LEAST_BYTES, BOMB_RATIO * packed->size);
}

bool packed_refuse(const struct packed *packed, uint64_t bytes, struct diag *diag)
{
    return diag_error(
        diag, IN_FILE(packed->path), "if the data are genuine, save them without compression",
        "%llu bytes would unpack to %llu: the file is truncated, or is a compression bomb",
        (unsigned long long)packed->size, (unsigned long long)bytes);
}

bool packed_probe(const struct packed *packed, struct diag *diag)
{
    if (packed->packing == PACKING_NONE)
        return true;
    struct packed start = *packed;
    start.size = MIN(packed->size, BOMB_LEAST_BYTES / BOMB_RATIO);
    struct stream *stream = stream_open(&start, diag);
    if (!stream)
        return false;
    uint8_t chunk[BUFFER_SIZE];
    uint64_t bytes = 0;
    while (stream->state == STREAM_OPEN && bytes <= BOMB_LEAST_BYTES)
        bytes += stream_read(stream, chunk, sizeof chunk);
    start.size -= stream->left + stream->inflater.avail_in;
    stream_close(stream);
    return bytes <= BOMB_LEAST_BYTES || packed_refuse(&start, bytes, diag);
}
