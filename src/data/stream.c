/* A plain or gzipped file through zlib, and a member of a .npz through base/archive.h. */
#include "data/stream.h"

#include "base/archive.h"
#include "base/numeric.h"

#include <errno.h>
#include <stdio.h>
#include <sys/stat.h>
#include <zlib.h>

enum { BUFFER_SIZE = 1 << 16, LONGEST_STEP = 1 << 20 };

/* MNIST packs by 5 to 1 as bytes and by 25 to 1 as doubles; zeros pack by 1000 to 1. */
enum { BOMB_RATIO = 250, BOMB_LEAST_BYTES = 64 << 20 };

struct stream {
    gzFile file; /* NULL for a member */
    struct archive archive;
    enum stream_state state;
    /* Unpacking takes all its memory for the first byte, so stream_open reads that one. */
    uint8_t first;
    bool holds_first;
};

bool packed_file(const char *path, struct packed *packed, struct diag *diag)
{
    struct stat status = {0};
    if (stat(path, &status) == 0 && !S_ISREG(status.st_mode))
        return diag_error(diag, IN_FILE(path), "save the data to a file first",
                          "this is not an ordinary file");
    FILE *file = fopen(path, "rb");
    if (!file) {
        diag_fail_errno(diag, D2NNC_BAD_INPUT, path, "read");
        return false;
    }
    uint8_t magic[2];
    bool gzipped = fread(magic, 2, 1, file) == 1 && magic[0] == 0x1F && magic[1] == 0x8B;
    fclose(file);
    *packed = (struct packed){path, .packing = gzipped ? PACKING_GZIP : PACKING_NONE,
                              .size = (uint64_t)status.st_size};
    return true;
}

static bool refuse_npz(const char *path, const char *cause, struct diag *diag)
{
    return diag_error(diag, IN_FILE(path), "copy it again, or save it with numpy.savez",
                      "cannot read this as a .npz: %s", cause);
}

static bool refuse_archive(const struct archive *archive, struct diag *diag)
{
    static const char *const causes[] = {
        [ARCHIVE_NOT_ZIP] = "it is truncated, or is not a ZIP archive",
        [ARCHIVE_UNSUPPORTED] = "it is encrypted, or packed in a way that NumPy does not use",
        [ARCHIVE_DAMAGED] = "its list of arrays is damaged"};
    return !archive_report_system_fault(archive, diag) &&
           refuse_npz(archive->path, causes[archive->fault], diag);
}

static bool list_members(struct archive *archive, struct packed *members, struct arena *arena,
                         struct diag *diag)
{
    if (archive->count > PACKED_MAX_MEMBERS)
        return refuse_npz(archive->path,
                          "it holds more than 256 arrays, where the pictures should be stacked "
                          "in one",
                          diag);
    for (size_t i = 0; i < archive->count; i++) {
        struct archive_member member;
        if (!archive_member(archive, i, &member))
            return refuse_archive(archive, diag);
        members[i] =
            (struct packed){archive->path, arena_strdup(arena, member.name), i,
                            member.deflated ? PACKING_DEFLATE : PACKING_NONE, member.packed_size};
    }
    return !arena->failed || diag_no_memory(diag);
}

bool packed_members(const char *path, struct packed *members, size_t *count, struct arena *arena,
                    struct diag *diag)
{
    struct archive archive;
    if (!packed_file(path, members, diag))
        return false;
    bool ok = archive_open(&archive, path) ? list_members(&archive, members, arena, diag)
                                           : refuse_archive(&archive, diag);
    *count = archive.count;
    archive_close(&archive);
    return ok;
}

static size_t read_member(struct stream *stream, void *bytes, size_t count)
{
    size_t done = archive_read(&stream->archive, bytes, count);
    if (done < count)
        stream->state = stream->archive.fault ? STREAM_DAMAGED : STREAM_ENDED;
    return done;
}

static int file_error(const struct stream *stream)
{
    int error;
    gzerror(stream->file, &error);
    return error;
}

static size_t read_file(struct stream *stream, void *bytes, size_t count)
{
    int done = gzread(stream->file, bytes, (unsigned)count), error = file_error(stream);
    if (done < (int)count)
        stream->state = error == Z_OK          ? STREAM_ENDED
                        : error == Z_BUF_ERROR ? STREAM_CUT_SHORT
                                               : STREAM_DAMAGED;
    return (size_t)MAX(done, 0);
}

static bool open_member(struct stream *stream, const struct packed *packed, struct diag *diag)
{
    struct archive *archive = &stream->archive;
    if (!archive_open(archive, packed->path) || !archive_start(archive, packed->index))
        return refuse_archive(archive, diag);
    stream->holds_first = read_member(stream, &stream->first, 1);
    return !archive_report_system_fault(archive, diag);
}

static bool open_file(struct stream *stream, const char *path, struct diag *diag)
{
    errno = ENOMEM;
    if (!(stream->file = gzopen(path, "rbe"))) {
        if (errno == ENOMEM)
            return diag_no_memory(diag);
        diag_fail_errno(diag, D2NNC_BAD_INPUT, path, "read");
        return false;
    }
    gzbuffer(stream->file, BUFFER_SIZE);
    stream->holds_first = read_file(stream, &stream->first, 1);
    return file_error(stream) != Z_MEM_ERROR || diag_no_memory(diag);
}

struct stream *stream_open(const struct packed *packed, struct diag *diag)
{
    struct stream *stream = MEM_NEW(struct stream, 1);
    if (!stream) {
        (void)diag_no_memory(diag);
        return NULL;
    }
    if (packed->member ? open_member(stream, packed, diag) : open_file(stream, packed->path, diag))
        return stream;
    stream_close(stream);
    return NULL;
}

size_t stream_read(struct stream *stream, void *bytes, size_t count)
{
    size_t done = 0;
    if (count && stream->holds_first) {
        ((uint8_t *)bytes)[done++] = stream->first;
        stream->holds_first = false;
    }
    while (done < count && stream->state == STREAM_OPEN)
        done += (stream->file ? read_file : read_member)(stream, (uint8_t *)bytes + done,
                                                         MIN(count - done, LONGEST_STEP));
    return done;
}

enum stream_state stream_state(const struct stream *stream)
{
    return stream->state;
}

void stream_close(struct stream *stream)
{
    if (stream->file)
        gzclose_r(stream->file);
    archive_close(&stream->archive);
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
    if (packed->packing != PACKING_GZIP)
        return true;
    struct stream *stream = stream_open(packed, diag);
    if (!stream)
        return false;
    uint8_t chunk[BUFFER_SIZE];
    uint64_t bytes = 0;
    struct packed start = {packed->path, .packing = PACKING_GZIP};
    bool tight = true;
    while (stream->state == STREAM_OPEN && bytes <= BOMB_LEAST_BYTES && tight) {
        bytes += stream_read(stream, chunk, sizeof chunk);
        start.size = (uint64_t)gzoffset(stream->file);
        tight = start.size <= BOMB_LEAST_BYTES / BOMB_RATIO;
    }
    stream_close(stream);
    return !tight || bytes <= BOMB_LEAST_BYTES || packed_refuse(&start, bytes, diag);
}
