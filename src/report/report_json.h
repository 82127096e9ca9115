/* The report, for scripts. docs/outputs.md lists its keys. */
#ifndef REPORT_REPORT_JSON_H
#define REPORT_REPORT_JSON_H

#include "base/json.h"
#include "report/report.h"

/* Adds the keys of report.json to the object `root`. */
void report_json(const struct report *report, struct json_cursor root);

#endif
