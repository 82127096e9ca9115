/* Text files in any common encoding, and the words and numbers in them. */
#include "base/text.h"

#include "base/mem.h"
#include "base/numeric.h"
#include "base/paths.h"
#include "base/units.h"

#include <errno.h>
#include <stdint.h>
#include <string.h>
#include <zlib.h>

enum encoding_form { FORM_BYTES, FORM_UTF16_LITTLE, FORM_UTF16_BIG };
enum { BLOCK_SIZE = 1 << 16, LONGEST_CHARACTER = 4, END_OF_TEXT = -1, REPLACEMENT = 0xFFFD };

struct text_file {
    const char *path;
    struct diag *diag;
    gzFile stream;
    size_t limit, total;
    enum encoding_form form;
    bool ended, failed, after_return;
    struct strbuf line;
    size_t at, filled;
    unsigned char block[BLOCK_SIZE];
};

static void fail(struct text_file *file, const char *hint, const char *message)
{
    if (!file->failed)
        diag_fail(file->diag, D2NNC_BAD_INPUT, IN_FILE(file->path), hint, "%s", message);
    file->failed = file->ended = true;
    file->at = file->filled = 0;
}

/* Keeps a whole character in the block, unless the file ends first. */
static void refill(struct text_file *file)
{
    size_t left = file->filled - file->at;
    if (left >= LONGEST_CHARACTER || file->ended)
        return;
    memmove(file->block, file->block + file->at, left);
    int count = gzread(file->stream, file->block + left, (unsigned)(BLOCK_SIZE - left));
    int error = Z_OK;
    gzerror(file->stream, &error);
    file->at = 0;
    file->filled = left + (size_t)MAX(count, 0);
    file->total += (size_t)MAX(count, 0);
    file->ended = file->filled < BLOCK_SIZE;
    if (error == Z_ERRNO) {
        diag_fail_errno(file->diag, D2NNC_BAD_INPUT, file->path, "read");
        file->failed = true;
    } else if (file->total > file->limit) {
        diag_fail(file->diag, D2NNC_BAD_INPUT, IN_FILE(file->path), "is this the right file?",
                  "the file is too large: the limit is %s MiB",
                  units_figures((double)file->limit / (1 << 20), 4).text);
        file->failed = true;
    }
    if (file->failed || error != Z_OK)
        fail(file, "fetch or pack it again", "the compressed file is damaged or cut short");
}

static void find_form(struct text_file *file)
{
    const unsigned char *b = file->block;
    if (file->filled >= 4 && memcmp(b, "PK\3\4", 4) == 0)
        fail(file, "save it as CSV or plain text", "this is a workbook or a ZIP archive, not text");
    else if (file->filled >= 2 && ((b[0] == 0xFF && b[1] == 0xFE) || (b[0] && !b[1])))
        file->form = FORM_UTF16_LITTLE;
    else if (file->filled >= 2 && ((b[0] == 0xFE && b[1] == 0xFF) || (!b[0] && b[1])))
        file->form = FORM_UTF16_BIG;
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
    if (file->stream) {
        refill(file);
        find_form(file);
    } else {
        diag_fail_errno(diag, errno == ENOMEM ? D2NNC_SYSTEM_FAILURE : D2NNC_BAD_INPUT, path,
                        "read");
    }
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
    strbuf_free(&file->line);
    mem_free(file);
    return good;
}

static int32_t take_unit(struct text_file *file)
{
    const unsigned char *b = file->block + file->at;
    if (file->filled - file->at < 2) {
        file->at = file->filled;
        return REPLACEMENT;
    }
    file->at += 2;
    return file->form == FORM_UTF16_BIG ? b[0] << 8 | b[1] : b[1] << 8 | b[0];
}

static int32_t take_utf16(struct text_file *file)
{
    int32_t high = take_unit(file);
    if (high < 0xD800 || high > 0xDFFF)
        return high;
    size_t before = file->at;
    int32_t low = take_unit(file);
    if (high < 0xDC00 && low >= 0xDC00 && low <= 0xDFFF)
        return 0x10000 + ((high - 0xD800) << 10) + (low - 0xDC00);
    file->at = before;
    return REPLACEMENT;
}

/* A byte that starts no valid UTF-8 character is read as Windows-1252. */
static int32_t take_utf8(struct text_file *file)
{
    static const uint16_t windows[32] = {
        0x20AC, 0xFFFD, 0x201A, 0x0192, 0x201E, 0x2026, 0x2020, 0x2021, 0x02C6, 0x2030, 0x0160,
        0x2039, 0x0152, 0xFFFD, 0x017D, 0xFFFD, 0xFFFD, 0x2018, 0x2019, 0x201C, 0x201D, 0x2022,
        0x2013, 0x2014, 0x02DC, 0x2122, 0x0161, 0x203A, 0x0153, 0xFFFD, 0x017E, 0x0178};
    static const int32_t least[] = {0, 0, 0x80, 0x800, 0x10000};
    const unsigned char *b = file->block + file->at;
    size_t length = b[0] > 0xF4 ? 1 : b[0] >= 0xF0 ? 4 : b[0] >= 0xE0 ? 3 : b[0] >= 0xC0 ? 2 : 1;
    bool valid = length > 1 && length <= file->filled - file->at;
    int32_t code = b[0] & (0x7F >> length);
    for (size_t i = 1; valid && i < length; i++) {
        valid = (b[i] & 0xC0) == 0x80;
        code = code << 6 | (b[i] & 0x3F);
    }
    if (valid && code >= least[length] && code <= 0x10FFFF && (code < 0xD800 || code > 0xDFFF)) {
        file->at += length;
        return code;
    }
    file->at++;
    return b[0] >= 0x80 && b[0] < 0xA0 ? windows[b[0] - 0x80] : b[0];
}

static int32_t take_character(struct text_file *file)
{
    refill(file);
    if (file->at == file->filled)
        return END_OF_TEXT;
    return file->form == FORM_BYTES ? take_utf8(file) : take_utf16(file);
}

static void put_character(struct strbuf *out, int32_t code)
{
    static const unsigned char lead[] = {0, 0, 0xC0, 0xE0, 0xF0};
    if (code == 0xFEFF || code == 0x200B || code == 0x1A) /* marks of no width, and DOS's end */
        return;
    if (code == 0xA0 || code == 0x2007 || code == 0x2009 || code == 0x202F || code == 0x3000)
        code = ' ';
    unsigned char bytes[LONGEST_CHARACTER];
    size_t length = code < 0x80 ? 1 : code < 0x800 ? 2 : code < 0x10000 ? 3 : 4;
    for (size_t i = length - 1; i > 0; i--, code >>= 6)
        bytes[i] = 0x80 | (code & 0x3F);
    bytes[0] = (unsigned char)(lead[length] | code);
    strbuf_append(out, bytes, length);
}

/* Data sets are hundreds of megabytes of ASCII, which is copied a run at a time. */
static void take_plain_run(struct text_file *file)
{
    size_t end = file->at;
    while (end < file->filled && file->block[end] >= ' ' && file->block[end] < 0x80)
        end++;
    if (end > file->at)
        file->after_return = false;
    strbuf_append(&file->line, file->block + file->at, end - file->at);
    file->at = end;
}

char *text_line(struct text_file *file)
{
    file->line.length = 0;
    strbuf_puts(&file->line, "");
    int32_t code = 0;
    while (!file->line.failed) {
        if (file->form == FORM_BYTES)
            take_plain_run(file);
        code = take_character(file);
        bool second_half = code == '\n' && file->after_return;
        file->after_return = code == '\r';
        if (second_half)
            continue;
        if (code == END_OF_TEXT || code == '\n' || code == '\r')
            break;
        if (code == 0)
            fail(file, "save it as plain text in UTF-8", "this is not a text file");
        put_character(&file->line, code);
    }
    if (file->line.failed && !file->failed)
        file->failed = !diag_no_memory(file->diag);
    if (file->failed || (code == END_OF_TEXT && file->line.length == 0))
        return NULL;
    return file->line.data;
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

size_t text_character_length(const char *start)
{
    const unsigned char *text = (const unsigned char *)start;
    if (text[0] < 0x80)
        return 1;
    if (text[0] < 0xC2 || text[0] > 0xF4)
        return 0;
    size_t length = text[0] < 0xE0 ? 2 : text[0] < 0xF0 ? 3 : 4;
    /* The second byte rules out overlong forms, surrogates and what lies past U+10FFFF. */
    unsigned least = text[0] == 0xE0 ? 0xA0 : text[0] == 0xF0 ? 0x90 : 0x80;
    unsigned most = text[0] == 0xED ? 0x9F : text[0] == 0xF4 ? 0x8F : 0xBF;
    if (text[1] < least || text[1] > most)
        return 0;
    for (size_t i = 2; i < length; i++)
        if ((text[i] & 0xC0) != 0x80)
            return 0;
    return length;
}

static int lower(char c)
{
    return c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c;
}

bool text_same(const char *a, const char *b)
{
    while (*a && lower(*a) == lower(*b))
        a++, b++;
    return *a == *b;
}

bool text_ends_with(const char *text, const char *ending)
{
    size_t length = strlen(text), tail = strlen(ending);
    return length >= tail && text_same(text + length - tail, ending);
}

static bool is_space(char c)
{
    return c == ' ' || (c >= '\t' && c <= '\r');
}

char *text_trim(char *text)
{
    while (is_space(*text))
        text++;
    size_t length = strlen(text);
    while (length > 0 && is_space(text[length - 1]))
        length--;
    text[length] = '\0';
    return text;
}

enum { LONGEST_WORD = 48 };

/* Edits from one word to the other, where swapping two neighbours is one edit. */
static size_t edit_distance(const char *a, size_t rows, const char *b, size_t columns)
{
    unsigned char cost[LONGEST_WORD + 1][LONGEST_WORD + 1] = {{0}};
    for (size_t i = 0; i <= rows; i++) {
        for (size_t j = 0; j <= columns; j++) {
            if (i == 0 || j == 0) {
                cost[i][j] = (unsigned char)(i + j);
                continue;
            }
            int best = cost[i - 1][j - 1] + (lower(a[i - 1]) != lower(b[j - 1]));
            best = MIN(best, MIN(cost[i - 1][j], cost[i][j - 1]) + 1);
            if (i > 1 && j > 1 && lower(a[i - 1]) == lower(b[j - 2]) &&
                lower(a[i - 2]) == lower(b[j - 1]))
                best = MIN(best, cost[i - 2][j - 2] + 1);
            cost[i][j] = (unsigned char)best;
        }
    }
    return cost[rows][columns];
}

const char *text_nearest(const char *word, const char *const *candidates, size_t count)
{
    size_t length = strlen(word), best = length / 3 + 2;
    const char *nearest = NULL;
    for (size_t i = 0; i < count && length <= LONGEST_WORD; i++) {
        size_t other = strlen(candidates[i]);
        if (other > LONGEST_WORD)
            continue;
        size_t distance = edit_distance(word, length, candidates[i], other);
        if (distance < best && distance < MAX(length, other)) {
            best = distance;
            nearest = candidates[i];
        }
    }
    return nearest;
}

static bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

const char *text_scan_number(const char *text, double *value)
{
    /* Short whole numbers, which fill data sets, are exact without strtod. */
    int whole = 0, digits = 0;
    for (; digits < 9 && is_digit(text[digits]); digits++)
        whole = whole * 10 + (text[digits] - '0');
    if (digits > 0 && text[digits] == '\0') {
        *value = whole;
        return text + digits;
    }
    if (strncmp(text, "\u2212", 3) != 0 || !(is_digit(text[3]) || text[3] == '.'))
        return units_number(text, 0, value);
    const char *end = units_number(text + 3, 0, value);
    if (end)
        *value = -*value;
    return end;
}

bool text_number(const char *text, bool decimal_comma, double *value)
{
    char copy[96];
    const char *comma = decimal_comma ? strchr(text, ',') : NULL;
    if (comma && is_digit(comma[1]) && strlen(text) < sizeof copy) {
        memcpy(copy, text, strlen(text) + 1);
        copy[comma - text] = '.';
        text = copy;
    }
    const char *end = text_scan_number(text, value);
    return end && !*end;
}
