/* The formats that layers are written in. The design language takes its words from this table, and
 * each emitter has a table of its own, of writers and readers. */
#ifndef IR_FORMATS_H
#define IR_FORMATS_H

#include "ir/design.h"

const char *format_ending(enum format format);
/* Fills `words`, which has room for 32, so that word i names bit i of `enum format`; it is "" where
 * the process has no such format. Gives their number. */
size_t format_words(enum process process, const char **words);

#endif
