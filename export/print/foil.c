/* Foil templates. SVG's y runs down, so it is the relief's -y. */
#include "export/print/foil.h"

#include "base/numeric.h"

/* In millimetres. */
static const double margin = 5, caption_height = 20, caption_width = 90, scale_bar = 50;

/* A step along the cells' edges, with foil on its left. */
struct step {
    int column, row; /* the node that it starts from */
    int heading;     /* quarter turns anticlockwise from +x */
};

static bool foil_on_left(const struct relief *relief, struct step step, int turns)
{
    int heading = (step.heading + turns) % 4;
    return relief_at(relief, step.column - (heading == 1 || heading == 2),
                     step.row - (heading >= 2)) != 0;
}

static bool is_outline(const struct relief *relief, struct step step)
{
    return foil_on_left(relief, step, 0) && !foil_on_left(relief, step, 3);
}

static struct step next_step(const struct relief *relief, struct step step)
{
    step.column += (step.heading == 0) - (step.heading == 2);
    step.row += (step.heading == 1) - (step.heading == 3);
    int turns = !foil_on_left(relief, step, 0) ? 1 : foil_on_left(relief, step, 3) ? 3 : 0;
    step.heading = (step.heading + turns) % 4;
    return step;
}

/* `traced` marks the cells whose lower edge has been drawn. */
static void trace(const struct relief *relief, struct step start, bool *traced, struct strbuf *svg)
{
    struct step step = start;
    strbuf_printf(svg, "M%.4f %.4f", relief->x[step.column], -relief->y[step.row]);
    do {
        if (step.heading == 0)
            traced[(size_t)step.row * (size_t)relief->columns + (size_t)step.column] = true;
        struct step next = next_step(relief, step);
        if (next.heading != step.heading)
            strbuf_printf(svg, "L%.4f %.4f", relief->x[next.column], -relief->y[next.row]);
        step = next;
    } while (step.column != start.column || step.row != start.row || step.heading != 0);
    strbuf_puts(svg, "Z\n");
}

static void draw_foil(const struct relief *relief, struct strbuf *svg)
{
    bool *traced = MEM_NEW(bool, (size_t)relief->columns *(size_t)relief->rows);
    svg->failed |= !traced;
    strbuf_puts(svg, "<path id=\"foil\" fill=\"#ccc\" fill-rule=\"evenodd\" stroke=\"#000\" "
                     "stroke-width=\"0.05\" d=\"\n");
    size_t cell = 0;
    for (int row = 0; traced && row < relief->rows; row++)
        for (int column = 0; column < relief->columns; column++, cell++)
            if (!traced[cell] && is_outline(relief, (struct step){column, row, 0}))
                trace(relief, (struct step){column, row, 0}, traced, svg);
    strbuf_puts(svg, "\"/>\n");
    mem_free(traced);
}

static void draw_caption(const char *title, double left, double top, struct strbuf *svg)
{
    strbuf_printf(svg,
                  "<g id=\"caption\" transform=\"translate(%.4f %.4f)\" "
                  "font-family=\"sans-serif\" font-size=\"3\">\n<text y=\"6\">",
                  left, top);
    strbuf_markup(svg, title);
    strbuf_printf(svg,
                  "</text>\n<text y=\"10\">Grey is foil, seen from the detectors.</text>\n"
                  "<text y=\"14\">Print at 100%%: the bar is %g mm long.</text>\n"
                  "<rect y=\"16\" width=\"%g\" height=\"1\"/>\n</g>\n",
                  scale_bar, scale_bar);
}

void foil_template(const struct relief *relief, const char *title, struct strbuf *svg)
{
    double left = relief->x[0], top = relief->y[relief->rows], bottom = relief->y[0];
    double width = fmax(relief->x[relief->columns] - left, caption_width) + 2 * margin;
    double height = top - bottom + caption_height + 2 * margin;
    strbuf_printf(svg,
                  "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
                  "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%.4fmm\" height=\"%.4fmm\" "
                  "viewBox=\"%.4f %.4f %.4f %.4f\">\n",
                  width, height, left - margin, -top - margin, width, height);
    draw_foil(relief, svg);
    draw_caption(title, left, -bottom, svg);
    strbuf_puts(svg, "</svg>\n");
}
