/* Going through an array on disk, with the checks that its header calls for. */
#include "data/array.h"

#include "base/numeric.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum { CHUNK_SIZE = 1 << 16 };

static const char fetch_again[] = "copy or download the file again";

bool array_error(const struct array *array, struct diag *diag, const char *hint, const char *format,
                 ...)
{
    char text[512];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    const char *member = array->packed.member;
    return diag_error(diag, IN_FILE(array->packed.path), hint, "%s%s%s", member ? member : "",
                      member ? ": " : "", text);
}

bool array_head(const struct array *array, uint8_t head[NPY_MAX_HEADER], size_t *count,
                struct diag *diag)
{
    struct stream *stream = stream_open(&array->packed, diag);
    if (!stream)
        return false;
    *count = stream_read(stream, head, NPY_MAX_HEADER);
    bool damaged = stream_state(stream) == STREAM_DAMAGED;
    stream_close(stream);
    return !damaged || array_error(array, diag, fetch_again, "the packed data are damaged");
}

bool array_read_npy_header(struct array *array, struct diag *diag)
{
    uint8_t head[NPY_MAX_HEADER];
    size_t count;
    if (!array_head(array, head, &count, diag))
        return false;
    const char *fault = npy_parse(head, count, &array->layout);
    return !fault || array_error(array, diag, "save it again with NumPy",
                                 "cannot read this array: %s", fault);
}

static bool cut_short(const struct array *array, uint64_t bytes, struct diag *diag)
{
    const struct npy *layout = &array->layout;
    return array_error(
        array, diag, fetch_again,
        "the file is truncated: it ends at byte %llu%s, but an array of shape %s "
        "needs %llu",
        (unsigned long long)bytes, array->packed.packing == PACKING_NONE ? "" : " when unpacked",
        npy_show_shape(layout).text,
        layout->header_size + (unsigned long long)npy_count(layout) * layout->item_size);
}

bool array_check(const struct array *array, size_t most, struct diag *diag)
{
    const struct npy *layout = &array->layout;
    if (array->from_matlab && (layout->kind == 'V' || layout->kind == 'c'))
        return array_error(array, diag, "save plain arrays: cat(3, pictures{:}), double(labels)",
                           "this is neither a full array of real numbers nor a list of words");
    if (layout->kind == 'O')
        return array_error(array, diag,
                           "save plain arrays: numpy.stack(pictures), labels.astype(str)",
                           "pickled Python objects are not read, since they can run code");
    if (layout->kind == 'V' || layout->kind == 'c')
        return array_error(array, diag, "convert it with .astype(\"float32\")",
                           "the items are neither real numbers of up to 64 bits nor text");
    size_t count = npy_count(layout);
    if (count > most)
        return array_error(array, diag, "check the file, or use fewer or smaller pictures",
                           "an array of shape %s is over the limit of %zu values",
                           npy_show_shape(layout).text, most);
    if (array->items)
        return true;
    uint64_t bytes = layout->header_size + (uint64_t)count * layout->item_size;
    if (array->packed.packing == PACKING_NONE)
        return bytes <= array->packed.size || cut_short(array, array->packed.size, diag);
    return bytes <= packed_limit(&array->packed) || packed_refuse(&array->packed, bytes, diag);
}

static bool report_stop(const struct array *array, const struct stream *stream, uint64_t bytes,
                        struct diag *diag)
{
    if (stream_state(stream) == STREAM_DAMAGED)
        return array_error(array, diag, fetch_again, "the packed data are damaged");
    return cut_short(array, bytes, diag);
}

/* Reading on to the end is what tests the checksum. */
static bool check_end(const struct array *array, struct stream *stream, struct diag *diag)
{
    uint8_t byte;
    if (stream_read(stream, &byte, 1))
        return array_error(array, diag, "check the sizes in its header",
                           "there is more data than an array of shape %s holds",
                           npy_show_shape(&array->layout).text);
    return stream_state(stream) == STREAM_ENDED ||
           array_error(array, diag, fetch_again, "the packed data are damaged or truncated");
}

static bool visit_stream(const struct array *array, struct stream *stream, array_visitor *visit,
                         void *context, struct diag *diag)
{
    uint8_t chunk[CHUNK_SIZE];
    size_t size = array->layout.item_size, total = npy_count(&array->layout);
    uint64_t bytes = stream_read(stream, chunk, array->layout.header_size);
    for (size_t first = 0, count; first < total; first += count) {
        count = MIN(total - first, CHUNK_SIZE / size);
        size_t got = stream_read(stream, chunk, count * size);
        bytes += got;
        if (got < count * size)
            return report_stop(array, stream, bytes, diag);
        if (!visit(context, chunk, first, count))
            return false;
    }
    return check_end(array, stream, diag);
}

static bool visit_memory(const struct array *array, array_visitor *visit, void *context)
{
    uint8_t chunk[CHUNK_SIZE];
    const struct npy *layout = &array->layout;
    size_t size = layout->item_size, total = npy_count(layout);
    size_t index[NPY_MAX_DIMENSIONS] = {0}, at = 0;
    for (size_t first = 0, count; first < total; first += count) {
        count = MIN(total - first, CHUNK_SIZE / size);
        for (size_t i = 0; i < count; i++) {
            memcpy(chunk + i * size, array->items + at * size, size);
            for (int d = layout->dimensions - 1; d >= 0; d--) {
                at += array->stride[d];
                if (++index[d] < layout->shape[d])
                    break;
                at -= index[d] * array->stride[d];
                index[d] = 0;
            }
        }
        if (!visit(context, chunk, first, count))
            return false;
    }
    return true;
}

bool array_visit(const struct array *array, array_visitor *visit, void *context, struct diag *diag)
{
    if (array->items)
        return visit_memory(array, visit, context);
    struct stream *stream = stream_open(&array->packed, diag);
    if (!stream)
        return false;
    bool ok = visit_stream(array, stream, visit, context, diag);
    stream_close(stream);
    return ok;
}
