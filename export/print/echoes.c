/* What the build sheet says of echoes. */
#include "export/print/print.h"

#include <math.h>

/* Past this a tilted face no longer fits into its gap. */
#define STEEPEST (30 * M_PI / 180)

static void describe_gaps(const struct design *design, struct strbuf *text)
{
    double quarter = design->source.wavelength[source_longest(&design->source)] / 4;
    emitter_paragraph(
        text,
        "Between plates: a gap that is a quarter of a wavelength longer, %s in air, reverses its "
        "echo. If a built unit falls short, try such a shim in each gap in turn.%s",
        LENGTH_TEXT(quarter),
        quarter <= design->tolerances.errors.size[ERROR_AXIAL]
            ? ""
            : " That is more than the axial tolerance, so it may cost as much as it gains.");
}

/* The echo leaves at twice the tilt, and must pass the last plate's edge from the axis. */
static void describe_output(const struct design *design, struct strbuf *text)
{
    const struct optics *optics = &design->optics;
    const struct plane *last = &optics->planes[optics->plane_count - 2];
    double gap = optics_length(optics) - optics->list[last->component].z;
    double tilt = atan(window_size(last->window).x / 2 / gap) / 2;
    struct strbuf advice = {0};
    if (tilt <= STEEPEST)
        strbuf_printf(&advice,
                      ", or tilt each flat face by %.0f degrees, which sends its echo from the "
                      "axis past the last plate",
                      ceil(tilt * 180 / M_PI));
    emitter_paragraph(text, "From the detectors: %sCover their mounts with absorber%s.",
                      design->tolerances.errors.size[ERROR_DETECTOR_ECHO] > 0
                          ? "the trials have this echo. "
                          : "no figure allows for this echo. ",
                      strbuf_text(&advice));
    strbuf_free(&advice);
}

void print_sheet_echoes(const struct design *design, struct strbuf *text)
{
    const struct error_sizes *errors = &design->tolerances.errors;
    if (!error_sizes_echo(errors))
        return;
    strbuf_puts(text, "\nEchoes\n");
    if (errors->size[ERROR_ECHO] > 0)
        describe_gaps(design, text);
    if (errors->size[ERROR_OBJECT_ECHO] > 0)
        emitter_paragraph(
            text, "From the object: its foil is a mirror to light that comes back from the first "
                  "plate. Absorber on that side of it, cut to the same pattern, removes the echo.");
    if (optics_has_echo(&design->optics, design->optics.plane_count - 1))
        describe_output(design, text);
}
