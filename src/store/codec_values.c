/* The values in a container's JSON document, each of which comes back exactly. */
#include "store/codec.h"

#include "base/text.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { HASH_DIGITS = 16 };

/* Takes over `value`, and gives it back; NULL after a failure. */
static json_t *put(struct node *node, const char *key, json_t *value)
{
    if (key ? json_object_set_new(node->json, key, value)
            : json_array_append_new(node->json, value)) {
        codec_no_memory(node->codec);
        return NULL;
    }
    return value;
}

static json_t *get(struct node *node, const char *key)
{
    if (!codec_ok(node->codec))
        return NULL;
    return key ? json_object_get(node->json, key) : json_array_get(node->json, node->next++);
}

bool codec_has(const struct node *node, const char *key, bool present)
{
    return codec_ok(node->codec) &&
           (node->codec->reading ? json_object_get(node->json, key) != NULL : present);
}

struct node codec_object(struct node *node, const char *key)
{
    json_t *json = node->codec->reading ? get(node, key) : put(node, key, json_object());
    codec_require(node->codec, json_is_object(json));
    return (struct node){node->codec, json, 0};
}

struct node codec_list(struct node *node, const char *key, size_t *count, size_t most)
{
    if (!node->codec->reading)
        return (struct node){node->codec, put(node, key, json_array()), 0};
    json_t *json = get(node, key);
    bool ok = codec_require(node->codec, json_is_array(json) && json_array_size(json) <= most);
    *count = ok ? json_array_size(json) : 0;
    return (struct node){node->codec, json, 0};
}

struct node codec_short_list(struct node *node, const char *key, int *count, int most)
{
    size_t wide = (size_t)*count;
    struct node list = codec_list(node, key, &wide, (size_t)most);
    *count = (int)wide;
    return list;
}

void codec_bool(struct node *node, const char *key, bool *value)
{
    json_t *json = node->codec->reading ? get(node, key) : put(node, key, json_boolean(*value));
    if (codec_require(node->codec, json_is_boolean(json)))
        *value = json_is_true(json);
}

void codec_whole(struct node *node, const char *key, uint64_t *value, uint64_t most)
{
    if (!node->codec->reading) {
        put(node, key, json_integer((json_int_t)*value));
        return;
    }
    json_t *json = get(node, key);
    json_int_t found = json_is_integer(json) ? json_integer_value(json) : -1;
    *value =
        codec_require(node->codec, found >= 0 && (uint64_t)found <= most) ? (uint64_t)found : 0;
}

void codec_int(struct node *node, const char *key, int *value, int most)
{
    uint64_t wide = (uint64_t)*value;
    codec_whole(node, key, &wide, (uint64_t)most);
    *value = (int)wide;
}

void codec_size(struct node *node, const char *key, size_t *value)
{
    uint64_t wide = *value;
    codec_whole(node, key, &wide, SIZE_MAX);
    *value = (size_t)wide;
}

void codec_hash(struct node *node, const char *key, uint64_t *value)
{
    if (!node->codec->reading) {
        char digits[HASH_DIGITS + 1];
        snprintf(digits, sizeof digits, "%016" PRIx64, *value);
        put(node, key, json_string(digits));
        return;
    }
    const char *text = json_string_value(get(node, key));
    bool sound = text && strspn(text, "0123456789abcdef") == HASH_DIGITS && !text[HASH_DIGITS];
    codec_require(node->codec, sound);
    *value = sound ? strtoull(text, NULL, 16) : 0;
}

static const char *word_for(double value)
{
    return isnan(value) ? "nan" : value > 0 ? "inf" : "-inf";
}

void codec_double(struct node *node, const char *key, double *value)
{
    if (!node->codec->reading) {
        put(node, key, isfinite(*value) ? json_real(*value) : json_string(word_for(*value)));
        return;
    }
    json_t *json = get(node, key);
    const char *word = json_string_value(json);
    *value = !word            ? json_number_value(json)
             : word[0] == 'n' ? NAN
             : word[0] == 'i' ? INFINITY
                              : -INFINITY;
    codec_require(node->codec, word ? strcmp(word, word_for(*value)) == 0 : json_is_number(json));
}

static bool is_utf8(const char *text)
{
    for (size_t length; *text; text += length)
        if (!(length = text_character_length(text)))
            return false;
    return true;
}

static void code_bytes(struct node *node, const char *key, const char **text)
{
    size_t count = node->codec->reading ? 0 : strlen(*text);
    struct node list = codec_list(node, key, &count, SIZE_MAX);
    unsigned char *bytes = codec_room(node->codec, (char *)*text, count + 1, 1);
    for (size_t i = 0; bytes && i < count; i++) {
        int byte = bytes[i];
        codec_int(&list, NULL, &byte, UINT8_MAX);
        if (node->codec->reading)
            bytes[i] = (unsigned char)byte;
    }
    *text = (const char *)bytes;
}

void codec_string(struct node *node, const char *key, const char **text)
{
    struct codec *codec = node->codec;
    struct node ahead = *node;
    const char *plain =
        !codec->reading ? (*text ? *text : "") : json_string_value(get(&ahead, key));
    if (!plain || !is_utf8(plain)) {
        code_bytes(node, key, text);
    } else if (!codec->reading) {
        put(node, key, json_string(plain));
    } else {
        *node = ahead;
        if (!(*text = arena_strdup(codec->arena, plain)))
            codec_no_memory(codec);
    }
}
