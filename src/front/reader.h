/* The steps of front_read, in their order. Each reports what it finds, and the next goes on. */
#ifndef FRONT_READER_H
#define FRONT_READER_H

#include "base/units.h"
#include "front/document.h"
#include "front/language.h"

#define LENGTH(value) (units_show(UNIT_LENGTH, (value)).text)

struct reader {
    struct draft draft;
    struct node *root;
    double lambda;      /* as value_read takes it */
    unsigned broken;    /* a bit for each element of the language that had an error */
    int earlier_errors; /* that `diag` had before this design */
    struct arena arena; /* owns the tree */
    struct diag *diag;
};

/* settings.c: applies one "element.attribute=value" to the tree. */
void settings_apply(struct reader *reader, const char *text);

/* bind.c: fills the draft from the tree. */
void bind_design(struct reader *reader);
/* Warns of attributes that have no effect in this design, and forgets them. */
void bind_drop_idle(struct reader *reader);

/* complete.c: checks how the elements go together, and works out the defaults that depend on
 * others. */
void complete_design(struct reader *reader);

/* process.c: merges the presets into the process, and then into the tolerances. */
void process_complete(struct reader *reader);

/* tolerances.c: the two presets are those that the design names, or NULL. */
struct preset;
void tolerances_complete(struct reader *reader, const struct preset *material,
                         const struct preset *machine);

/* places.c: gives each layer on an SLM one place, in the layers' order. */
void places_complete(struct reader *reader);

/* hints.c: reports a name that the language does not have. `parent` is NULL for --set. */
void report_unknown_element(const char *name, const struct element *parent, d2nnc_status status,
                            struct place place, struct diag *diag);
void report_unknown_attribute(const char *name, const struct element *element, d2nnc_status status,
                              struct place place, struct diag *diag);

/* bind.c: whether an element of <design>, with its children, has had no error so far. */
bool reader_sound(const struct reader *reader, const char *element);
/* Reports an error at "element" or "element.attribute", and marks that element as broken. */
void reader_fail(struct reader *reader, const char *key, const char *hint, const char *format, ...)
    DIAG_FORMAT(4);
void reader_break(struct reader *reader, const char *element);
/* The file that a path in `entry` is relative to; NULL for the working folder. */
const char *reader_beside(const struct reader *reader, const struct entry *entry);

#endif
