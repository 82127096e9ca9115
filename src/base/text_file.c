/* The lines of a text file, in UTF-8. An older code page is always taken for Windows-1252, and
 * never guessed at: a unit and a few labels are too little to guess from, and two files of one data
 * set must read alike. */
#include "base/text.h"

#include "base/mem.h"
#include "base/numeric.h"
#include "base/paths.h"
#include "base/units.h"

#include <errno.h>
#include <iconv.h>
#include <stdint.h>
#include <string.h>
#include <zlib.h>

#define REPLACEMENT "\uFFFD"
enum { BLOCK_SIZE = 1 << 16, MOST_GROWTH = sizeof REPLACEMENT - 1, DOS_END = 0x1A };

struct text_file {
    const char *path;
    struct diag *diag;
    gzFile stream;
    size_t limit, total;
    bool ended, failed, after_return;
    bool wide;         /* the file is UTF-16 */
    iconv_t converter; /* from that, or else from Windows-1252; NULL until it is needed */
    struct strbuf line, clean;
    const char *at, *end; /* what is left of the block's text, which ends in NUL */
    size_t held;          /* bytes at the start of `block` that are not a whole character yet */
    char block[BLOCK_SIZE + 1], converted[MOST_GROWTH * BLOCK_SIZE + 1];
};

static void fail(struct text_file *file, const char *hint, const char *message)
{
    if (!file->failed)
        diag_fail(file->diag, D2NNC_BAD_INPUT, IN_FILE(file->path), hint, "%s", message);
    file->failed = true;
}

static bool open_converter(struct text_file *file, const char *encoding)
{
    iconv_t converter = iconv_open("UTF-8", encoding);
    if ((intptr_t)converter != -1)
        return (file->converter = converter);
    diag_fail(file->diag, D2NNC_SYSTEM_FAILURE, IN_FILE(file->path), "save the file as UTF-8",
              "this system cannot convert from %s: %s", encoding, strerror(errno));
    file->failed = true;
    return false;
}

/* `out` takes MOST_GROWTH bytes for each one, and a NUL, whose place is given. Leaves in `*count`
 * the bytes of a character that the next block will finish. */
static char *convert(struct text_file *file, char *in, size_t *count, char *out)
{
    size_t room = MOST_GROWTH * *count;
    while (iconv(file->converter, &in, count, &out, &room) == (size_t)-1 &&
           (errno != EINVAL || file->ended)) {
        size_t skipped = MIN(*count, file->wide ? 2U : 1U);
        in += skipped;
        *count -= skipped;
        out = stpcpy(out, REPLACEMENT);
        room -= MOST_GROWTH;
    }
    *out = '\0';
    return out;
}

/* Gives how many bytes the block now holds. */
static size_t read_block(struct text_file *file)
{
    int count = gzread(file->stream, file->block + file->held, (unsigned)(BLOCK_SIZE - file->held));
    size_t filled = file->held + (size_t)MAX(count, 0);
    int error = Z_OK;
    gzerror(file->stream, &error);
    file->block[filled] = '\0';
    file->total += filled - file->held;
    file->ended = filled < BLOCK_SIZE;
    file->failed = error != Z_OK || file->total > file->limit;
    if (error == Z_ERRNO)
        diag_fail_errno(file->diag, D2NNC_BAD_INPUT, file->path, "read");
    else if (file->total > file->limit)
        diag_fail(file->diag, D2NNC_BAD_INPUT, IN_FILE(file->path), "is this the right file?",
                  "the file is too large: the limit is %s MiB",
                  units_figures((double)file->limit / (1 << 20), 4).text);
    else if (file->failed)
        diag_fail(file->diag, D2NNC_BAD_INPUT, IN_FILE(file->path), "fetch or pack it again",
                  "the compressed file is damaged or cut short");
    return file->failed ? 0 : filled;
}

static void take_block(struct text_file *file, size_t filled)
{
    file->at = file->wide ? file->converted : file->block;
    file->held = file->wide ? filled : 0;
    file->end = file->wide ? convert(file, file->block, &file->held, file->converted)
                           : file->block + filled;
    memmove(file->block, file->block + filled - file->held, file->held);
}

static void take_first_block(struct text_file *file)
{
    size_t filled = read_block(file);
    const unsigned char *b = (const unsigned char *)file->block;
    if (filled >= 4 && memcmp(b, "PK\3\4", 4) == 0)
        fail(file, "save it as CSV or plain text", "this is a workbook or a ZIP archive, not text");
    else if (filled >= 2 && ((b[0] == 0xFF && b[1] == 0xFE) || (b[0] && !b[1])))
        file->wide = open_converter(file, "UTF-16LE");
    else if (filled >= 2 && ((b[0] == 0xFE && b[1] == 0xFF) || (!b[0] && b[1])))
        file->wide = open_converter(file, "UTF-16BE");
    take_block(file, filled);
}

struct text_file *text_open(const char *path, size_t limit, struct diag *diag)
{
    if (path_is_directory(path)) {
        diag_fail(diag, D2NNC_BAD_INPUT, IN_FILE(path), NULL, "this is a folder, not a file");
        return NULL;
    }
    struct text_file *file = MEM_NEW(struct text_file, 1);
    if (!file) {
        (void)diag_no_memory(diag);
        return NULL;
    }
    file->path = path;
    file->diag = diag;
    file->limit = limit;
    file->stream = gzopen(path, "rbe");
    if (file->stream)
        take_first_block(file);
    else
        diag_fail_errno(diag, errno == ENOMEM ? D2NNC_SYSTEM_FAILURE : D2NNC_BAD_INPUT, path,
                        "read");
    if (file->stream && !file->failed)
        return file;
    text_close(file);
    return NULL;
}

bool text_close(struct text_file *file)
{
    if (!file)
        return true;
    bool good = !file->failed;
    if (file->stream)
        gzclose(file->stream);
    if (file->converter)
        iconv_close(file->converter);
    strbuf_free(&file->line);
    strbuf_free(&file->clean);
    mem_free(file);
    return good;
}

static void put_character(struct strbuf *out, const char *character)
{
    bool unseen = strstr("\uFEFF\u200B\x1A", character); /* marks of no width, and DOS's end */
    bool space = strstr("\u00A0\u2007\u2009\u202F\u3000", character);
    strbuf_puts(out, unseen ? "" : space ? " " : character);
}

/* Data sets are hundreds of megabytes of ASCII, which needs nothing done to it. */
static size_t plain_length(const char *text)
{
    size_t length = 0;
    while ((signed char)text[length] > 0 && text[length] != DOS_END)
        length++;
    return length;
}

/* A byte that starts no UTF-8 character is Windows-1252: a file that two editors saved has both. */
static char *clean_line(struct text_file *file)
{
    file->clean.length = 0;
    for (char *at = file->line.data; !file->failed;) {
        size_t plain = plain_length(at);
        if (plain == file->line.length)
            return at;
        strbuf_append(&file->clean, at, plain);
        at += plain;
        if (!*at)
            break;
        char character[8] = "";
        size_t length = text_character_length(at);
        if (length > 0)
            memcpy(character, at, length);
        else if (file->converter || open_converter(file, "WINDOWS-1252"))
            convert(file, at, &(size_t){1}, character);
        put_character(&file->clean, character);
        at += MAX(length, 1);
    }
    return file->clean.data;
}

/* Puts the bytes of the next line in `line`. False if the file ended before the line did. */
static bool gather_line(struct text_file *file)
{
    file->line.length = 0;
    strbuf_puts(&file->line, "");
    while (!file->failed && !file->line.failed && (file->at < file->end || !file->ended)) {
        if (file->at == file->end) {
            take_block(file, read_block(file));
            continue;
        }
        file->at += file->after_return && *file->at == '\n';
        size_t length = strcspn(file->at, "\r\n");
        strbuf_append(&file->line, file->at, length);
        file->at += length;
        file->after_return = *file->at == '\r';
        if (file->at == file->end)
            continue;
        if (*file->at++)
            return true;
        fail(file, "save it as plain text in UTF-8", "this is not a text file");
    }
    return false;
}

char *text_line(struct text_file *file)
{
    bool whole = gather_line(file);
    char *line = file->line.failed ? NULL : clean_line(file);
    if ((file->line.failed || file->clean.failed) && !file->failed)
        file->failed = !diag_no_memory(file->diag);
    return line && !file->failed && (whole || *line) ? line : NULL;
}

bool text_read(const char *path, size_t limit, struct strbuf *text, struct diag *diag)
{
    struct text_file *file = text_open(path, limit, diag);
    if (!file)
        return false;
    strbuf_puts(text, "");
    for (const char *line; (line = text_line(file));) {
        strbuf_puts(text, line);
        strbuf_puts(text, "\n");
    }
    return text_close(file) && (!text->failed || diag_no_memory(diag));
}
