/* The holder: a floor, and for each plate a sill and two posts with a slot cut through them. A rib
 * across each slot enters the plate's key, so a plate that is flipped or turned rides on the rib.
 * Sills and posts overlap the frame only, and never shade a pixel. */
#include "export/print/holder.h"

#include "base/numeric.h"
#include "export/print/object.h"
#include "export/print/zgrid.h"

static const double floor_thickness = 3, wall = 3, side_wall = 4;
static const double apron = 8;   /* of floor beyond each end, for its letter */
static const double grip = 0.75; /* the share of the frame that a slot holds */
static const double bed_margin = 10;
/* A tongue is a neck and a head of equal length. */
static const double tongue_length = 6, neck_width = 4, head_width = 8;

static double height_below(const struct plate *plate, double height)
{
    return MILLIMETRES * zgrid_below(plate->print, height / MILLIMETRES);
}

static void place_slots(const struct design *design, double thickness, struct holder *holder)
{
    holder->slots[0] = (struct slot){-thickness - HOLDER_SLOT_CLEARANCE, 0};
    for (int layer = 0; layer <= design->layers.count; layer++) {
        double z = MILLIMETRES * design_z(design, layer);
        holder->slots[layer + 1] =
            (struct slot){z, z + holder->plate.thickness + HOLDER_SLOT_CLEARANCE};
    }
    holder->slot_count = design->layers.count + 2;
}

/* The farthest place for a joint that keeps a section, tongue included, short of `limit`. */
static struct joint farthest_joint(const struct holder *holder, double limit)
{
    struct joint best = {-INFINITY, false};
    for (int i = 0; i + 1 < holder->slot_count; i++) {
        double from = holder->slots[i].to, to = holder->slots[i + 1].from;
        double first = from + wall + 1, last = to - wall - 1 - tongue_length;
        if (first <= last && first <= limit - tongue_length)
            best = (struct joint){fmin(last, limit - tongue_length), true};
        else if (first > last && (from + to) / 2 <= limit)
            best = (struct joint){(from + to) / 2, false};
    }
    return best;
}

static void place_joints(struct holder *holder, double longest)
{
    double end = holder->slots[holder->slot_count - 1].to + wall + apron;
    holder->joints[0] = (struct joint){holder->slots[0].from - wall - apron, false};
    for (int section = 0; section < HOLDER_MAX_SECTIONS; section++) {
        double start = holder->joints[section].z;
        if (end - start <= longest) {
            holder->joints[section + 1] = (struct joint){end, false};
            holder->sections = section + 1;
            return;
        }
        holder->joints[section + 1] = farthest_joint(holder, start + longest);
        if (holder->joints[section + 1].z < start + tongue_length + 1)
            return;
    }
}

static void split_for_bed(struct holder *holder)
{
    struct vec2 bed = holder->plate.print->bed;
    double longer = bed.x > 0 ? MILLIMETRES * fmax(bed.x, bed.y) : INFINITY;
    double shorter = bed.x > 0 ? MILLIMETRES * fmin(bed.x, bed.y) : INFINITY;
    while (holder->sections == 0 && holder->strips < 2) {
        double width = 2 * holder->half_width / ++holder->strips;
        if (width <= longer)
            place_joints(holder, (width <= shorter ? longer : shorter) - bed_margin);
    }
}

void holder_plan(const struct design *design, int stack, const struct medium *medium,
                 struct holder *holder)
{
    *holder = (struct holder){.plate = plate_of_layer(design, medium, 0)};
    const struct plate *plate = &holder->plate;
    holder->floor = MILLIMETRES * zgrid_above(plate->print, floor_thickness / MILLIMETRES);
    double notch = plate->key.top - plate->key.bottom;
    holder->rib = height_below(plate, holder->floor + notch - HOLDER_SIDE_CLEARANCE);
    holder->sill = height_below(plate, holder->floor + grip * plate->frame);
    holder->post = height_below(plate, holder->floor + 1.2 * plate->outline.top);
    holder->half_width = plate->outline.right + side_wall;
    place_slots(design, object_thickness(design, stack, medium), holder);
    split_for_bed(holder);
}

double holder_thinnest_wall(const struct holder *holder)
{
    double thinnest = INFINITY;
    for (int i = 0; i + 1 < holder->slot_count; i++)
        thinnest = fmin(thinnest, holder->slots[i + 1].from - holder->slots[i].to);
    return thinnest;
}

/* From `left` to `right` in x, and between two values of z. */
static struct box along(double left, double right, double from, double to)
{
    return (struct box){left, -to, right, -from};
}

static struct box across(double half_width, double from, double to)
{
    return along(-half_width, half_width, from, to);
}

static void sketch_slots(const struct holder *holder, struct sketch *sketch)
{
    const struct plate *plate = &holder->plate;
    double window = plate->outline.right - grip * plate->frame, play = HOLDER_SIDE_CLEARANCE;
    const struct slot *end = holder->slots + holder->slot_count;
    for (const struct slot *slot = holder->slots; slot < end; slot++) {
        sketch_box(sketch, across(holder->half_width, slot->from - wall, slot->to + wall),
                   holder->post);
        sketch_box(sketch, across(window, slot->from - wall, slot->to + wall), holder->sill);
    }
    /* Afterwards, since the walls of close slots overlap. */
    for (const struct slot *slot = holder->slots; slot < end; slot++) {
        sketch_box(sketch, across(plate->outline.right + play, slot->from, slot->to),
                   holder->floor);
        sketch_box(sketch,
                   along(plate->key.left + play, plate->key.right - play, slot->from, slot->to),
                   holder->rib);
    }
}

static void sketch_letters(const struct holder *holder, struct sketch *sketch)
{
    double height = height_below(&holder->plate, holder->floor - 1);
    double left = 2 - holder->half_width, inset = 1.5;
    struct vec2 dot = {1, 1};
    sketch_label(sketch, "T", (struct vec2){left, -holder->joints[0].z - inset}, dot, height);
    sketch_label(sketch, "D",
                 (struct vec2){left, -holder->joints[holder->sections].z + apron - inset}, dot,
                 height);
}

/* Tongues point to the detectors. With a margin and no height they are the sockets. */
static void sketch_tongues(const struct holder *holder, struct joint joint, double margin,
                           double height, struct sketch *sketch)
{
    double offset = holder->half_width > 2 * head_width ? holder->half_width / 2 : 0;
    double middle = joint.z + tongue_length / 2;
    for (int side = -1; joint.locking && side <= 1; side += 2) {
        double x = side * offset;
        struct box neck = along(x - neck_width / 2, x + neck_width / 2, joint.z, middle);
        struct box head =
            along(x - head_width / 2, x + head_width / 2, middle, joint.z + tongue_length);
        sketch_box(sketch, box_grown(neck, margin), height);
        sketch_box(sketch, box_grown(head, margin), height);
    }
}

void holder_sketch(const struct holder *holder, int section, int strip, struct sketch *sketch)
{
    double start = holder->joints[0].z, end = holder->joints[holder->sections].z;
    double half = holder->half_width;
    sketch_box(sketch, across(half, start, end), holder->floor);
    sketch_slots(holder, sketch);
    sketch_letters(holder, sketch);

    struct joint before = holder->joints[section], after = holder->joints[section + 1];
    sketch_box(sketch, across(half, start, before.z), 0);
    sketch_box(sketch, across(half, after.z, end), 0);
    sketch_tongues(holder, before, HOLDER_SIDE_CLEARANCE, 0, sketch);
    sketch_tongues(holder, after, 0, holder->floor, sketch);
    if (holder->strips == 2)
        sketch_box(sketch, along(strip ? -half : 0, strip ? 0 : half, start, end), 0);
}
