/* Diagnostics and progress, sent to the caller's callbacks. */
#include "base/diag.h"

#include "base/mem.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>

enum { MESSAGE_SIZE = 2048, QUOTE_SIZE = 240 };

/* Reads the line at `place`, less a byte-order mark and control characters. */
static bool read_quote(struct place place, char quote[QUOTE_SIZE])
{
    struct stat status;
    if (!place.file || place.line <= 0 || stat(place.file, &status) || !S_ISREG(status.st_mode))
        return false;
    FILE *file = fopen(place.file, "rb");
    if (!file)
        return false;
    size_t length = 0;
    int line = 1;
    for (int c, previous = 0; line <= place.line && (c = getc(file)) != EOF; previous = c) {
        if (c == '\r' || (c == '\n' && previous != '\r'))
            line++;
        else if (line == place.line && (c >= ' ' || c == '\t') && length < QUOTE_SIZE - 1)
            quote[length++] = (char)c;
        if (c == 0) { /* binary, or UTF-16 */
            length = 0;
            break;
        }
    }
    fclose(file);
    if (length == QUOTE_SIZE - 1) /* leave no half character */
        while (length > 0 && (unsigned char)quote[length - 1] >= 0x80)
            length--;
    quote[length] = '\0';
    if (strncmp(quote, "\xEF\xBB\xBF", 3) == 0)
        memmove(quote, quote + 3, length - 2);
    return quote[0];
}

static void emit(struct diag *diag, d2nnc_severity severity, struct place place, const char *hint,
                 const char *message)
{
    if (!diag->callbacks.diagnostic)
        return;
    char quote[QUOTE_SIZE];
    d2nnc_diagnostic diagnostic = {
        severity, place.file, place.line, message, read_quote(place, quote) ? quote : NULL, hint};
    diag->callbacks.diagnostic(diag->callbacks.user, &diagnostic);
}

#define FORMAT_MESSAGE(message, format)                                                            \
    do {                                                                                           \
        va_list arguments;                                                                         \
        va_start(arguments, format);                                                               \
        vsnprintf(message, sizeof(message), format, arguments);                                    \
        va_end(arguments);                                                                         \
    } while (0)

void diag_fail(struct diag *diag, d2nnc_status status, struct place place, const char *hint,
               const char *format, ...)
{
    char message[MESSAGE_SIZE];
    FORMAT_MESSAGE(message, format);
    if (diag->status == D2NNC_OK)
        diag->status = status;
    diag->errors++;
    emit(diag, D2NNC_ERROR, place, hint, message);
}

void diag_fail_errno(struct diag *diag, d2nnc_status status, const char *path, const char *action)
{
    const char *hint = errno == ENOSPC ? "free some space, then run the same command again" : NULL;
    diag_fail(diag, status, IN_FILE(path), hint, "cannot %s: %s", action, strerror(errno));
}

/* Keeps a warning for the report. False if it is there already. */
static bool remember(struct diag *diag, const char *message, const char *hint)
{
    char *text = hint ? mem_printf("%s (%s)", message, hint) : mem_strdup(message);
    for (size_t i = 0; text && i < diag->warning_count; i++) {
        if (strcmp(diag->warnings[i], text) == 0) {
            mem_free(text);
            return false;
        }
    }
    char **grown = text ? mem_resize(diag->warnings, diag->warning_count + 1, sizeof *grown) : NULL;
    if (grown) {
        diag->warnings = grown;
        grown[diag->warning_count++] = text;
    } else {
        mem_free(text);
    }
    return true;
}

void diag_warning(struct diag *diag, struct place place, const char *hint, const char *format, ...)
{
    char message[MESSAGE_SIZE];
    FORMAT_MESSAGE(message, format);
    if (remember(diag, message, hint))
        emit(diag, D2NNC_WARNING, place, hint, message);
}

void diag_note(struct diag *diag, const char *format, ...)
{
    char message[MESSAGE_SIZE];
    FORMAT_MESSAGE(message, format);
    emit(diag, D2NNC_NOTE, NOWHERE, NULL, message);
}

void diag_progress(struct diag *diag, d2nnc_progress progress)
{
    if (diag->callbacks.progress)
        diag->callbacks.progress(diag->callbacks.user, &progress);
}

bool diag_interrupted(struct diag *diag)
{
    if (diag->status == D2NNC_OK && diag->callbacks.interrupted &&
        diag->callbacks.interrupted(diag->callbacks.user))
        diag->status = D2NNC_INTERRUPTED;
    return diag->status == D2NNC_INTERRUPTED;
}

double diag_clock(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

void diag_free(struct diag *diag)
{
    for (size_t i = 0; i < diag->warning_count; i++)
        mem_free(diag->warnings[i]);
    mem_free(diag->warnings);
    diag->warnings = NULL;
    diag->warning_count = 0;
}
