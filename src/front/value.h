/* The values of attributes, from text and back to it. */
#ifndef FRONT_VALUE_H
#define FRONT_VALUE_H

#include "base/strbuf.h"
#include "front/language.h"

/* Why a text was refused. */
struct complaint {
    char cause[200], hint[400];
};

/* Reads `text` into the attribute's place in `record`, for any type but a text or a path.
 * `lambda` is 0 where that unit may not be used, and NAN when it is not known because of an
 * earlier error: then a length in lambda fails with an empty complaint. */
bool value_read(const struct attribute *attribute, const char *text, double lambda, void *record,
                struct complaint *complaint);
/* Gives the attribute what it holds when it is not written. */
void value_reset(const struct attribute *attribute, void *record);
/* Adds the text from which value_read gives the same bits. False when there is no value. */
bool value_write(const struct attribute *attribute, const void *record, struct strbuf *text);

/* Adds the words that are not empty, as "a, b or c". */
void words_join(const char *const *words, size_t count, struct strbuf *text);

#endif
