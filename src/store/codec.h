/* The container of model files and checkpoints: a ZIP of one JSON document and .npy arrays.
 *
 * One function describes each part, for reading and writing alike, so that the two cannot drift
 * apart. A reader ignores keys and members that it does not know. */
#ifndef STORE_CODEC_H
#define STORE_CODEC_H

#include "base/archive.h"
#include "base/folder.h"
#include "base/json.h"
#include "base/mem.h"
#include "store/damage.h"

struct codec {
    bool reading;
    enum reading outcome; /* nothing more is done once it is not READ_WHOLE */
    const char *why;      /* of damage */
    struct arena *arena;  /* for what is read, or is gathered for writing */
    uint64_t room;        /* bytes that may still be unpacked */
    struct archive archive;
    struct archive_writer *writer;
};

/* An object of the document, whose values have keys; or a list, whose values come in turn when the
 * key is NULL. */
struct node {
    struct codec *codec;
    json_t *json;
    size_t next;
};

static inline bool codec_ok(const struct codec *codec)
{
    return codec->outcome == READ_WHOLE;
}

/* Ends a reading as damaged unless `sound`, and says whether to go on. */
bool codec_require(struct codec *codec, bool sound);
/* Ends a reading at something that only a later d2nnc writes. */
void codec_newer(struct codec *codec);
void codec_no_memory(struct codec *codec);
/* Whether a reading may unpack `count` things of `size` bytes. If not, that is damage. */
bool codec_expect(struct codec *codec, size_t count, size_t size);
/* Gives `array` when writing. When reading, gives zeroed room, or NULL after a failure. */
void *codec_room(struct codec *codec, void *array, size_t count, size_t size);

/* The document. */

/* Gives `present` when writing, and when reading whether the key is there. */
bool codec_has(const struct node *node, const char *key, bool present);
struct node codec_object(struct node *node, const char *key);
/* The caller goes through `*count` values. Reading more than `most` is damage. */
struct node codec_list(struct node *node, const char *key, size_t *count, size_t most);
/* The same, for a count that is an int. */
struct node codec_short_list(struct node *node, const char *key, int *count, int most);
void codec_bool(struct node *node, const char *key, bool *value);
/* Reading a value outside 0 to `most` is damage. */
void codec_int(struct node *node, const char *key, int *value, int most);
void codec_whole(struct node *node, const char *key, uint64_t *value, uint64_t most);
void codec_size(struct node *node, const char *key, size_t *value);
/* Sixteen hexadecimal digits, since JSON's numbers hold only 53 bits. */
void codec_hash(struct node *node, const char *key, uint64_t *value);
/* Exact. What is not finite is "nan", "inf" or "-inf". */
void codec_double(struct node *node, const char *key, double *value);
/* Text that is not UTF-8, as a path may be, is a list of its bytes. NULL is written as "". */
void codec_string(struct node *node, const char *key, const char **text);

/* The arrays. `layout` is as for archive_add_array, and a reading must find exactly that. */

void codec_array(struct codec *codec, const char *name, struct npy layout, void *items);
/* The same, where the entries along the first axis lie `stride` bytes apart in memory. */
void codec_strided_array(struct codec *codec, const char *name, struct npy layout, void *items,
                         size_t stride);

struct container {
    const char *document; /* the name of its member */
    int format;
    void (*code)(struct node *root, void *object);
};

/* `object` is not changed. */
bool container_write(const struct container *container, void *object, struct folder *folder,
                     const char *name);
/* Reports only READ_FAILED, which is a failure of the system. `*why` says what the damage is. */
enum reading container_read(const struct container *container, const char *path, void *object,
                            struct arena *arena, const char **why, struct diag *diag);

#endif
