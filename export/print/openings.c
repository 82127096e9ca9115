/* The openings of a kit's test objects and of its detector plate. */
#include "export/print/openings.h"

#include <math.h>

struct box openings_object(const struct design *design)
{
    return box_from_metres((struct vec2){0, 0}, design->input.size);
}

int openings_apertures(const struct design *design)
{
    return design->sensor.size.x > 0 ? 1 : design->detectors.count;
}

struct box openings_aperture(const struct design *design, int index)
{
    if (design->sensor.size.x > 0)
        return box_from_metres((struct vec2){0, 0}, design->sensor.size);
    const struct detector *detector = &design->detectors.list[index];
    return box_from_metres(detector->centre, detector->size);
}

struct box openings_output(const struct design *design)
{
    struct box all = {0};
    for (int i = 0; i < openings_apertures(design); i++)
        all = box_round(all, openings_aperture(design, i));
    return all;
}

double openings_thinnest_web(const struct design *design)
{
    double thinnest = INFINITY;
    for (int i = 0; i < openings_apertures(design); i++)
        for (int j = 0; j < i; j++) {
            struct box a = openings_aperture(design, i), b = openings_aperture(design, j);
            double across = fmax(a.left - b.right, b.left - a.right);
            thinnest = fmin(thinnest, fmax(across, fmax(a.bottom - b.top, b.bottom - a.top)));
        }
    return thinnest;
}
