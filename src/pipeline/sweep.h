/* Compiling each combination of a grid. */
#ifndef PIPELINE_SWEEP_H
#define PIPELINE_SWEEP_H

#include "ir/grid.h"
#include "pipeline/project.h"

#define SWEEP_CSV_FILE "sweep.csv"
#define SWEEP_SVG_FILE "sweep.svg"

/* Checks every combination, then compiles each into its subfolder of `directory` and fills in its
 * outcome. The table and the plot are rewritten after each. */
bool sweep_run(struct grid *grid, const char *design_path, const char *directory,
               const struct request *request, struct diag *diag);

#endif
