/* The printing kit: its rules, and the files of its parts. */
#include "export/print/print.h"

#include "base/numeric.h"
#include "export/print/assembly.h"
#include "export/print/foil.h"
#include "export/print/object.h"
#include "export/print/prism.h"
#include "export/print/stl.h"
#include "export/print/wedge.h"

#include <stdio.h>

/* In millimetres. */
static const double least_frame = 2, least_feature = 0.4;

static void plan_holder(const struct design *design, int stack, const struct medium *medium,
                        struct holder *holder)
{
    struct plate plate = plate_of(design, medium);
    holder_plan(design, &plate, object_thickness(design, stack, medium), holder);
}

static struct box object_window(const struct design *design)
{
    return box_from_metres((struct vec2){0, 0}, design->input.size);
}

/* A sensor has one window, and detectors have one each. */
static int aperture_count(const struct design *design)
{
    return design->sensor.size.x > 0 ? 1 : design->detectors.count;
}

static struct box aperture(const struct design *design, int index)
{
    if (design->sensor.size.x > 0)
        return box_from_metres((struct vec2){0, 0}, design->sensor.size);
    const struct detector *detector = &design->detectors.list[index];
    return box_from_metres(detector->centre, detector->size);
}

static bool is_within(struct box inner, struct box outer)
{
    outer = box_grown(outer, 1e-6);
    return inner.left >= outer.left && inner.right <= outer.right && inner.bottom >= outer.bottom &&
           inner.top <= outer.top;
}

static bool windows_fit(const struct design *design, const struct plate *plate)
{
    bool fit = is_within(object_window(design), plate->array);
    for (int i = 0; i < aperture_count(design); i++)
        fit = fit && is_within(aperture(design, i), plate->array);
    return fit;
}

static void check_key(const struct design *design, const struct holder *holder, struct diag *diag)
{
    const struct plate *plate = &holder->plate;
    double rib_width = plate->key.right - plate->key.left - 2 * HOLDER_SIDE_CLEARANCE;
    if (plate->frame < least_frame * (1 - 1e-9))
        diag_fail(diag, D2NNC_BAD_INPUT, design_place(design, "print.frame"),
                  "widen the frame, or set kit=\"no\"",
                  "the kit's holder needs a frame of %g mm to grip, and this one is %s",
                  least_frame, LENGTH_TEXT(design->print.frame));
    else if (rib_width < least_feature || holder->rib - holder->floor < least_feature)
        diag_fail(diag, D2NNC_BAD_INPUT, design_place(design, "print.kit"),
                  "use larger plates and a wider frame, or set kit=\"no\"",
                  "the plates' key is too small for the kit's holder to have a rib in it");
}

void print_check_kit(const struct design *design, int stack, const struct medium *medium,
                     struct diag *diag)
{
    struct holder holder;
    plan_holder(design, stack, medium, &holder);
    struct place place = design_place(design, "print.kit");
    kit_check_relief(design, "print.kit", diag);
    check_key(design, &holder, diag);
    if (holder_thinnest_wall(&holder) < least_feature)
        diag_fail(diag, D2NNC_BAD_INPUT, place, "move the planes apart, or set kit=\"no\"",
                  "the kit's holder needs %s from each plane to the next, for a slot and a wall",
                  LENGTH_TEXT((holder.plate.thickness + HOLDER_SLOT_CLEARANCE + least_feature) /
                              MILLIMETRES));
    else if (holder.sections == 0)
        diag_fail(diag, D2NNC_BAD_INPUT, place, "use an optical rail, and set kit=\"no\"",
                  "the kit's holder cannot be cut into %d sections or fewer that fit the bed",
                  HOLDER_MAX_SECTIONS);
    if (!windows_fit(design, &holder.plate))
        diag_fail(diag, D2NNC_BAD_INPUT, place, "enlarge the layers, or set kit=\"no\"",
                  "the kit needs the object and the detectors to lie within a layer's pixels");
}

struct kit {
    const struct stack *stack;
    struct folder *folder;
    struct diag *diag;
    struct holder holder;
    struct kit_signals signals;
    struct strbuf object_list;
};

static bool write_foil(const struct kit *kit, const struct relief *relief, const char *name)
{
    struct strbuf svg = {0};
    foil_template(relief, name, &svg);
    bool ok = kit_write_text(kit->stack, name, &svg, kit->folder, kit->diag);
    strbuf_free(&svg);
    return ok;
}

/* Empties the sketch into a mesh and a foil template. Either name may be NULL. */
static bool write_part(const struct kit *kit, struct sketch *sketch, const char *mesh,
                       const char *foil)
{
    struct relief relief;
    if (!sketch_finish(sketch, &relief))
        return diag_no_memory(kit->diag);
    bool ok = !mesh || stl_write(&relief, kit->folder, kit_name(kit->stack, "%s", mesh).text);
    ok = ok && (!foil || write_foil(kit, &relief, foil));
    relief_free(&relief);
    return ok;
}

static bool write_holder(const struct kit *kit)
{
    const struct holder *holder = &kit->holder;
    int pieces = holder->sections * holder->strips;
    for (int piece = 0; piece < pieces; piece++) {
        int section = piece / holder->strips, strip = piece % holder->strips;
        const char *side = holder->strips == 1 ? "" : strip ? "_right" : "_left";
        char name[48] = "holder.stl";
        if (pieces > 1)
            snprintf(name, sizeof name, "holder_%02d%s.stl", section + 1, side);
        struct sketch sketch = {0};
        holder_sketch(holder, section, strip, &sketch);
        if (!write_part(kit, &sketch, name, NULL))
            return false;
    }
    return true;
}

static bool write_window_foil(const struct kit *kit, struct box window, const char *name)
{
    struct sketch sketch = {0};
    plate_sketch(&kit->holder.plate, "", &sketch);
    sketch_box(&sketch, window, 0);
    return write_part(kit, &sketch, NULL, name);
}

/* The narrowest strip of plate between two apertures; 0 or less if they touch. */
static double thinnest_web(const struct design *design)
{
    double thinnest = INFINITY;
    for (int i = 0; i < aperture_count(design); i++)
        for (int j = 0; j < i; j++) {
            struct box a = aperture(design, i), b = aperture(design, j);
            double across = fmax(a.left - b.right, b.left - a.right);
            thinnest = fmin(thinnest, fmax(across, fmax(a.bottom - b.top, b.bottom - a.top)));
        }
    return thinnest;
}

static bool write_detector_plate(const struct kit *kit)
{
    const struct design *design = kit->stack->design;
    if (thinnest_web(design) < least_feature * (1 - 1e-9))
        diag_warning(kit->diag, design_place(design, "detectors"),
                     "use smaller detectors, or scan one aperture over the places in detectors.csv",
                     "some detectors are under %g mm apart, too close for the kit's detector plate "
                     "to part them",
                     least_feature);
    struct sketch sketch = {0};
    plate_sketch(&kit->holder.plate, "D", &sketch);
    for (int i = 0; i < aperture_count(design); i++)
        sketch_box(&sketch, aperture(design, i), 0);
    return write_part(kit, &sketch, "detector_plate.stl", "detector_foil.svg");
}

static bool write_coupons(const struct kit *kit)
{
    struct sketch sketch = {0};
    wedge_sketch(kit->stack, &sketch);
    if (!write_part(kit, &sketch, "step_wedge.stl", NULL))
        return false;
    prism_sketch(kit->stack, &sketch);
    return write_part(kit, &sketch, "prism.stl", NULL);
}

static bool write_object(struct kit *kit, const struct object *object, int number, int label)
{
    const struct design *design = kit->stack->design;
    char engraved[16], mesh[32], foil[32];
    snprintf(engraved, sizeof engraved, "T%02d", number);
    snprintf(mesh, sizeof mesh, "object_%02d.stl", number);
    snprintf(foil, sizeof foil, "object_%02d_foil.svg", number);
    struct plate plate = kit->holder.plate;
    plate.thickness = object_thickness(design, kit->stack->index, kit->stack->medium);
    struct sketch sketch = {0};
    plate_sketch(&plate, engraved, &sketch);
    sketch_cells(&sketch, object_window(design), object->shape, object->height);
    if (!write_part(kit, &sketch, mesh, design->input.encoding == ENCODING_PHASE ? NULL : foil) ||
        !kit_signals_add(&kit->signals, mesh, label, object->grey, object->shape, kit->diag))
        return false;
    assembly_list_object(&kit->signals, number, label, object->bridges, &kit->object_list);
    return true;
}

static bool write_objects(struct kit *kit, const struct images *images)
{
    for (size_t i = 0; i < images->count; i++) {
        struct object object;
        const uint8_t *grey = images->grey + i * shape_area(images->shape);
        if (!object_make(kit->stack, grey, images->shape, &object))
            return diag_no_memory(kit->diag);
        bool ok = write_object(kit, &object, (int)i + 1, images->label[i]);
        object_free(&object);
        if (!ok || diag_interrupted(kit->diag))
            return false;
    }
    const struct design *design = kit->stack->design;
    return design->input.encoding != ENCODING_PHASE ||
           write_window_foil(kit, object_window(design), "object_foil.svg");
}

static bool write_sheet(const struct kit *kit)
{
    struct strbuf text = {0};
    assembly_sheet(kit->stack, &kit->holder, &kit->object_list, &text);
    bool ok = kit_write_text(kit->stack, "ASSEMBLY.txt", &text, kit->folder, kit->diag);
    strbuf_free(&text);
    return ok;
}

bool print_kit(const struct stack *stack, const struct kit_objects *objects, struct folder *folder,
               struct diag *diag)
{
    struct kit kit = {.stack = stack,
                      .folder = folder,
                      .diag = diag,
                      .signals = {.stack = stack,
                                  .objects = objects,
                                  .relief = stack->design->input.encoding == ENCODING_PHASE,
                                  .relief_delay = object_delay(stack)}};
    plan_holder(stack->design, stack->index, stack->medium, &kit.holder);
    bool ok =
        write_holder(&kit) && write_window_foil(&kit, kit.holder.plate.array, "plate_foil.svg") &&
        write_detector_plate(&kit) && write_coupons(&kit) &&
        write_objects(&kit, &objects->images) && kit_signals_write(&kit.signals, folder, diag) &&
        kit_write_detectors(stack, objects, folder, diag) && write_sheet(&kit);
    kit_signals_free(&kit.signals);
    strbuf_free(&kit.object_list);
    return ok;
}
