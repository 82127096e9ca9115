/* The confusion matrix of the verified files: a row for each true class. */
#include "base/numeric.h"
#include "report/plot.h"

#include <stdio.h>
#include <string.h>

enum { LONGEST_NAME = 14, MOST_LABELS = 64, FEW_CLASSES = 16, MOST_MISTAKES = 10 };

struct matrix {
    const struct report *report;
    int classes;
    size_t *count; /* [true class][class given] */
    size_t total[MAX_CLASSES];
    size_t worst;              /* the greatest count off the diagonal */
    double cell, margin, text; /* sizes in the drawing */
};

static void tally(struct matrix *matrix)
{
    const struct results *results = matrix->report->results;
    const struct images *test = &matrix->report->data->test;
    for (size_t i = 0; i < MIN(results->pass[PASS_VERIFY].test.samples, test->count); i++) {
        int truth = test->label[i], given = results->verify.predictions[i];
        if (truth >= matrix->classes || given >= matrix->classes)
            continue;
        size_t count = ++matrix->count[truth * matrix->classes + given];
        matrix->total[truth]++;
        if (truth != given)
            matrix->worst = MAX(matrix->worst, count);
    }
}

static void choose_sizes(struct matrix *matrix)
{
    const char **names = matrix->report->data->class_names;
    size_t longest = 3;
    for (int i = 0; i < matrix->classes && names; i++)
        longest = MAX(longest, MIN(strlen(names[i]), LONGEST_NAME + 1));
    matrix->text = matrix->classes <= 40 ? 12 : 11;
    matrix->margin = 26 + 0.6 * matrix->text * (double)longest;
    matrix->cell =
        ((matrix->classes <= FEW_CLASSES ? 550 : 940) - matrix->margin) / matrix->classes;
}

static void draw_cell(const struct matrix *matrix, struct strbuf *html, int row, int column)
{
    size_t count = matrix->count[row * matrix->classes + column];
    if (count == 0)
        return;
    /* Mistakes have their own scale: beside the diagonal they would all be white. */
    double strength = (double)count / (double)(row == column ? matrix->total[row] : matrix->worst);
    double x = matrix->margin + column * matrix->cell, y = matrix->margin + row * matrix->cell;
    strbuf_printf(html, "<path d='M%.1f %.1fh%.1fv%.1fH%.1fz' fill='%s' opacity='%.2f'/>", x, y,
                  matrix->cell, matrix->cell, x, row == column ? INK_BLUE : INK_ORANGE,
                  0.1 + (row == column ? 0.9 : 0.7) * strength);
    if (matrix->classes > MOST_LABELS)
        return;
    double size = fmin(12, 1.55 * matrix->cell / MAX(2, snprintf(NULL, 0, "%zu", count)));
    strbuf_printf(html, "<text x='%.1f' y='%.1f' font-size='%.1f'%s>%zu</text>",
                  x + matrix->cell / 2, y + matrix->cell / 2 + 0.35 * size, size,
                  row == column && strength > 0.6 ? " class='pale'" : "", count);
}

static void draw_names(const struct matrix *matrix, struct strbuf *html)
{
    double side = matrix->cell * matrix->classes, edge = matrix->margin;
    int every = (matrix->classes + MOST_LABELS - 1) / MOST_LABELS;
    for (int i = 0; i < matrix->classes; i += every) {
        double along = edge + i * matrix->cell, middle = along + matrix->cell / 2 + 4;
        strbuf_printf(html, "<path class='grid' d='M%.1f %.1fh%.1fM%.1f %.1fv%.1f'/>", edge, along,
                      side, along, edge, side);
        strbuf_printf(html, "<text class='end' x='%.1f' y='%.1f'>", edge - 5, middle);
        page_class(matrix->report, html, i, LONGEST_NAME);
        /* Names of a letter or two stand upright: turned, an N is a Z. */
        if (edge <= 26 + 0.6 * matrix->text * 3 && every == 1)
            strbuf_printf(html, "</text><text x='%.1f' y='%.1f'>", middle - 4, edge - 6);
        else
            strbuf_printf(
                html, "</text><text class='start' transform='translate(%.1f %.1f) rotate(-90)'>",
                middle, edge - 5);
        page_class(matrix->report, html, i, LONGEST_NAME);
        strbuf_puts(html, "</text>");
    }
    strbuf_printf(html,
                  "<path class='axis' d='M%.1f %.1fh%.1fv%.1fH%.1fz'/>"
                  "<text font-weight='bold' x='%.1f' y='12'>class given</text>"
                  "<text font-weight='bold' transform='translate(12 %.1f) rotate(-90)'>"
                  "true class</text>",
                  edge, edge, side, side, edge, edge + side / 2, edge + side / 2);
}

static void draw_matrix(const struct matrix *matrix, struct strbuf *html)
{
    double side = matrix->margin + matrix->cell * matrix->classes + 2;
    strbuf_printf(html,
                  "<figure><svg role='img' aria-label='confusion matrix' viewBox='0 0 %.0f %.0f' "
                  "style='font-size:%.0fpx'>",
                  side, side, matrix->text);
    draw_names(matrix, html);
    for (int row = 0; row < matrix->classes; row++)
        for (int column = 0; column < matrix->classes; column++)
            draw_cell(matrix, html, row, column);
    strbuf_puts(html, "</svg><figcaption>Test images, through the verified files. ");
    plot_key(html, INK_BLUE, "right, shaded by the share of its class");
    plot_key(html, INK_ORANGE, "wrong, shaded by count");
    strbuf_puts(html, "</figcaption></figure>\n");
}

/* Finds the commonest mistake. False when there is none. */
static bool commonest_mistake(const struct matrix *matrix, int *found)
{
    size_t most = 0;
    for (int i = 0; i < matrix->classes * matrix->classes; i++)
        if (i / matrix->classes != i % matrix->classes && matrix->count[i] > most) {
            most = matrix->count[i];
            *found = i;
        }
    return most > 0;
}

/* Uses up the counts. */
static void list_mistakes(struct matrix *matrix, struct strbuf *html)
{
    if (matrix->worst == 0)
        return;
    strbuf_puts(html, "<div class='keep'><h3>The commonest mistakes</h3>\n<table id='mistakes'>\n"
                      "<tr><th>True class</th><th>Taken for</th><th>Images</th></tr>\n");
    int at = 0;
    for (int rank = 0; rank < MOST_MISTAKES && commonest_mistake(matrix, &at); rank++) {
        int truth = at / matrix->classes;
        strbuf_puts(html, "<tr><td>");
        page_class(matrix->report, html, truth, LONGEST_NAME);
        strbuf_puts(html, "</td><td>");
        page_class(matrix->report, html, at % matrix->classes, LONGEST_NAME);
        strbuf_printf(html, "</td><td>%zu of %zu</td></tr>\n", matrix->count[at],
                      matrix->total[truth]);
        matrix->count[at] = 0;
    }
    strbuf_puts(html, "</table></div>\n");
}

void section_confusion(const struct report *report, struct strbuf *html)
{
    struct matrix matrix = {.report = report, .classes = report->data->class_count};
    if (!report->results->pass[PASS_VERIFY].done || !report->results->verify.predictions ||
        !task_of(report->design)->has_classes || matrix.classes < 1)
        return;
    matrix.count = MEM_NEW(size_t, (size_t)matrix.classes * matrix.classes);
    if (!matrix.count) {
        html->failed = true;
        return;
    }
    tally(&matrix);
    choose_sizes(&matrix);
    strbuf_printf(html, "<section id='confusion'>\n<h2>What is mistaken for what</h2>\n<div%s>\n",
                  matrix.classes <= FEW_CLASSES ? " class='row wide keep'" : "");
    draw_matrix(&matrix, html);
    list_mistakes(&matrix, html);
    strbuf_puts(html, "</div>\n</section>\n");
    mem_free(matrix.count);
}
