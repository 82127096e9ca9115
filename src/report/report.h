/* The report, for people. */
#ifndef REPORT_REPORT_H
#define REPORT_REPORT_H

#include "base/strbuf.h"
#include "ir/dataset.h"
#include "ir/design.h"
#include "ir/fab.h"
#include "ir/results.h"

/* Everything is borrowed. Only the passes marked `done` are shown. */
struct report {
    const struct design *design;
    const struct medium *media; /* [stack] */
    const struct dataset *data;
    const struct model *model; /* the latest */
    const struct results *results;
    const char *build_sheet; /* the text of BUILD.txt, or NULL before it exists */
    const char *card;        /* that the command is computing on; NULL for the processor */
    char *const *warnings;
    size_t warning_count;
};

/* One self-contained page. A failure shows in `html->failed`. */
void report_html(const struct report *report, struct strbuf *html);

#endif
