/* What must fit, and how far apart layers may stand. A neuron of pitch p sends its light into a
 * cone of half-angle asin(wavelength / 2p). */
#include "front/rules.h"

#include "base/numeric.h"
#include "front/layout.h"
#include "front/reader.h"

#include <stdio.h>

static const double widest_sine = 0.95; /* little light leaves at a flatter angle */
/* In layer widths: the narrowest and the widest cone that work well, and the cone that a design
 * is advised to have. */
static const double narrow_cone = 0.2, wide_cone = 8, good_cone = 0.6;
/* Of two layers. Below it, each passes on less than a millionth of its light. */
static const double least_fresnel_number = 1e-3;
static const double finest_useful_pitch = 0.125; /* in wavelengths */

static bool exceeds(double length, double limit)
{
    return length > limit * (1 + ROUNDING);
}

static void check_fit(const struct design *design, const char *what, const char *key,
                      struct vec2 size, struct diag *diag)
{
    struct vec2 window = layout_window(design);
    if (exceeds(size.x, window.x) || exceeds(size.y, window.y))
        diag_fail(diag, D2NNC_BAD_INPUT, design_place(design, key),
                  "make it smaller, or give the layers more pixels",
                  "the %s does not fit: it is %s x %s, and the layers are %s x %s", what,
                  LENGTH(size.x), LENGTH(size.y), LENGTH(window.x), LENGTH(window.y));
    else if (size.x > 0 && exceeds(design->layers.pitch, fmin(size.x, size.y)))
        diag_fail(diag, D2NNC_BAD_INPUT, design_place(design, key),
                  "size is that of the whole picture, not of one of its pixels",
                  "the %s is %s across, less than one neuron of %s", what,
                  LENGTH(fmin(size.x, size.y)), LENGTH(design->layers.pitch));
}

static void check_light(const struct design *design, struct diag *diag)
{
    double object = fmax(design->input.size.x, design->input.size.y);
    double wavelength = design_least_wavelength(design);
    if (design->source.waist > 0 && design->source.waist < object / 4)
        diag_warning(diag, design_place(design, "source.waist"),
                     "use a waist of half the object's size or more",
                     "a beam of waist %s lights only the middle of an object of %s",
                     LENGTH(design->source.waist), LENGTH(object));
    if (design->layers.count > 0 && design->layers.pitch < finest_useful_pitch * wavelength)
        diag_warning(diag, design_place(design, "layers.pitch"),
                     "a pitch of half a wavelength already steers light to every angle",
                     "light of %s cannot resolve neurons of %s", LENGTH(wavelength),
                     LENGTH(design->layers.pitch));
    double detector = fmin(design->detectors.size.x, design->detectors.size.y);
    if (detector > 0 && exceeds(design->layers.pitch, detector))
        diag_warning(diag, design_place(design, "detectors.size"),
                     "use larger detectors, or more and finer pixels",
                     "detectors of %s are smaller than the %s at which the light is sampled",
                     LENGTH(detector), LENGTH(design->layers.pitch));
}

static struct place gap_place(const struct design *design, int gap)
{
    const char *key = gap == 0 ? "layers.first" : gap == design->layers.count ? "layers.last" : "";
    return design_place(design, design_given(design, key) ? key : "layers.spacing");
}

/* Whether an earlier gap came from the same value, and so has had the same message. */
static bool is_repeat(const struct design *design, int gap, int from)
{
    for (int i = from; i < gap; i++)
        if (design->layers.gap[i] == design->layers.gap[gap])
            return true;
    return false;
}

static double plate_thickness(const struct design *design, const struct medium *media)
{
    double thickness = design->process == PROCESS_PRINT         ? design->print.base
                       : design->process == PROCESS_LITHOGRAPHY ? design->litho.thickness
                                                                : 0;
    for (int stack = 0; media && stack < design_stacks(design); stack++)
        thickness = fmax(thickness, media[stack].base + medium_relief(&media[stack]));
    return thickness;
}

/* False after an error. */
static bool check_clearance(const struct design *design, double thickness, struct diag *diag)
{
    const struct layers_spec *layers = &design->layers;
    double axial = design->tolerances.errors.size[ERROR_AXIAL], room = layers->gap[0];
    bool clear = true;
    for (int gap = 1; gap <= layers->count; gap++) {
        char hint[160];
        (void)snprintf(hint, sizeof hint,
                       "distances run from flat face to flat face, so make this one more than %s",
                       LENGTH(thickness));
        room = fmin(room, (layers->gap[gap] - thickness) / (gap < layers->count ? 2 : 1));
        if (!exceeds(layers->gap[gap], thickness) && !is_repeat(design, gap, 1))
            clear =
                diag_error(diag, gap_place(design, gap), hint,
                           "the plates collide: layer %d is %s thick, and %s is %s away", gap,
                           LENGTH(thickness), gap < layers->count ? "the next" : "the output plane",
                           LENGTH(layers->gap[gap]));
    }
    if (clear && axial > 0 && !exceeds(room, axial))
        return diag_error(diag, design_place(design, "tolerances.axial"),
                          "check its unit, or stand the layers further apart",
                          "layers that are off by %s could collide: they have room for %s",
                          LENGTH(axial), LENGTH(room));
    return clear;
}

/* The width of a neuron's cone for each metre that it travels. */
static double cone_slope(const struct design *design)
{
    double sine = fmin(design_longest_wavelength(design) / (2 * design->layers.pitch), widest_sine);
    return 2 * tan(asin(sine));
}

/* An imager works with close layers, and so does any design with an object close to its first. */
static void check_connection(const struct design *design, int gap, struct diag *diag)
{
    struct vec2 window = layout_window(design);
    double width = sqrt(window.x * window.y), pitch = design->layers.pitch;
    double wavelength = design_longest_wavelength(design), distance = design->layers.gap[gap];
    double cone = cone_slope(design) * distance;
    double overflow = wavelength * distance / fmax(pitch, wavelength / 2) / width;
    double advised = good_cone * width / cone_slope(design);
    char hint[160];
    (void)snprintf(hint, sizeof hint, "about %s suits this pitch and wavelength", LENGTH(advised));
    if (square(width) / (wavelength * distance) < least_fresnel_number)
        diag_fail(
            diag, D2NNC_BAD_INPUT, gap_place(design, gap), hint,
            "the light is lost: a gap of %s is too far for layers of %s at a wavelength of %s",
            LENGTH(distance), LENGTH(width), LENGTH(wavelength));
    else if (overflow > wide_cone)
        diag_warning(diag, gap_place(design, gap), hint,
                     "a gap of %s is so far that light is lost: a neuron's spreads over %s times "
                     "a layer's width",
                     LENGTH(distance), units_figures(overflow, 2).text);
    else if (gap > 0 && design->task == TASK_CLASSIFY && cone < narrow_cone * width)
        diag_warning(diag, gap_place(design, gap), hint,
                     "a gap of %s is too close for the layers to be well connected: a neuron's "
                     "light reaches about %.0f of the %.0f pixels across",
                     LENGTH(distance), fmax(cone / pitch, 1), width / pitch);
}

void rules_check_geometry(const struct design *design, const struct medium *media,
                          struct diag *diag)
{
    check_fit(design, "object", "input.size", design->input.size, diag);
    if (design_given(design, "sensor.size"))
        check_fit(design, "sensor", "sensor.size", design->sensor.size, diag);
    check_light(design, diag);
    if (design->layers.count == 0 || !check_clearance(design, plate_thickness(design, media), diag))
        return;
    for (int gap = 1; gap <= design->layers.count; gap++)
        if (!is_repeat(design, gap, 1))
            check_connection(design, gap, diag);
    bool own = true;
    for (int gap = 1; gap <= design->layers.count; gap++)
        own &= design->layers.gap[gap] != design->layers.gap[0];
    if (own)
        check_connection(design, 0, diag);
}

static bool overlap(const struct detector *a, const struct detector *b)
{
    return exceeds((a->size.x + b->size.x) / 2, fabs(a->centre.x - b->centre.x)) &&
           exceeds((a->size.y + b->size.y) / 2, fabs(a->centre.y - b->centre.y));
}

static void check_detector(const struct design *design, const struct detector *detector,
                           struct diag *diag)
{
    struct vec2 window = layout_window(design);
    if (exceeds(2 * fabs(detector->centre.x) + detector->size.x, window.x) ||
        exceeds(2 * fabs(detector->centre.y) + detector->size.y, window.y))
        diag_fail(diag, D2NNC_BAD_INPUT, detector->place,
                  "x and y give its centre, measured from the optical axis",
                  "this detector does not fit the output plane, which is %s x %s like the layers",
                  LENGTH(window.x), LENGTH(window.y));
    const struct detector *other = design->detectors.list;
    while (other < detector && !overlap(other, detector))
        other++;
    if (other < detector)
        diag_fail(diag, D2NNC_BAD_INPUT, detector->place, "move them apart, or make them smaller",
                  "this detector overlaps that of class %d, at x = %s, y = %s", other->class_index,
                  LENGTH(other->centre.x), LENGTH(other->centre.y));
    if (detector->sign < 0 && design->detectors.readout == READOUT_SINGLE)
        diag_fail(diag, D2NNC_BAD_INPUT, detector->place,
                  "add readout=\"differential\" to <detectors>, or remove sign",
                  "the single readout has no negative detectors");
    if (design->class_count > 0 && detector->class_index >= design->class_count)
        diag_fail(diag, D2NNC_BAD_INPUT, detector->place, "classes count from 0",
                  "there is no class %d: the data have %d classes", detector->class_index,
                  design->class_count);
}

/* A head reads whatever detectors there are. Without one, each class needs its own. */
static void check_classes(const struct design *design, int sign, struct diag *diag)
{
    bool seen[MAX_CLASSES] = {false};
    for (int i = 0; i < design->detectors.count; i++)
        seen[design->detectors.list[i].class_index] |= design->detectors.list[i].sign == sign;
    int missing = 0, first = 0;
    for (int index = design->class_count - 1; index >= 0; index--)
        if (!seen[index]) {
            missing++;
            first = index;
        }
    if (missing)
        diag_fail(diag, D2NNC_BAD_INPUT, design_place(design, "detectors"),
                  "give each class its <detector>, counting from 0, or remove them all for the "
                  "automatic layout",
                  "class %d has no %sdetector (%d of the %d classes lack one)", first,
                  sign < 0 ? "negative " : "", missing, design->class_count);
}

void rules_check_detectors(const struct design *design, struct diag *diag)
{
    for (int i = 0; i < design->detectors.count; i++)
        check_detector(design, &design->detectors.list[i], diag);
    if (design->head.type != HEAD_NONE)
        return;
    check_classes(design, 1, diag);
    if (design->detectors.readout == READOUT_DIFFERENTIAL)
        check_classes(design, -1, diag);
}
