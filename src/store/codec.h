/* The container of model files and checkpoints:
 *
 *     magic (8 bytes), version (u32), sections, CRC-32 of all that went before (u32)
 *     section: tag (4 bytes), length (u64), payload
 *
 * Numbers are little-endian. One function describes each section, for reading and writing alike, so
 * that the two cannot drift apart. A reader skips unknown tags and what follows the known fields.
 */
#ifndef STORE_CODEC_H
#define STORE_CODEC_H

#include "base/folder.h"
#include "base/mem.h"

struct codec {
    bool reading;
    bool damaged, no_memory; /* once either is set, nothing more is read */
    uint64_t length;         /* writing: bytes so far. Reading: bytes left */
    struct sink *sink;       /* NULL while a section is only being measured */
    uint32_t crc;
    const unsigned char *next;
    struct arena *arena; /* for what is read */
};

/* `count` numbers of `size` bytes each. */
void codec_words(struct codec *codec, void *words, size_t count, size_t size);
void codec_u64(struct codec *codec, uint64_t *value);
void codec_double(struct codec *codec, double *value);
void codec_size(struct codec *codec, size_t *value);
void codec_bool(struct codec *codec, bool *value);
/* Reading a value outside 0 to `most` is damage. */
void codec_int(struct codec *codec, int *value, int most);
void codec_string(struct codec *codec, const char **text);
/* Whether `count` things of at least `size` bytes can follow. If not, that is damage. */
bool codec_expect(struct codec *codec, size_t count, size_t size);
/* Gives `array` when writing. When reading, gives room for `count` things of `size` bytes, each of
 * which takes at least `stored` bytes of the file; or NULL after a failure. */
void *codec_room(struct codec *codec, void *array, size_t count, size_t size, size_t stored);
/* Room and words in one. */
void *codec_array(struct codec *codec, void *array, size_t count, size_t size);

struct section {
    char tag[5];
    int index;                                      /* handed to the two functions */
    bool (*present)(const void *object, int index); /* NULL for a section that is required */
    void (*code)(struct codec *codec, void *object, int index);
};

struct container {
    char magic[9];
    uint32_t version;
    const struct section *sections;
    size_t section_count; /* at most 64 */
};

enum reading { READ_WHOLE, READ_DAMAGED, READ_NEWER, READ_FAILED };

/* `object` is not changed. */
bool container_write(const struct container *container, void *object, struct folder *folder,
                     const char *name);
/* Reports only READ_FAILED, which is a failure of the system. `*why` says what the damage is. */
enum reading container_read(const struct container *container, const char *path, void *object,
                            struct arena *arena, const char **why, struct diag *diag);

#endif
