/* Writing Protocol Buffers: the few kinds of field that ONNX needs. */
#ifndef NN_PROTOBUF_H
#define NN_PROTOBUF_H

#include "base/strbuf.h"

#include <stdint.h>

void protobuf_integer(struct strbuf *message, int field, int64_t value);
void protobuf_float(struct strbuf *message, int field, float value);
void protobuf_text(struct strbuf *message, int field, const char *text);
/* Adds `inner` as a field, and frees it. A failure in it passes to `message`. */
void protobuf_nest(struct strbuf *message, int field, struct strbuf *inner);
/* Adds a field of bytes that holds little-endian floats. */
void protobuf_floats(struct strbuf *message, int field, const float *values, size_t count);

#endif
