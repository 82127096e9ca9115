/* A growing string. A failure sticks, so callers check once, at the end. */
#ifndef BASE_STRBUF_H
#define BASE_STRBUF_H

#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>

/* A zeroed strbuf is empty. */
struct strbuf {
    char *data; /* ends in NUL; NULL until something is added */
    size_t length, capacity;
    bool failed;
};

void strbuf_append(struct strbuf *buffer, const void *bytes, size_t count);
void strbuf_puts(struct strbuf *buffer, const char *text);
void strbuf_printf(struct strbuf *buffer, const char *format, ...)
    __attribute__((format(printf, 2, 3)));
void strbuf_vprintf(struct strbuf *buffer, const char *format, va_list arguments);
/* Adds `text` so that it stays text in XML or HTML, attribute values included. */
void strbuf_markup(struct strbuf *buffer, const char *text);
/* Adds `text` as one CSV field. What a spreadsheet would run as a formula gets an apostrophe. */
void strbuf_csv(struct strbuf *buffer, const char *text);
/* Adds a paragraph and a line end, breaking at spaces to keep within 80 columns. It goes on from
 * what the line already holds, and further lines are indented by `indent`. */
void strbuf_wrap(struct strbuf *buffer, int indent, const char *text);
/* Never NULL. */
const char *strbuf_text(const struct strbuf *buffer);
void strbuf_free(struct strbuf *buffer);

#endif
