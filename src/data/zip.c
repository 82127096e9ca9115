/* ZIP's central directory, with the 64-bit extensions. The offsets are those of PKWARE's APPNOTE,
 * and numbers are little-endian. */
#include "data/zip.h"

#include "base/numeric.h"

#include <stdio.h>
#include <string.h>

enum { END_SIZE = 22, LOCATOR_SIZE = 20, END64_SIZE = 56, ENTRY_SIZE = 46, LOCAL_SIZE = 30 };
enum { LONGEST_FIELD = 65535, METHOD_STORED = 0, METHOD_DEFLATE = 8 };

static const char damaged[] = "its list of arrays is damaged";

struct archive {
    struct packed whole;
    FILE *file;
    struct arena *arena;
    uint64_t next, entries;
    uint8_t buffer[LONGEST_FIELD + END_SIZE];
};

static uint64_t number(const uint8_t *bytes, int size)
{
    uint64_t value = 0;
    while (size-- > 0)
        value = value << 8 | bytes[size];
    return value;
}

static bool fetch(const struct archive *archive, uint64_t offset, void *bytes, size_t count)
{
    return offset <= archive->whole.size && fseeko(archive->file, (off_t)offset, SEEK_SET) == 0 &&
           fread(bytes, 1, count, archive->file) == count;
}

static bool fetch_record(const struct archive *archive, uint64_t offset, uint8_t *record,
                         size_t size, const char *signature)
{
    return fetch(archive, offset, record, size) && memcmp(record, signature, 4) == 0;
}

/* The end record lies before a comment of any length. */
static bool find_directory(struct archive *archive)
{
    size_t tail = MIN(archive->whole.size, sizeof archive->buffer);
    if (tail < END_SIZE || !fetch(archive, archive->whole.size - tail, archive->buffer, tail))
        return false;
    size_t at = tail - END_SIZE;
    for (; memcmp(archive->buffer + at, "PK\5\6", 4) != 0; at--)
        if (at == 0)
            return false;
    archive->entries = number(archive->buffer + at + 10, 2);
    archive->next = number(archive->buffer + at + 16, 4);
    uint8_t locator[LOCATOR_SIZE], end[END64_SIZE];
    if (fetch_record(archive, archive->whole.size - tail + at - LOCATOR_SIZE, locator,
                     sizeof locator, "PK\6\7") &&
        fetch_record(archive, number(locator + 8, 8), end, sizeof end, "PK\6\6")) {
        archive->entries = number(end + 32, 8);
        archive->next = number(end + 48, 8);
    }
    return true;
}

/* Each of the unpacked size, the packed size and the offset that is all ones has its true value in
 * the extra field of type 1. */
static void widen(uint64_t value[3], const uint8_t *extra, size_t length)
{
    for (size_t at = 0; at + 4 <= length; at += 4 + number(extra + at + 2, 2)) {
        size_t from = at + 4;
        for (int i = 0; i < 3 && number(extra + at, 2) == 1 && from + 8 <= length; i++) {
            if (value[i] == UINT32_MAX) {
                value[i] = number(extra + from, 8);
                from += 8;
            }
        }
    }
}

/* Gives NULL, or what is wrong. Running out of memory shows in the arena. */
static const char *read_entry(struct archive *archive, struct packed *member)
{
    uint8_t entry[ENTRY_SIZE], local[LOCAL_SIZE];
    if (!fetch_record(archive, archive->next, entry, sizeof entry, "PK\1\2"))
        return damaged;
    uint64_t method = number(entry + 10, 2);
    if (entry[8] & 1 || (method != METHOD_STORED && method != METHOD_DEFLATE))
        return "it is encrypted, or packed in a way that NumPy does not use";
    size_t name_length = number(entry + 28, 2), extra_length = number(entry + 30, 2);
    uint64_t value[3] = {number(entry + 24, 4), number(entry + 20, 4), number(entry + 42, 4)};
    char *name = arena_alloc(archive->arena, name_length + 1, 1);
    if (!name || !fetch(archive, archive->next + ENTRY_SIZE, name, name_length) ||
        !fetch(archive, archive->next + ENTRY_SIZE + name_length, archive->buffer, extra_length))
        return damaged;
    widen(value, archive->buffer, extra_length);
    if (!fetch_record(archive, value[2], local, sizeof local, "PK\3\4") ||
        value[1] > archive->whole.size)
        return damaged;
    *member = (struct packed){.path = archive->whole.path,
                              .member = name,
                              .packing = method == METHOD_STORED ? PACKING_NONE : PACKING_DEFLATE,
                              .offset = value[2] + LOCAL_SIZE + number(local + 26, 2) +
                                        number(local + 28, 2),
                              .size = value[1],
                              .crc = (uint32_t)number(entry + 16, 4)};
    archive->next += ENTRY_SIZE + name_length + extra_length + number(entry + 32, 2);
    return NULL;
}

static const char *read_directory(struct archive *archive, struct packed *members, size_t *count)
{
    if (!find_directory(archive))
        return "it is truncated, or is not a ZIP archive";
    if (archive->entries > ZIP_MAX_MEMBERS)
        return "it holds more than 256 arrays, where the pictures should be stacked in one";
    const char *fault = NULL;
    for (*count = 0; !fault && *count < archive->entries; ++*count)
        fault = read_entry(archive, &members[*count]);
    return fault;
}

bool zip_list(const char *path, struct packed *members, size_t *count, struct arena *arena,
              struct diag *diag)
{
    struct archive archive = {.arena = arena};
    if (!packed_file(path, &archive.whole, diag) || !(archive.file = packed_open(path, diag)))
        return false;
    const char *fault = read_directory(&archive, members, count);
    fclose(archive.file);
    if (arena->failed)
        return diag_no_memory(diag);
    return !fault || diag_error(diag, IN_FILE(path), "copy it again, or save it with numpy.savez",
                                "cannot read this as a .npz: %s", fault);
}
