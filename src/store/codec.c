/* Reading and writing the container, and the arrays in it. */
#include "store/codec.h"

#include "base/numeric.h"
#include "store/damage.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>

/* We store arrays as they are, but someone may have packed the file again. */
enum { MOST_SHRINKAGE = 100, LEAST_ROOM = 64 << 20 };
/* Parsed, the document takes many times its size. */
enum { MOST_DOCUMENT_SHRINKAGE = 32, LEAST_DOCUMENT_ROOM = 4 << 20 };
enum { NAME_BYTES = 64, EXACT_DIGITS = 17 };

static bool stop(struct codec *codec, enum reading outcome, const char *why)
{
    if (codec_ok(codec)) {
        codec->outcome = outcome;
        codec->why = why;
    }
    return false;
}

/* Takes up the archive's fault, if it has one. */
static bool archive_is_sound(struct codec *codec)
{
    switch (codec->archive.fault) {
    case ARCHIVE_SOUND:
        return true;
    case ARCHIVE_NO_MEMORY:
    case ARCHIVE_UNREADABLE:
        return stop(codec, READ_FAILED, NULL);
    case ARCHIVE_UNSUPPORTED:
        return stop(codec, READ_DAMAGED, "it is encrypted, or packed in an unusual way");
    default:
        return stop(codec, READ_DAMAGED, DAMAGE_CHECKSUM);
    }
}

bool codec_require(struct codec *codec, bool sound)
{
    if (codec->reading && archive_is_sound(codec) && !sound)
        stop(codec, READ_DAMAGED, DAMAGE_CONTENTS);
    return codec_ok(codec);
}

void codec_newer(struct codec *codec)
{
    stop(codec, READ_NEWER, NULL);
}

void codec_no_memory(struct codec *codec)
{
    stop(codec, READ_FAILED, NULL);
}

bool codec_expect(struct codec *codec, size_t count, size_t size)
{
    if (codec_require(codec, count <= codec->room / size) && codec->reading)
        codec->room -= count * size;
    return codec_ok(codec);
}

void *codec_room(struct codec *codec, void *array, size_t count, size_t size)
{
    if (!codec->reading)
        return array;
    if (!codec_expect(codec, count, size))
        return NULL;
    if (!(array = arena_alloc(codec->arena, count, size)))
        codec_no_memory(codec);
    return array;
}

/* Reading on to the end is what tests the checksum. */
static bool at_end(struct codec *codec)
{
    char byte;
    return codec_require(codec, archive_read(&codec->archive, &byte, 1) == 0);
}

static bool take(struct codec *codec, void *bytes, size_t count)
{
    return codec_require(codec, archive_read(&codec->archive, bytes, count) == count);
}

static bool same_layout(const struct npy *found, const struct npy *wanted)
{
    return found->kind == wanted->kind && found->item_size == wanted->item_size &&
           !found->fortran && found->dimensions == wanted->dimensions &&
           memcmp(found->shape, wanted->shape, wanted->dimensions * sizeof(size_t)) == 0;
}

/* Leaves the archive at the first item. */
static bool start_array(struct codec *codec, const char *name, struct npy *layout)
{
    char full_name[NAME_BYTES];
    snprintf(full_name, sizeof full_name, "%s.npy", name);
    struct archive_member member = {0};
    if (!archive_find(&codec->archive, full_name, &member))
        return archive_is_sound(codec) && stop(codec, READ_DAMAGED, "an array is missing from it");
    uint8_t head[NPY_MAX_HEADER];
    uint64_t header_size = member.size - npy_count(layout) * (size_t)layout->item_size;
    struct npy found = {0};
    if (!codec_require(codec, header_size <= sizeof head &&
                                  archive_start(&codec->archive, member.index)) ||
        !take(codec, head, header_size) ||
        !codec_require(codec, !npy_parse(head, header_size, &found) &&
                                  found.header_size == header_size && same_layout(&found, layout)))
        return false;
    layout->big_endian = found.big_endian;
    return true;
}

static void reverse_each(uint8_t *bytes, size_t count, size_t size)
{
    for (uint8_t *word = bytes; word < bytes + count; word += size) {
        for (size_t low = 0, high = size - 1; low < high; low++, high--) {
            uint8_t byte = word[low];
            word[low] = word[high];
            word[high] = byte;
        }
    }
}

/* An array in memory: `count` runs of `bytes`, which start `stride` bytes apart. */
struct runs {
    uint8_t *start;
    size_t count, bytes, stride;
};

static void read_array(struct codec *codec, const char *name, struct npy layout, struct runs runs)
{
    if (!start_array(codec, name, &layout))
        return;
    for (size_t i = 0; i < runs.count; i++) {
        uint8_t *run = runs.start + i * runs.stride;
        if (take(codec, run, runs.bytes) && layout.big_endian != npy_host_is_big())
            reverse_each(run, runs.bytes, (size_t)layout.item_size / (layout.kind == 'c' ? 2 : 1));
    }
    at_end(codec);
}

static void write_array(struct codec *codec, const char *name, struct npy layout, struct runs runs)
{
    uint8_t *items = runs.start;
    if (runs.count > 1) {
        if (!(items = arena_alloc(codec->arena, runs.count, runs.bytes))) {
            codec_no_memory(codec);
            return;
        }
        for (size_t i = 0; i < runs.count; i++)
            memcpy(items + i * runs.bytes, runs.start + i * runs.stride, runs.bytes);
    }
    archive_add_array(codec->writer, name, layout, items);
}

void codec_array(struct codec *codec, const char *name, struct npy layout, void *items)
{
    struct runs runs = {items, 1, npy_count(&layout) * (size_t)layout.item_size, 0};
    if (codec_ok(codec) && runs.bytes)
        (codec->reading ? read_array : write_array)(codec, name, layout, runs);
}

void codec_strided_array(struct codec *codec, const char *name, struct npy layout, void *items,
                         size_t stride)
{
    size_t count = layout.shape[0], bytes = npy_count(&layout) * (size_t)layout.item_size;
    if (codec_ok(codec) && bytes)
        (codec->reading ? read_array : write_array)(
            codec, name, layout, (struct runs){items, count, bytes / count, stride});
}

static void code_document(const struct container *container, struct node *root, void *object)
{
    int format = container->format;
    codec_int(root, "format", &format, INT_MAX);
    if (format > container->format)
        codec_newer(root->codec);
    if (codec_require(root->codec, format == container->format))
        container->code(root, object);
}

static int append_text(const char *text, size_t length, void *context)
{
    strbuf_append(context, text, length);
    return 0;
}

/* This is also where the commit learns that memory ran out earlier. */
static bool produce_document(void *context, struct strbuf *out)
{
    const struct node *root = context;
    size_t flags = JSON_INDENT(1) | JSON_REAL_PRECISION(EXACT_DIGITS);
    if (!codec_ok(root->codec) || json_dump_callback(root->json, append_text, out, flags))
        out->failed = true;
    strbuf_puts(out, "\n");
    return false;
}

bool container_write(const struct container *container, void *object, struct folder *folder,
                     const char *name)
{
    struct arena gathered = {0};
    struct codec codec = {.arena = &gathered, .writer = archive_create(folder, name)};
    if (!codec.writer)
        return false;
    struct node root = {&codec, json_object(), 0};
    archive_add_stream(codec.writer, container->document, produce_document, &root);
    code_document(container, &root, object);
    bool ok = archive_commit(codec.writer);
    json_decref(root.json);
    arena_free(&gathered);
    return ok;
}

/* When an allocation fails, Jansson may blame the text, or drop a character from a long value and
 * go on. So errno is heeded, and a second parse must agree. */
static json_t *parse_text(struct codec *codec, const char *text, size_t length)
{
    errno = 0;
    json_t *json = json_loadb(text, length, JSON_REJECT_DUPLICATES, NULL);
    json_t *again = json ? json_loadb(text, length, JSON_REJECT_DUPLICATES, NULL) : NULL;
    if (json ? !json_equal(json, again) : errno == ENOMEM)
        codec_no_memory(codec);
    json_decref(again);
    return json;
}

static json_t *parse_document(struct codec *codec, const struct archive_member *member)
{
    char *text = mem_resize(NULL, member->size, 1);
    json_t *json = NULL;
    if (!text)
        codec_no_memory(codec);
    else if (take(codec, text, member->size) && at_end(codec))
        json = parse_text(codec, text, member->size);
    mem_free(text);
    return json;
}

static json_t *read_document(struct codec *codec, const char *name)
{
    struct archive_member member = {0};
    if (!archive_find(&codec->archive, name, &member) && archive_is_sound(codec))
        stop(codec, READ_DAMAGED, "it is a ZIP archive of something else");
    uint64_t most = MAX(LEAST_DOCUMENT_ROOM, MOST_DOCUMENT_SHRINKAGE * member.packed_size);
    if (!codec_ok(codec) ||
        !codec_require(codec, member.size <= most && archive_start(&codec->archive, member.index)))
        return NULL;
    return parse_document(codec, &member);
}

static bool begins_as_zip(const char *path)
{
    char start[2] = "";
    FILE *file = fopen(path, "rb");
    bool zip = file && fread(start, sizeof start, 1, file) == 1 && memcmp(start, "PK", 2) == 0;
    if (file)
        fclose(file);
    return zip;
}

enum reading container_read(const struct container *container, const char *path, void *object,
                            struct arena *arena, const char **why, struct diag *diag)
{
    struct codec codec = {.reading = true, .arena = arena};
    archive_open(&codec.archive, path);
    if (codec.archive.fault == ARCHIVE_NOT_ZIP && !begins_as_zip(path))
        stop(&codec, READ_DAMAGED, DAMAGE_START);
    codec.room = MAX(LEAST_ROOM, MOST_SHRINKAGE * codec.archive.size);
    struct node root = {&codec, read_document(&codec, container->document), 0};
    code_document(container, &root, object);
    json_decref(root.json);
    archive_close(&codec.archive);
    *why = codec.why;
    errno = codec.archive.fault == ARCHIVE_UNREADABLE ? codec.archive.system_error : ENOMEM;
    if (codec.outcome == READ_FAILED)
        (void)diag_system(diag, path, "read");
    return codec.outcome;
}
