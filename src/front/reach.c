/* Following beams from end to end. Between lenses rays are paraxial, so that a slope is a sine;
 * elsewhere they are straight lines at any angle. */
#include "front/reach.h"

#include "base/numeric.h"

/* Little light leaves at a flatter angle. */
#define WIDEST_SINE 0.95
/* An opening of width D spreads light by this many wavelengths over D. */
#define EDGE_SPREAD 2.0

enum { STRIPS = 24 };

static int channel_of(const struct reach *reach, int view)
{
    const struct source_spec *source = &reach->design->source;
    return view / AXES ? source_longest(source) : source_shortest(source);
}

double reach_wavelength(const struct reach *reach, int view)
{
    return reach->design->source.wavelength[channel_of(reach, view)];
}

bool reach_has_lens(const struct reach *reach, int from, int to)
{
    const struct optics *optics = &reach->design->optics;
    for (int i = from + 1; i <= MIN(to, optics->count - 1); i++)
        if (optics->list[i].focal_length != 0)
            return true;
    return false;
}

int reach_end_before(const struct reach *reach, int place)
{
    int end = 0;
    while (end + 2 < reach->count && reach->ends[end + 1].place < place)
        end++;
    return end;
}

int reach_first_source(const struct reach *reach, int place)
{
    int end = reach_end_before(reach, place);
    while (reach->ends[end].open)
        end--;
    return end;
}

static struct beam box_of(const struct end *end, int view, double wider, bool lensed)
{
    double sine = fmin(wider * end->sine[view], WIDEST_SINE);
    return beam_box(view_of(end->half, view), lensed ? sine : tan(asin(sine)), end->curvature);
}

double reach_sine(const struct reach *reach, int end, int place, double slope)
{
    return reach_has_lens(reach, reach->ends[end].place, place) ? slope : sin(atan(slope));
}

static void pass_opening(const struct reach *reach, int place, int view, struct beam *beam)
{
    double width = view_of(component_opening(&reach->design->optics.list[place]), view);
    if (width > 0)
        beam_stop(beam, width / 2, EDGE_SPREAD * reach_wavelength(reach, view) / width);
}

static void pass_component(const struct reach *reach, int place, int view, bool back,
                           struct beam *beam)
{
    struct rays rays =
        rays_between(&reach->design->optics, channel_of(reach, view), place - 1, place);
    beam_carry(beam, &rays, back);
}

struct beam reach_from(const struct reach *reach, int end, int place, int view, double wider)
{
    const struct end *from = &reach->ends[end];
    struct beam beam = box_of(from, view, wider, reach_has_lens(reach, from->place, place));
    for (int i = from->place + 1; i <= place; i++) {
        pass_component(reach, i, view, false, &beam);
        if (i < place)
            pass_opening(reach, i, view, &beam);
    }
    return beam;
}

struct beam reach_to(const struct reach *reach, int end, int place, int view, double wider)
{
    const struct end *to = &reach->ends[end];
    struct beam beam = box_of(to, view, wider, reach_has_lens(reach, place, to->place));
    for (int i = MIN(to->place, reach->design->optics.count - 1); i > place; i--) {
        pass_opening(reach, i, view, &beam);
        pass_component(reach, i, view, true, &beam);
    }
    return beam;
}

static void take_in(struct extent *extent, const struct beam *beam, int view, double wavelength,
                    double curvature)
{
    double *half = view % AXES ? &extent->half.y : &extent->half.x;
    double *cycles = view % AXES ? &extent->cycles.y : &extent->cycles.x;
    *(view % AXES ? &extent->area.y : &extent->area.x) += beam_area(beam);
    *half = fmax(*half, beam_half(beam));
    *cycles = fmax(*cycles, beam_band(beam, curvature) / wavelength);
}

static void survey_view(const struct reach *reach, int place, struct survey survey, int view,
                        struct extent *extent)
{
    struct beam sent[MAX_LAYERS + 1];
    int last = reach_end_before(reach, place), count = 0;
    double wavelength = reach_wavelength(reach, view);
    for (int end = reach_first_source(reach, place); end <= last; end++, count++) {
        /* The object's cells have sharper edges than any grid of neurons passes on. */
        sent[count] = reach_from(reach, end, place, view, survey.sent * (end ? 1 : 2));
        if (survey.within.x > 0)
            beam_stop(&sent[count], view_of(survey.within, view), 0);
        if (survey.spread > 0)
            beam_spread(&sent[count], survey.spread * wavelength);
    }
    for (int end = last + 1 + (reach->ends[last + 1].place == place); end < reach->count; end++) {
        struct beam taken = reach_to(reach, end, place, view, survey.taken);
        for (int i = 0; i < count; i++) {
            struct beam both = sent[i];
            beam_meet(&both, &taken);
            take_in(extent, &both, view, wavelength, survey.curvature);
        }
        if (!reach->ends[end].open)
            break;
    }
}

struct extent reach_survey(const struct reach *reach, int place, struct survey survey)
{
    struct extent extent = {0};
    for (int view = 0; view < VIEWS; view++)
        survey_view(reach, place, survey, view, &extent);
    return extent;
}

/* The circle is taken as upright strips, each as tall as it is in its middle. */
double reach_outside(const struct reach *reach, int place, double radius)
{
    struct survey survey = {.sent = 1, .taken = 1};
    struct extent all = reach_survey(reach, place, survey);
    double inside = 0, before = 0;
    for (int strip = 1; strip <= STRIPS; strip++) {
        double width = fmin(all.half.x, radius) / STRIPS;
        survey.within =
            (struct vec2){strip * width, sqrt(square(radius) - square((strip - 0.5) * width))};
        struct vec2 area = reach_survey(reach, place, survey).area;
        inside += (area.x - before) * area.y;
        before = area.x;
    }
    return all.area.x * all.area.y > 0 ? 1 - inside / (all.area.x * all.area.y) : 1;
}
