/* NAME_scan.csv. The light falling on the object has a power of 1, so each value of a trace's
 * output plane is the share of that light in one cell. x runs right, y up, and row 0 is at the top.
 */
#include "pipeline/scan.h"

#include <math.h>

static const double MILLIMETRES = 1e3;

void scan_write(const struct design *design, const struct trace *trace, struct sink *csv)
{
    const struct snapshot *plane = &trace->planes[design->layers.count];
    struct shape shape = plane->window.shape;
    struct vec2 window = window_size(plane->window);
    const float *share = plane->share;
    double area = window.x * window.y / (double)shape_area(shape), power = design->source.power;
    double peak = 0;
    for (size_t i = 0; i < shape_area(shape); i++)
        peak = fmax(peak, share[i]);
    sink_printf(csv, "x_mm,y_mm,relative_intensity,share,area_mm2%s\n",
                power > 0 ? ",watts,watts_per_m2" : "");
    for (int row = 0; row < shape.rows; row++)
        for (int column = 0; column < shape.columns; column++, share++) {
            sink_printf(csv, "%.7g,%.7g,%.5g,%.5g,%.7g",
                        MILLIMETRES * window.x * ((column + 0.5) / shape.columns - 0.5),
                        MILLIMETRES * window.y * (0.5 - (row + 0.5) / shape.rows),
                        peak > 0 ? *share / peak : 0, *share, MILLIMETRES * MILLIMETRES * area);
            if (power > 0)
                sink_printf(csv, ",%.5g,%.5g", *share * power, *share * power / area);
            sink_printf(csv, "\n");
        }
}
