/* The finished combinations of a sweep, side by side. */
#ifndef REPORT_COMPARISON_H
#define REPORT_COMPARISON_H

#include "base/json.h"
#include "ir/grid.h"

void comparison_table(const struct grid *grid, struct strbuf *text);
void comparison_csv(const struct grid *grid, struct strbuf *csv);
void comparison_json(const struct grid *grid, struct json_cursor root);
/* Each figure against the first variation, with a line for each combination of the others. */
void comparison_svg(const struct grid *grid, struct strbuf *svg);

#endif
