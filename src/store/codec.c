/* Reading and writing the container of model files and checkpoints. */
#include "store/codec.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <zlib.h>

enum { MAGIC_SIZE = 8, TAG_SIZE = 4, HEADER_SIZE = MAGIC_SIZE + 4, CRC_SIZE = 4 };

static bool big_endian(void)
{
    const uint16_t one = 1;
    return *(const unsigned char *)&one == 0;
}

static void reverse_each(unsigned char *bytes, size_t count, size_t size)
{
    for (; count--; bytes += size) {
        for (size_t low = 0, high = size - 1; low < high; low++, high--) {
            unsigned char byte = bytes[low];
            bytes[low] = bytes[high];
            bytes[high] = byte;
        }
    }
}

bool codec_expect(struct codec *codec, size_t count, size_t size)
{
    if (codec->reading && size && count > codec->length / size)
        codec->damaged = true;
    return !codec->damaged && !codec->no_memory;
}

static void put(struct codec *codec, const void *bytes, size_t count)
{
    codec->length += count;
    if (codec->sink) {
        codec->crc = (uint32_t)crc32_z(codec->crc, bytes, count);
        sink_write(codec->sink, bytes, count);
    }
}

void codec_words(struct codec *codec, void *words, size_t count, size_t size)
{
    if (!count || !codec_expect(codec, count, size))
        return;
    if (codec->reading) {
        memcpy(words, codec->next, count * size);
        codec->next += count * size;
        codec->length -= count * size;
        if (big_endian())
            reverse_each(words, count, size);
    } else if (!big_endian()) {
        put(codec, words, count * size);
    } else {
        for (size_t i = 0; i < count; i++) {
            unsigned char word[8];
            memcpy(word, (char *)words + i * size, size);
            reverse_each(word, 1, size);
            put(codec, word, size);
        }
    }
}

void codec_u64(struct codec *codec, uint64_t *value)
{
    codec_words(codec, value, 1, sizeof *value);
}

void codec_double(struct codec *codec, double *value)
{
    codec_words(codec, value, 1, sizeof *value);
}

void codec_size(struct codec *codec, size_t *value)
{
    uint64_t word = *value;
    codec_u64(codec, &word);
    *value = (size_t)word;
    codec->damaged |= *value != word;
}

void codec_int(struct codec *codec, int *value, int most)
{
    uint32_t word = (uint32_t)*value;
    codec_words(codec, &word, 1, sizeof word);
    if (!codec->reading)
        return;
    codec->damaged |= word > (uint32_t)most;
    *value = codec->damaged ? 0 : (int)word;
}

void codec_bool(struct codec *codec, bool *value)
{
    int word = *value;
    codec_int(codec, &word, 1);
    *value = word;
}

void *codec_room(struct codec *codec, void *array, size_t count, size_t size, size_t stored)
{
    if (!codec->reading)
        return array;
    if (!codec_expect(codec, count, stored))
        return NULL;
    array = arena_alloc(codec->arena, count + 1, size); /* one more, to end a string */
    codec->no_memory |= !array;
    return array;
}

void *codec_array(struct codec *codec, void *array, size_t count, size_t size)
{
    array = codec_room(codec, array, count, size, size);
    if (array)
        codec_words(codec, array, count, size);
    return array;
}

void codec_string(struct codec *codec, const char **text)
{
    size_t length = !codec->reading && *text ? strlen(*text) : 0;
    codec_size(codec, &length);
    *text = codec_array(codec, (void *)*text, length, 1);
}

bool container_write(const struct container *container, void *object, struct folder *folder,
                     const char *name)
{
    struct codec codec = {.sink = sink_open(folder, name)};
    if (!codec.sink)
        return false;
    uint32_t version = container->version;
    put(&codec, container->magic, MAGIC_SIZE);
    codec_words(&codec, &version, 1, sizeof version);
    for (size_t i = 0; i < container->section_count; i++) {
        const struct section *section = &container->sections[i];
        if (section->present && !section->present(object, section->index))
            continue;
        struct codec measure = {0};
        section->code(&measure, object, section->index);
        put(&codec, section->tag, TAG_SIZE);
        codec_u64(&codec, &measure.length);
        section->code(&codec, object, section->index);
    }
    uint32_t crc = codec.crc;
    codec_words(&codec, &crc, 1, sizeof crc);
    return sink_commit(codec.sink);
}

/* Reads the next section, if it is one that we know, and marks it in `seen`. */
static void read_section(const struct container *container, struct codec *file, void *object,
                         uint64_t *seen)
{
    char tag[TAG_SIZE] = {0};
    size_t length = 0;
    codec_words(file, tag, TAG_SIZE, 1);
    codec_size(file, &length);
    if (!codec_expect(file, length, 1))
        return;
    struct codec codec = *file;
    codec.length = length;
    for (size_t i = 0; i < container->section_count; i++) {
        const struct section *section = &container->sections[i];
        if (memcmp(tag, section->tag, TAG_SIZE) != 0)
            continue;
        codec.damaged |= *seen >> i & 1;
        *seen |= UINT64_C(1) << i;
        if (!codec.damaged)
            section->code(&codec, object, section->index);
    }
    file->next += length;
    file->length -= length;
    file->damaged = codec.damaged;
    file->no_memory = codec.no_memory;
}

static uint32_t word_at(const unsigned char *bytes)
{
    return bytes[0] | (uint32_t)bytes[1] << 8 | (uint32_t)bytes[2] << 16 | (uint32_t)bytes[3] << 24;
}

static enum reading parse(const struct container *container, const unsigned char *bytes,
                          size_t size, void *object, struct arena *arena, const char **why)
{
    *why = "its checksum is wrong, so it was cut short or altered";
    if (crc32_z(0, bytes, size - CRC_SIZE) != word_at(bytes + size - CRC_SIZE))
        return READ_DAMAGED;
    struct codec file = {.reading = true,
                         .next = bytes + HEADER_SIZE,
                         .length = size - HEADER_SIZE - CRC_SIZE,
                         .arena = arena};
    uint64_t seen = 0;
    while (file.length && !file.damaged && !file.no_memory)
        read_section(container, &file, object, &seen);
    for (size_t i = 0; i < container->section_count; i++)
        file.damaged |= !container->sections[i].present && !(seen >> i & 1);
    *why = "its sections make no sense";
    errno = ENOMEM;
    return file.no_memory ? READ_FAILED : file.damaged ? READ_DAMAGED : READ_WHOLE;
}

static enum reading read_open_file(const struct container *container, FILE *file, size_t size,
                                   void *object, struct arena *arena, const char **why)
{
    unsigned char header[HEADER_SIZE];
    *why = "it does not begin as one";
    if (size < HEADER_SIZE + CRC_SIZE || fread(header, HEADER_SIZE, 1, file) != 1 ||
        memcmp(header, container->magic, MAGIC_SIZE) != 0 || !word_at(header + MAGIC_SIZE))
        return ferror(file) ? READ_FAILED : READ_DAMAGED;
    if (word_at(header + MAGIC_SIZE) > container->version)
        return READ_NEWER;
    unsigned char *bytes = mem_resize(NULL, size, 1);
    errno = bytes ? EIO : ENOMEM;
    enum reading result = READ_FAILED;
    if (bytes && fseek(file, 0, SEEK_SET) == 0 && fread(bytes, 1, size, file) == size)
        result = parse(container, bytes, size, object, arena, why);
    mem_free(bytes);
    return result;
}

enum reading container_read(const struct container *container, const char *path, void *object,
                            struct arena *arena, const char **why, struct diag *diag)
{
    struct stat status;
    bool found = stat(path, &status) == 0;
    *why = "it is not a plain file";
    if (found && !S_ISREG(status.st_mode))
        return READ_DAMAGED;
    FILE *file = found ? fopen(path, "rb") : NULL;
    enum reading result = READ_FAILED;
    if (file)
        result = read_open_file(container, file, (size_t)status.st_size, object, arena, why);
    if (result == READ_FAILED)
        (void)diag_system(diag, path, "read");
    if (file)
        fclose(file);
    return result;
}
