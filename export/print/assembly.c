/* ASSEMBLY.txt: the kit's parts, and the way from the printer to the first signals. */
#include "export/print/assembly.h"

#include "export/immersion.h"
#include "export/layers.h"
#include "export/print/print.h"
#include "export/print/prism.h"
#include "export/print/wedge.h"

void assembly_list_object(const struct kit_signals *signals, int number, int label, int bridges,
                          struct strbuf *list)
{
    strbuf_printf(list, "    T%02d", number);
    if (design_task(signals->stack->design)->has_classes) {
        strbuf_printf(list, "  %.24s", kit_class_name(signals->stack, signals->objects, label));
        if (signals->predicted == label)
            strbuf_puts(list, ": read rightly");
        else
            strbuf_printf(list, ": MISREAD as %.20s",
                          kit_class_name(signals->stack, signals->objects, signals->predicted));
    }
    if (bridges > 0)
        strbuf_printf(list, " (%d bridge%s)", bridges, bridges == 1 ? "" : "s");
    strbuf_puts(list, "\n");
}

static void list_parts(const struct design *design, const struct holder *holder,
                       struct strbuf *text)
{
    strbuf_puts(text, "Parts\n");
    if (holder && holder->sections * holder->strips == 1)
        strbuf_puts(text, "  holder.stl            the holder\n");
    else if (holder)
        strbuf_printf(text, "  holder_*.stl          the holder in %d pieces, from the source on\n",
                      holder->sections * holder->strips);
    strbuf_puts(text, design->input.encoding == ENCODING_PHASE
                          ? "  object_*.stl          test objects, as reliefs\n"
                            "  object_foil.svg       foil for each test object\n"
                          : "  object_*.stl          test objects, as stencils\n"
                            "  object_*_foil.svg     their foil\n");
    if (layers_open(design) < design->layers.count)
        strbuf_puts(text,
                    layers_alike(&design->layers)
                        ? "  plate_foil.svg        foil for the frame of each layer\n"
                        : "  plate_*_foil.svg      foil for each layer with an opaque surround\n");
    bool sensor = shape_area(design->sensor.pixels) > 0;
    strbuf_printf(text,
                  "  detector_plate.stl    %s\n"
                  "  detector_foil.svg     its foil\n"
                  "  prism.stl             for measuring n\n"
                  "  step_wedge.stl        for measuring k\n",
                  sensor ? "a window round the sensor" : "an aperture for each detector");
}

static void describe_foil(const struct design *design, struct strbuf *text)
{
    strbuf_puts(text,
                "\nFoil\n"
                "  Plastic passes light, so all that must be opaque is covered in aluminium\n"
                "  foil. Print the templates at 100%, or send their paths to a cutter.\n"
                "  Layers and the detector plate take it on the flat face. Test objects take it\n"
                "  on the labelled face. Keep glue out of the windows.\n");
    if (layers_open(design))
        strbuf_puts(text, "  A layer with an open surround takes none.\n");
}

static void list_slots(const struct holder *holder, struct strbuf *text)
{
    strbuf_puts(text, "    part             face       z (mm)\n"
                      "    test object      labelled    0.000\n");
    for (int i = 1; i + 1 < holder->slot_count; i++)
        strbuf_printf(text, "    layer %02d         flat     %8.3f\n", i, holder->slots[i].from);
    strbuf_printf(text, "    detector plate   flat     %8.3f\n",
                  holder->slots[holder->slot_count - 1].from);
}

static void describe_holder(const struct holder *holder, struct strbuf *text)
{
    strbuf_puts(text, "\nHolder\n");
    if (holder->sections * holder->strips > 1)
        strbuf_puts(text, "  Number the pieces as they leave the printer. Join them in order on a\n"
                          "  flat board, push their end faces together, and glue them down.\n");
    strbuf_printf(
        text,
        "  The end marked T is at the source, and D at the detectors. The beam's axis is\n"
        "  %.3f mm above the underside, midway between the posts.\n"
        "  Lower each part into its slot, notch down and label towards D. A part that is\n"
        "  flipped or turned rides %.2g mm high on the rib: do not force it.\n"
        "  Slots leave %g mm on each side and %g mm along the axis. With slips of paper\n"
        "  in the posts, wedge every foiled face against its wall, and every part\n"
        "  against the same side. Then check these with callipers, as prints shrink:\n\n",
        holder->floor + holder->plate.outline.top, holder->rib - holder->floor,
        HOLDER_SIDE_CLEARANCE, HOLDER_SLOT_CLEARANCE);
    list_slots(holder, text);
}

static void describe_mounting(const struct design *design, struct strbuf *text)
{
    strbuf_puts(text, "\nNo holder\n");
    emitter_paragraph(
        text,
        "The kit has no holder, since %s. Of the train it has only the test objects "
        "and the detector plate: lenses, mirrors, apertures and media are yours to "
        "bring. Mount each part at its z in BUILD.txt, with the centre of its outline "
        "on the axis, its notch down and its label towards the detectors. A test "
        "object has its labelled face at z = 0. The layers and the detector plate are "
        "placed by their flat faces.",
        design_why_no_holder(design));
}

static void describe_objects(const struct design *design, const struct strbuf *objects,
                             struct strbuf *text)
{
    strbuf_puts(text, "\nTest objects\n");
    if (design->input.encoding == ENCODING_PHASE)
        strbuf_puts(text,
                    "  Each was simulated with its heights as printed, and with the light that it\n"
                    "  absorbs and reflects. So it may read otherwise than its picture.\n\n");
    else
        strbuf_puts(text,
                    "  Each was simulated as it is cut: clear or opaque, with the bridges that\n"
                    "  hold its islands. So it may read otherwise than its grey picture.\n\n");
    strbuf_puts(text, strbuf_text(objects));
    text->failed |= objects->failed;
}

static void describe_reading(const struct design *design, struct strbuf *text)
{
    struct shape cells = design->sensor.pixels;
    if (shape_area(cells) == 0)
        strbuf_puts(text, "\n  Read the power behind each aperture of the detector plate.\n");
    else
        strbuf_printf(
            text,
            "\n  Bring the sensor's face to the plane of the detector plate's flat face, or\n"
            "  scan a detector over that plane. The %d x %d cells are numbered row by\n"
            "  row from the top left, looking back at the source: a camera that faces\n"
            "  the beam may show them mirrored or upside down.\n",
            cells.columns, cells.rows);
    strbuf_puts(text, "  Compare the ratios of the readings with expected_signals.csv.\n\n");
    kit_describe_signals(design, text);
}

void assembly_sheet(const struct stack *stack, const struct holder *holder,
                    const struct strbuf *objects, struct strbuf *text)
{
    strbuf_puts(text, "Assembly sheet\n==============\n\n");
    list_parts(stack->design, holder, text);
    print_sheet_slicer(stack, text);
    if (holder)
        strbuf_puts(text, "  The holder alone may be of any material and infill.\n");
    prism_sheet(stack, text);
    wedge_sheet(stack, text);
    if (immersion_of_plates(stack->design))
        strbuf_puts(text,
                    "\n  Measure the prism and the wedge in air, not in the plates' medium.\n");
    describe_foil(stack->design, text);
    if (holder)
        describe_holder(holder, text);
    else
        describe_mounting(stack->design, text);
    immersion_sheet_objects(stack->design, stack->index, text);
    describe_objects(stack->design, objects, text);
    describe_reading(stack->design, text);
}
