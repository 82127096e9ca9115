/* The call that compares designs. */
#include "api/call.h"

#include "pipeline/sweep.h"
#include "report/comparison.h"

static void conclude(struct call *call, const struct grid *grid, const char *folder)
{
    call->project.directory = folder;
    const char *table = project_path(&call->project, SWEEP_CSV_FILE);
    const char *plot = project_path(&call->project, SWEEP_SVG_FILE);
    if (!table || !plot)
        return;
    comparison_table(grid, &call->text);
    comparison_json(grid, call->json);
    strbuf_printf(&call->text, "\nTable  %s\nPlot   %s\n", table, plot);
}

d2nnc_status d2nnc_sweep(const char *design, const char *folder, const char *const *variations,
                         int variation_count, const d2nnc_options *options, d2nnc_result **result)
{
    struct call call;
    struct grid grid = {0};
    if (call_begin(&call, options) && call_needs(&call, design, "design") &&
        call_needs(&call, folder, "output folder") &&
        grid_read(&grid, variations, variation_count, &call.diag) &&
        sweep_run(&grid, design, folder, &call.request, &call.diag))
        conclude(&call, &grid, folder);
    arena_free(&grid.arena);
    return call_end(&call, result);
}
