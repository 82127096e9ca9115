/* Words and numbers in text. */
#include "base/text.h"

#include "base/numeric.h"
#include "base/units.h"

#include <string.h>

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
