/* The wire format of Protocol Buffers. */
#include "nn/protobuf.h"

#include <string.h>

enum wire_type { WIRE_VARINT = 0, WIRE_BYTES = 2, WIRE_FIXED32 = 5 };

static void put_varint(struct strbuf *message, uint64_t value)
{
    do {
        unsigned char byte = (value & 0x7F) | (value > 0x7F ? 0x80 : 0);
        strbuf_append(message, &byte, 1);
        value >>= 7;
    } while (value);
}

static void put_key(struct strbuf *message, int field, enum wire_type type)
{
    put_varint(message, (uint64_t)field << 3 | type);
}

static void put_floats(struct strbuf *message, const float *values, size_t count)
{
    unsigned char bytes[1024];
    size_t used = 0;
    for (size_t i = 0; i < count; i++) {
        uint32_t bits;
        memcpy(&bits, &values[i], sizeof bits);
        for (int shift = 0; shift < 32; shift += 8)
            bytes[used++] = (unsigned char)(bits >> shift);
        if (used == sizeof bytes || i + 1 == count) {
            strbuf_append(message, bytes, used);
            used = 0;
        }
    }
}

static void put_bytes(struct strbuf *message, int field, const char *bytes, size_t count)
{
    put_key(message, field, WIRE_BYTES);
    put_varint(message, count);
    strbuf_append(message, bytes, count);
}

void protobuf_integer(struct strbuf *message, int field, int64_t value)
{
    put_key(message, field, WIRE_VARINT);
    put_varint(message, (uint64_t)value);
}

void protobuf_float(struct strbuf *message, int field, float value)
{
    put_key(message, field, WIRE_FIXED32);
    put_floats(message, &value, 1);
}

void protobuf_text(struct strbuf *message, int field, const char *text)
{
    put_bytes(message, field, text, strlen(text));
}

void protobuf_nest(struct strbuf *message, int field, struct strbuf *inner)
{
    put_bytes(message, field, strbuf_text(inner), inner->length);
    message->failed |= inner->failed;
    strbuf_free(inner);
}

void protobuf_floats(struct strbuf *message, int field, const float *values, size_t count)
{
    put_key(message, field, WIRE_BYTES);
    put_varint(message, 4 * (uint64_t)count);
    put_floats(message, values, count);
}
