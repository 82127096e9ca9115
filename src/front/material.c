/* A material's n + ik at a wavelength, never from outside its data. */
#include "front/material.h"

#include "base/numeric.h"
#include "base/strbuf.h"
#include "front/presets.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Lets the end of a range be asked for in another unit, to six figures. */
#define RANGE_SLACK 2e-6
/* Past this wavelength almost every solid absorbs, and users think in frequency. */
#define FAR_INFRARED 30e-6
/* How far from its one measurement a constant may be used with no warning. */
#define NEAR_MEASUREMENT 0.05

static int by_wavelength(const void *a, const void *b)
{
    const struct index_row *one = a, *other = b;
    if (one->wavelength != other->wavelength)
        return one->wavelength < other->wavelength ? -1 : 1;
    return one->line - other->line;
}

static void merge_repeats(const struct preset_reader *reader, struct segment *table)
{
    size_t kept = 0;
    bool warned = false;
    for (size_t i = 0, end = 0; i < table->row_count; i = end) {
        struct index_row row = table->rows[i];
        double sum = 0;
        for (; end < table->row_count && table->rows[end].wavelength == row.wavelength; end++) {
            sum += table->rows[end].value;
            if (warned || fabs(table->rows[end].value - row.value) <= 0.01)
                continue;
            diag_warning(reader->diag, reader_line(reader, table->rows[end].line),
                         "remove one of them; until then their mean is used",
                         "lines %d and %d of %s give different values at one wavelength", row.line,
                         table->rows[end].line, reader->path);
            warned = true;
        }
        row.value = sum / (double)(end - i);
        table->rows[kept++] = row;
    }
    table->row_count = kept;
}

static bool prepare_table(const struct preset_reader *reader, struct segment *table)
{
    for (size_t i = 0; i < table->row_count; i++)
        if (!(table->rows[i].wavelength > 0) || !isfinite(table->rows[i].wavelength))
            return diag_error(reader->diag, reader_line(reader, table->rows[i].line),
                              "remove the row", "a wavelength or frequency must be above 0");
    qsort(table->rows, table->row_count, sizeof *table->rows, by_wavelength);
    merge_repeats(reader, table);
    table->shortest = table->rows[0].wavelength;
    table->longest = table->rows[table->row_count - 1].wavelength;
    return true;
}

bool material_add(const struct preset_reader *reader, struct segment segment)
{
    struct preset *preset = reader->preset;
    if (!preset->dispersion)
        preset->dispersion = ARENA_NEW(&preset->arena, struct dispersion, 1);
    if (!preset->dispersion)
        return diag_no_memory(reader->diag);
    if (preset->dispersion->count == MOST_SEGMENTS)
        return diag_error(reader->diag, IN_FILE(reader->path), "join some of them in one table",
                          "a material may have %d bands at most", MOST_SEGMENTS / 2);
    if (segment.form == SEGMENT_TABLE && !prepare_table(reader, &segment))
        return false;
    preset->dispersion->segment[preset->dispersion->count++] = segment;
    return true;
}

static struct shown show_wavelength(double wavelength, bool as_frequency)
{
    return as_frequency ? units_show(UNIT_FREQUENCY, SPEED_OF_LIGHT / wavelength)
                        : units_show(UNIT_LENGTH, wavelength);
}

struct phrase {
    char text[256];
};

static struct phrase show_range(const struct segment *segment)
{
    struct phrase range;
    bool far = segment->shortest > FAR_INFRARED;
    (void)snprintf(range.text, sizeof range.text, "%s to %s",
                   show_wavelength(far ? segment->longest : segment->shortest, far).text,
                   show_wavelength(far ? segment->shortest : segment->longest, far).text);
    return range;
}

/* "0.7495 mm (0.4 THz)", or "632.8 nm". */
static struct phrase show_light(double wavelength)
{
    struct phrase light;
    bool far = wavelength > FAR_INFRARED;
    (void)snprintf(light.text, sizeof light.text, "%s%s%s%s",
                   show_wavelength(wavelength, false).text, far ? " (" : "",
                   far ? show_wavelength(wavelength, true).text : "", far ? ")" : "");
    return light;
}

static char *describe(const struct segment *segment)
{
    struct phrase range = show_range(segment);
    if (segment->form == SEGMENT_FORMULA)
        return mem_printf("%s: %s formula", range.text, formula_names[segment->formula - 1]);
    if (segment->form == SEGMENT_TABLE)
        return mem_printf("%s: table of %zu rows", range.text, segment->row_count);
    bool loss = segment->form == SEGMENT_LOSS, once = segment->measured_at > 0;
    return mem_printf("%s: %s%s%s%s%s%s", range.text, loss ? "power loss " : "",
                      units_figures(segment->value / (loss ? 100 : 1), 6).text, loss ? " /cm" : "",
                      segment->typical ? " (typical)" : "", once ? ", held at its value for " : "",
                      once ? show_light(segment->measured_at).text : "");
}

static const char *list_ranges(struct preset *preset)
{
    struct strbuf ranges = {0};
    for (int i = 0; i < preset->dispersion->count; i++) {
        const struct segment *segment = &preset->dispersion->segment[i];
        if (segment->is_k)
            continue;
        bool first = preset->longest == 0;
        preset->shortest = first ? segment->shortest : MIN(preset->shortest, segment->shortest);
        preset->longest = MAX(preset->longest, segment->longest);
        struct phrase range = show_range(segment);
        if (!strstr(strbuf_text(&ranges), range.text))
            strbuf_printf(&ranges, "%s%s", first ? "" : ", ", range.text);
    }
    const char *text = ranges.failed ? NULL : arena_strdup(&preset->arena, strbuf_text(&ranges));
    strbuf_free(&ranges);
    return text;
}

bool material_finish(const struct preset_reader *reader)
{
    struct preset *preset = reader->preset;
    if (preset->dispersion && !(preset->ranges = list_ranges(preset)))
        return diag_no_memory(reader->diag);
    if (!preset->dispersion || preset->longest == 0)
        return diag_error(reader->diag, IN_FILE(reader->path),
                          "use data that give the refractive index, or give n and k in the design",
                          "this material has no n");
    for (int i = 0; i < preset->dispersion->count; i++) {
        const struct segment *segment = &preset->dispersion->segment[i];
        if (!reader_add_fact(reader, segment->is_k ? "k" : "n",
                             arena_adopt(&preset->arena, describe(segment))))
            return false;
    }
    return true;
}

static const struct segment *find_segment(const struct preset *material, bool is_k,
                                          double wavelength)
{
    for (int i = 0; i < material->dispersion->count; i++) {
        const struct segment *segment = &material->dispersion->segment[i];
        if (segment->is_k == is_k && wavelength >= segment->shortest * (1 - RANGE_SLACK) &&
            wavelength <= segment->longest * (1 + RANGE_SLACK))
            return segment;
    }
    return NULL;
}

/* The rows on either side of a wavelength: the same row twice when it is at that wavelength. */
static void find_rows(const struct segment *table, double wavelength,
                      const struct index_row *pair[2])
{
    size_t above = 0;
    while (above + 1 < table->row_count && table->rows[above].wavelength < wavelength * (1 - 1e-12))
        above++;
    bool between = above > 0 && table->rows[above].wavelength > wavelength * (1 + 1e-12);
    pair[0] = &table->rows[above - between];
    pair[1] = &table->rows[above];
}

static double interpolate(const struct segment *table, double wavelength)
{
    const struct index_row *pair[2];
    find_rows(table, wavelength, pair);
    if (pair[0] == pair[1])
        return pair[0]->value;
    double along = (wavelength - pair[0]->wavelength) / (pair[1]->wavelength - pair[0]->wavelength);
    if (table->by_frequency)
        along *= pair[1]->wavelength / wavelength;
    return pair[0]->value + along * (pair[1]->value - pair[0]->value);
}

static double evaluate(const struct segment *segment, double wavelength)
{
    switch (segment->form) {
    case SEGMENT_CONSTANT:
        return segment->value;
    case SEGMENT_LOSS:
        return segment->value * wavelength / (4 * M_PI);
    case SEGMENT_FORMULA:
        return material_formula(segment->formula, segment->coefficient, wavelength * 1e6);
    default:
        return interpolate(segment, wavelength);
    }
}

static bool refuse_gain(const struct preset *material, const struct segment *table,
                        double wavelength, struct place place, struct diag *diag)
{
    const char *hint = "loss is n + ik with k of 0 or more: mend the data, or give k in the design";
    const struct index_row *pair[2];
    find_rows(table, wavelength, pair);
    const struct index_row *least = pair[pair[1]->value < pair[0]->value];
    if (least->value < 0)
        return diag_error(diag, place, hint,
                          "%s has a negative k at %s, which would be gain: %s on line %d of %s",
                          material->name, show_light(wavelength).text,
                          units_figures(least->value, 4).text, least->line, material->path);
    for (size_t i = 0; i < table->row_count; i++) {
        if (table->rows[i].value >= 0)
            continue;
        diag_warning(diag, place, hint, "%s has a negative k on line %d, though not at %s",
                     material->name, table->rows[i].line, show_light(wavelength).text);
        break;
    }
    return true;
}

static bool find_k(const struct preset *material, const struct segment *n_segment,
                   double wavelength, struct place place, double *k, struct diag *diag)
{
    const struct segment *segment = find_segment(material, true, wavelength);
    if (segment && segment->form == SEGMENT_TABLE &&
        !refuse_gain(material, segment, wavelength, place, diag))
        return false;
    *k = segment ? evaluate(segment, wavelength) : 0;
    if (!segment && (n_segment->expects_k || wavelength > FAR_INFRARED))
        diag_warning(diag, place, "give k in the design",
                     "%s has no k at %s, so it is taken to absorb nothing", material->name,
                     show_light(wavelength).text);
    return true;
}

bool preset_index(const struct preset *material, double wavelength, struct place place, double *n,
                  double *k, struct diag *diag)
{
    if (!material->dispersion)
        return diag_error(diag, place, NULL, "%s is not a material, and has no index",
                          material->name);
    const struct segment *segment = find_segment(material, false, wavelength);
    if (!segment)
        return diag_error(diag, place, "choose another material, or give n and k in its place",
                          "%s is outside the range of %s, whose data cover %s",
                          show_light(wavelength).text, material->name, material->ranges);
    *n = evaluate(segment, wavelength);
    if (!isfinite(*n) || *n <= 0)
        return diag_error(diag, place, "check its coefficients or its table",
                          "%s gives no real, positive n at %s", material->path,
                          show_light(wavelength).text);
    if (segment->measured_at > 0 && fabs(wavelength / segment->measured_at - 1) > NEAR_MEASUREMENT)
        diag_warning(diag, place, "measure a sample, and give n and k",
                     "%s was measured at %s only, and that value is used at %s", material->name,
                     show_light(segment->measured_at).text, show_light(wavelength).text);
    return !k || find_k(material, segment, wavelength, place, k, diag);
}

static double slope_of(const struct preset *material, bool of_k, double wavelength, double share)
{
    const struct segment *segment = find_segment(material, of_k, wavelength);
    double end[2] = {1 - share, 1 + share};
    for (size_t i = 0; i < COUNT_OF(end); i++)
        end[i] = find_segment(material, of_k, wavelength * end[i]) == segment ? end[i] : 1;
    if (!segment || end[0] == end[1])
        return 0;
    double rise = evaluate(segment, wavelength * end[1]) - evaluate(segment, wavelength * end[0]);
    double slope = 0;
    (void)units_number(units_figures(rise / (end[1] - end[0]), 4).text, 0, &slope);
    return slope;
}

void preset_slopes(const struct preset *material, double wavelength, double share, double *n_slope,
                   double *k_slope)
{
    *n_slope = slope_of(material, false, wavelength, share);
    *k_slope = slope_of(material, true, wavelength, share);
}
