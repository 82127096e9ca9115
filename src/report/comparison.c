/* A sweep as a table, as CSV, as JSON and as a plot. */
#include "report/comparison.h"

#include "base/numeric.h"
#include "base/text.h"
#include "report/plot.h"
#include "report/summary.h"

#include <string.h>

enum figure { MERIT, DELIVERED, YIELD, FIGURE_COUNT };
enum { FIGURE_WIDTH = 11, PANEL_WIDTH = 354, PANEL_HEIGHT = 272, LINE_HEIGHT = 18, MARGIN = 12 };

static double figure_of(const struct grid *grid, int combination, enum figure figure)
{
    const struct outcome *outcome = &grid->outcomes[combination];
    return (double[]){outcome->merit, outcome->delivered, outcome->yield}[figure];
}

static const char *figure_key(const struct grid *grid, enum figure figure)
{
    static const char *const keys[] = {[DELIVERED] = "delivered", [YIELD] = "yield"};
    return figure == MERIT ? task_info[grid->task].merit.key : keys[figure];
}

static struct shown show_figure(const struct grid *grid, int combination, enum figure figure)
{
    double value = figure_of(grid, combination, figure);
    if (figure != MERIT)
        return show_share(value);
    return show_merit_of(&task_info[grid->task].merit, value);
}

static int column_width(const struct variation *variation)
{
    int width = summary_width(variation->key);
    for (int i = 0; i < variation->count; i++)
        width = MAX(width, summary_width(variation->values[i]));
    return width + 2;
}

void comparison_table(const struct grid *grid, struct strbuf *text)
{
    strbuf_printf(text, "On the validation set%s:\n\n",
                  grid->hardened ? "; a hardened model's figures are means under errors" : "");
    for (int row = -1; row < grid->finished; row++) {
        for (int i = 0; i < grid->variation_count; i++)
            summary_cell(text, -column_width(&grid->variations[i]),
                         row < 0 ? grid->variations[i].key : grid_value(grid, row, i));
        for (int figure = 0; figure < FIGURE_COUNT; figure++)
            summary_cell(text, FIGURE_WIDTH,
                         row < 0 ? figure_key(grid, figure) : show_figure(grid, row, figure).text);
        strbuf_puts(text, "\n");
    }
}

void comparison_csv(const struct grid *grid, struct strbuf *csv)
{
    for (int row = -1; row < grid->finished; row++) {
        for (int i = 0; i < grid->variation_count; i++) {
            strbuf_csv(csv, row < 0 ? grid->variations[i].key : grid_value(grid, row, i));
            strbuf_puts(csv, ",");
        }
        for (int figure = 0; figure < FIGURE_COUNT; figure++) {
            if (row < 0)
                strbuf_printf(csv, "validation_%s", figure_key(grid, figure));
            else if (!isnan(figure_of(grid, row, figure)))
                strbuf_printf(csv, "%.6g", figure_of(grid, row, figure));
            strbuf_puts(csv, ",");
        }
        strbuf_csv(csv, row < 0 ? "folder" : grid->outcomes[row].folder);
        strbuf_puts(csv, "\n");
    }
}

void comparison_json(const struct grid *grid, struct json_cursor root)
{
    struct json_cursor list = json_add_array(root, "combinations");
    for (int row = 0; row < grid->finished; row++) {
        struct json_cursor entry = json_add_object(list, NULL);
        struct json_cursor settings = json_add_object(entry, "settings");
        struct json_cursor validation = json_add_object(entry, "validation");
        json_add_string(entry, "folder", grid->outcomes[row].folder);
        for (int i = 0; i < grid->variation_count; i++)
            json_add_string(settings, grid->variations[i].key, grid_value(grid, row, i));
        for (int figure = 0; figure < FIGURE_COUNT; figure++)
            json_add_number(validation, figure_key(grid, figure), figure_of(grid, row, figure));
    }
}

/* The unit that every value has after its number ("" for none); NULL if they are not so alike. */
static const char *common_unit(const struct variation *variation)
{
    const char *common = NULL;
    for (int i = 0; i < variation->count; i++) {
        double number = 0;
        const char *unit = text_scan_number(variation->values[i], &number);
        unit = unit ? unit + strspn(unit, " ") : NULL;
        if (!unit || strpbrk(unit, "0123456789") || (common && strcmp(unit, common) != 0))
            return NULL;
        common = unit;
    }
    return common;
}

/* Values that are not numbers stand at 1, 2, 3, and are listed under the plots. */
static double position_of(const struct variation *variation, bool numeric, int index)
{
    double position = index + 1;
    if (numeric)
        text_scan_number(variation->values[index], &position);
    return position;
}

static const char *ink_of(int line)
{
    static const char *const inks[] = {INK_BLUE,  INK_ORANGE, INK_GREEN, "#b8312a",
                                       "#7a4fa3", "#8c6239",  "#d45fa8", "#5c6773"};
    return inks[(size_t)line % COUNT_OF(inks)];
}

static void draw_line(const struct grid *grid, const struct plot *plot, enum figure figure,
                      int line)
{
    const struct variation *across = grid->variations;
    bool numeric = common_unit(across);
    struct vec2 points[MAX_COMBINATIONS];
    int count = MIN(across->count, grid->finished - line * across->count);
    for (int i = 0; i < count; i++) {
        struct vec2 point = {position_of(across, numeric, i),
                             figure_of(grid, line * across->count + i, figure)};
        int slot = i;
        for (; slot > 0 && points[slot - 1].x > point.x; slot--)
            points[slot] = points[slot - 1];
        points[slot] = point;
    }
    plot_line(plot, points, count, ink_of(line));
}

static void draw_panel(const struct grid *grid, enum figure figure, const char *label,
                       struct strbuf *svg)
{
    static const char *const names[] = {[DELIVERED] = "light delivered", [YIELD] = "yield"};
    const struct merit_info *merit = &task_info[grid->task].merit;
    struct shown validation = show_text("validation %s", merit->name);
    const struct variation *across = grid->variations;
    bool numeric = common_unit(across);
    struct plot plot = {svg, 280, 220, axis_new(label, (struct axis_unit){1, {""}}),
                        figure == MERIT ? axis_new(validation.text, unit_of(merit))
                                        : axis_new(names[figure], (struct axis_unit){100, {"%"}})};
    plot.x.whole = true;
    for (int i = 0; i < across->count; i++) {
        double position = position_of(across, numeric, i);
        axis_include(&plot.x, position);
        plot.x.whole &= position == floor(position);
    }
    for (int i = 0; i < grid->finished; i++)
        axis_include(&plot.y, figure_of(grid, i, figure));
    if (figure != MERIT)
        axis_include(&plot.y, 0);
    if (figure == YIELD)
        axis_include(&plot.y, 1);
    strbuf_printf(svg, "<svg x='%d' y='%d' width='%d' height='%d'>",
                  MARGIN + (int)figure * PANEL_WIDTH, MARGIN, PANEL_WIDTH, PANEL_HEIGHT);
    plot_begin(&plot);
    for (int line = 0; line * across->count < grid->finished; line++)
        draw_line(grid, &plot, figure, line);
    plot_end(&plot);
    strbuf_puts(svg, "</svg>\n");
}

static void open_key(struct strbuf *svg, int row)
{
    strbuf_printf(svg, "<text class='start' x='%d' y='%d'>", 2 * MARGIN,
                  MARGIN + PANEL_HEIGHT + LINE_HEIGHT * (row + 1));
}

/* Gives the rows that it takes. */
static int draw_keys(const struct grid *grid, struct strbuf *svg)
{
    const struct variation *across = grid->variations;
    int rows = 0, named = common_unit(across) ? 0 : across->count;
    for (; rows < named; rows++) {
        open_key(svg, rows);
        strbuf_printf(svg, "%d: ", rows + 1);
        strbuf_markup(svg, across->values[rows]);
        strbuf_puts(svg, "</text>\n");
    }
    for (int line = 0; grid->variation_count > 1 && line * across->count < grid->finished; line++) {
        open_key(svg, rows++);
        strbuf_printf(svg, "<tspan style='fill:%s'>●</tspan>", ink_of(line));
        for (int i = 1; i < grid->variation_count; i++) {
            strbuf_puts(svg, i > 1 ? ", " : " ");
            strbuf_markup(svg, grid->variations[i].key);
            strbuf_puts(svg, " = ");
            strbuf_markup(svg, grid_value(grid, line * across->count, i));
        }
        strbuf_puts(svg, "</text>\n");
    }
    return rows;
}

void comparison_svg(const struct grid *grid, struct strbuf *svg)
{
    struct strbuf label = {0}, keys = {0};
    const char *unit = common_unit(grid->variations);
    strbuf_markup(&label, grid->variations[0].key);
    if (unit && *unit) {
        strbuf_puts(&label, " (");
        strbuf_markup(&label, unit);
        strbuf_puts(&label, ")");
    }
    int panels = YIELD, rows = draw_keys(grid, &keys);
    for (int i = 0; i < grid->finished; i++)
        panels = isnan(grid->outcomes[i].yield) ? panels : FIGURE_COUNT;
    strbuf_printf(svg,
                  "<svg xmlns='http://www.w3.org/2000/svg' width='%d' height='%d'>\n<style>"
                  "text{font:12px sans-serif;text-anchor:middle;fill:#2b343e}"
                  ".end{text-anchor:end}.start{text-anchor:start}.grid{stroke:#e1e5e9;fill:none}"
                  ".axis{stroke:#5c6773;fill:none}polyline{fill:none;stroke-width:2}</style>\n"
                  "<rect width='100%%' height='100%%' fill='#fff'/>\n",
                  2 * MARGIN + panels * PANEL_WIDTH,
                  2 * MARGIN + PANEL_HEIGHT + rows * LINE_HEIGHT);
    for (int figure = 0; figure < panels; figure++)
        draw_panel(grid, figure, strbuf_text(&label), svg);
    strbuf_printf(svg, "%s</svg>\n", strbuf_text(&keys));
    svg->failed |= label.failed || keys.failed;
    strbuf_free(&label);
    strbuf_free(&keys);
}
