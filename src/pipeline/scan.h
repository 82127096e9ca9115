/* The output plane of one image, as a table to lay beside a scan of the bench. */
#ifndef PIPELINE_SCAN_H
#define PIPELINE_SCAN_H

#include "base/folder.h"
#include "ir/design.h"
#include "ir/results.h"

/* CSV: a row for each cell, with the light in it. */
void scan_write(const struct design *design, const struct trace *trace, struct sink *csv);

#endif
