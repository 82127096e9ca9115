/* A panel's flatness map. The surface is smooth, so where the map jumps, lines fitted on either
 * side are one turn apart. */
#include "export/slm/flatness.h"

#include "base/numeric.h"
#include "base/photo.h"
#include "base/units.h"

#include <stdlib.h>

enum { REACH = 8, LEAST_JUMPS = 8, FINE_WRAP = 1 << 16 };
/* A jump that is further than this share from the map's largest value is no wrap. */
static const double JUMP_SLACK = 0.25;
/* How far a given wrap may be from the one that the map shows. */
static const double WRAP_SLACK = 0.03;

struct line {
    const uint16_t *sample;
    ptrdiff_t step;
    int count;
};

struct jumps {
    int largest; /* value in the map */
    size_t count, wraps;
    double sum; /* of the wraps' sizes */
};

static int value_at(struct line line, int index)
{
    return line.sample[index * line.step];
}

/* How many samples come before the next jump, and whether they are all alike. */
static int run_length(struct line line, int largest, bool *level)
{
    int length = 1;
    *level = true;
    for (; length < line.count && (length < REACH || *level); length++) {
        int change = abs(value_at(line, length) - value_at(line, length - 1));
        if (2 * change > largest)
            break;
        *level &= change == 0;
    }
    return length;
}

/* Where the least-squares line through the first samples is, half a step before them. */
static double extrapolate(struct line line, int count)
{
    double mean = 0, moment = 0, middle = (count - 1) / 2.0;
    for (int i = 0; i < count; i++) {
        mean += (double)value_at(line, i) / count;
        moment += (i - middle) * value_at(line, i);
    }
    return mean - moment * 12 / (count * (square(count) - 1)) * (middle + 0.5);
}

/* A level side is the border round an aperture, or a step that is meant. */
static void add_jump(struct jumps *jumps, struct line before, struct line after)
{
    bool level_before, level_after;
    int back = run_length(before, jumps->largest, &level_before);
    int on = run_length(after, jumps->largest, &level_after);
    if (level_before || level_after)
        return;
    int reach = MIN(REACH, MIN(back, on));
    double size = fabs(extrapolate(before, reach) - extrapolate(after, reach));
    jumps->count++;
    if (fabs(size - jumps->largest) < JUMP_SLACK * jumps->largest) {
        jumps->wraps++;
        jumps->sum += size;
    }
}

static void scan(struct jumps *jumps, struct line line)
{
    for (int i = 1; i < line.count; i++)
        if (2 * abs(value_at(line, i) - value_at(line, i - 1)) > jumps->largest)
            add_jump(jumps, (struct line){line.sample + (i - 1) * line.step, -line.step, i},
                     (struct line){line.sample + i * line.step, line.step, line.count - i});
}

/* The mean size of the map's jumps, or 0 if it shows no wrap. */
static double measure_wrap(const struct image *map, int largest)
{
    struct jumps jumps = {.largest = largest};
    for (size_t row = 0; row < (size_t)map->rows; row++)
        scan(&jumps, (struct line){map->sample + row * map->columns, 1, map->columns});
    for (int column = 0; column < map->columns; column++)
        scan(&jumps, (struct line){map->sample + column, map->columns, map->rows});
    bool evident = jumps.wraps >= LEAST_JUMPS && 4 * jumps.wraps >= 3 * jumps.count;
    return evident ? jumps.sum / (double)jumps.wraps : 0;
}

/* A gentle map shows its wrap only to within a code. So the usual values win where they are that
 * near, and then the map's largest: one that is rounded after wrapping holds both 0 and a turn. */
static double whole_wrap(double measured, int largest, double usual)
{
    const double likely[] = {usual, exp2(ceil(log2(largest + 1)))};
    for (size_t i = 0; i < COUNT_OF(likely); i++)
        if (likely[i] >= largest && fabs(measured - likely[i]) <= 1 + likely[i] / 1024)
            return likely[i];
    return measured > largest - 1 && measured < largest + 0.75 ? largest : round(measured);
}

static int largest_sample(const struct image *map)
{
    int largest = 0;
    for (size_t i = 0; i < (size_t)map->columns * map->rows; i++)
        largest = MAX(largest, map->sample[i]);
    return largest;
}

static bool choose_wrap(const struct design *design, const struct image *map, double usual,
                        double *wrap, struct diag *diag)
{
    double given = design->slm.correction_wrap;
    int largest = largest_sample(map);
    double measured = measure_wrap(map, largest);
    double shown = measured > 0 ? whole_wrap(measured, largest, usual) : 0;
    *wrap = given > 0 ? given : shown > 0 ? shown : usual;
    if (given > 0 && shown > 0 && !design->compiled && fabs(given - shown) > 1 + WRAP_SLACK * shown)
        return diag_error(
            diag, design_place(design, "slm.correction-wrap"),
            "leave correction-wrap out, or give the map's own value for one turn",
            "the correction wraps at %.0f, not %s: each jump would leave a step in the "
            "wavefront",
            shown, units_figures(given, 6).text);
    return given > 0 || shown > 0 || largest <= usual || largest < 1 << design->slm.bits ||
           diag_error(diag, design_place(design, "slm.correction"),
                      "give the map's value for one turn as correction-wrap",
                      "the correction reaches %d, which is no code of this panel, and does not "
                      "show where it wraps",
                      largest);
}

static bool check_picture(const struct slm_spec *slm, const struct photo *photo, struct diag *diag)
{
    struct place place = IN_FILE(slm->correction);
    const char *plain = "save it as plain grey, with no colour map";
    if (photo->columns != slm->pixels.columns || photo->rows != slm->pixels.rows)
        return diag_error(diag, place, "it must cover the panel pixel for pixel",
                          "this picture has %d x %d pixels, but the panel has %d x %d",
                          photo->columns, photo->rows, slm->pixels.columns, slm->pixels.rows);
    if (photo->negative)
        return diag_error(diag, place, plain, "this picture is a negative, so it holds no codes");
    for (size_t i = 0; i < photo_area(photo); i++) {
        const float *pixel = photo->value + i * photo->channels;
        if (!isfinite(*pixel))
            return diag_error(diag, place, "give every pixel a value, such as 0",
                              "the pixel in column %zu, row %zu is NaN or infinite",
                              i % photo->columns, i / photo->columns);
        if (photo->channels == 3 && (pixel[0] != pixel[1] || pixel[0] != pixel[2]))
            return diag_error(
                diag, place, plain,
                "the pixel in column %zu, row %zu is coloured, so it is no panel code",
                i % photo->columns, i / photo->columns);
    }
    if (photo->lossy)
        diag_warning(diag, place, "use the maker's BMP, or a PNG or TIFF that never was a JPEG",
                     "JPEG has changed this map's codes, most of all where it wraps");
    return true;
}

static bool holds_codes(const struct photo *photo)
{
    for (size_t i = 0; i < photo_area(photo) * photo->channels; i++)
        if (photo->value[i] < 0 || photo->value[i] > UINT16_MAX ||
            photo->value[i] != floorf(photo->value[i]))
            return false;
    return true;
}

/* A map in radians or waves becomes one of fine codes. */
static bool take_picture(const struct design *design, const struct photo *photo, double usual,
                         struct image *map, double *wrap, struct diag *diag)
{
    bool codes = holds_codes(photo);
    double turn = design->slm.correction_wrap;
    if (!codes && turn <= 0)
        return diag_error(
            diag, design_place(design, "slm.correction"),
            "give its value for one turn: correction-wrap=\"6.283185\" for radians, "
            "or \"1\" for waves",
            "the correction does not hold whole panel codes, so its unit is not known");
    if (!image_new(map, photo->columns, photo->rows, 1, photo->white == 255 ? 8 : 16))
        return diag_no_memory(diag);
    for (size_t i = 0; i < photo_area(photo); i++) {
        double value = photo->value[i * photo->channels];
        map->sample[i] = (uint16_t)lround(codes ? value : FINE_WRAP * fmod(value / turn, 1));
    }
    *wrap = FINE_WRAP;
    return !codes || choose_wrap(design, map, usual, wrap, diag);
}

bool flatness_read(const struct design *design, double usual, struct image *map, double *wrap,
                   struct diag *diag)
{
    const struct slm_spec *slm = &design->slm;
    struct photo photo;
    /* Generous, so that a map for some other panel is refused by its size and not its bulk. */
    size_t most = MAX(shape_area(slm->pixels), (size_t)1 << 24);
    bool ok = photo_read(slm->correction, 0, most, &photo, diag) &&
              check_picture(slm, &photo, diag) &&
              take_picture(design, &photo, usual, map, wrap, diag);
    photo_free(&photo);
    return ok;
}
