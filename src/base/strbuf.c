/* A growing string. */
#include "base/strbuf.h"

#include "base/mem.h"

#include <stdio.h>
#include <string.h>

static bool reserve(struct strbuf *buffer, size_t extra)
{
    if (buffer->failed)
        return false;
    if (buffer->length + extra < buffer->capacity)
        return true;
    size_t capacity = 2 * buffer->capacity + extra + 64;
    char *data = mem_resize(buffer->data, capacity, 1);
    buffer->failed = !data;
    if (data) {
        buffer->data = data;
        buffer->capacity = capacity;
    }
    return data;
}

void strbuf_append(struct strbuf *buffer, const void *bytes, size_t count)
{
    if (!reserve(buffer, count))
        return;
    if (count)
        memcpy(buffer->data + buffer->length, bytes, count);
    buffer->length += count;
    buffer->data[buffer->length] = '\0';
}

void strbuf_puts(struct strbuf *buffer, const char *text)
{
    strbuf_append(buffer, text, strlen(text));
}

void strbuf_vprintf(struct strbuf *buffer, const char *format, va_list arguments)
{
    va_list copy;
    va_copy(copy, arguments);
    int length = vsnprintf(NULL, 0, format, copy);
    va_end(copy);
    buffer->failed |= length < 0;
    if (!reserve(buffer, (size_t)length))
        return;
    vsnprintf(buffer->data + buffer->length, (size_t)length + 1, format, arguments);
    buffer->length += (size_t)length;
}

void strbuf_printf(struct strbuf *buffer, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    strbuf_vprintf(buffer, format, arguments);
    va_end(arguments);
}

void strbuf_markup(struct strbuf *buffer, const char *text)
{
    for (; *text; text++) {
        if (strchr("<>&\"'\t\n\r", *text))
            strbuf_printf(buffer, "&#%d;", *text);
        else /* XML has no way to write the other control characters. */
            strbuf_append(buffer, (unsigned char)*text < ' ' ? " " : text, 1);
    }
}

void strbuf_csv(struct strbuf *buffer, const char *text)
{
    bool formula = text[0] && strchr("=+-@\t\r", text[0]);
    bool quoted = formula || strpbrk(text, ",;\"\t\n\r");
    strbuf_puts(buffer, formula ? "\"'" : quoted ? "\"" : "");
    for (; *text; text++)
        strbuf_append(buffer, *text == '"' ? "\"\"" : text, *text == '"' ? 2 : 1);
    strbuf_puts(buffer, quoted ? "\"" : "");
}

void strbuf_wrap(struct strbuf *buffer, int indent, const char *text)
{
    const char *start = strbuf_text(buffer), *line = strrchr(start, '\n');
    size_t column = strlen(line ? line + 1 : start);
    for (bool first = true; *text; first = false) {
        size_t length = strcspn(text, " ");
        if (!first && column + 1 + length > 80) {
            strbuf_printf(buffer, "\n%*s", indent, "");
            column = (size_t)indent;
        } else if (!first) {
            strbuf_puts(buffer, " ");
            column++;
        }
        strbuf_append(buffer, text, length);
        column += length;
        text += length + strspn(text + length, " ");
    }
    strbuf_puts(buffer, "\n");
}

const char *strbuf_text(const struct strbuf *buffer)
{
    return buffer->data ? buffer->data : "";
}

void strbuf_free(struct strbuf *buffer)
{
    mem_free(buffer->data);
    *buffer = (struct strbuf){0};
}
