/* What the readers of presets share: the file in hand, and the ways of reading its values. Each
 * function that returns false has reported why. */
#ifndef FRONT_PRESET_READER_H
#define FRONT_PRESET_READER_H

#include "base/units.h"
#include "front/preset.h"
#include "front/preset_yaml.h"

struct preset_reader {
    const char *path; /* as the user would know it */
    struct preset *preset;
    struct diag *diag;
};

static inline struct place reader_line(const struct preset_reader *reader, int line)
{
    return (struct place){reader->path, line};
}

/* Refuses a key that is repeated, or is not one of `keys`. */
bool reader_check_keys(const struct preset_reader *reader, const struct entry *map,
                       const char *const *keys, size_t count);
/* Reports that the entry's value is not of the form `wanted`. */
bool reader_refuse(const struct preset_reader *reader, const struct entry *entry,
                   const char *wanted);
/* `key` and `value` must last as long as the preset. A NULL `value` means that memory ran out. */
bool reader_add_fact(const struct preset_reader *reader, const char *key, const char *value);
/* The text on one line, less any HTML tags if `html`. NULL when memory runs out. */
const char *reader_prose(const struct preset_reader *reader, const char *text, bool html);

/* A number with the word after it: "28 um", "3%", "1920". */
struct amount {
    char number[64], unit[32];
    double value; /* of the number alone */
};

/* Splits "28 um", or "294 mm x 192 mm" at `between`, into `count` amounts, less a closing
 * "(typical)". An amount with no unit takes that of the next. Reports nothing. */
bool amounts_split(const char *text, const char *between, struct amount *amounts, int count);

/* Each of these reads one entry, and refuses a value below 0. */
bool reader_number(const struct preset_reader *reader, const struct entry *entry, double *value);
bool reader_share(const struct preset_reader *reader, const struct entry *entry, double *value);
bool reader_quantity(const struct preset_reader *reader, const struct entry *entry,
                     enum dimension dimension, double *value);
/* The index of the entry's word among `words`. */
bool reader_choice(const struct preset_reader *reader, const struct entry *entry,
                   const char *const *words, size_t count, int *choice);

/* The formats. Each fills in `reader->preset`. */
bool preset_read_yaml(const struct preset_reader *reader);
bool material_read_own(const struct preset_reader *reader, const struct entry *root);
bool material_read_database(const struct preset_reader *reader, const struct entry *root);
bool material_read_table(const struct preset_reader *reader);

#define PRESET_COMMON_KEYS "kind", "title", "source", "note", "aliases", "typical"

#endif
