/* How carefully to build: built units, the ranking of errors, their sweeps, and the budget. */
#include "base/numeric.h"
#include "report/parts.h"
#include "report/plot.h"

enum { BINS = 30 };

static double bin_edge(const struct axis *range, double bin)
{
    return range->low + (range->high - range->low) * bin / BINS;
}

static void count_units(const struct spread *spread, const struct axis *range, int *counts)
{
    for (int i = 0; i < spread->trials && spread->merits; i++) {
        double along = (spread->merits[i] - range->low) / (range->high - range->low);
        if (isfinite(along))
            counts[(int)clamp(along * BINS, 0, BINS - 1)]++;
    }
}

/* Accuracy comes in steps of one image, so bins that are not whole steps would beat against it. */
static struct axis bin_range(const struct report *report)
{
    const struct tolerance_result *tolerance = &report->results->tolerance;
    const struct spread *spreads[] = {&tolerance->hardened, &tolerance->unhardened};
    struct axis range = axis_new(merit_name(report->design), unit_of_merit(report->design));
    axis_include(&range, tolerance->threshold);
    for (size_t s = 0; s < COUNT_OF(spreads); s++)
        for (int i = 0; i < spreads[s]->trials && spreads[s]->merits; i++)
            axis_include(&range, spreads[s]->merits[i]);
    double step =
        task_of(report->design)->merit.is_share ? 1.0 / MAX(tolerance->samples, 1) : 0.001;
    range.high += step / 2;
    range.low = range.high - BINS * step * ceil((range.high - range.low) / (BINS * step) + 1e-6);
    return range;
}

/* Two sets of units share each bin, side by side. */
static void draw_bins(const struct plot *plot, const struct axis *range, const int *counts,
                      double from, double to, const char *ink)
{
    for (int bin = 0; bin < BINS; bin++)
        if (counts[bin] > 0)
            plot_box(plot, (struct vec2){bin_edge(range, bin + from), 0},
                     (struct vec2){bin_edge(range, bin + to), counts[bin]}, ink);
}

static void add_histogram(const struct report *report, struct strbuf *html)
{
    const struct tolerance_result *tolerance = &report->results->tolerance;
    struct axis range = bin_range(report);
    int counts[2][BINS] = {{0}};
    count_units(&tolerance->unhardened, &range, counts[0]);
    count_units(&tolerance->hardened, &range, counts[1]);
    struct plot plot = {html, 866, 170, axis_new(range.label, range.unit),
                        axis_new("units", (struct axis_unit){1, {""}})};
    plot.x.exact = plot.y.whole = true;
    axis_include(&plot.x, tolerance->threshold);
    for (int bin = 0; bin < BINS; bin++)
        if (counts[0][bin] || counts[1][bin]) {
            axis_include(&plot.x, bin_edge(&range, bin - 1));
            axis_include(&plot.x, bin_edge(&range, bin + 1));
            axis_include(&plot.y, MAX(counts[0][bin], counts[1][bin]));
        }
    axis_include(&plot.y, 0);
    strbuf_puts(html, "<figure id='histogram'>");
    plot_begin(&plot);
    double middle = tolerance->unhardened.trials > 0 ? 0.5 : 0.05;
    draw_bins(&plot, &range, counts[0], 0.05, middle, INK_ORANGE);
    draw_bins(&plot, &range, counts[1], middle, 0.95, INK_BLUE);
    plot_mark_x(&plot, tolerance->threshold);
    plot_end(&plot);
    strbuf_puts(html, "<figcaption>");
    if (tolerance->unhardened.trials > 0)
        plot_key(html, INK_ORANGE, "before hardening");
    plot_key(html, INK_BLUE, "as compiled");
    strbuf_printf(html, "The dashed line is at %s, which yield is counted against.",
                  show_merit(report->design, tolerance->threshold).text);
    strbuf_puts(html, "</figcaption></figure>\n");
}

static void add_spread(const struct design *design, struct strbuf *html, const char *label,
                       const struct spread *spread)
{
    if (spread->trials > 0)
        strbuf_printf(html,
                      "<tr><td>%s</td><td>%s</td><td>%s</td><td>%s</td><td>%s</td>"
                      "<td>%s to %s</td></tr>\n",
                      label, show_count(spread->trials).text, show_merit(design, spread->mean).text,
                      show_merit(design, spread->p05).text, show_share(spread->yield).text,
                      show_share(spread->yield_low).text, show_share(spread->yield_high).text);
}

static void add_units(const struct report *report, struct strbuf *html)
{
    const struct design *design = report->design;
    const struct tolerance_result *tolerance = &report->results->tolerance;
    strbuf_printf(html,
                  "<p class='lead'>Each simulated unit draws all of its errors afresh, and is "
                  "scored on %s test image%s. A perfect unit scores %s.",
                  show_count((double)tolerance->samples).text, tolerance->samples == 1 ? "" : "s",
                  show_merit(design, tolerance->nominal).text);
    if (fabs(tolerance->offset) > 1e-6)
        strbuf_printf(html,
                      " Every unit's score has %s %s, which is how far verification lies from the "
                      "trials' own figure for a perfect one.",
                      show_loss(design, fabs(tolerance->offset)).text,
                      tolerance->offset > 0 ? "added" : "taken off");
    if (tolerance->axes.count)
        strbuf_printf(
            html,
            " Units are scored on the images' first %d principal axes, and corrected by a "
            "few that were also scored on whole images. Those then agree to %s (RMS).",
            tolerance->axes.count, show_loss(design, tolerance->axes.scatter).text);
    strbuf_puts(html, "</p>\n");
    if (tolerance->hardened.merits)
        add_histogram(report, html);
    strbuf_puts(html, "<table id='units' class='keep'>\n<tr><th></th><th>Units</th><th>Mean</th>"
                      "<th>5th percentile</th><th>Yield</th><th>95% interval</th></tr>\n");
    add_spread(design, html, "Before hardening", &tolerance->unhardened);
    add_spread(design, html, "As compiled", &tolerance->hardened);
    if (tolerance->has_budget)
        add_spread(design, html, "Built to the budget below, on validation images",
                   &tolerance->budget_check);
    strbuf_puts(html, "</table>\n");
}

static void open_error_row(const struct design *design, struct strbuf *html, enum error_kind kind)
{
    strbuf_printf(html, "<tr><td>%s</td><td>%s</td><td>%s</td>", error_info[kind].name,
                  design->tolerances.assumed[kind] ? "assumed, from the preset" : "the design",
                  show_error(design, kind, design->tolerances.errors.size[kind]).text);
}

static void add_ranked_rows(const struct report *report, struct strbuf *html, bool *listed)
{
    const struct design *design = report->design;
    const struct tolerance_result *tolerance = &report->results->tolerance;
    for (int i = 0; i < tolerance->sweep_count; i++) {
        const struct sweep *sweep = &tolerance->sweeps[i];
        listed[sweep->error] = true;
        open_error_row(design, html, sweep->error);
        if (tolerance->has_budget)
            strbuf_printf(
                html, "<td><b>%s</b></td>",
                show_error(design, sweep->error, tolerance->budget.size[sweep->error]).text);
        strbuf_printf(html, "<td>%s</td>", show_loss(design, sweep->loss).text);
        page_bar(html, sweep->loss > 0 ? sweep->loss / tolerance->sweeps[0].loss : 0);
        strbuf_puts(html, "</tr>\n");
    }
}

static void add_errors(const struct report *report, struct strbuf *html, bool ranked)
{
    const struct design *design = report->design;
    const struct tolerance_result *tolerance = &report->results->tolerance;
    bool budget = ranked && tolerance->has_budget;
    bool listed[ERROR_COUNT] = {false};
    strbuf_printf(html,
                  "<div class='keep'><h3>The errors%s</h3>\n<table id='errors'>\n<tr><th>Error</th>"
                  "<th>Given by</th><th>Size</th>%s%s</tr>\n",
                  ranked ? ", the costliest first" : "", budget ? "<th>Budget</th>" : "",
                  ranked ? "<th>Cost alone</th><th></th>" : "");
    if (ranked)
        add_ranked_rows(report, html, listed);
    for (int kind = 0; kind < ERROR_COUNT; kind++)
        if (!listed[kind] && design->tolerances.errors.size[kind] > 0) {
            open_error_row(design, html, kind);
            if (ranked && error_info[kind].fixed)
                strbuf_printf(html, "<td colspan='%d'>in every unit, and trained for</td>",
                              2 + budget);
            strbuf_puts(html, "</tr>\n");
        }
    strbuf_puts(html,
                "</table>\n<p class='note'>± is the bound of a uniform draw, and σ a standard "
                "deviation. ");
    if (ranked && tolerance->sweeps[tolerance->sweep_count - 1].loss < 0)
        strbuf_puts(html, "A cost below zero means that none showed in these draws. ");
    struct shown threshold = show_merit(design, tolerance->threshold);
    if (budget)
        strbuf_printf(
            html,
            "The budget is the loosest set of tolerances found at which, all together, "
            "90%% of units pass. The fresh units in the table above confirmed it, against "
            "%s on validation images.",
            show_merit(design, tolerance->budget_threshold).text);
    else if (ranked)
        strbuf_printf(html, "No budget was confirmed at which 90%% of units reach %s.",
                      threshold.text);
    strbuf_puts(html, "</p></div>\n");
}

static void add_zeros(const struct design *design, struct strbuf *html)
{
    int count = 0;
    for (int kind = 0; kind < ERROR_COUNT; kind++)
        if (design->tolerances.errors.size[kind] <= 0 &&
            design_has_site(design, error_info[kind].site))
            strbuf_printf(html, "%s%s", count++ ? ", " : "<p id='zeros'><b>Left at zero:</b> ",
                          error_info[kind].name);
    if (count)
        strbuf_puts(html, ". No figure here allows for these.</p>\n");
}

static void add_sweep(const struct design *design, const struct sweep *sweep, struct axis y,
                      struct strbuf *html)
{
    struct vec2 points[MAX_SWEEP_POINTS];
    struct plot plot = {html, 240, 120, axis_new("", (struct axis_unit){0}), y};
    axis_include(&plot.x, 0);
    for (int i = 0; i < sweep->count; i++) {
        points[i] = (struct vec2){sweep->size[i], sweep->merit[i]};
        axis_include(&plot.x, sweep->size[i]);
    }
    const struct error_info *info = &error_info[sweep->error];
    struct shown label = show_text("%s, %s", info->name, info->sigma ? "σ" : "±");
    plot.x.label = label.text;
    plot.x.unit = unit_of_error(design, sweep->error, plot.x.high);
    strbuf_puts(html, "<figure>");
    plot_begin(&plot);
    plot_mark_x(&plot, design->tolerances.errors.size[sweep->error]);
    plot_line(&plot, points, sweep->count, INK_BLUE);
    plot_end(&plot);
    strbuf_puts(html, "</figure>\n");
}

static void add_sweeps(const struct report *report, struct strbuf *html)
{
    const struct design *design = report->design;
    const struct tolerance_result *tolerance = &report->results->tolerance;
    struct axis y = axis_new(merit_name(design), unit_of_merit(design));
    for (int s = 0; s < tolerance->sweep_count; s++)
        for (int i = 0; i < tolerance->sweeps[s].count; i++)
            axis_include(&y, tolerance->sweeps[s].merit[i]);
    strbuf_printf(html,
                  "<h3>Each error alone</h3>\n<p class='lead'>The mean %s on %s validation "
                  "image%s, all on one scale. The dashed line is the size designed for.</p>\n"
                  "<div id='sweeps' class='row' style='--n:3'>\n",
                  merit_name(design), show_count((double)tolerance->sweep_samples).text,
                  tolerance->sweep_samples == 1 ? "" : "s");
    for (int s = 0; s < tolerance->sweep_count; s++)
        add_sweep(design, &tolerance->sweeps[s], y, html);
    strbuf_puts(html, "</div>\n");
}

static void add_layers(const struct report *report, struct strbuf *html)
{
    const struct design *design = report->design;
    const struct tolerance_result *tolerance = &report->results->tolerance;
    const struct sweep *sweeps[ERROR_COUNT];
    int count = 0;
    for (int s = 0; s < tolerance->sweep_count; s++)
        if (tolerance->sweeps[s].layer_count > 0)
            sweeps[count++] = &tolerance->sweeps[s];
    if (count == 0)
        return;
    strbuf_puts(html, "<div class='keep'><h3>Which layer to place most carefully</h3>\n"
                      "<table id='layers'>\n<tr><th>Cost of misplacing only</th>");
    for (int s = 0; s < count; s++) {
        enum error_kind kind = sweeps[s]->error;
        strbuf_printf(html, "<th>%s %s</th>", error_info[kind].name,
                      show_error(design, kind, design->tolerances.errors.size[kind]).text);
    }
    for (int layer = 0; layer < sweeps[0]->layer_count; layer++) {
        strbuf_printf(html, "</tr>\n<tr><td>Layer %d</td>", layer + 1);
        for (int s = 0; s < count; s++)
            strbuf_printf(html, "<td>%s</td>",
                          show_loss(design, sweeps[s]->layer_loss[layer]).text);
    }
    strbuf_puts(html, "</tr>\n</table></div>\n");
}

void section_tolerance(const struct report *report, struct strbuf *html)
{
    const struct design *design = report->design;
    const struct tolerance_result *tolerance = &report->results->tolerance;
    bool done = report->results->pass[PASS_TOLERANCE].done && tolerance->hardened.trials > 0;
    bool ranked = done && tolerance->sweep_count > 0;
    if (!design->tolerances.present)
        return;
    strbuf_puts(html, "<section id='tolerance'>\n<h2>How carefully to build</h2>\n");
    if (done)
        add_units(report, html);
    else
        strbuf_puts(html, "<p class='lead'>The tolerance analysis has not been run.</p>\n");
    if (error_sizes_any(&design->tolerances.errors))
        add_errors(report, html, ranked);
    add_zeros(design, html);
    train_name_perfect(
        design, "<p id='perfect'><b>The yield and the budget take ",
        " as perfect,</b> and perfectly placed: <code>&lt;tolerances&gt;</code> gives "
        "them no error.</p>\n",
        html);
    if (ranked) {
        add_sweeps(report, html);
        add_layers(report, html);
    }
    strbuf_puts(html, "</section>\n");
}
