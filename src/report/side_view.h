/* The side view of the train: where each thing lies in the drawing, in the drawing's own units. */
#ifndef REPORT_SIDE_VIEW_H
#define REPORT_SIDE_VIEW_H

#include "report/report.h"

enum {
    VIEW_WIDTH = 950,
    OBJECT_X = 130,
    OUTPUT_X = 895,
    AXIS_Y = 100,
    TALLEST = 140,          /* the widest light */
    EDGE = TALLEST / 2 + 10 /* from the axis to where the stops end */
};

struct view {
    const struct report *report;
    struct strbuf *html;
    bool stack;
    double x[MAX_COMPONENTS + 1];     /* where each component starts; then the output plane */
    double light[MAX_COMPONENTS + 1]; /* how far from the axis light may be there, in metres */
    double widest;                    /* of those */
    double power;                     /* heights are drawn to this power: 1 is to scale */
};

void view_lay_out(struct view *view);
/* How far above the axis a height is drawn. */
double view_height(const struct view *view, double metres);
/* Half the height of what a component lets through; INFINITY if it has no edge. */
double view_opening(const struct view *view, int place);

/* The names above the parts, and the distances below them. The second gives the foot of the view.
 */
void view_name_parts(const struct view *view);
int view_add_distances(const struct view *view, struct strbuf *html);

/* The whole figure. */
void side_view_add(const struct report *report, struct strbuf *html);

#endif
