/* The report in a few lines, for a terminal. */
#ifndef REPORT_SUMMARY_H
#define REPORT_SUMMARY_H

#include "report/page.h"

/* "812 MiB", "3.2 GiB". */
struct shown show_bytes(double bytes);
/* "4.2 s", "3 min 20 s", "2 h 05 min". */
struct shown show_duration(double seconds);

/* Adds `cell`, padded to `width` characters: on the left, or on the right if that is negative. */
void summary_cell(struct strbuf *text, int width, const char *cell);
/* The characters in UTF-8 text. */
int summary_width(const char *text);

void report_summary(const struct report *report, struct strbuf *text);

#endif
