/* The wording of figures, and small pieces of markup. */
#include "report/page.h"

#include "base/numeric.h"

#include <stdio.h>
#include <string.h>

static const struct shown dash = {"–"};

struct shown show_text(const char *format, ...)
{
    struct shown shown;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(shown.text, sizeof shown.text, format, arguments);
    va_end(arguments);
    return shown;
}

struct shown show_count(double count)
{
    long long whole = llround(count);
    if (whole >= 1000000000)
        return show_text("%.3g billion", count / 1e9);
    if (whole >= 1000000)
        return show_text("%lld,%03lld,%03lld", whole / 1000000, whole / 1000 % 1000, whole % 1000);
    if (whole >= 1000)
        return show_text("%lld,%03lld", whole / 1000, whole % 1000);
    return show_text("%lld", whole);
}

struct shown show_share(double share)
{
    return isfinite(share) ? show_text("%.3g%%", 100 * share) : dash;
}

struct shown show_quantity(enum dimension dimension, double value)
{
    struct shown shown = units_show(dimension, value);
    const char *micro = strstr(shown.text, " u");
    return micro ? show_text("%.*s µ%s", (int)(micro - shown.text), shown.text, micro + 2) : shown;
}

struct shown show_length(double length)
{
    return show_quantity(UNIT_LENGTH, length);
}

struct shown show_merit_of(const struct merit_info *info, double merit)
{
    return isnan(merit) ? dash : merit_show(info, merit);
}

struct shown show_merit(const struct design *design, double merit)
{
    return show_merit_of(&task_of(design)->merit, merit);
}

struct shown show_loss(const struct design *design, double loss)
{
    if (isnan(loss))
        return dash;
    double rounded = round(100 * unit_of_merit(design).factor * loss) / 100;
    return show_text("%s%.2f %s", rounded < 0 ? "−" : "", fabs(rounded),
                     task_of(design)->merit.loss_unit);
}

/* The unit is the one that show_quantity picks, so that plots and tables agree. */
struct axis_unit unit_for(enum dimension dimension, double largest)
{
    double value = largest > 0 ? largest : 1e-3;
    struct shown shown = show_quantity(dimension, value);
    double number = 0;
    const char *name = units_number(shown.text, 0, &number);
    if (!name)
        return (struct axis_unit){1, dash};
    return (struct axis_unit){number / value, show_text("%s", name + (*name == ' '))};
}

struct axis_unit unit_of(const struct merit_info *info)
{
    return (struct axis_unit){info->factor, show_text("%s", info->unit)};
}

struct axis_unit unit_of_merit(const struct design *design)
{
    return unit_of(&task_of(design)->merit);
}

struct axis_unit unit_of_error(const struct design *design, enum error_kind kind, double largest)
{
    double power = design->source.power;
    if (kind == ERROR_DETECTOR_NOISE && design->tolerances.errors.noise_is_power && power > 0) {
        struct axis_unit unit = unit_for(UNIT_POWER, largest * power);
        unit.factor *= power;
        return unit;
    }
    switch (error_info[kind].measure) {
    case MEASURE_LENGTH:
        return unit_for(UNIT_LENGTH, largest);
    case MEASURE_ANGLE:
        return largest < 1e-3 ? (struct axis_unit){1e3, {"mrad"}} : unit_for(UNIT_ANGLE, largest);
    case MEASURE_CURVATURE:
        return (struct axis_unit){1, {"/m"}};
    case MEASURE_SHARE:
        return (struct axis_unit){100, {"%"}};
    default:
        return (struct axis_unit){1, {""}};
    }
}

struct shown show_error(const struct design *design, enum error_kind kind, double size)
{
    if (!isfinite(size))
        return dash;
    struct axis_unit unit = unit_of_error(design, kind, size);
    bool spaced = unit.name.text[0] && unit.name.text[0] != '%';
    return show_text("%s%.4g%s%s", error_info[kind].sigma ? "σ " : "±", size * unit.factor,
                     spaced ? " " : "", unit.name.text);
}

const struct task_info *task_of(const struct design *design)
{
    return &task_info[design->task];
}

const char *merit_name(const struct design *design)
{
    return task_of(design)->merit.name;
}

const char *optics_name(bool thick, bool full_wave)
{
    return full_wave ? "maxwell" : thick ? "thick" : "thin";
}

bool has_sensor(const struct design *design)
{
    return shape_area(design->sensor.pixels) > 0;
}

static bool continues_character(char byte)
{
    return ((unsigned char)byte & 0xc0) == 0x80;
}

void page_class(const struct report *report, struct strbuf *html, int index, int most)
{
    const struct dataset *data = report->data;
    if (index < 0 || index >= data->class_count || !data->class_names) {
        strbuf_printf(html, "%d", index);
        return;
    }
    const char *name = data->class_names[index];
    size_t length = 0;
    for (int characters = 0; name[length]; length++)
        if (!continues_character(name[length]) && ++characters > most)
            break;
    struct strbuf cut = {0};
    strbuf_append(&cut, name, length);
    strbuf_markup(html, strbuf_text(&cut));
    strbuf_puts(html, name[length] ? "…" : "");
    html->failed |= cut.failed;
    strbuf_free(&cut);
}

void page_size(struct strbuf *html, struct vec2 size)
{
    strbuf_printf(html, "%s × %s", show_length(size.x).text, show_length(size.y).text);
}

void page_tile(struct strbuf *html, const char *title, const char *what, struct shown value)
{
    strbuf_printf(html, "<div class='tile'>%s%s<b>%s</b><span>", title, what, value.text);
}

void page_bar(struct strbuf *html, double fill)
{
    strbuf_printf(html, "<td class='bar'><i style='width:%.1f%%'></i></td>",
                  isfinite(fill) ? 100 * clamp(fill, 0, 1) : 0);
}
