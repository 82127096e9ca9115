/* Where the figures were computed. */
#ifndef REPORT_DEVICES_H
#define REPORT_DEVICES_H

#include "base/json.h"
#include "report/report.h"

/* Adds `compute`, with its kind and name. `card` is NULL for the processor. */
struct json_cursor devices_json(struct json_cursor parent, const char *card);
/* The same for a report, with every device that has a share in its passes. */
void report_devices_json(const struct report *report, struct json_cursor root);
/* "the processor", or "X by OpenCL (train, verify) and the processor (verify)". */
void report_devices_text(const struct report *report, struct strbuf *text,
                         void (*put)(struct strbuf *text, const char *name));

#endif
