/* The page of a made-up run, and questions about it. */
#ifndef TESTS_REPORT_PAGE_H
#define TESTS_REPORT_PAGE_H

#include "base/image.h"
#include "tests/report/run.h"

extern struct strbuf html;

/* Also checks what holds for every page. */
void render(const struct run *run);
/* Frees the page and the run. */
void finish(struct run *run);

/* The value of an XPath expression, as a string that lasts until the next call. */
const char *ask(const char *path);
void expect(const char *path, const char *value);
void expect_part(const char *path, const char *part);
struct image picture_at(const char *path);

#endif
