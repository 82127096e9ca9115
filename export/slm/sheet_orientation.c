/* The build sheet's account of which way round everything stands. */
#include "export/slm/slm.h"

#include "export/slm/layout.h"
#include "ir/fold.h"
#include "ir/orientation.h"

/* What the optics on the way to `plane` must do to the picture. A layer is drawn as the detectors
 * see it through all later reflections, and the next panel's own is one of those. */
static enum flip mirroring_before(const struct design *design, int plane)
{
    unsigned before = plane > 0 ? layout_place(design, plane - 1).flip : FLIP_NONE;
    if (plane == design->layers.count)
        return (enum flip)before;
    return (enum flip)(before ^ layout_place(design, plane).flip ^ FLIP_X);
}

static void add_reflections(const struct design *design, struct strbuf *text)
{
    static const char *const needs[] = {[FLIP_NONE] = "0, or an even number",
                                        [FLIP_X] = "1, or an odd number",
                                        [FLIP_Y] = "an odd number, and a relay that inverts",
                                        [FLIP_XY] = "an even number, and a relay that inverts"};
    strbuf_wrap(text, 0,
                "The frames are drawn for these reflections, in the plane of a row. Count mirrors "
                "and beam splitters, but not the panels. The object and the detectors are upright "
                "to someone who looks back along the beam where they stand. For another count, "
                "turn the object over or change the flips: that needs no new training.");
    strbuf_puts(text, "\n  On the way to  Reflections\n");
    for (int plane = 0; plane <= design->layers.count; plane++) {
        if (plane < design->layers.count)
            strbuf_printf(text, "  Layer %-7d  ", plane + 1);
        else
            strbuf_puts(text, "  Output plane   ");
        strbuf_printf(text, "%s\n",
                      fold_returns(design, plane) ? "1, at the facing mirror"
                                                  : needs[mirroring_before(design, plane)]);
    }
}

static void add_unlisted(const struct design *design, struct strbuf *text)
{
    bool any = false;
    for (int layer = 1; layer < design->layers.count; layer++) {
        enum flip missing = orientation_missing(design, layer);
        bool facing = fold_returns(design, layer) && fold_listed_mirror(design, layer) < 0;
        if (missing || facing)
            strbuf_printf(text, "  To add        between layers %d and %d, %s\n", layer, layer + 1,
                          facing ? "the facing mirror" : slm_flip_optics(missing));
        any |= missing || facing;
    }
    if (!any)
        strbuf_puts(text, "  To add        nothing: no other mirror, and no other relay\n");
}

static void add_listed(const struct design *design, struct strbuf *text)
{
    static const char *const detectors[] = {[FLIP_NONE] = "as listed",
                                            [FLIP_X] = "MIRRORED left to right: put each at -x, y",
                                            [FLIP_Y] = "MIRRORED top to bottom: put each at x, -y",
                                            [FLIP_XY] =
                                                "TURNED by half a turn: put each at -x, -y"};
    strbuf_wrap(text, 0,
                "The frames are drawn for the bench as it is listed, with the panels' own "
                "reflections, and with every reflection in the plane of a row. To someone who "
                "looks back along the beam from just after each, the object and the detectors "
                "stand like this.");
    strbuf_printf(text, "\n  Object        %s\n  %-12s  %s\n",
                  slm_flip_look(orientation_of_object(design)),
                  shape_area(design->sensor.pixels) ? "Sensor cells" : "Detectors",
                  detectors[orientation_of_output(design)]);
    add_unlisted(design, text);
    strbuf_puts(text, "\n");
    strbuf_wrap(text, 0,
                "A beam splitter that reflects the beam is a mirror. If the bench has one that is "
                "not listed, mirror the object and every layer before it once more, and keep the "
                "later flips as they are: that needs no new training.");
}

void slm_sheet_orientation(const struct design *design, struct strbuf *text)
{
    strbuf_puts(text, "\n");
    if (orientation_is_listed(design))
        add_listed(design, text);
    else
        add_reflections(design, text);
}
