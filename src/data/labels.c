/* The distinct labels of a data set, and their order. */
#include "data/labels.h"

#include "base/numeric.h"
#include "base/text.h"
#include "base/units.h"

#include <math.h>
#include <string.h>

/* The Latin-1 letter that `text` starts with, written as macOS does in file names: a plain letter
 * and then its accent, U+0300 and up. 0 if there is none. */
static unsigned char composed_letter(const unsigned char *text)
{
    static const struct {
        unsigned char accent;
        const char *plain, *composed;
    } accents[] = {{0x80, "AEIOUaeiou", "\xC0\xC8\xCC\xD2\xD9\xE0\xE8\xEC\xF2\xF9"},
                   {0x81, "AEIOUYaeiouy", "\xC1\xC9\xCD\xD3\xDA\xDD\xE1\xE9\xED\xF3\xFA\xFD"},
                   {0x82, "AEIOUaeiou", "\xC2\xCA\xCE\xD4\xDB\xE2\xEA\xEE\xF4\xFB"},
                   {0x83, "ANOano", "\xC3\xD1\xD5\xE3\xF1\xF5"},
                   {0x88, "AEIOUaeiouy", "\xC4\xCB\xCF\xD6\xDC\xE4\xEB\xEF\xF6\xFC\xFF"},
                   {0x8A, "Aa", "\xC5\xE5"},
                   {0xA7, "Cc", "\xC7\xE7"}};
    for (size_t i = 0; text[1] == 0xCC && i < COUNT_OF(accents); i++) {
        const char *found = strchr(accents[i].plain, text[0]);
        if (found && text[2] == accents[i].accent)
            return (unsigned char)accents[i].composed[found - accents[i].plain];
    }
    return 0;
}

/* Copies a name as UTF-8 on one line. A byte that is not UTF-8 is taken as Latin-1. */
static void clean_name(const char *name, char clean[2 * MAX_LABEL_LENGTH + 1])
{
    for (const unsigned char *at = (const unsigned char *)name; *at;) {
        size_t length = text_character_length((const char *)at);
        unsigned char latin = length ? composed_letter(at) : *at;
        if (*at < ' ') {
            *clean++ = ' ';
        } else if (!latin) {
            memcpy(clean, at, length);
            clean += length;
        } else {
            *clean++ = (char)(0xC0 | latin >> 6);
            *clean++ = (char)(0x80 | (latin & 0x3F));
            length = length ? 3 : 1;
        }
        at += length;
    }
    *clean = '\0';
}

static bool add(struct labels *labels, const char *name, double number, uint16_t *index,
                struct place place, struct diag *diag)
{
    if (labels->count == MAX_CLASSES)
        return diag_error(diag, place, "check that the labels are classes, not names or readings",
                          "label \"%s\" makes more than %d classes", name, MAX_CLASSES);
    if (!(labels->name[labels->count] = mem_strdup(name)))
        return diag_no_memory(diag);
    labels->number[labels->count] = number;
    labels->origin[labels->count] = place;
    *index = labels->count++;
    return true;
}

bool labels_number(struct labels *labels, double number, uint16_t *index, struct place place,
                   struct diag *diag)
{
    for (*index = 0; *index < labels->count; ++*index)
        if (labels->number[*index] == number)
            return true;
    if (!isfinite(number) || number != floor(number) || fabs(number) > 1e15)
        return diag_error(diag, place, "label each picture with a whole number or a word",
                          "label %s is not a whole number",
                          isfinite(number) ? units_figures(number, 6).text : "NaN");
    char *name = mem_printf("%lld", (long long)number);
    bool ok = name ? add(labels, name, number, index, place, diag) : diag_no_memory(diag);
    mem_free(name);
    return ok;
}

bool labels_word(struct labels *labels, const char *word, uint16_t *index, struct place place,
                 struct diag *diag)
{
    if (!word[0] || strlen(word) > MAX_LABEL_LENGTH)
        return diag_error(diag, place, "label each picture with a whole number or a word",
                          "a label is empty, or longer than %d bytes", MAX_LABEL_LENGTH);
    char name[2 * MAX_LABEL_LENGTH + 1] = "";
    clean_name(word, name);
    const char *twin = NULL;
    for (*index = 0; *index < labels->count; ++*index)
        if (strcmp(labels->name[*index], name) == 0)
            return true;
    for (int i = 0; i < labels->count && name[1]; i++)
        if (text_same(labels->name[i], name))
            twin = labels->name[i];
    if (twin)
        diag_warning(diag, place, "spell them alike if they are one class",
                     "\"%s\" and \"%s\" are taken as two classes", twin, name);
    double number;
    return add(labels, name, text_number(name, false, &number) ? number : NAN, index, place, diag);
}

bool labels_rename(struct labels *labels, double number, const char *name, struct diag *diag)
{
    if (!name[0] || strlen(name) > MAX_LABEL_LENGTH)
        return true;
    char clean[2 * MAX_LABEL_LENGTH + 1];
    clean_name(name, clean);
    for (int i = 0; i < labels->count; i++) {
        if (labels->number[i] != number)
            continue;
        char *copy = mem_strdup(clean);
        if (!copy)
            return diag_no_memory(diag);
        mem_free(labels->name[i]);
        labels->name[i] = copy;
    }
    return true;
}

static bool comes_before(const struct labels *labels, int a, int b)
{
    double first = labels->number[a], second = labels->number[b];
    if (!isnan(first) != !isnan(second))
        return !isnan(first);
    if (!isnan(first) && first != second)
        return first < second;
    int order = strcmp(labels->name[a], labels->name[b]);
    return order ? order < 0 : a < b;
}

void labels_sort(struct labels *labels, uint16_t moved[MAX_CLASSES])
{
    struct labels sorted = {.count = labels->count};
    for (int i = 0; i < labels->count; i++) {
        moved[i] = 0;
        for (int other = 0; other < labels->count; other++)
            moved[i] += comes_before(labels, other, i);
        sorted.name[moved[i]] = labels->name[i];
        sorted.number[moved[i]] = labels->number[i];
        sorted.origin[moved[i]] = labels->origin[i];
    }
    *labels = sorted;
}

void labels_free(struct labels *labels)
{
    for (int i = 0; i < labels->count; i++)
        mem_free(labels->name[i]);
    labels->count = 0;
}
