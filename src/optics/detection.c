/* Detectors and sensor cells, as shares of the points of the output field. */
#include "optics/detection.h"

#include "base/numeric.h"
#include "optics/overlap.h"

#include <string.h>

/* A block of touching cells. */
struct patch {
    struct shape cells;
    struct vec2 centre, size;
};

static int own_patches(const struct design *design)
{
    return shape_area(design->sensor.pixels) ? 1 : design->detectors.count;
}

static struct patch patch_at(const struct design *design, int i, struct shape plane,
                             struct vec2 pitch)
{
    int extra = i - own_patches(design);
    if (extra >= 0)
        return (struct patch){extra ? plane : (struct shape){1, 1},
                              {0, 0},
                              {plane.columns * pitch.x, plane.rows * pitch.y}};
    if (shape_area(design->sensor.pixels))
        return (struct patch){design->sensor.pixels, {0, 0}, design->sensor.size};
    return (struct patch){{1, 1}, design->detectors.list[i].centre, design->detectors.list[i].size};
}

static int cover(double centre, double size, double pitch, int like)
{
    int count = overlap_cover(2 * fabs(centre) + size, pitch);
    return count + (count + like) % 2;
}

struct shape detection_window(const struct design *design, struct shape plane, struct vec2 pitch,
                              enum view view)
{
    struct shape window = {1, 1};
    for (int i = 0; i < own_patches(design) + (int)view; i++) {
        struct patch patch = patch_at(design, i, plane, pitch);
        int columns = cover(patch.centre.x, patch.size.x, pitch.x, plane.columns);
        int rows = cover(patch.centre.y, patch.size.y, pitch.y, plane.rows);
        window = (struct shape){MAX(window.columns, columns), MAX(window.rows, rows)};
    }
    return window;
}

/* Adds a patch's taps, whose `point` is for now a place in the field; with no list, counts them. */
static void add_taps(struct detection *detection, struct patch patch, struct vec2 pitch,
                     struct vec2 shift, struct arena *arena)
{
    struct shape window = detection->window;
    struct overlaps across =
        overlaps_new(arena, (struct ruler){patch.cells.columns, patch.size.x, patch.centre.x},
                     (struct ruler){window.columns, window.columns * pitch.x, -shift.x});
    struct overlaps down =
        overlaps_new(arena, (struct ruler){patch.cells.rows, patch.size.y, -patch.centre.y},
                     (struct ruler){window.rows, window.rows * pitch.y, shift.y});
    for (int row = 0; row < down.count; row++) {
        for (int column = 0; column < across.count; column++, detection->tap_count++) {
            struct overlap x = across.list[column], y = down.list[row];
            if (detection->taps)
                detection->taps[detection->tap_count] = (struct tap){
                    (int)field_index(window, x.point, y.point),
                    detection->readings + y.cell * patch.cells.columns + x.cell, x.share * y.share};
        }
    }
    detection->readings += (int)shape_area(patch.cells);
}

static void number_points(struct detection *detection, struct arena *arena, struct arena *scratch)
{
    size_t places = field_size(detection->window) * LANES;
    int *number = ARENA_NEW(scratch, int, places); /* from 1 */
    detection->index = ARENA_NEW(arena, size_t, MIN(places, detection->tap_count));
    for (size_t i = 0; number && detection->index && i < detection->tap_count; i++) {
        int place = detection->taps[i].point;
        if (!number[place]) {
            detection->index[detection->point_count] = place;
            number[place] = (int)++detection->point_count;
        }
        detection->taps[i].point = number[place] - 1;
    }
}

struct detection detection_new(struct arena *arena, const struct design *design,
                               struct shape window, struct shape plane, struct vec2 pitch,
                               enum view view, struct vec2 shift)
{
    struct arena scratch = {0};
    struct detection counted = {.window = window}, detection = counted;
    int patches = own_patches(design) + (int)view;
    for (int i = 0; i < patches; i++)
        add_taps(&counted, patch_at(design, i, plane, pitch), pitch, shift, &scratch);
    detection.taps = ARENA_NEW(arena, struct tap, counted.tap_count);
    if (detection.taps && !scratch.failed) {
        for (int i = 0; i < patches; i++)
            add_taps(&detection, patch_at(design, i, plane, pitch), pitch, shift, &scratch);
        number_points(&detection, arena, &scratch);
    }
    arena->failed |= scratch.failed;
    arena_free(&scratch);
    return detection;
}

void detection_gather(const struct detection *detection, const struct lanes *field, float *values)
{
    for (size_t point = 0; point < detection->point_count; point++) {
        size_t at = detection->index[point];
        values[point] = field[at / LANES].re[at % LANES];
        values[detection->point_count + point] = field[at / LANES].im[at % LANES];
    }
}

void detection_read(const struct detection *detection, const float *values, double gain,
                    float *power)
{
    const float *re = values, *im = values + detection->point_count;
    memset(power, 0, detection->readings * sizeof *power);
    for (const struct tap *tap = detection->taps, *end = tap + detection->tap_count; tap < end;) {
        int reading = tap->reading;
        double sum = 0;
        for (; tap < end && tap->reading == reading; tap++)
            sum += tap->share * (re[tap->point] * re[tap->point] + im[tap->point] * im[tap->point]);
        power[reading] += (float)(gain * sum);
    }
}

void detection_adjoint(const struct detection *detection, const float *by_power, double gain,
                       struct lanes *field, float *scratch)
{
    const float *re = scratch, *im = scratch + detection->point_count;
    detection_gather(detection, field, scratch);
    memset(field, 0, field_size(detection->window) * sizeof *field);
    for (const struct tap *tap = detection->taps; tap < detection->taps + detection->tap_count;
         tap++) {
        size_t at = detection->index[tap->point];
        float slope = (float)(2 * gain) * tap->share * by_power[tap->reading];
        field[at / LANES].re[at % LANES] += slope * re[tap->point];
        field[at / LANES].im[at % LANES] += slope * im[tap->point];
    }
}
