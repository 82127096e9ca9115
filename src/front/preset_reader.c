/* Reading the values in a preset. */
#include "front/preset_reader.h"

#include "base/text.h"

#include <stdio.h>
#include <string.h>

enum { MOST_FACTS = 128, HINT_SIZE = 400 };

static void list_words(char hint[HINT_SIZE], const char *word, const char *const *words,
                       size_t count)
{
    const char *nearest = text_nearest(word, words, count);
    if (nearest) {
        (void)snprintf(hint, HINT_SIZE, "did you mean \"%s\"?", nearest);
        return;
    }
    size_t length = 0;
    for (size_t i = 0; i < count && length < HINT_SIZE; i++)
        length += (size_t)snprintf(hint + length, HINT_SIZE - length, "%s%s",
                                   i ? ", " : "use one of ", words[i]);
}

static bool find_word(const char *word, const char *const *words, size_t count, int *index)
{
    for (*index = 0; (size_t)*index < count; ++*index)
        if (text_same(word, words[*index]))
            return true;
    return false;
}

bool reader_check_keys(const struct preset_reader *reader, const struct entry *map,
                       const char *const *keys, size_t count)
{
    if (map->form != ENTRY_MAP)
        return reader_refuse(reader, map, "indented \"key: value\" lines");
    bool good = true;
    for (const struct entry *entry = map->first; entry; entry = entry->next) {
        struct place place = reader_line(reader, entry->line);
        char hint[HINT_SIZE];
        int index = 0;
        if (!find_word(entry->key, keys, count, &index)) {
            list_words(hint, entry->key, keys, count);
            good = diag_error(reader->diag, place, hint, "unknown key \"%.80s\"", entry->key);
        } else if (entry_find(map, entry->key) != entry) {
            good = diag_error(reader->diag, place, "keep one of them",
                              "\"%s\" was already given on line %d", entry->key,
                              entry_find(map, entry->key)->line);
        }
    }
    return good;
}

bool reader_refuse(const struct preset_reader *reader, const struct entry *entry,
                   const char *wanted)
{
    return diag_error(reader->diag, reader_line(reader, entry->line), "see d2nnc-material(5)",
                      "%s takes %s, not \"%.*s\"", entry->key[0] ? entry->key : "this entry",
                      wanted, (int)strcspn(entry->text, "\n"), entry->text);
}

bool reader_add_fact(const struct preset_reader *reader, const char *key, const char *value)
{
    struct preset *preset = reader->preset;
    if (!preset->facts)
        preset->facts = ARENA_NEW(&preset->arena, struct preset_fact, MOST_FACTS);
    if (!preset->facts || !key || !value)
        return diag_no_memory(reader->diag);
    if (preset->fact_count < MOST_FACTS)
        preset->facts[preset->fact_count++] = (struct preset_fact){key, value};
    return true;
}

const char *reader_prose(const struct preset_reader *reader, const char *text, bool html)
{
    char *prose = arena_strdup(&reader->preset->arena, text), *out = prose;
    for (const char *at = text; prose && *at; at++) {
        if (html && at[0] == '<' && at[1] != ' ' && strchr(at, '>'))
            at = strchr(at, '>');
        else if ((unsigned char)*at > ' ')
            *out++ = *at;
        else if (out > prose && out[-1] != ' ')
            *out++ = ' ';
    }
    if (!prose)
        return NULL;
    *out = '\0';
    return text_trim(prose);
}

static bool split_amount(const char *text, size_t length, struct amount *amount)
{
    char copy[sizeof amount->number];
    if (length >= sizeof copy)
        return false;
    (void)snprintf(copy, sizeof copy, "%.*s", (int)length, text);
    char *start = text_trim(copy);
    const char *end = units_number(start, 0, &amount->value);
    if (!end || strlen(end) >= sizeof amount->unit)
        return false;
    (void)snprintf(amount->number, sizeof amount->number, "%.*s", (int)(end - start), start);
    (void)snprintf(amount->unit, sizeof amount->unit, "%s", end + strspn(end, " \t"));
    return true;
}

bool amounts_split(const char *text, const char *between, struct amount *amounts, int count)
{
    static const char mark[] = "(typical)";
    const char *end = text + strlen(text) - (text_ends_with(text, mark) ? strlen(mark) : 0);
    for (int i = 0; i < count - 1; i++) {
        const char *cut = strstr(text, between);
        if (!cut || cut + strlen(between) > end ||
            !split_amount(text, (size_t)(cut - text), &amounts[i]))
            return false;
        text = cut + strlen(between);
    }
    if (!split_amount(text, (size_t)(end - text), &amounts[count - 1]))
        return false;
    for (int i = count - 2; i >= 0; i--)
        if (!amounts[i].unit[0])
            memcpy(amounts[i].unit, amounts[i + 1].unit, sizeof amounts[i].unit);
    return true;
}

bool reader_number(const struct preset_reader *reader, const struct entry *entry, double *value)
{
    struct amount amount;
    if (!amounts_split(entry->text, NULL, &amount, 1) || amount.unit[0] || amount.value < 0)
        return reader_refuse(reader, entry, "a number that is not negative, such as 1.5");
    *value = amount.value;
    return true;
}

bool reader_share(const struct preset_reader *reader, const struct entry *entry, double *value)
{
    struct amount amount;
    bool good = amounts_split(entry->text, NULL, &amount, 1) && strcmp(amount.unit, "%") == 0 &&
                units_number(amount.number, -2, value) && *value >= 0 && *value < 1;
    return good || reader_refuse(reader, entry, "a share under 100%, such as 3%");
}

bool reader_quantity(const struct preset_reader *reader, const struct entry *entry,
                     enum dimension dimension, double *value)
{
    struct amount amount;
    bool good = amounts_split(entry->text, NULL, &amount, 1) && amount.value >= 0 &&
                units_quantity(dimension, amount.number, amount.unit, value);
    return good ||
           reader_refuse(reader, entry,
                         dimension == UNIT_ANGLE       ? "an angle with its unit, such as 0.2 deg"
                         : dimension == UNIT_CURVATURE ? "a curvature such as 0.3 /m"
                                                       : "a length with its unit, such as 28 um");
}

bool reader_choice(const struct preset_reader *reader, const struct entry *entry,
                   const char *const *words, size_t count, int *choice)
{
    if (find_word(entry->text, words, count, choice))
        return true;
    char hint[HINT_SIZE];
    list_words(hint, entry->text, words, count);
    return diag_error(reader->diag, reader_line(reader, entry->line), hint, "unknown %s \"%.80s\"",
                      entry->key, entry->text);
}
